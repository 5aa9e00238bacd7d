// The eigensystem of D + z·zᵀ, for a diagonal D of rising, distinct poles d and a z without zeros.
// Its eigenvalues are the roots of f(λ) = 1 + Σ z[i]²/(d[i] − λ), one above each pole. A root is
// kept as its nearest pole plus an offset, so that every d[i] − λ has full relative accuracy.
import { bytes, get, set, sumLanes } from '../wasm/simd';
import { Ptr } from '../wasm/types';

const MOST_STEPS = 200;

/** The derivative of the last `poleSum`. */
let slope: f64 = 0;

/** Σ z[i]²/(d[i] − origin − offset) for i from `from` up to `to`. `out` gets each term over its z[i]. */
function poleSum(
  out: Ptr<f64>,
  d: Ptr<f64>,
  z: Ptr<f64>,
  from: i32,
  to: i32,
  origin: f64,
  offset: f64,
): f64 {
  const origins = f64x2.splat(origin);
  const offsets = f64x2.splat(offset);
  let sums = f64x2.splat(0);
  let slopes = sums;
  let i = from;
  for (; i + 1 < to; i += 2) {
    const weights = v128.load(z + bytes<f64>(i));
    const gaps = f64x2.sub(f64x2.sub(v128.load(d + bytes<f64>(i)), origins), offsets);
    const ratios = f64x2.div(weights, gaps);
    v128.store(out + bytes<f64>(i), ratios);
    sums = f64x2.add(sums, f64x2.mul(ratios, weights));
    slopes = f64x2.add(slopes, f64x2.mul(ratios, ratios));
  }
  const weight = i < to ? get<f64>(z, i) : 0;
  const ratio = i < to ? weight / (get<f64>(d, i) - origin - offset) : 0;
  if (i < to) set<f64>(out, i, ratio);
  slope = sumLanes<f64>(slopes) + ratio * ratio;
  return sumLanes<f64>(sums) + ratio * weight;
}

/** Finds root j to within a few `epsilon`. Each step solves a model of f that has only the two poles beside the root. */
export function findSecularRoot(
  origins: Ptr<f64>,
  offsets: Ptr<f64>,
  d: Ptr<f64>,
  z: Ptr<f64>,
  count: i32,
  j: i32,
  zSquared: f64,
  epsilon: f64,
  ratios: Ptr<f64>,
): void {
  const last = j == count - 1;
  let origin = get<f64>(d, j);
  // The poles, and a bracket on the root, all measured from the origin.
  let left: f64 = 0;
  let right = last ? 2 * zSquared : get<f64>(d, j + 1) - origin;
  let low = left;
  let high = right;
  let offset = right / 2;
  for (let step = 0; step < MOST_STEPS; step++) {
    const below = poleSum(ratios, d, z, 0, j + 1, origin, offset);
    const leftSlope = slope;
    const above = poleSum(ratios, d, z, j + 1, count, origin, offset);
    const f = 1 + below + above;
    if (abs(f) <= 4 * epsilon * (1 + above - below)) break;
    if (step == 0 && f < 0 && !last) {
      origin = get<f64>(d, j + 1);
      left = -right;
      right = high = 0;
      offset = -offset;
    }
    if (f < 0) low = offset;
    else high = offset;

    // c + s/(left − x) + t/(right − x) matches f and its two slopes; so c·x² − a·x + b = 0.
    const c = f - (left - offset) * leftSlope - (right - offset) * slope;
    const s = (left - offset) * (left - offset) * leftSlope;
    const t = (right - offset) * (right - offset) * slope;
    const a = c * (left + right) + s + t;
    const b = s * right + t * left;
    const root = sqrt(abs(a * a - 4 * b * c));
    const next = a <= 0 ? (a - root) / (2 * c) : (2 * b) / (a + root);
    if (abs(next - offset) <= 2 * epsilon * abs(offset)) break;
    offset = next > low && next < high ? next : (low + high) / 2;
    if (high - low <= 4 * epsilon * abs(offset)) break;
  }
  set<f64>(origins, j, origin);
  set<f64>(offsets, j, offset);
}

/** Gu and Eisenstat: makes z[i] fit the computed roots exactly, so that the vectors are orthogonal. */
export function refitSecularWeight(
  z: Ptr<f64>,
  d: Ptr<f64>,
  origins: Ptr<f64>,
  offsets: Ptr<f64>,
  count: i32,
  i: i32,
): void {
  const pole = get<f64>(d, i);
  const poles = f64x2.splat(pole);
  // The gap to pole i itself is 0, and counts as 1.
  const one = f64x2.splat(1);
  let products = one;
  const end = bytes<f64>(count & ~1);
  for (let at: usize = 0; at < end; at += 16) {
    const gaps = f64x2.add(f64x2.sub(v128.load(origins + at), poles), v128.load(offsets + at));
    const others = v128.load(d + at);
    const below = f64x2.add(f64x2.sub(others, poles), v128.and(one, f64x2.eq(others, poles)));
    products = f64x2.mul(products, f64x2.div(gaps, below));
  }
  let product = f64x2.extract_lane(products, 0) * f64x2.extract_lane(products, 1);
  if (count & 1) {
    const j = count - 1;
    const gap = get<f64>(origins, j) - pole + get<f64>(offsets, j);
    product *= j == i ? gap : gap / (get<f64>(d, j) - pole);
  }
  set<f64>(z, i, copysign(sqrt(product), get<f64>(z, i)));
}

/** The unit eigenvector for the root origin + offset, with its value for pole i at `slots[i]`. */
export function secularVector<T>(
  out: Ptr<T>,
  slots: Ptr<i32>,
  d: Ptr<f64>,
  z: Ptr<f64>,
  count: i32,
  origin: f64,
  offset: f64,
  ratios: Ptr<f64>,
): void {
  poleSum(ratios, d, z, 0, count, origin, offset);
  const factor = 1 / sqrt(slope);
  for (let i = 0; i < count; i++) {
    // A scalar conversion would wait for the one before it.
    const value = f64x2.splat(factor * get<f64>(ratios, i));
    const address = out + bytes<T>(get<i32>(slots, i));
    v128.store_lane<T>(address, sizeof<T>() == 4 ? f32x4.demote_f64x2_zero(value) : value, 0);
  }
}
