// LASeR: minimises Σ ‖z − Dᵀx‖²/2 + λ·Ω(x) over the codes x of the signals z, and over D with
// orthonormal rows. Both halves are exact:
//
//   X = prox(D·Zᵀ)      after which the objective is (‖Z‖² − ‖X‖²)/2, by Moreau's decomposition
//   D = polar(X·Z)
import type { Steps } from '../../core/iteration.js';
import type { Matrix } from '../../core/types.js';
import {
  allocateMatrix,
  blockOf,
  fillDiagonal,
  rowOf,
  someRows,
  transposeOf,
  zeroMatrix,
  type Block,
} from '../../linalg/block.js';
import { matrixProduct } from '../../linalg/product.js';
import { sparseProduct } from '../../linalg/sparse-product.js';
import { polarFactorInto } from '../../linalg/svd.js';
import type { Floats } from '../../wasm/array.js';
import { combine, countAbove, dot, maxAbs } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import type { TreeShrink } from '../tree-norm.js';

/** Signals whose codes are made and used together, while they are in the cache. */
const BATCH = 256;

/** The automatic λ leaves this share of the first codes nonzero. */
const DENSITY = 0.4;

/** The old atoms join X·Z with this weight, in units of a code's energy, so unused ones stay put. */
const INERTIA = 1e-2;

/** In Float64, one Gram matrix settles this range of singular values better than Float32 needs. */
const POLAR_SPAN = 1e6;

export function copyBlock(out: Block, A: Block): void {
  for (let row = 0; row < A.rows; row++) rowOf(out, row).set(rowOf(A, row));
}

/** By bisection on the codes that the start gives to at most 256 of the signals. */
function chooseLambda(Z: Matrix<Floats>, atoms: number, shrink: TreeShrink): number {
  return withScope((scope) => {
    const count = Math.min(Z.rows, BATCH);
    const some = allocateMatrix(scope, 'f32', count, atoms);
    for (let i = 0; i < count; i++)
      rowOf(some, i).set(rowOf(Z, Math.floor((i * Z.rows) / count)).subarray(0, atoms));
    const start = transposeOf(scope, some).data;
    const codes = { rows: atoms, cols: count, data: scope.copy('f32', start) };
    const used = (): number => countAbove(codes.data, 0);
    const [size, goal] = [maxAbs(codes.data), DENSITY * used()];
    let [low, high] = [-40, 40];
    while (high - low > 0.02) {
      const middle = (low + high) / 2;
      codes.data.set(start);
      shrink(codes, size * 2 ** middle);
      if (used() > goal) low = middle;
      else high = middle;
    }
    return size * 2 ** low;
  });
}

export interface Alternation {
  /** The atoms, one a row, in the coordinates of the signals. */
  D: Block;
  lambda: number;
  /** At the start and after each iteration. */
  objective: number[];
}

/** Starts from the first `atoms` axes. The signals are the rows of `signals`. */
export function* alternate(
  scope: Scope,
  signals: Block,
  atoms: number,
  shrink: TreeShrink,
  settings: { lambda?: number; maxIterations: number },
): Steps<Alternation> {
  const { cols } = signals;
  const [Z, D, last, pull] = [signals.rows, atoms, atoms, atoms].map((rows) =>
    zeroMatrix(scope, 'f32', rows, cols),
  );
  const exact = allocateMatrix(scope, 'f64', atoms, cols);
  copyBlock(Z, signals);
  fillDiagonal(D, () => 1);
  const lambda = settings.lambda ?? chooseLambda(Z, atoms, shrink);
  const [codes, byColumns] = [scope.allocate('f32', atoms * BATCH), transposeOf(scope, Z)];

  /** Sets pull = X·Z for the best codes under D, and returns ‖X‖². */
  function code(): number {
    let energy = 0;
    pull.data.fill(0);
    for (let first = 0; first < Z.rows; first += BATCH) {
      const count = Math.min(BATCH, Z.rows - first);
      const X = { rows: atoms, cols: count, data: codes.subarray(0, atoms * count) };
      const batch = someRows(Z, count, first);
      matrixProduct(X, D, blockOf(byColumns, 0, first, cols, count));
      shrink(X, lambda);
      energy += dot(X.data, X.data);
      sparseProduct(pull, X, batch, { beta: 1 });
    }
    return energy;
  }

  const total = dot(Z.data, Z.data);
  const energies = [code()];
  for (let step = 0, stop = energies[0] === 0; step < settings.maxIterations && !stop; step++) {
    last.data.set(D.data);
    combine(pull.data, 1, pull.data, (INERTIA * energies[0]) / (atoms * Z.rows), D.data);
    exact.data.set(pull.data);
    polarFactorInto(exact, exact, POLAR_SPAN);
    D.data.set(exact.data);
    const energy = code();
    // What is left to gain is below the rounding.
    if (!(energy > energies[step])) {
      D.data.set(last.data);
      break;
    }
    energies.push(energy);
    stop = yield {
      stage: 'alternation',
      fraction: (step + 1) / settings.maxIterations,
      residual: Math.sqrt(Math.max(0, total - energy)),
    };
  }
  return {
    D,
    lambda,
    objective: energies.map((energy) => (total - energy) / 2),
  };
}
