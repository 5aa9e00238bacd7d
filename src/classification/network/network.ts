// A network of convolutional and fully connected layers: its two passes, on a batch in WASM memory.
import { someRows, sumRows } from '../../linalg/block.js';
import type { Random } from '../../linalg/random.js';
import type { Matrix } from '../../core/types.js';
import { sparseProduct } from '../../linalg/sparse-product.js';
import type { Pixels } from '../../wasm/array.js';
import {
  addColumnNoise,
  applyUnitSlopes,
  logisticUnits,
  rectifyUnits,
} from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { valuesIn } from '../inputs/examples.js';
import { addBias, allocateRows, type Rows } from '../inputs/rows.js';
import { convolve, convolveBack, type Convolution } from './convolution.js';

/** A row of inputs times `weights`, plus `bias`. */
export interface Layer<Data = Float32Array> {
  /** A row for each input, and a column for each output. */
  weights: Matrix<Data>;
  /** One for each output. */
  bias: Data;
}

/** `'rectifier'` is max(0, x). `'logistic'` is max(0, σ(x) − 0.02), so that most outputs are 0. */
export type Activation = 'rectifier' | 'logistic';

/** A feed-forward network, as plain data. */
export interface Network<Data = Float32Array> {
  /** What follows each layer but the last, whose outputs are the classes' scores. */
  activation: Activation;
  /** These come before the layers. */
  convolutions?: Convolution<Data>[];
  /** The fully connected layers, from the input on. */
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

/** The same network with each of its arrays copied to another place. */
function mapArrays<From, To>(network: Network<From>, copy: (values: From) => To): Network<To> {
  const moved = ({ weights, bias }: Layer<From>): Layer<To> => ({
    weights: { ...weights, data: copy(weights.data) },
    bias: copy(bias),
  });
  const convolutions = network.convolutions?.map((layer) => ({ ...layer, ...moved(layer) }));
  return {
    activation: network.activation,
    ...(convolutions && { convolutions }),
    layers: network.layers.map(moved),
  };
}

export function bindNetwork(scope: Scope, network: Network): Network<Pixels> {
  return mapArrays(network, (values) => scope.copy('f32', values));
}

export function readNetwork(network: Network<Pixels>): Network {
  return mapArrays(network, (values) => values.read());
}

/** The weights and bias of each layer in turn. */
export function arraysOf<Data>({ convolutions = [], layers }: Network<Data>): Data[] {
  return [...convolutions, ...layers].flatMap(({ weights, bias }) => [weights.data, bias]);
}

/**
 * Room for the inputs of `rows` examples, and then for each layer's outputs. A convolution has two
 * signals: the winners of its pooling, and its outputs.
 */
export function allocateSignals(
  scope: Scope,
  { convolutions = [], layers }: Network<Pixels>,
  rows: number,
): Rows[] {
  const [inputs, ...pooled] = [...convolutions.map(valuesIn), layers[0].weights.rows];
  const sizes = [
    inputs,
    ...pooled.flatMap((size) => [size, size]),
    ...layers.map(({ bias }) => bias.length),
  ];
  return sizes.map((size) => allocateRows(scope, rows, size));
}

export function firstSignals(signals: Rows[], rows: number): Rows[] {
  return signals.map((signal) => someRows(signal, rows));
}

/** Fills in the signals from the first of them. Returns the last, the scores. */
export function forward(
  { activation, convolutions = [], layers }: Network<Pixels>,
  signals: Rows[],
): Rows {
  convolutions.forEach((layer, i) => convolve(layer, signals.slice(2 * i)));
  layers.forEach(({ weights, bias }, i) => {
    const [inputs, out] = signals.slice(2 * convolutions.length + i);
    sparseProduct(out, inputs, weights);
    if (i === layers.length - 1) addBias(out, bias);
    else if (activation === 'rectifier') rectifyUnits(out.data, bias, out.cols, 0);
    else logisticUnits(out.data, bias, out.cols, LOGISTIC_CUT);
  });
  return signals[signals.length - 1];
}

/**
 * Backpropagation. `errors` is shaped like `signals`, and ends with the loss's gradient in the
 * scores. This fills in `gradients` and the other errors; the first only if `toInputs`.
 */
export function backward(
  { activation, convolutions = [], layers }: Network<Pixels>,
  signals: Rows[],
  errors: Rows[],
  gradients: Network<Pixels>,
  toInputs: boolean,
): void {
  for (let i = layers.length - 1; i >= 0; i--) {
    const at = 2 * convolutions.length + i;
    sparseProduct(gradients.layers[i].weights, signals[at], errors[at + 1], { transposeA: true });
    sumRows(gradients.layers[i].bias, errors[at + 1]);
    if (at === 0 && !toInputs) return;
    sparseProduct(errors[at], errors[at + 1], layers[i].weights, { transposeB: true });
    const cut = activation === 'logistic' ? LOGISTIC_CUT : 0;
    if (i > 0) applyUnitSlopes(errors[at].data, signals[at].data, cut);
  }
  for (const [i, gradient] of [...(gradients.convolutions ?? []).entries()].reverse()) {
    const at = 2 * i;
    applyUnitSlopes(errors[at + 2].data, signals[at + 2].data, 0);
    const inputErrors = i > 0 || toInputs ? errors[at] : undefined;
    convolveBack(convolutions[i], signals.slice(at), errors[at + 2], gradient, inputErrors);
  }
}
