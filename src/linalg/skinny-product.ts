// Products in which one factor has few vectors. Packing the other would cost as much as using it.
import {
  addMatrixTimesVector,
  addRowDots,
  addRowMixtures,
  addTransposeTimesVector,
} from '../wasm/kernels.js';
import { withScope } from '../wasm/scope.js';
import { scaleBlock, strideOf, transposeInto, transposeOf, type Block } from './block.js';

/** A factor as a list of vectors, its rows or its columns. C[i][j] is a dot product of two. */
export interface Factor {
  block: Block;
  byRows: boolean;
}

const FEW = 15;

/** The shortest rows along which these kernels are the faster. */
const LONG = 64;

function countOf({ block, byRows }: Factor): number {
  return byRows ? block.rows : block.cols;
}

export function depthOf({ block, byRows }: Factor): number {
  return byRows ? block.cols : block.rows;
}

export function isSkinny(A: Factor, B: Factor): boolean {
  const [few, many] = countOf(A) <= countOf(B) ? [A, B] : [B, A];
  return countOf(few) === 1 || (countOf(few) <= FEW && many.block.cols >= LONG);
}

/** C[i][j] += alpha·⟨row i of `few`, vector j of `many`⟩ */
function addProduct(C: Block, few: Block, { block, byRows }: Factor, alpha: number): void {
  const [stride, fewStride] = [strideOf(block), strideOf(few)];
  const { rows, cols, data } = block;
  if (few.rows === 1) {
    const kernel = byRows ? addMatrixTimesVector : addTransposeTimesVector;
    kernel(C.data, alpha, data, stride, rows, cols, few.data);
  } else if (!byRows) {
    addRowMixtures(
      C.data,
      strideOf(C),
      C.rows,
      cols,
      alpha,
      few.data,
      fewStride,
      data,
      stride,
      rows,
    );
  } else {
    addRowDots(C.data, strideOf(C), alpha, few.data, fewStride, few.rows, data, stride, rows, cols);
  }
}

/** C = alpha·A·B + beta·C. The few vectors, and their results, are turned into rows. */
export function skinnyProduct(C: Block, A: Factor, B: Factor, alpha: number, beta: number): void {
  withScope((scope) => {
    const flipped = C.rows > C.cols;
    const [few, many] = flipped ? [B, A] : [A, B];
    const target = flipped ? transposeOf(scope, C) : C;
    scaleBlock(target, beta);
    addProduct(target, few.byRows ? few.block : transposeOf(scope, few.block), many, alpha);
    if (flipped) transposeInto(C, target);
  });
}
