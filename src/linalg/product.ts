// Matrix products in WASM memory. The result must not overlap a factor.
import { affine, mirrorLower, multiplyPanels, packPanels } from '../wasm/kernels.js';
import { withScope } from '../wasm/scope.js';
import { dataAt, rowOf, strideOf, type Block } from './block.js';

export interface Weights {
  /** The factor on the product; 1 if left out. */
  alpha?: number;
  /** The factor on what C held. If it is 0, or left out, C may hold anything. */
  beta?: number;
}

export interface ProductOptions extends Weights {
  transposeA?: boolean;
  transposeB?: boolean;
  /** Only the lower triangle of C is wanted; what lies above it becomes arbitrary. */
  lowerOnly?: boolean;
}

const DEPTH = 256;
const ROWS = 128;
const COLS = 1024;

/** C = alpha·op(A)·op(B) + beta·C, where op transposes its matrix or leaves it. */
export function matrixProduct(C: Block, A: Block, B: Block, options: ProductOptions = {}): void {
  const {
    transposeA = false,
    transposeB = false,
    lowerOnly = false,
    alpha = 1,
    beta = 0,
  } = options;
  const inner = transposeA ? A.rows : A.cols;
  if (inner === 0) {
    for (let row = 0; row < C.rows; row++) {
      if (beta === 0) rowOf(C, row).fill(0);
      else affine(rowOf(C, row), beta, rowOf(C, row), 0);
    }
    return;
  }
  withScope((scope) => {
    const [left, right] = [Math.min(ROWS, C.rows), Math.min(COLS, C.cols)].map((count) =>
      scope.allocate(C.data.kind, (count + 15) * Math.min(DEPTH, inner)),
    );
    for (let col = 0; col < C.cols; col += COLS) {
      const cols = Math.min(COLS, C.cols - col);
      for (let k = 0; k < inner; k += DEPTH) {
        const depth = Math.min(DEPTH, inner - k);
        packPanels(
          right,
          transposeB ? dataAt(B, col, k) : dataAt(B, k, col),
          strideOf(B),
          cols,
          depth,
          transposeB,
        );
        for (let row = lowerOnly ? col : 0; row < C.rows; row += ROWS) {
          const rows = Math.min(ROWS, C.rows - row);
          packPanels(
            left,
            transposeA ? dataAt(A, k, row) : dataAt(A, row, k),
            strideOf(A),
            rows,
            depth,
            !transposeA,
          );
          multiplyPanels(
            dataAt(C, row, col),
            strideOf(C),
            rows,
            cols,
            depth,
            left,
            right,
            alpha,
            k === 0 ? beta : 1,
            lowerOnly ? row - col : cols,
          );
        }
      }
    }
  });
}

/** C = alpha·A·Aᵀ + beta·C, for a symmetric C, at half the cost of a product. */
export function gramOfRows(C: Block, A: Block, weights: Weights = {}): void {
  matrixProduct(C, A, A, { ...weights, transposeB: true, lowerOnly: true });
  mirrorLower(C.data, strideOf(C), C.rows);
}

/** C = alpha·Aᵀ·A + beta·C, for a symmetric C, at half the cost of a product. */
export function gramOfColumns(C: Block, A: Block, weights: Weights = {}): void {
  matrixProduct(C, A, A, { ...weights, transposeA: true, lowerOnly: true });
  mirrorLower(C.data, strideOf(C), C.rows);
}
