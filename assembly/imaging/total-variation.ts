// The passes over the picture in one over-relaxed Chambolle-Pock step. The dual field (px, py) is
// zero in the last column and the last row, so both passes can treat the picture as one long row.
import { bytes, loadUpTo, mulAdd, storeUpTo, sumLanes } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';


@inline
function divergenceVector(
  out: usize,
  x: usize,
  px: usize,
  py: usize,
  stride: usize,
  left: usize,
  step: v128,
): void {
  const across = f32x4.sub(loadUpTo(px, left), loadUpTo(px - 4, left));
  const down = f32x4.sub(loadUpTo(py, left), loadUpTo(py - stride, left));
  storeUpTo(out, left, mulAdd<f32>(step, f32x4.add(across, down), loadUpTo(x, left)));
}

/** out = x + step·div p. Before `px` there must be one zero, and before `py` a row of them. */
export function addDivergence(
  out: Ptr<f32>,
  x: Ptr<f32>,
  step: f32,
  px: Ptr<f32>,
  py: Ptr<f32>,
  width: i32,
  length: Length,
): void {
  const end = bytes<f32>(length);
  const stride = bytes<f32>(width);
  const factor = f32x4.splat(step);
  let at: usize = 0;
  for (; at + 16 < end; at += 16)
    divergenceVector(out + at, x + at, px + at, py + at, stride, 16, factor);
  divergenceVector(out + at, x + at, px + at, py + at, stride, end - at, factor);
}


@inline
function extrapolated(next: usize, x: usize, left: usize): v128 {
  const value = loadUpTo(next, left);
  return f32x4.sub(f32x4.add(value, value), loadUpTo(x, left));
}

/** One vector of `relaxTotalVariation`, of which `left` bytes are in the row. It returns next − x. */
@inline
function relaxVector(
  x: usize,
  next: usize,
  px: usize,
  py: usize,
  below: usize,
  left: usize,
  last: bool,
  step: v128,
  share: v128,
  one: v128,
): v128 {
  const old = loadUpTo(x, left);
  const target = loadUpTo(next, left);
  const change = f32x4.sub(target, old);
  const here = f32x4.add(target, change);
  let across = f32x4.sub(extrapolated(next + 4, x + 4, left), here);
  if (last) across = v128.and(across, i32x4.lt_s(i32x4(4, 8, 12, 16), i32x4.splat(<i32>left)));
  const down = f32x4.sub(extrapolated(next + below, x + below, left), here);
  const oldX = loadUpTo(px, left);
  const oldY = loadUpTo(py, left);
  const newX = mulAdd<f32>(step, across, oldX);
  const newY = mulAdd<f32>(step, down, oldY);
  const gain = f32x4.div(
    share,
    f32x4.sqrt(f32x4.pmax(one, mulAdd<f32>(newX, newX, f32x4.mul(newY, newY)))),
  );
  const rest = f32x4.sub(one, share);
  storeUpTo(px, left, mulAdd<f32>(gain, newX, f32x4.mul(rest, oldX)));
  storeUpTo(py, left, mulAdd<f32>(gain, newY, f32x4.mul(rest, oldY)));
  storeUpTo(x, left, mulAdd<f32>(share, change, old));
  return change;
}

/**
 * p̃ = p + step·∇(2·next − x), clipped to the unit disc; then (x, p) move `relaxation` of the way to
 * (next, p̃). Returns |next − x|². `next` and `x` must be followed by one more value.
 */
export function relaxTotalVariation(
  x: Ptr<f32>,
  next: Ptr<f32>,
  px: Ptr<f32>,
  py: Ptr<f32>,
  width: i32,
  step: f32,
  relaxation: f32,
  length: Length,
): f64 {
  const stride = bytes<f32>(width);
  const end = bytes<f32>(length);
  const factor = f32x4.splat(step);
  const share = f32x4.splat(relaxation);
  // Not a literal, which would be rebuilt for every vector.
  const one = f32x4.div(share, share);
  let moved: f64 = 0;
  for (let row: usize = 0; row < end; row += stride) {
    const stop = row + stride;
    const below: usize = stop < end ? stride : 0;
    let squares = f32x4.splat(0);
    let at = row;
    for (; at + 16 < stop; at += 16) {
      const change = relaxVector(
        x + at,
        next + at,
        px + at,
        py + at,
        below,
        16,
        false,
        factor,
        share,
        one,
      );
      squares = mulAdd<f32>(change, change, squares);
    }
    const change = relaxVector(
      x + at,
      next + at,
      px + at,
      py + at,
      below,
      stop - at,
      true,
      factor,
      share,
      one,
    );
    moved += sumLanes<f32>(mulAdd<f32>(change, change, squares));
  }
  return moved;
}
