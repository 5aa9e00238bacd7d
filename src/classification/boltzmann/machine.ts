// A Boltzmann machine whose layers each join only the next: restricted with one hidden layer, deep
// with more. Its energy is −Σ biasₗ·xₗ − Σ xₗᵀ·Wₗ·xₗ₊₁, plus |x₀|²/2 for Gaussian visible units.
import type { Random } from '../../linalg/random.js';
import type { Matrix } from '../../core/types.js';
import { readResult } from '../../linalg/boundary.js';
import { sparseProduct } from '../../linalg/sparse-product.js';
import type { Pixels } from '../../wasm/array.js';
import { addColumnNoise, affine, drawBernoulli, logisticUnits } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { addBias, allocateRows, copyRows, type Rows } from '../inputs/rows.js';

/** `'binary'` units suit values from 0 to 1, and `'gaussian'` ones any others. */
export type VisibleUnits = 'binary' | 'gaussian';

export interface Couplings<Data = Float32Array> {
  /** The kind of the visible units. */
  visible: VisibleUnits;
  /** `weights[l]` has a row for each unit of layer l and a column for each of layer l + 1. */
  weights: Matrix<Data>[];
  /** For each layer, the visible one first. */
  biases: Data[];
}

/** A trained machine, as plain data. */
export interface BoltzmannMachine extends Couplings {
  /** Tells a saved machine from other models. */
  kind: 'boltzmann';
  /** A visible unit stands for (value − mean)/spread. Binary units have 0 and 1 here. */
  mean: Float32Array;
  /** For each visible unit, the scale of its values. */
  spread: Float32Array;
}

export interface BoundMachine extends Couplings<Pixels> {
  /** Factors on the input from below and from above, where pre-training doubles one of them. */
  gains?: { up: number; down: number };
  /** A bound on a unit's input, which lets binary states be summed fast: see `sparseProduct`. */
  binarySums?: number;
}

export function bindMachine(scope: Scope, { visible, weights, biases }: Couplings): BoundMachine {
  return {
    visible,
    weights: weights.map((W) => copyRows(scope, W)),
    biases: biases.map((bias) => scope.copy('f32', bias)),
  };
}

export function readMachine({ visible, weights, biases }: BoundMachine): Couplings {
  return {
    visible,
    weights: weights.map((W) => ({ ...W, data: readResult<Float32Array>(W.data) })),
    biases: biases.map((bias) => readResult<Float32Array>(bias)),
  };
}

/** Room for the state of every layer, for `rows` examples or chains. */
export function allocateLayers(scope: Scope, { biases }: BoundMachine, rows: number): Rows[] {
  return biases.map((bias) => allocateRows(scope, rows, bias.length));
}

function isGaussian(machine: BoundMachine, layer: number): boolean {
  return layer === 0 && machine.visible === 'gaussian';
}

/** Turns a layer's input from its neighbours into its mean, in place. */
function respond(machine: BoundMachine, layer: number, input: Rows): void {
  if (isGaussian(machine, layer)) addBias(input, machine.biases[layer]);
  else logisticUnits(input.data, machine.biases[layer], input.cols, 0);
}

/** out = the mean of a layer, given the states of its neighbours. */
export function conditionalMean(
  machine: BoundMachine,
  layer: number,
  states: Rows[],
  out: Rows,
): void {
  const { weights, gains = { up: 1, down: 1 } } = machine;
  const binarySums = machine.visible === 'binary' ? machine.binarySums : undefined;
  if (layer > 0)
    sparseProduct(out, states[layer - 1], weights[layer - 1], { alpha: gains.up, binarySums });
  if (layer < weights.length) {
    const beta = Math.min(layer, 1);
    sparseProduct(out, states[layer + 1], weights[layer], {
      transposeB: true,
      alpha: gains.down,
      beta,
      binarySums,
    });
  }
  respond(machine, layer, out);
}

/** Draws a layer's state about its mean. They may be the same matrix. */
export function drawLayer(
  machine: BoundMachine,
  layer: number,
  state: Rows,
  mean: Rows,
  random: Random,
): void {
  if (!isGaussian(machine, layer)) return drawBernoulli(state.data, mean.data, random.bits());
  withScope((scope) => {
    const ones = scope.allocate('f32', state.cols).fill(1);
    addColumnNoise(state.data.set(mean.data), ones, state.cols, random.bits());
  });
}

/** One sweep of Gibbs sampling, from the visible layer up. `means` gets what each draw came from. */
export function gibbsSweep(
  machine: BoundMachine,
  states: Rows[],
  means: Rows[],
  random: Random,
): void {
  states.forEach((state, layer) => {
    conditionalMean(machine, layer, states, means[layer]);
    drawLayer(machine, layer, state, means[layer], random);
  });
}

/**
 * Mean-field inference: fills in the hidden layers of `means` from its visible one. It is exact
 * for one hidden layer. Means up to `floor` may count as 0 in their neighbours' input.
 */
export function inferMeans(machine: BoundMachine, means: Rows[], sweeps: number, floor = 0): void {
  const { weights } = machine;
  if (weights.length === 1) return conditionalMean(machine, 1, means, means[1]);
  withScope((scope) => {
    const fromData = allocateRows(scope, means[1].rows, means[1].cols);
    sparseProduct(fromData, means[0], weights[0]);
    for (let sweep = 0; sweep <= sweeps; sweep++) {
      for (let layer = 1; layer <= weights.length; layer++) {
        const out = means[layer];
        if (layer === 1) out.data.set(fromData.data);
        else sparseProduct(out, means[layer - 1], weights[layer - 1], { floor });
        // The first sweep knows nothing of the layer above, and doubles what comes from below.
        if (layer < weights.length && sweep === 0) affine(out.data, 2, out.data, 0);
        else if (layer < weights.length)
          sparseProduct(out, means[layer + 1], weights[layer], {
            transposeB: true,
            beta: 1,
            floor,
          });
        respond(machine, layer, out);
      }
    }
  });
}
