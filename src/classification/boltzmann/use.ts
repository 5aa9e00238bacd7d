// Inference and sampling with a trained machine.
import { checkMatrix } from '../../core/check-arrays.js';
import { checkBoolean, checkChoice, checkInteger, checkOptions } from '../../core/check.js';
import { ArgumentRangeError } from '../../core/errors.js';
import { RUN_OPTIONS, runSteps, type RunOptions, type Steps } from '../../core/iteration.js';
import { checkSeed, Random } from '../../linalg/random.js';
import type { Matrix, Numbers } from '../../core/types.js';
import { readMatrix } from '../../linalg/boundary.js';
import { findNonFinite } from '../../wasm/kernels.js';
import { stepsWithScope, withScope, type Scope } from '../../wasm/scope.js';
import { addBias, allocateRows, readRows, scaleColumns, type Rows } from '../inputs/rows.js';
import { checkMachine } from './check.js';
import {
  allocateLayers,
  bindMachine,
  drawLayer,
  gibbsSweep,
  inferMeans,
  type BoltzmannMachine,
  type BoundMachine,
} from './machine.js';
import { bindCoding, checkBinary } from './visible.js';

/** The options of {@link sampleVisible}. */
export interface SampleOptions extends RunOptions {
  /** The number of independent chains, each of which gives one sample. Default 1. */
  count?: number;
  /** Gibbs sweeps for each chain. Default 1,000. */
  steps?: number;
  /** Visible values to start from, a chain for each row, in place of `count`. */
  start?: Matrix<Numbers>;
  /** Gives the means behind the last visible draw, which make smoother pictures. */
  means?: boolean;
  /** Chooses the chains' draws. */
  seed?: number;
}

const SWEEPS = 20;

/** The means of every layer, given the user's visible values. */
function meansGiven(
  scope: Scope,
  saved: BoltzmannMachine,
  machine: BoundMachine,
  name: string,
  values: Matrix<Numbers>,
): Rows[] {
  const { rows, cols, data } = checkMatrix(name, values);
  checkChoice(`${name}.cols`, cols, [saved.mean.length]);
  const visible = { rows, cols, data: scope.input(`${name}.data`, 'f32', data) };
  if (saved.visible === 'binary') checkBinary(`${name}.data`, visible);
  bindCoding(scope, saved)(visible);
  const means = [visible, ...saved.weights.map((W) => allocateRows(scope, rows, W.cols))];
  inferMeans(machine, means, SWEEPS);
  if (means.some((layer) => findNonFinite(layer.data) >= 0))
    throw new ArgumentRangeError(
      name,
      'values of the size that it was trained on',
      'far larger ones',
    );
  return means;
}

/**
 * The probability that each hidden unit is on, given each row of `data`: a matrix for each hidden
 * layer. It is exact for a restricted machine, and the mean-field estimate for a deep one.
 */
export function inferHidden(
  machine: BoltzmannMachine,
  data: Matrix<Numbers>,
): Matrix<Float32Array>[] {
  const saved = checkMachine('machine', machine);
  return withScope((scope) =>
    meansGiven(scope, saved, bindMachine(scope, saved), 'data', data).slice(1).map(readRows),
  );
}

/** Draws visible values from a machine by Gibbs sampling, a sample in each row. */
export function sampleVisible(
  machine: BoltzmannMachine,
  options: SampleOptions = {},
): Matrix<Float32Array> {
  const saved = checkMachine('machine', machine);
  const {
    start,
    steps = 1000,
    means: smooth = false,
  } = checkOptions(options, ['count', 'steps', 'start', 'means', 'seed', ...RUN_OPTIONS]);
  const least = start === undefined ? undefined : checkMatrix('start', start).rows;
  const count = checkInteger('count', options.count ?? least ?? 1, { min: least ?? 1, max: least });
  checkInteger('steps', steps, { min: 1 });
  checkBoolean('means', smooth);
  const random = new Random(checkSeed(options.seed));

  const run = stepsWithScope(function* (scope): Steps<Matrix<Float32Array>> {
    const bound = bindMachine(scope, saved);
    const states = allocateLayers(scope, bound, count);
    const means = start
      ? meansGiven(scope, saved, bound, 'start', start)
      : allocateLayers(scope, bound, count);
    states.forEach((state, layer) =>
      start ? drawLayer(bound, layer, state, means[layer], random) : state.data.fill(0),
    );
    for (let step = 1; step <= steps; step++) {
      gibbsSweep(bound, states, means, random);
      if (yield { stage: 'sampling', fraction: step / steps, residual: 0 }) break;
    }
    const drawn = (smooth ? means : states)[0];
    scaleColumns(drawn, scope.copy('f32', saved.spread));
    addBias(drawn, scope.copy('f32', saved.mean));
    return readMatrix(drawn);
  });
  return runSteps(run, options);
}
