// The STOne matrix is the Kronecker power of ½[[1,1,1,−1], [1,1,−1,1], [1,−1,1,1], [−1,1,1,1]].
// With base-4 digits i = (i₁i₀) and j = (j₁j₀), that factor's sign is
// (−1)^(i₀i₁ + j₀j₁ + i₀j₁ + i₁j₀): Sylvester's matrix with the two bits of each row digit swapped,
// and with a row or column negated once for each of its digits that is 3.
import { stonePicks } from '../wasm/kernels.js';
import { withScope } from '../wasm/scope.js';
import type { HadamardSelection } from './hadamard-selection.js';

const LOW_BITS = 0x55555555;

export function isPowerOfFour(size: number): boolean {
  return (size & (size - 1)) === 0 && (size & LOW_BITS) !== 0;
}

function picksOf(indices: Int32Array, swap: number): Int32Array {
  return withScope((scope) => {
    const picks = scope.copy('i32', indices);
    stonePicks(picks, swap);
    return picks.read();
  });
}

/** These rows and columns of the STOne matrix of size `columns.length`, scaled to ±1. */
export function stoneSelection(rows: Int32Array, columns: Int32Array): HadamardSelection {
  return { order: columns.length, core: 1, rows: picksOf(rows, 1), columns: picksOf(columns, 0) };
}
