// Walsh functions on n points, for any n: the top-left n x n corner T of Sylvester's matrix, with
// its columns in bit-reversed order. For a power of two these are the usual functions. Otherwise they
// are stretched over the n points, with cells of one and two points evenly mixed. They are then
// independent, but not quite orthogonal.
import { firstIndices } from '../../core/indices.js';
import type { Matrix } from '../../core/types.js';
import { rowOf, transposeOf } from '../../linalg/block.js';
import type { Floats } from '../../wasm/array.js';
import { affine, combine, hadamardColumns } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';

export interface WalshAxis {
  /** The least power of two that is at least n. */
  order: number;
  /** For each point, its column of T. For each function in natural order, its row of T. */
  natural: Int32Array;
  /** The rows of T by rising sequency. */
  sequency: Int32Array;
}

export function walshAxis(n: number): WalshAxis {
  const order = n === 1 ? 1 : 1 << (32 - Math.clz32(n - 1));
  const reversed = new Int32Array(order);
  for (let i = 1; i < order; i++) reversed[i] = (reversed[i >> 1] >> 1) | (i & 1 ? order >> 1 : 0);
  const grayCodes = firstIndices(order).map((changes) => changes ^ (changes >> 1));
  const inCorner = (index: number): boolean => index < n;
  return { order, natural: reversed.filter(inCorner), sequency: grayCodes.filter(inCorner) };
}

/**
 * b = T⁻¹·b. With H the largest whole Sylvester matrix in T, the top of b is H·(x₁ + x₂), and its
 * first values less the bottom of b are 2·T′·x₂, for a smaller corner T′.
 */
function solveCorner(b: Floats): void {
  const whole = 1 << (31 - Math.clz32(b.length));
  const [top, bottom] = [b.subarray(0, whole), b.subarray(whole)];
  const overlap = top.subarray(0, bottom.length);
  if (bottom.length > 0) {
    combine(bottom, 0.5, overlap, -0.5, bottom);
    solveCorner(bottom);
  }
  hadamardColumns(top, 1);
  affine(top, 1 / whole, top, 0);
  combine(overlap, 1, overlap, -1, bottom);
}

/** The X for which T·X·Tᵀ is the table of coefficients. */
export function solveCorners(table: Float64Array, width: number, height: number): Float64Array {
  return withScope((scope) => {
    let matrix: Matrix<Floats> = { rows: height, cols: width, data: scope.copy('f64', table) };
    for (let axis = 0; axis < 2; axis++) {
      for (let row = 0; row < matrix.rows; row++) solveCorner(rowOf(matrix, row));
      matrix = transposeOf(scope, matrix);
    }
    return matrix.data.read() as Float64Array;
  });
}
