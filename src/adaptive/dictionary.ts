import { checkNumbers, checkParents, checkRaster, checkSize } from '../core/check-arrays.js';
import { checkChoice, checkInteger, checkNumber, checkObject } from '../core/check.js';
import { ArgumentRangeError } from '../core/errors.js';
import { checkLimit, LIMITS } from '../core/limits.js';
import { Random } from '../linalg/random.js';
import type { Numbers, Raster } from '../core/types.js';
import { allocateMatrix } from '../linalg/block.js';
import { matrixProduct } from '../linalg/product.js';
import { fillNormal } from '../linalg/vector.js';
import { clamp, countAbove, findNonFinite, maxAbs } from '../wasm/kernels.js';
import { withScope } from '../wasm/scope.js';

/** How large the coefficients were in training, from which a sensor predicts those not yet read. */
export interface AtomStatistics {
  /** For each atom, the mean magnitude of its coefficient, as a share of the largest such mean. */
  magnitudes: Float32Array;
  /** For each pair of atoms, how closely the magnitudes rise and fall together, from 0 to 1. */
  affinities: Float32Array;
}

/** Orthonormal atoms on the nodes of a tree. It is plain data, which `encodeModel` saves. */
export interface TreeDictionary {
  /** Tells a saved dictionary from other models. */
  kind: 'tree-dictionary';
  /** The width of a patch. */
  width: number;
  /** The height of a patch. */
  height: number;
  /** One patch after another. */
  atoms: Float32Array;
  /** For each atom, its parent: an earlier atom, or −1 for a root. */
  parents: Int32Array;
  /** From the learning. The rule `'prediction'` needs them. */
  statistics?: AtomStatistics;
  /** How the learning went. */
  training?: {
    /** The weight of the tree norm. */
    lambda: number;
    /** Before the first iteration, and after each. */
    objective: number[];
  };
}

/** How far D·Dᵀ may move an entry of a standard normal vector. */
const SKEW = 0.01;

function checkShares(name: string, values: unknown, length: number): Float32Array {
  const shares = new Float32Array(checkNumbers(name, values, length));
  const valid = withScope((scope) => {
    const copy = scope.copy('f32', shares);
    clamp(copy, copy, 0, 2);
    return countAbove(copy, 0) === length && maxAbs(copy) <= 1;
  });
  if (!valid)
    shares.forEach((share, i) => checkNumber(`${name}[${i}]`, share, { above: 0, max: 1 }));
  return shares;
}

/** D·Dᵀ = I is tried on one random vector, which costs no more than reading D. */
function checkOrthonormal(atoms: Numbers, rows: number): Float32Array {
  return withScope((scope) => {
    const D = {
      rows,
      cols: atoms.length / rows,
      data: scope.input('dictionary.atoms', 'f32', atoms),
    };
    const [probe, patch] = [rows, D.cols].map((cols) => allocateMatrix(scope, 'f32', 1, cols));
    fillNormal(probe.data, new Random(0));
    matrixProduct(patch, probe, D);
    matrixProduct(probe, patch, D, { transposeB: true, beta: -1 });
    if (maxAbs(probe.data) <= SKEW && findNonFinite(probe.data) < 0) return D.data.read();
    const received = 'atoms of other lengths than 1, or not at right angles';
    throw new ArgumentRangeError('dictionary.atoms', 'orthonormal atoms', received);
  });
}

/** Checks a dictionary, and returns a copy of what sensing needs. */
export function checkDictionary(dictionary: TreeDictionary): TreeDictionary {
  const { kind, width, height, statistics } = checkObject('dictionary', dictionary);
  checkChoice('dictionary.kind', kind, ['tree-dictionary']);
  const pixels = checkSize(width, height, 'dictionary.');
  const parents = checkParents('dictionary.parents', dictionary.parents);
  const count = checkInteger('dictionary.parents.length', parents.length, { min: 1 });
  checkLimit('dictionary', count, LIMITS.atoms, 'atoms');
  const atoms = checkOrthonormal(
    checkNumbers('dictionary.atoms', dictionary.atoms, count * pixels),
    count,
  );
  if (statistics === undefined) return { kind, width, height, atoms, parents };
  const { magnitudes, affinities } = checkObject('dictionary.statistics', statistics);
  return {
    ...{ kind, width, height, atoms, parents },
    statistics: {
      magnitudes: checkShares('dictionary.statistics.magnitudes', magnitudes, count),
      affinities: checkShares('dictionary.statistics.affinities', affinities, count ** 2),
    },
  };
}

export function checkGrey(name: string, picture: Raster<Numbers>): Raster<Numbers> {
  const checked = checkRaster(name, picture);
  if (checked.channels === 1) return checked;
  throw new ArgumentRangeError(name, 'a grey picture', `${checked.channels} channels`);
}
