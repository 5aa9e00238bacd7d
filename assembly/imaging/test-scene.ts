// A house on hills under the sun, painted from the back to the front, one row of samples at a time.
// x and y run from 0 to 1, with y downwards. Outlines are found in Float64, and shading in Float32.
import { all, exp, quarterSine } from '../wasm/math';
import { bytes, everyOther, loadUpTo, mulAdd, set, storeUpTo } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** cos(2π·turns) */
@inline
function cosines(turns: v128): v128 {
  const part = f32x4.abs(f32x4.sub(turns, f32x4.nearest(turns)));
  return quarterSine<f32>(mulAdd<f32>(part, all<f32>(-4), all<f32>(1)));
}

function cosine(turns: f64): f64 {
  return f32x4.extract_lane(cosines(all<f32>(turns - nearest<f64>(turns))), 0);
}

/** The x of sample i of `count`. */
@inline
function xOf(i: i32, count: i32): f64 {
  return (<f64>i + 0.5) / <f64>count;
}

/** The first sample that is not left of x. */
function firstFrom(x: f64, count: i32): i32 {
  const near = <i32>(x * <f64>count);
  return near + <i32>(xOf(near, count) < x);
}

function paintBand(row: Ptr<f32>, count: i32, left: f64, right: f64, value: f32): void {
  for (let i = firstFrom(left, count), end = firstFrom(right, count); i < end; i++)
    set<f32>(row, i, value);
}

function paintLandscape(
  row: Ptr<f32>,
  count: i32,
  y: f64,
  index: i32,
  hills: Ptr<i32>,
  field: Ptr<i32>,
): void {
  const end = bytes<f32>(count);
  const step = all<f32>(1 / <f64>count);
  const furrows = all<f32>(1 / (0.16 * <f64>count * (y - 0.45)));
  const belowSun = all<f32>((y - 0.18) * (y - 0.18));
  const sky = all<f32>(0.5 + 0.45 * y);
  const grass = all<f32>(0.3 + 0.5 * (y - 0.5));
  let fromMiddle = f32x4.sub(f32x4(0.5, 1.5, 2.5, 3.5), all<f32>(<f64>count / 2));
  for (let at: usize = 0; at < end; at += 16) {
    const inSky = i32x4.gt_s(loadUpTo(hills + at, end - at), i32x4.splat(index));
    const inField = i32x4.le_s(loadUpTo(field + at, end - at), i32x4.splat(index));
    let values = grass;
    if (v128.any_true(inSky)) {
      const across = mulAdd<f32>(fromMiddle, step, all<f32>(-0.16));
      const fromSun = f32x4.sqrt(mulAdd<f32>(across, across, belowSun));
      const glow = exp<f32>(mulAdd<f32>(fromSun, all<f32>(-14), all<f32>(14 * 0.07)));
      values = v128.bitselect(mulAdd<f32>(glow, all<f32>(0.25), sky), values, inSky);
    }
    if (v128.any_true(inField)) {
      const stripes = cosines(f32x4.mul(fromMiddle, furrows));
      values = v128.bitselect(
        mulAdd<f32>(stripes, all<f32>(0.12), all<f32>(0.45)),
        values,
        inField,
      );
    }
    storeUpTo(row + at, end - at, values);
    fromMiddle = f32x4.add(fromMiddle, all<f32>(4));
  }
}


@inline
function distance(across: f64, down: f64): f64 {
  return sqrt<f64>(across * across + down * down);
}

function paintSun(row: Ptr<f32>, count: i32, y: f64): void {
  for (let i = firstFrom(0.58, count), end = firstFrom(0.74, count); i < end; i++)
    if (distance(xOf(i, count) - 0.66, y - 0.18) < 0.07) set<f32>(row, i, 1);
}

function paintLeaves(row: Ptr<f32>, count: i32, y: f64): void {
  // Stripes in x + y times stripes in x − y.
  const level = all<f32>(0.16 + 0.04 * cosine(40 * y));
  const step = 40 / <f64>count;
  let first = firstFrom(0.68, count);
  let end = firstFrom(0.88, count);
  const down = 0.8 * (y - 0.48);
  while (first < end && distance(xOf(first, count) - 0.78, down) >= 0.09) first++;
  while (first < end && distance(xOf(end - 1, count) - 0.78, down) >= 0.09) end--;
  const ahead = f32x4.mul(f32x4(0, 1, 2, 3), all<f32>(step));
  for (let i = first; i < end; i += 4) {
    const turns = 40 * xOf(i, count);
    const stripes = cosines(f32x4.add(all<f32>(turns - nearest<f64>(turns)), ahead));
    storeUpTo(
      row + bytes<f32>(i),
      bytes<f32>(end - i),
      mulAdd<f32>(stripes, all<f32>(0.04), level),
    );
  }
}

/** arccos(0.3) in turns: the posts are where stripes of period 0.04 are above 0.3. */
const HALF_POST = 0.04 * 0.20150665798966085;

function paintFence(row: Ptr<f32>, count: i32, y: f64): void {
  if (abs<f64>(y - 0.71) < 0.008) paintBand(row, count, 0.56, 0.96, 0.92);
  for (let post = 14; post <= 24; post++) {
    const x = 0.04 * post;
    paintBand(row, count, max(0.56, x - HALF_POST), min(0.96, x + HALF_POST), 0.92);
  }
}

function paintRoof(row: Ptr<f32>, count: i32, y: f64): void {
  const tiles = <f32>(0.24 + 0.08 * cosine(y / 0.03));
  for (let i = firstFrom(0.11, count), end = firstFrom(0.54, count); i < end; i++)
    if (y > 0.33 + 0.8 * abs<f64>(xOf(i, count) - 0.325)) set<f32>(row, i, tiles);
}

function paintWall(row: Ptr<f32>, count: i32, y: f64): void {
  for (let i = firstFrom(0.15, count), end = firstFrom(0.5, count); i < end; i++)
    set<f32>(row, i, <f32>(0.88 - 0.4 * (xOf(i, count) - 0.15)));
  if (y >= 0.58) paintBand(row, count, 0.36, 0.44, 0.25);
  if (y < 0.55 || y >= 0.64) return;
  for (let i = firstFrom(0.2, count), end = firstFrom(0.29, count); i < end; i++) {
    const onBar = abs<f64>(xOf(i, count) - 0.245) < 0.005 || abs<f64>(y - 0.595) < 0.005;
    set<f32>(row, i, onBar ? 0.9 : 0.15);
  }
}

/**
 * Adds row `index` of `rows` rows of samples to a row of pixels, a quarter of each of two samples to
 * a pixel. `hills` and `field` give the rows at which they begin, and `samples` is scratch.
 */
export function addSceneRow(
  pixels: Ptr<f32>,
  samples: Ptr<f32>,
  index: i32,
  rows: i32,
  hills: Ptr<i32>,
  field: Ptr<i32>,
  length: Length,
): void {
  const count = 2 * length;
  const y = xOf(index, rows);
  paintLandscape(samples, count, y, index, hills, field);
  if (y > 0.1 && y < 0.26) paintSun(samples, count, y);
  if (y >= 0.55 && y < 0.72) paintBand(samples, count, 0.77, 0.795, 0.1);
  if (y > 0.36 && y < 0.6) paintLeaves(samples, count, y);
  if (y >= 0.67 && y < 0.78) paintFence(samples, count, y);
  if (y > 0.33 && y < 0.5) paintRoof(samples, count, y);
  if (y >= 0.5 && y < 0.76) paintWall(samples, count, y);
  const end = bytes<f32>(length);
  for (let at: usize = 0; at < end; at += 16) {
    const left = end - at;
    const low = loadUpTo(samples + 2 * at, 2 * left);
    const high = left > 8 ? loadUpTo(samples + 2 * at + 16, 2 * left - 16) : low;
    const pairs = f32x4.add(everyOther<f32>(low, high, false), everyOther<f32>(low, high, true));
    storeUpTo(pixels + at, left, mulAdd<f32>(pairs, all<f32>(0.25), loadUpTo(pixels + at, left)));
  }
}
