import { get, set } from '../wasm/simd';
import { Ptr } from '../wasm/types';

/**
 * One Haar step on `lines` lines of `cells` cells, each a run of `run` values. The first `pairs`
 * pairs (a, b) give gain·(a + b) at the front and gain·(a + sign·b) at the back, and the other cells
 * pass between the two. With `adjoint`, it is the transpose of that.
 */
export function haarStep<T>(
  out: Ptr<T>,
  x: Ptr<T>,
  lines: i32,
  lineStride: i32,
  cells: i32,
  cellStride: i32,
  run: i32,
  pairs: i32,
  sign: T,
  gain: T,
  adjoint: bool,
): void {
  for (let line = 0; line < lines; line++) {
    const start = line * lineStride;
    for (let pair = 0; pair < pairs; pair++) {
      const first = start + 2 * pair * cellStride;
      const front = start + pair * cellStride;
      const back = front + (cells - pairs) * cellStride;
      const fromA = adjoint ? front : first;
      const fromB = adjoint ? back : first + cellStride;
      const toA = adjoint ? first : front;
      const toB = adjoint ? first + cellStride : back;
      for (let i = 0; i < run; i++) {
        const a = get<T>(x, fromA + i);
        const b = get<T>(x, fromB + i);
        set<T>(out, toA + i, <T>(gain * (a + b)));
        set<T>(out, toB + i, <T>(gain * (a + sign * b)));
      }
    }
    for (let cell = 2 * pairs; cell < cells; cell++) {
      const before = start + cell * cellStride;
      const after = before - pairs * cellStride;
      for (let i = 0; i < run; i++)
        set<T>(out, (adjoint ? before : after) + i, get<T>(x, (adjoint ? after : before) + i));
    }
  }
}
