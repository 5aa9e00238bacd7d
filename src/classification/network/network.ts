// A fully connected network: its two passes, on a batch in WASM memory.
import type { Random } from '../../core/random.js';
import type { Matrix } from '../../core/types.js';
import type { Pixels } from '../../wasm/array.js';
import {
  addColumnNoise,
  applyUnitSlopes,
  logisticUnits,
  rectifyUnits,
} from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import {
  addBias,
  allocateRows,
  copyRows,
  readRows,
  someRows,
  sumRows,
  type Rows,
} from '../rows.js';
import { sparseProduct } from '../sparse-product.js';

/** A row of inputs times `weights`, plus `bias`. */
export interface Layer<Data = Float32Array> {
  weights: Matrix<Data>;
  bias: Data;
}

/** `'rectifier'` is max(0, x). `'logistic'` is max(0, σ(x) − 0.02), so that most outputs are 0. */
export type Activation = 'rectifier' | 'logistic';

export interface Network<Data = Float32Array> {
  /** What follows each layer but the last, whose outputs are the classes' scores. */
  activation: Activation;
  layers: Layer<Data>[];
}

/** Saved models depend on this value. */
const LOGISTIC_CUT = 0.02;

/** Normal weights of variance gain²/inputs. */
export function randomLayer(inputs: number, outputs: number, gain: number, random: Random): Layer {
  const data = withScope((scope) => {
    const values = scope.zeros('f32', inputs * outputs);
    const spreads = scope.allocate('f32', outputs).fill(gain / Math.sqrt(inputs));
    addColumnNoise(values, spreads, outputs, random.bits());
    return values.read();
  });
  return { weights: { rows: inputs, cols: outputs, data }, bias: new Float32Array(outputs) };
}

/** The last layer of a new network, which starts out nearly undecided. */
export function outputLayer(inputs: number, classes: number, random: Random): Layer {
  return randomLayer(inputs, classes, 0.3, random);
}

export function randomNetwork(
  inputs: number,
  hidden: number[],
  classes: number,
  random: Random,
): Network {
  const layers = hidden.map((size, i) => randomLayer(hidden[i - 1] ?? inputs, size, 1, random));
  return {
    activation: 'rectifier',
    layers: [...layers, outputLayer(hidden[hidden.length - 1], classes, random)],
  };
}

export function withFirstLayer(
  { activation, layers }: Network,
  change: (first: Layer) => Layer,
): Network {
  return { activation, layers: [change(layers[0]), ...layers.slice(1)] };
}

export function bindNetwork(scope: Scope, { activation, layers }: Network): Network<Pixels> {
  return {
    activation,
    layers: layers.map(({ weights, bias }) => ({
      weights: copyRows(scope, weights),
      bias: scope.copy('f32', bias),
    })),
  };
}

export function readNetwork({ activation, layers }: Network<Pixels>): Network {
  return {
    activation,
    layers: layers.map(({ weights, bias }) => ({ weights: readRows(weights), bias: bias.read() })),
  };
}

/** The weights and bias of each layer in turn. */
export function arraysOf<Data>({ layers }: Network<Data>): Data[] {
  return layers.flatMap(({ weights, bias }) => [weights.data, bias]);
}

/** Room for the inputs of `rows` examples, and then for each layer's outputs. */
export function allocateSignals(scope: Scope, { layers }: Network<Pixels>, rows: number): Rows[] {
  const sizes = [layers[0].weights.rows, ...layers.map(({ bias }) => bias.length)];
  return sizes.map((size) => allocateRows(scope, rows, size));
}

export function firstSignals(signals: Rows[], rows: number): Rows[] {
  return signals.map((signal) => someRows(signal, rows));
}

/** Fills in the signals from the first of them. Returns the last, the scores. */
export function forward({ activation, layers }: Network<Pixels>, signals: Rows[]): Rows {
  layers.forEach(({ weights, bias }, i) => {
    const out = signals[i + 1];
    sparseProduct(out, signals[i], weights);
    if (i === layers.length - 1) addBias(out, bias);
    else if (activation === 'rectifier') rectifyUnits(out.data, bias, out.cols, 0);
    else logisticUnits(out.data, bias, out.cols, LOGISTIC_CUT);
  });
  return signals[layers.length];
}

/**
 * Backpropagation. `errors` is shaped like `signals`, and ends with the loss's gradient in the
 * scores. This fills in `gradients` and the other errors; the first only if `toInputs`.
 */
export function backward(
  { activation, layers }: Network<Pixels>,
  signals: Rows[],
  errors: Rows[],
  gradients: Network<Pixels>,
  toInputs: boolean,
): void {
  for (let i = layers.length - 1; i >= 0; i--) {
    sparseProduct(gradients.layers[i].weights, signals[i], errors[i + 1], { transposeA: true });
    sumRows(gradients.layers[i].bias, errors[i + 1]);
    if (i === 0 && !toInputs) return;
    sparseProduct(errors[i], errors[i + 1], layers[i].weights, { transposeB: true });
    if (i > 0)
      applyUnitSlopes(
        errors[i].data,
        signals[i].data,
        activation === 'logistic' ? LOGISTIC_CUT : 0,
      );
  }
}
