// Stochastic maximum likelihood. A weight moves by how often its two units are on together given
// the data, less how often they are in the machine's own Gibbs chains.
import type { Steps } from '../../core/iteration.js';
import { someRows, sumRows } from '../../linalg/block.js';
import type { Random } from '../../linalg/random.js';
import { sparseProduct } from '../../linalg/sparse-product.js';
import { affine, combine, dot } from '../../wasm/kernels.js';
import { stepsWithScope, withScope } from '../../wasm/scope.js';
import { allocateRows, batchesOf, type Rows } from '../inputs/rows.js';
import type { Journal } from '../training/journal.js';
import {
  allocateLayers,
  bindMachine,
  conditionalMean,
  drawLayer,
  gibbsSweep,
  inferMeans,
  readMachine,
  type BoundMachine,
  type Couplings,
} from './machine.js';

/** The examples for a visible layer. */
export interface VisibleData {
  /** The numbers of the examples. */
  rows: Int32Array;
  /** Writes the listed examples to `out`. */
  fill(out: Rows, list: Int32Array, random: Random): void;
}

export interface Lessons {
  stage: string;
  epochs: number;
  batchSize: number;
  /** The learning rate, which falls to 0 over the second half. */
  rate: number;
  /** Whether the chains run on from batch to batch, or start from each batch's data. */
  persistent: boolean;
  gibbsSteps: number;
  /** The share of hidden units that should be on, if there is one. */
  activity?: number;
  gains?: BoundMachine['gains'];
}

const WEIGHT_DECAY = 2e-4;
const MEAN_FIELD = { sweeps: 4, floor: 0.01 };

/** Within these sizes, 16-bit sums are off by far less than the noise of the draws. */
const FAST = { batchSize: 256, units: 4096, input: 64 };

/** The mean squared error of the visible layer, predicted from the hidden one, for a few rows. */
function misfit(machine: BoundMachine, means: Rows[]): number {
  return withScope((scope) => {
    const few = means.slice(0, 2).map((layer) => someRows(layer, Math.min(8, layer.rows)));
    const guess = allocateRows(scope, few[0].rows, few[0].cols);
    conditionalMean(machine, 0, few, guess);
    combine(guess.data, 1, guess.data, -1, few[0].data);
    return dot(guess.data, guess.data) / guess.data.length;
  });
}

export function learnCouplings(
  journal: Journal,
  start: Couplings,
  data: VisibleData,
  lessons: Lessons,
): Steps<Couplings> {
  const { stage, epochs, persistent, gibbsSteps, activity, gains } = lessons;
  const steps = Math.ceil(data.rows.length / lessons.batchSize);
  const size = Math.ceil(data.rows.length / steps);

  return stepsWithScope(function* (scope) {
    const fast =
      start.visible === 'binary' &&
      size <= FAST.batchSize &&
      start.weights.every(({ rows, cols }) => Math.max(rows, cols) <= FAST.units);
    const machine = {
      ...bindMachine(scope, start),
      gains,
      binarySums: fast ? FAST.input : undefined,
    };
    const { weights, biases } = machine;
    // The chains are the first `size` rows and the data follows, so that one product serves both.
    const [states, means] = [0, 1].map(() => allocateLayers(scope, machine, 2 * size));
    const [chains, chainMeans] = [states, means].map((all) =>
      all.map((layer) => someRows(layer, size)),
    );
    const sums = biases.map((bias) => scope.allocate('f32', bias.length));
    for (const { data: chain } of chains) chain.fill(0);

    function nudge(layer: number, rows: Rows, rate: number): void {
      combine(biases[layer], 1, biases[layer], rate, sumRows(sums[layer], rows, 1 / rows.rows));
    }

    function learn(list: Int32Array, rate: number, restart: boolean, random: Random): Rows[] {
      const [given, givenMeans] = [states, means].map((all) =>
        all.map((layer) => someRows(layer, list.length, size)),
      );
      data.fill(given[0], list, random);
      // A value between 0 and 1 is the chance that a binary unit is on.
      if (start.visible === 'binary') drawLayer(machine, 0, given[0], given[0], random);
      givenMeans[0] = given[0];
      inferMeans(machine, givenMeans, MEAN_FIELD.sweeps, MEAN_FIELD.floor);
      for (let layer = 1; layer <= weights.length; layer++) {
        if (restart || layer < weights.length)
          drawLayer(machine, layer, given[layer], givenMeans[layer], random);
        if (restart) chains[layer].data.set(given[layer].data);
      }
      for (let step = 0; step < gibbsSteps; step++) gibbsSweep(machine, chains, chainMeans, random);

      nudge(0, given[0], rate);
      nudge(0, chains[0], -rate);
      weights.forEach((W, below) => {
        const above = below + 1;
        // A wanted activity takes the place of the data's own.
        if (activity === undefined) nudge(above, givenMeans[above], rate);
        else affine(biases[above], 1, biases[above], rate * activity);
        nudge(above, chainMeans[above], -rate);
        // Drawn states are sparse, and means are less noisy: take one of each.
        affine(chainMeans[above].data, -list.length / size, chainMeans[above].data, 0);
        const [left, right] = [states[below], means[above]].map((all) =>
          someRows(all, size + list.length),
        );
        sparseProduct(W, left, right, {
          transposeA: true,
          alpha: rate / size,
          beta: 1 - rate * WEIGHT_DECAY,
          binarySums: fast ? size : undefined,
        });
      });
      return givenMeans;
    }

    function* run(epoch: number, random: Random): Iterable<{ fraction: number; residual: number }> {
      const order = random.sample(data.rows.length).map((i) => data.rows[i]);
      let residual = 0;
      for (const [i, list] of batchesOf(order, size).entries()) {
        const step = epoch * steps + i;
        const rate = lessons.rate * Math.min(1, 2 - (2 * step) / (epochs * steps));
        const given = learn(list, rate, !persistent || step === 0, random);
        if (i % 16 === 0) residual = misfit({ ...machine, binarySums: undefined }, given);
        yield { fraction: (i + 1) / steps, residual };
      }
    }

    const arrays = [...[...weights, ...chains].map((rows) => rows.data), ...biases];
    yield* journal.epochs({ stage, epochs, arrays, run });
    return readMachine(machine);
  });
}
