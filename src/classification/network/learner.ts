// One step of learning: forward, the loss, backward, and Adam.
import type { Random } from '../../linalg/random.js';
import type { Pixels } from '../../wasm/array.js';
import { softmaxRows, stepAdam } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import { pickRows, type Rows } from '../inputs/rows.js';
import {
  allocateSignals,
  arraysOf,
  backward,
  bindNetwork,
  firstSignals,
  forward,
  type Network,
} from './network.js';

/** Values that learn. `pace` multiplies the learning rate and `decay` the weight decay. */
export interface Parameter {
  values: Pixels;
  gradient: Pixels;
  pace: number;
  decay: number;
}

/** What turns pictures into a network's inputs. */
export interface Sensor {
  sense: (inputs: Rows, pictures: Rows, random: Random) => void;
  /** For validation pictures, if they are seen in another way. */
  senseHeldOut?: Sensor['sense'];
  /** For a sensor that learns too. */
  learning?: {
    parameter: Parameter;
    /** Fills in the parameter's gradient, and may change its pace as `progress` runs from 0 to 1. */
    backward(pictures: Rows, errors: Rows, progress: number): void;
  };
}

export interface Pace {
  /** Steps so far, with this one. */
  step: number;
  progress: number;
  rate: number;
  decay: number;
}

export interface Learner {
  network: Network<Pixels>;
  parameters: Parameter[];
  /** Adam's running averages. */
  averages: Pixels[];
  /** The scores of validation pictures. */
  scores(pictures: Rows, random: Random): Rows;
  /** Learns from a batch, which it may overwrite. Returns the mean cross-entropy. */
  learn(pictures: Rows, labels: Int32Array, pace: Pace, random: Random): number;
}

/** The share of each target that is spread over all the classes. */
const SMOOTHING = 0.08;

/**
 * An example whose probabilities are nearer than this to their targets goes back through the
 * network only in proportion, and then counts for more. The gradient stays unbiased.
 */
const EASY = 0.2;

const MEAN_SHARE = 0.1;
const SQUARE_SHARE = 0.01;

/** Turns probabilities into the loss's gradient in the scores, and chooses the rows to go back. */
function scoreErrors(
  errors: Rows,
  labels: Int32Array,
  random: Random,
): { loss: number; chosen: number[] } {
  const { rows, cols } = errors;
  const values = errors.data.view();
  const chosen = [];
  let loss = 0;
  for (let row = 0, start = 0; row < rows; row++, start += cols) {
    loss -= Math.log(values[start + labels[row]]) / rows;
    values[start + labels[row]] -= 1 - SMOOTHING;
    let distance = 0;
    for (let i = start; i < start + cols; i++)
      distance += Math.abs((values[i] -= SMOOTHING / cols)) / 2;
    const chance = Math.min(1, distance / EASY);
    if (random.uniform() >= chance) continue;
    chosen.push(row);
    for (let i = start; i < start + cols; i++) values[i] /= chance * rows;
  }
  return { loss, chosen };
}

export function bindLearner(scope: Scope, start: Network, sensor: Sensor, batch: number): Learner {
  const [network, gradients] = [0, 1].map(() => bindNetwork(scope, start));
  const [allSignals, allErrors] = [0, 1].map(() => allocateSignals(scope, network, batch));
  const { learning } = sensor;
  const slopes = arraysOf(gradients);
  const parameters = arraysOf(network).map((values, i): Parameter => ({
    values,
    gradient: slopes[i],
    pace: 1,
    decay: i % 2 === 0 ? 1 : 0,
  }));
  if (learning) parameters.push(learning.parameter);
  const averages = parameters.flatMap(({ values }) =>
    [0, 1].map(() => scope.zeros('f32', values.length)),
  );

  function scores(
    pictures: Rows,
    random: Random,
    sense = sensor.senseHeldOut ?? sensor.sense,
  ): Rows {
    const signals = firstSignals(allSignals, pictures.rows);
    sense(signals[0], pictures, random);
    return forward(network, signals);
  }

  function learn(pictures: Rows, labels: Int32Array, pace: Pace, random: Random): number {
    const last = firstSignals(allErrors, pictures.rows)[allErrors.length - 1];
    softmaxRows(last.data, scores(pictures, random, sensor.sense).data, last.cols, 1);
    const { loss, chosen } = scoreErrors(last, labels, random);
    const keep = (rows: Rows): Rows => pickRows(rows, rows, chosen);
    const errors = firstSignals(allErrors, keep(last).rows);
    backward(network, allSignals.map(keep), errors, gradients, learning !== undefined);
    learning?.backward(keep(pictures), errors[0], pace.progress);

    // These shares make each average an unbiased one from the first step on.
    const [meanShare, squareShare] = [MEAN_SHARE, SQUARE_SHARE].map(
      (share) => share / (1 - (1 - share) ** pace.step),
    );
    parameters.forEach((parameter, i) => {
      const rate = pace.rate * parameter.pace;
      const kept = 1 - rate * pace.decay * parameter.decay;
      const { values, gradient } = parameter;
      stepAdam(
        values,
        gradient,
        averages[2 * i],
        averages[2 * i + 1],
        meanShare,
        squareShare,
        rate,
        kept,
      );
    });
    return loss;
  }

  return { network, parameters, averages, scores, learn };
}
