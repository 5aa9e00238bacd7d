// The trees that can be sensed, each as orthonormal atoms with a way to transform many patches.
import { checkSize } from '../../core/check-arrays.js';
import { checkChoice, checkInteger, checkObject, checkOptions } from '../../core/check.js';
import type { Matrix, Size } from '../../core/types.js';
import { asRows } from '../../linalg/block.js';
import { matrixProduct } from '../../linalg/product.js';
import { sparseProduct } from '../../linalg/sparse-product.js';
import { IDENTITY } from '../../operators/operator.js';
import { idwt2 } from '../../transforms/dwt.js';
import type { Plan } from '../../transforms/plans.js';
import { waveletParents } from '../../transforms/subbands.js';
import { planDwt2, type Wavelet } from '../../transforms/wavelet-plan.js';
import type { Floats, Pixels } from '../../wasm/array.js';
import { maxAbs } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { checkDictionary, type AtomStatistics, type TreeDictionary } from '../dictionary.js';
import { balancedParents } from '../tree.js';
import { waveletPeaks } from './wavelet-peaks.js';

/** The quadtree of a patch's wavelet coefficients, numbered as `dwt2` lays them out. */
export interface WaveletTree extends Size {
  /** Chooses this tree. */
  kind: 'wavelet-tree';
  /** Default 'haar'. */
  wavelet?: Wavelet;
  /** By default, until one coefficient is left. */
  levels?: number;
}

/** Single pixels, row by row, as the nodes of a balanced tree. */
export interface PixelTree extends Size {
  /** Chooses this tree. */
  kind: 'pixel-tree';
  /** Default 2. */
  degree?: number;
}

/** The atoms that a tree sensor shows: learned ones, or a fixed basis. */
export type SensingTree = TreeDictionary | WaveletTree | PixelTree;

export interface Basis extends Size {
  parents: Int32Array;
  statistics?: AtomStatistics;
  /** A new array. */
  atom(node: number): Float32Array;
  /** The largest magnitude in each atom. */
  peaks(): Float32Array;
  /** Forward takes patches, one after another, to their coefficients. */
  bind(scope: Scope): Plan;
}

function spike(length: number, at: number): Float32Array {
  return new Float32Array(length).fill(1, at, at + 1);
}

function dictionaryBasis(dictionary: TreeDictionary): Basis {
  const { width, height, atoms, parents, statistics } = checkDictionary(dictionary);
  const [count, pixels] = [parents.length, width * height];
  return {
    ...{ width, height, parents, statistics },
    atom: (node) => atoms.slice(node * pixels, (node + 1) * pixels),
    peaks: () =>
      withScope((scope) => {
        const all = scope.copy('f32', atoms);
        return new Float32Array(count).map((_, node) => maxAbs(all.part(node, pixels)));
      }),
    bind(scope) {
      const rowsOf = (data: Floats, cols: number): Matrix<Pixels> =>
        asRows(data, cols) as Matrix<Pixels>;
      const D = rowsOf(scope.copy('f32', atoms), pixels);
      return {
        forward: (out, x) =>
          matrixProduct(asRows(out, count), asRows(x, pixels), D, { transposeB: true }),
        inverse: (out, c) => sparseProduct(rowsOf(out, pixels), rowsOf(c, count), D),
      };
    },
  };
}

function waveletBasis(tree: WaveletTree): Basis {
  const {
    width,
    height,
    wavelet = 'haar',
  } = checkOptions(tree, ['kind', 'width', 'height', 'wavelet', 'levels'], 'tree');
  const pixels = checkSize(width, height, 'tree.');
  const options = {
    wavelet,
    levels: tree.levels ?? Math.max(1, Math.ceil(Math.log2(Math.max(width, height)))),
  };
  return {
    ...{ width, height, parents: waveletParents({ width, height }, options) },
    atom: (node) => idwt2({ width, height, data: spike(pixels, node) }, options).data,
    peaks: () => waveletPeaks({ width, height }, options),
    bind(scope) {
      const plan = planDwt2(scope, 'f32', width, height, options);
      const each =
        (map: Plan['forward']) =>
        (out: Floats, input: Floats): void => {
          out.set(input);
          for (let patch = 0; patch < out.length / pixels; patch++) {
            const values = out.part(patch, pixels);
            map(values, values);
          }
        };
      return { forward: each(plan.forward), inverse: each(plan.inverse) };
    },
  };
}

function pixelBasis(tree: PixelTree): Basis {
  const {
    width,
    height,
    degree = 2,
  } = checkOptions(tree, ['kind', 'width', 'height', 'degree'], 'tree');
  const pixels = checkSize(width, height, 'tree.');
  return {
    ...{
      width,
      height,
      parents: balancedParents(pixels, checkInteger('tree.degree', degree, { min: 1 })),
    },
    atom: (node) => spike(pixels, node),
    peaks: () => new Float32Array(pixels).fill(1),
    bind: () => ({ forward: IDENTITY.apply, inverse: IDENTITY.adjoint }),
  };
}

export function basisOf(tree: SensingTree): Basis {
  checkChoice('tree.kind', checkObject('tree', tree).kind, [
    'tree-dictionary',
    'wavelet-tree',
    'pixel-tree',
  ]);
  if (tree.kind === 'tree-dictionary') return dictionaryBasis(tree);
  return tree.kind === 'wavelet-tree' ? waveletBasis(tree) : pixelBasis(tree);
}
