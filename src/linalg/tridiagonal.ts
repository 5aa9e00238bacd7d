// The eigensystem of a symmetric tridiagonal matrix, by Cuppen's divide and conquer: the matrix is
// two smaller ones plus a term of rank one, and nearly all the work of joining them is a product.
import type { Matrix } from '../core/types.js';
import type { Doubles, Floats } from '../wasm/array.js';
import {
  combine,
  findSecularRoot,
  maxAbs,
  refitSecularWeight,
  rotateToDiagonal,
  secularVector,
} from '../wasm/kernels.js';
import { withScope, type Scope } from '../wasm/scope.js';
import { allocateMatrix, blockOf, fillDiagonal, rowOf, strideOf, type Block } from './block.js';
import { matrixProduct } from './product.js';
import { EPSILON } from './vector.js';

export interface Tridiagonal {
  diagonal: Doubles;
  /** `beside[i]` joins i − 1 and i. */
  beside: Doubles;
}

/** The halves in which an eigenvector of the two smaller matrices is not zero. */
const [FIRST, BOTH, SECOND] = [0, 1, 2];

/** An eigenvector of the two smaller matrices, and its share z of the term z·zᵀ. */
interface Pole {
  value: number;
  z: number;
  half: number;
  row: number;
}

/**
 * Splits rising poles into those that the term of rank one moves, and those that it leaves within
 * `tolerance`. Two that nearly coincide are first rotated, so that one of them has z = 0.
 */
function deflate(
  poles: Pole[],
  zNorm: number,
  tolerance: number,
  Z: Block,
  spare: Floats,
): { moved: Pole[]; still: Pole[] } {
  const moved: Pole[] = [];
  const still: Pole[] = [];
  for (const pole of poles) {
    if (Math.abs(pole.z) * zNorm <= tolerance) {
      still.push(pole);
      continue;
    }
    const before = moved.at(-1);
    if (before) {
      const length = Math.sqrt(before.z ** 2 + pole.z ** 2);
      const [cos, sin, gap] = [pole.z / length, before.z / length, pole.value - before.value];
      if (Math.abs(gap * cos * sin) <= tolerance) {
        const [first, second] = [rowOf(Z, before.row), rowOf(Z, pole.row)];
        combine(spare, cos, first, -sin, second);
        combine(second, sin, first, cos, second);
        first.set(spare);
        before.value += gap * sin * sin;
        pole.value -= gap * sin * sin;
        pole.z = length;
        if (pole.half !== before.half) pole.half = BOTH;
        still.push(before);
        moved.pop();
      }
    }
    moved.push(pole);
  }
  return { moved, still };
}

/** Puts the eigenvalues of D + z·zᵀ in `values`, and its eigenvectors in the rows of `mixing`. */
function solveSecular(
  scope: Scope,
  poles: Pole[],
  slotOf: number[],
  values: Float64Array,
  mixing: Block,
): void {
  const count = poles.length;
  const d = scope.copy(
    'f64',
    poles.map(({ value }) => value),
  );
  const z = scope.copy(
    'f64',
    poles.map(({ z }) => z),
  );
  const slots = scope.copy('i32', slotOf);
  const [origins, offsets, scratch] = [0, 1, 2].map(() => scope.allocate('f64', count));
  const epsilon = Math.max(EPSILON.f64, EPSILON[mixing.data.kind] / 256);
  const zSquared = poles.reduce((total, { z }) => total + z * z, 0);
  for (let j = 0; j < count; j++)
    findSecularRoot(origins, offsets, d, z, count, j, zSquared, epsilon, scratch);
  for (let i = 0; i < count; i++) refitSecularWeight(z, d, origins, offsets, count, i);
  const [origin, offset] = [origins.view(), offsets.view()];
  for (let j = 0; j < count; j++) {
    values[j] = origin[j] + offset[j];
    secularVector(rowOf(mixing, j), slots, d, z, count, origin[j], offset[j], scratch);
  }
}

/** Row i of `out` = row rows[i] of Z. */
function pickRows(out: Matrix<Floats>, Z: Block, rows: number[]): void {
  const [to, from, stride] = [out.data.view(), Z.data.view(), strideOf(Z)];
  for (let i = 0; i < out.rows; i++)
    to.set(from.subarray(rows[i] * stride, rows[i] * stride + Z.cols), i * Z.cols);
}

/** Joins the eigensystems of the two diagonal blocks of Z, which meet at `split`. */
function join(
  scope: Scope,
  values: Float64Array,
  Z: Block,
  split: number,
  coupling: number,
  tolerance: number,
): void {
  const { kind } = Z.data;
  const size = Z.rows;
  const old = allocateMatrix(scope, kind, size, size);
  const root = Math.sqrt(Math.abs(coupling));
  const entries = Z.data.view();
  const poles: Pole[] = [];
  for (let i = 0; i < size; i++) {
    const at = i * strideOf(Z) + split;
    const z = root * (i < split ? entries[at - 1] : Math.sign(coupling) * entries[at]);
    poles.push({ value: values[i], z, half: i < split ? FIRST : SECOND, row: i });
  }
  poles.sort((a, b) => a.value - b.value);
  const { moved, still } = deflate(poles, Math.SQRT2 * root, tolerance, Z, rowOf(old, 0));

  // With the old vectors grouped by half, the products skip their zeros.
  const count = moved.length;
  const bothFrom = moved.filter(({ half }) => half === FIRST).length;
  const secondFrom = count - moved.filter(({ half }) => half === SECOND).length;
  const nextSlot = [0, bothFrom, secondFrom];
  const slots = moved.map(({ half }) => nextSlot[half]++);
  const rows = new Array<number>(size);
  moved.forEach(({ row }, i) => (rows[slots[i]] = row));
  still.forEach(({ row, value }, i) => {
    rows[count + i] = row;
    values[count + i] = value;
  });
  pickRows(old, Z, rows);
  for (let i = count; i < size; i++) rowOf(Z, i).set(rowOf(old, i));
  const mixing = allocateMatrix(scope, kind, count, count);
  solveSecular(scope, moved, slots, values, mixing);
  const mix = (slot: number, slots: number, col: number, cols: number): void =>
    matrixProduct(
      blockOf(Z, 0, col, count, cols),
      blockOf(mixing, 0, slot, count, slots),
      blockOf(old, slot, col, slots, cols),
    );
  mix(0, secondFrom, 0, split);
  mix(bothFrom, count - bothFrom, split, size - split);
}

/** The largest matrix that is quicker to rotate than to divide. */
const SMALL = 32;

/** Returns the largest eigenvalues, falling, and puts their vectors in the rows of `vectors`. T is overwritten. */
export function diagonaliseTridiagonal(
  scope: Scope,
  T: Tridiagonal,
  vectors: Matrix<Floats>,
): number[] {
  const Z = allocateMatrix(scope, vectors.data.kind, vectors.cols, vectors.cols);
  const tolerance = EPSILON[Z.data.kind] * Math.max(maxAbs(T.diagonal), maxAbs(T.beside));
  const values = new Float64Array(Z.rows);
  function solve(first: number, end: number): void {
    const block = blockOf(Z, first, first, end - first, end - first);
    if (block.rows <= SMALL) {
      const diagonal = T.diagonal.subarray(first, end);
      const beside = T.beside.subarray(first, end);
      rotateToDiagonal(block.data, Z.cols, block.rows, diagonal, beside, tolerance / 2);
      values.set(diagonal.view(), first);
      return;
    }
    const middle = (first + end) >> 1;
    const coupling = T.beside.view()[middle];
    for (const i of [middle - 1, middle]) T.diagonal.view()[i] -= Math.abs(coupling);
    solve(first, middle);
    solve(middle, end);
    withScope((scratch) =>
      join(scratch, values.subarray(first, end), block, middle - first, coupling, tolerance),
    );
  }
  Z.data.fill(0);
  fillDiagonal(Z, () => 1);
  solve(0, Z.rows);
  const order = [...values.keys()].sort((a, b) => values[b] - values[a]).slice(0, vectors.rows);
  pickRows(vectors, Z, order);
  return order.map((row) => values[row]);
}
