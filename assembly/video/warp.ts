// Moving a picture along a flow: a plane of u, then a plane of v, in pixels.
import { bytes, get, mulAdd, set, sumLanes } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** The Catmull-Rom weights of four neighbours, as cubics in the offset, highest power first. */
const CUBIC = memory.data<f32>(
  [-0.5, 1.5, -1.5, 0.5, 1, -2.5, 2, -0.5, -0.5, 0, 0.5, 0, 0, 1, 0, 0],
  16,
);


@inline
function cubicWeights(offset: f32): v128 {
  const t = f32x4.splat(offset);
  const high = mulAdd<f32>(v128.load(CUBIC), t, v128.load(CUBIC, 16));
  return mulAdd<f32>(mulAdd<f32>(high, t, v128.load(CUBIC, 32)), t, v128.load(CUBIC, 48));
}

function cubicWeight(tap: i32, t: f64): f64 {
  let weight: f64 = 0;
  for (let power = 0; power < 16; power += 4) weight = weight * t + get<f32>(CUBIC, power + tap);
  return weight;
}


@inline
function within(index: i32, size: i32): i32 {
  return max(0, min(index, size - 1));
}

/** Row y of warped(x, y) = source(x + u, y + v). The adjoint adds that row into `source` instead. */
export function warpRow<T>(
  warped: Ptr<T>,
  source: Ptr<T>,
  flow: Ptr<f32>,
  width: i32,
  height: i32,
  y: i32,
  adjoint: bool,
): void {
  const stride = bytes<f32>(width);
  // Further than this, every tap is the edge's pixel; nearer, positions fit in an integer.
  const reach = f32x4.splat(<f32>(width + height));
  for (let x = 0, i = y * width; x < width; x++, i++) {
    const raw = v128.load32_lane(
      flow + bytes<f32>(i + width * height),
      v128.load32_zero(flow + bytes<f32>(i)),
      1,
    );
    const move = f32x4.pmin(f32x4.pmax(raw, f32x4.neg(reach)), reach);
    const whole = f32x4.floor(move);
    const steps = i32x4.trunc_sat_f32x4_s(whole);
    const left = x + i32x4.extract_lane(steps, 0) - 1;
    const top = y + i32x4.extract_lane(steps, 1) - 1;
    if (sizeof<T>() == 4 && (left | top | (width - 4 - left) | (height - 4 - top)) >= 0) {
      const offset = f32x4.sub(move, whole);
      const across = cubicWeights(f32x4.extract_lane(offset, 0));
      let down = cubicWeights(f32x4.extract_lane(offset, 1));
      let at = source + bytes<f32>(top * width + left);
      const share = f32x4.mul(across, v128.load32_splat(warped + bytes<f32>(i)));
      let total = f32x4.splat(0);
      for (let tap = 0; tap < 4; tap++, at += stride) {
        const weight = i32x4.shuffle(down, down, 0, 0, 0, 0);
        if (adjoint) v128.store(at, mulAdd<f32>(weight, share, v128.load(at)));
        else total = mulAdd<f32>(weight, v128.load(at), total);
        down = i32x4.shuffle(down, down, 1, 2, 3, 0);
      }
      if (!adjoint) set<f32>(warped, i, sumLanes<f32>(f32x4.mul(total, across)));
      continue;
    }
    const tx = <f64>f32x4.extract_lane(move, 0) - f32x4.extract_lane(whole, 0);
    const ty = <f64>f32x4.extract_lane(move, 1) - f32x4.extract_lane(whole, 1);
    let total: f64 = 0;
    for (let row = 0; row < 4; row++) {
      const down = cubicWeight(row, ty);
      for (let column = 0; column < 4; column++) {
        const weight = down * cubicWeight(column, tx);
        const j = within(top + row, height) * width + within(left + column, width);
        if (adjoint) set<T>(source, j, <T>(get<T>(source, j) + weight * get<T>(warped, i)));
        else total += weight * get<T>(source, j);
      }
    }
    if (!adjoint) set<T>(warped, i, <T>total);
  }
}

/** out = 1 where the flow points inside the picture, and 0 elsewhere. */
export function markInside(out: Ptr<f32>, flow: Ptr<f32>, width: i32, length: Length): void {
  const height = length / width;
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) {
      const across = <f32>x + 0.5 + get<f32>(flow, i);
      const down = <f32>y + 0.5 + get<f32>(flow, i + length);
      set<f32>(
        out,
        i,
        <f32>(across >= 0 && across <= <f32>width && down >= 0 && down <= <f32>height),
      );
    }
  }
}

/** out = x at another size, by linear interpolation between pixel centres. */
export function resizePlane(
  out: Ptr<f32>,
  outWidth: i32,
  x: Ptr<f32>,
  width: i32,
  height: i32,
  length: Length,
): void {
  const outHeight = length / outWidth;
  const stepX = <f64>width / outWidth;
  const stepY = <f64>height / outHeight;
  for (let row = 0, i = 0; row < outHeight; row++) {
    const down = max(0, (row + 0.5) * stepY - 0.5);
    const upper = x + bytes<f32>(<i32>down * width);
    const lower = x + bytes<f32>(within(<i32>down + 1, height) * width);
    const share = <f32>(down - floor(down));
    for (let column = 0; column < outWidth; column++, i++) {
      const across = (column + 0.5) * stepX - 0.5;
      const left = <i32>across;
      const right = across < 0 ? 0 : min(left + 1, width - 1);
      const a = get<f32>(upper, left) + share * (get<f32>(lower, left) - get<f32>(upper, left));
      const b = get<f32>(upper, right) + share * (get<f32>(lower, right) - get<f32>(upper, right));
      set<f32>(out, i, a + <f32>(across - left) * (b - a));
    }
  }
}
