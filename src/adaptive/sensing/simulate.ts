import { checkOptions } from '../../core/check.js';
import {
  asPart,
  ASYNC_RUN_OPTIONS,
  RUN_OPTIONS,
  runSteps,
  runStepsAsync,
  type AsyncRunOptions,
  type RunOptions,
  type Steps,
} from '../../core/iteration.js';
import { checkSeed, Random } from '../../linalg/random.js';
import type { Numbers, Raster } from '../../core/types.js';
import { fillNormal } from '../../linalg/vector.js';
import { readAtoms } from '../../wasm/kernels.js';
import { stepsWithScope, withScope } from '../../wasm/scope.js';
import { checkGrey } from '../dictionary.js';
import { basisOf, type SensingTree } from './basis.js';
import { bindChooser } from './chooser.js';
import { supportOf, tallyOf } from './coefficients.js';
import { pictureSteps } from './estimate.js';
import { PatchGrid } from './grid.js';
import { checkSettings, SENSING_OPTIONS, type SensingOptions } from './settings.js';

export interface AdaptiveOptions extends SensingOptions {
  /** Chooses the noise. */
  seed?: number;
}

/** The picture that {@link senseAdaptively} made, and where it spent its readings. */
export interface AdaptiveResult {
  /** In the scene's own units. */
  image: Raster;
  /** Atoms read. */
  count: number;
  /** Masks shown: twice `count` when paired. */
  readingCount: number;
  /** One pixel for each patch: the atoms read there, for each of its pixels. */
  rateMap: Raster;
  /** The atoms whose reading reached the threshold, as patch · atoms + node, in order. */
  support: Int32Array;
}

/** Atoms between two reports of progress. */
const ATOMS_A_STEP = 4096;

function simulationSteps(
  tree: SensingTree,
  scene: Raster<Numbers>,
  options: AdaptiveOptions,
): Steps<AdaptiveResult> {
  const { width, height } = checkGrey('scene', scene);
  const grid = new PatchGrid(basisOf(tree), { width, height });
  const settings = checkSettings(grid, options);
  const { budget, least, paired, spreads, estimate } = settings;
  const random = new Random(checkSeed(options.seed));
  return stepsWithScope(function* (scope) {
    // Masks are multiples of the atoms, so the coefficients in all the slots answer them all.
    const truth = scope.allocate('f32', grid.slots);
    withScope((scratch) =>
      grid.bind(scratch).forward(truth, scratch.input('scene.data', 'f32', scene.data)),
    );
    const [chooser, noise] = [bindChooser(scope, grid, settings), scope.copy('f64', spreads)];
    const [slots, values] = [scope.allocate('i32', budget), scope.allocate('f64', budget)];
    let [count, stop] = [0, false];
    while (!stop) {
      const end = Math.min(budget, count + ATOMS_A_STEP);
      const drawn = fillNormal(values.subarray(count, end), random);
      count += readAtoms(slots.subarray(count, end), drawn, chooser, truth, noise, least);
      if (count < end || count === budget) break;
      stop = yield { stage: 'sensing', fraction: (0.2 * count) / budget, residual: 0 };
    }
    const read = { slots: slots.subarray(0, count), values: values.subarray(0, count) };
    const picture = pictureSteps(scope, grid, read, spreads, stop ? 'zeros' : estimate);
    return {
      image: yield* asPart(picture, 0.2, 1),
      count,
      readingCount: (paired ? 2 : 1) * count,
      rateMap: tallyOf(grid, read).rateMap,
      support: supportOf(grid, read, least),
    };
  });
}

/**
 * Simulates a tree sensor on a grey scene, patch by patch. The sensor gets nothing but readings.
 *
 * @example
 * const { image, count, rateMap } = senseAdaptively(dictionary, scene, { rate: 0.072 });
 */
export function senseAdaptively(
  tree: SensingTree,
  scene: Raster<Numbers>,
  options: AdaptiveOptions & RunOptions = {},
): AdaptiveResult {
  checkOptions(options, [...SENSING_OPTIONS, 'seed', ...RUN_OPTIONS]);
  return runSteps(simulationSteps(tree, scene, options), options);
}

/** {@link senseAdaptively} in slices, which takes a `signal`. */
export async function senseAdaptivelyAsync(
  tree: SensingTree,
  scene: Raster<Numbers>,
  options: AdaptiveOptions & AsyncRunOptions = {},
): Promise<AdaptiveResult> {
  checkOptions(options, [...SENSING_OPTIONS, 'seed', ...ASYNC_RUN_OPTIONS]);
  return runStepsAsync(simulationSteps(tree, scene, options), options);
}
