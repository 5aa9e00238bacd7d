import { checkSize } from '../../core/check-arrays.js';
import { checkChoice, checkInteger, checkNumber, checkObject } from '../../core/check.js';
import { ArgumentRangeError, ArgumentTypeError } from '../../core/errors.js';
import {
  asPart,
  mapSteps,
  runMethod,
  runMethodAsync,
  type AsyncRunOptions,
  type RunOptions,
  type Steps,
} from '../../core/iteration.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import { checkSeed } from '../../linalg/random.js';
import type { Numbers, Raster, Size } from '../../core/types.js';
import { allocateMatrix, blockOf, fillDiagonal, zeroMatrix } from '../../linalg/block.js';
import { matrixProduct } from '../../linalg/product.js';
import { normalise } from '../../linalg/vector.js';
import { dot } from '../../wasm/kernels.js';
import { stepsWithScope } from '../../wasm/scope.js';
import type { TreeDictionary } from '../dictionary.js';
import { bindTreeShrink, checkTreeNorm, type TreeNormOptions } from '../tree-norm.js';
import { balancedParents } from '../tree.js';
import { alternate, copyBlock } from './alternation.js';
import { samplePatches } from './patches.js';
import { findComponents, findComponentsQuickly } from './principal.js';
import { atomStatistics } from './statistics.js';

/** The options of {@link learnTreeDictionary}. */
export interface DictionaryOptions extends TreeNormOptions {
  /** The side of a square patch, or a patch's size. Default 32. */
  patchSize?: number | Size;
  /**
   * 'pca' is a chain of principal components, and 'laser' a learned tree. The default, 'fused', is
   * such a chain with a tree at its end, learned on what the chain leaves.
   */
  method?: 'fused' | 'laser' | 'pca';
  /** Default 255, or as many as the patches allow. */
  atoms?: number;
  /** For 'fused': the atoms in the chain. Default half of them. */
  trunk?: number;
  /** Children of each node of the learned tree. Default 2. */
  degree?: number;
  /** Patches to draw from the pictures. Default 10,000, or 2,000 if each has over 2,048 pixels. */
  patches?: number;
  /** The weight of the tree norm, in the units of the pixels. Chosen from the patches if left out. */
  lambda?: number;
  /** The most iterations. Default 30. */
  maxIterations?: number;
  /** Chooses the patches. */
  seed?: number;
}

const OPTIONS = [
  'patchSize',
  'method',
  'atoms',
  'trunk',
  'degree',
  'patches',
  'lambda',
  'norm',
  'weights',
  'maxIterations',
  'seed',
] as const;

/**
 * The tree is sought among its own number of principal components and this share more. That is
 * quicker than the whole space, and its atoms do better on pictures outside the training set.
 */
export const SPARE_DIRECTIONS = 0.25;

function checkPatchSize(patchSize: number | Size = 32): Size {
  if (typeof patchSize === 'number') {
    const side = checkInteger('patchSize', patchSize, { min: 1 });
    return { width: side, height: side };
  }
  const { width, height } = checkObject('patchSize', patchSize, 'a number or { width, height }');
  checkSize(width, height, 'patchSize.');
  return { width, height };
}

/** The numbers of atoms in all and in the chain, where the patches span `rank` dimensions at most. */
function checkShare(options: DictionaryOptions, rank: number): { atoms: number; trunk: number } {
  const method = checkChoice('method', options.method ?? 'fused', ['fused', 'laser', 'pca']);
  const atoms = checkInteger('atoms', options.atoms ?? Math.min(255, rank), { min: 1 });
  if (atoms > rank) {
    const hint = 'There can be no more atoms than patches, or than pixels in a patch.';
    throw new ArgumentRangeError('atoms', `at most ${rank}`, String(atoms), hint);
  }
  if (method !== 'fused' && options.trunk !== undefined)
    throw new ArgumentTypeError('trunk', 'the method "fused"', `"${method}"`);
  const trunk = options.trunk ?? { fused: Math.ceil(atoms / 2), laser: 0, pca: atoms }[method];
  return { atoms, trunk: checkInteger('trunk', trunk, { min: 0, max: atoms }) };
}

function learningSteps(
  images: readonly Raster<Numbers>[],
  options: DictionaryOptions,
): Steps<TreeDictionary> {
  const size = checkPatchSize(options.patchSize);
  const degree = checkInteger('degree', options.degree ?? 2, { min: 1 });
  const maxIterations = checkInteger('maxIterations', options.maxIterations ?? 30, { min: 0 });
  const lambda =
    options.lambda === undefined ? undefined : checkNumber('lambda', options.lambda, { min: 0 });
  const wanted = checkInteger(
    'patches',
    options.patches ?? (size.width * size.height > 2048 ? 2000 : 10_000),
    { min: 1 },
  );
  checkLimit('patches', wanted, LIMITS.patches, 'patches');
  const seed = checkSeed(options.seed);

  return stepsWithScope(function* (scope) {
    const Z = samplePatches(scope, images, size, wanted, seed);
    const rank = Math.min(Z.rows, Z.cols);
    const { atoms, trunk } = checkShare(options, rank);
    const { norm, weights } = checkTreeNorm(options, atoms);
    const branches = atoms - trunk;
    const unit = normalise(Z.data);
    // In principal coordinates the chain is the first axes, and what it leaves is the others.
    const dimensions = Math.min(rank, atoms + Math.ceil(SPARE_DIRECTIONS * branches));
    const directions = allocateMatrix(scope, 'f32', dimensions, Z.cols);
    const signals = allocateMatrix(scope, 'f32', Z.rows, dimensions);
    // A tree needs only a start, but 'pca' promises the components themselves.
    if (branches === 0 || !findComponentsQuickly({ directions, signals }, Z, size))
      findComponents({ directions, signals }, Z);
    const D = zeroMatrix(scope, 'f32', atoms, dimensions);
    fillDiagonal(D, () => 1);
    const stop = yield { stage: 'principal components', fraction: 0.5, residual: 0 };

    let training;
    if (branches > 0) {
      const shrink = bindTreeShrink(scope, 'f32', balancedParents(branches, degree), {
        norm,
        weights: weights.subarray(trunk),
      });
      const residuals = blockOf(signals, 0, trunk, Z.rows, dimensions - trunk);
      const steps = alternate(scope, residuals, branches, shrink, {
        lambda: lambda && lambda / unit,
        maxIterations: stop ? 0 : maxIterations,
      });
      const tree = yield* asPart(
        mapSteps(steps, (step) => ({ ...step, residual: unit * step.residual })),
        0.5,
        1,
      );
      copyBlock(blockOf(D, trunk, trunk, branches, dimensions - trunk), tree.D);
      const beyond = Math.max(0, dot(Z.data, Z.data) - dot(signals.data, signals.data));
      training = {
        lambda: unit * tree.lambda,
        objective: tree.objective.map((value) => unit ** 2 * (value + beyond / 2)),
      };
    }

    const learned = { rows: atoms, cols: Z.cols, data: scope.allocate('f32', atoms * Z.cols) };
    matrixProduct(learned, D, directions);
    const coefficients = allocateMatrix(scope, 'f32', atoms, Z.rows);
    matrixProduct(coefficients, D, signals, { transposeB: true });
    return {
      kind: 'tree-dictionary',
      ...size,
      atoms: learned.data.read(),
      parents: balancedParents(atoms, degree, trunk),
      statistics: atomStatistics(coefficients),
      ...(training && { training }),
    };
  });
}

/**
 * Learns orthonormal atoms, arranged as a tree, from patches of grey pictures.
 *
 * @example
 * const dictionary = learnTreeDictionary(images, { patchSize: 32, seed: 1 });
 */
export function learnTreeDictionary(
  images: readonly Raster<Numbers>[],
  options: DictionaryOptions & RunOptions = {},
): TreeDictionary {
  return runMethod(options, OPTIONS, () => learningSteps(images, options));
}

/** {@link learnTreeDictionary} in slices, which takes a `signal`. */
export async function learnTreeDictionaryAsync(
  images: readonly Raster<Numbers>[],
  options: DictionaryOptions & AsyncRunOptions = {},
): Promise<TreeDictionary> {
  return runMethodAsync(options, OPTIONS, () => learningSteps(images, options));
}
