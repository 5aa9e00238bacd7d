// A template is constant on each cell of a grid, so its product with a picture needs only the
// picture's summed-area table at the cells' corners. Between pixels that table is exactly bilinear,
// so a grid may have any place and size.
import { bytes, get, mulAdd, set, sumLanes } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/**
 * With T(x, y) the sum of the pixels above y and left of x, the table holds the pair T(x, y − 1),
 * T(x, y) for each of (width + 1) x (height + 1) places. So one load gives the four round a corner.
 */
export function summedAreas(
  table: Ptr<f32>,
  plane: Ptr<f32>,
  stride: i32,
  width: i32,
  height: i32,
): void {
  const row = bytes<f32>(2 * (width + 1));
  const end = bytes<f32>(width);
  const zero = i32x4.splat(0);
  memory.fill(table, 0, row);
  for (let y = 0; y < height; y++) {
    let above = table + <usize>y * row + 8;
    const source = plane + bytes<f32>(y * stride);
    store<u64>(above + row - 8, 0);
    let carry = zero;
    let at: usize = 0;
    for (; at + 16 <= end; at += 16, above += 32) {
      let sums = v128.load(source + at);
      sums = f32x4.add(sums, i32x4.shuffle(zero, sums, 3, 4, 5, 6));
      sums = f32x4.add(f32x4.add(sums, i32x4.shuffle(zero, sums, 2, 3, 4, 5)), carry);
      carry = i32x4.shuffle(sums, sums, 3, 3, 3, 3);
      const upper = i32x4.shuffle(v128.load(above), v128.load(above, 16), 1, 3, 5, 7);
      const lower = f32x4.add(upper, sums);
      v128.store(above + row, i32x4.shuffle(upper, lower, 0, 4, 1, 5));
      v128.store(above + row, i32x4.shuffle(upper, lower, 2, 6, 3, 7), 16);
    }
    for (let total = f32x4.extract_lane(carry, 0); at < end; at += 4, above += 8) {
      total += load<f32>(source + at);
      store<f32>(above + row, load<f32>(above, 4));
      store<f32>(above + row, load<f32>(above, 4) + total, 4);
    }
  }
}

/** The index at or before `place`, held below `size`. */
@inline
function entryBefore(place: f32, size: i32): i32 {
  return min(max(<i32>place, 0), size - 1);
}

/**
 * For each of `count` lines of a grid, rounded up to four, 32 bytes: the shares of the four entries
 * round a corner on it, and the offset that it adds to theirs, in entries of `pitch` bytes.
 */
@inline
function placeLines(
  lines: usize,
  count: i32,
  first: f32,
  step: f32,
  size: i32,
  pitch: i32,
  upright: bool,
): void {
  const one = f32x4.splat(1);
  const last = f32x4.splat(<f32>size);
  let index = f32x4(0, 1, 2, 3);
  for (let at = lines; at < lines + 32 * <usize>count; at += 128) {
    const free = mulAdd<f32>(index, f32x4.splat(step), f32x4.splat(first));
    const place = f32x4.pmin(last, f32x4.pmax(f32x4.splat(0), free));
    const entry = i32x4.min_s(i32x4.trunc_sat_f32x4_s(place), i32x4.splat(size - 1));
    const next = f32x4.sub(place, f32x4.convert_i32x4_s(entry));
    const own = f32x4.sub(one, next);
    const low = i32x4.shuffle(own, next, 0, 4, 1, 5);
    const high = i32x4.shuffle(own, next, 2, 6, 3, 7);
    if (upright) {
      v128.store(at, i32x4.shuffle(low, low, 0, 0, 1, 1));
      v128.store(at, i32x4.shuffle(low, low, 2, 2, 3, 3), 32);
      v128.store(at, i32x4.shuffle(high, high, 0, 0, 1, 1), 64);
      v128.store(at, i32x4.shuffle(high, high, 2, 2, 3, 3), 96);
    } else {
      v128.store(at, i32x4.shuffle(low, low, 0, 1, 0, 1));
      v128.store(at, i32x4.shuffle(low, low, 2, 3, 2, 3), 32);
      v128.store(at, i32x4.shuffle(high, high, 0, 1, 0, 1), 64);
      v128.store(at, i32x4.shuffle(high, high, 2, 3, 2, 3), 96);
    }
    const offsets = i32x4.mul(entry, i32x4.splat(pitch));
    v128.store32_lane(at, offsets, 0, 16);
    v128.store32_lane(at, offsets, 1, 48);
    v128.store32_lane(at, offsets, 2, 80);
    v128.store32_lane(at, offsets, 3, 112);
    index = f32x4.add(index, f32x4.splat(4));
  }
}


@inline
function offsetOf(line: usize): usize {
  return <usize>load<u32>(line, 16);
}

/** The picture's sum over each cell of one window. `lines` is scratch: 8·(cols + rows + 12) values. */
export function cellSums(
  out: Ptr<f32>,
  table: Ptr<f32>,
  width: i32,
  height: i32,
  left: f32,
  top: f32,
  cellWidth: f32,
  cellHeight: f32,
  cols: i32,
  rows: i32,
  lines: Ptr<f32>,
): void {
  const pitch = 8 * (width + 1);
  const levels = lines + 32 * <usize>(cols + 4);
  placeLines(lines, cols + 1, left, cellWidth, width, 8, true);
  placeLines(levels, rows + 1, top, cellHeight, height, pitch, false);
  for (let row = 0; row <= rows; row++) {
    const level = levels + 32 * <usize>row;
    const entries = table + pitch + offsetOf(level);
    let before: f32 = 0;
    for (let col = 0; col <= cols; col++) {
      const line = lines + 32 * <usize>col;
      const around = f32x4.mul(v128.load(entries + offsetOf(line)), v128.load(line));
      const corner = sumLanes<f32>(f32x4.mul(around, v128.load(level)));
      // The sum over this column of cells down to here; the line keeps the one from the row before.
      const strip = corner - before;
      if (row > 0 && col > 0)
        set<f32>(out, (row - 1) * cols + col - 1, strip - load<f32>(line, 20));
      store<f32>(line, strip, 20);
      before = corner;
    }
  }
}

/** Rows of corners that are weighed together. */
const BAND = 3;

/**
 * For each box (centre x, centre y, width, height), the product of the picture with `cells` laid over
 * it and its margin. The table starts at (left, top). `weights` is scratch of 4·(cols + 1)·(rows + 3) values.
 */
export function correlateCells(
  out: Ptr<f32>,
  boxes: Ptr<f32>,
  table: Ptr<f32>,
  left: f32,
  top: f32,
  width: i32,
  height: i32,
  cells: Ptr<f32>,
  cols: i32,
  rows: i32,
  margin: i32,
  weights: Ptr<f32>,
  lines: Ptr<f32>,
  count: Length,
): void {
  // A cell's sum is its four corners with alternating signs.
  const corners = BAND * ((rows + BAND) / BAND);
  for (let row = 0; row < corners; row++) {
    for (let col = 0; col <= cols; col++) {
      let weight: f32 = 0;
      for (let y = max(0, row - 1); y <= min(row, rows - 1); y++) {
        for (let x = max(0, col - 1); x <= min(col, cols - 1); x++) {
          const cell = get<f32>(cells, y * cols + x);
          weight += (x == col) == (y == row) ? cell : -cell;
        }
      }
      const place = ((row / BAND) * (cols + 1) + col) * BAND + (row % BAND);
      v128.store(weights + 16 * place, f32x4.splat(weight));
    }
  }

  const pitch = 8 * (width + 1);
  const end = lines + 32 * <usize>(cols + 1);
  const levels = lines + 32 * <usize>(cols + 4);
  for (let i = 0; i < count; i++) {
    const box = boxes + 16 * <usize>i;
    const across = get<f32>(box, 2) / <f32>(cols - 2 * margin);
    const down = get<f32>(box, 3) / <f32>(rows - 2 * margin);
    const x = get<f32>(box, 0) - left - (across * <f32>cols) / 2;
    const y = get<f32>(box, 1) - top - (down * <f32>rows) / 2;
    placeLines(lines, cols + 1, x, across, width, 8, true);
    placeLines(levels, corners, y, down, height, pitch, false);
    let total = i32x4.splat(0);
    let weight = weights;
    for (let level = levels; level < levels + 32 * <usize>corners; level += 32 * BAND) {
      const first = table + pitch + offsetOf(level);
      const second = table + pitch + offsetOf(level + 32);
      const third = table + pitch + offsetOf(level + 64);
      let a = i32x4.splat(0);
      let b = a;
      let c = a;
      let line = lines;
      do {
        const offset = offsetOf(line);
        const shares = v128.load(line);
        a = mulAdd<f32>(f32x4.mul(v128.load(first + offset), shares), v128.load(weight), a);
        b = mulAdd<f32>(f32x4.mul(v128.load(second + offset), shares), v128.load(weight, 16), b);
        c = mulAdd<f32>(f32x4.mul(v128.load(third + offset), shares), v128.load(weight, 32), c);
        weight += 16 * BAND;
      } while ((line += 32) < end);
      total = mulAdd<f32>(a, v128.load(level), total);
      total = mulAdd<f32>(b, v128.load(level, 32), total);
      total = mulAdd<f32>(c, v128.load(level, 64), total);
    }
    set<f32>(out, i, sumLanes<f32>(total));
  }
}

/** Adds to each pixel `gain` times the cell that holds its centre. */
export function paintCells(
  plane: Ptr<f32>,
  width: i32,
  height: i32,
  cells: Ptr<f32>,
  gain: f32,
  left: f32,
  top: f32,
  cellWidth: f32,
  cellHeight: f32,
  cols: i32,
  rows: i32,
): void {
  const firstX = max(0, <i32>Mathf.ceil(left - 0.5));
  const endX = min(width, <i32>Mathf.ceil(left + <f32>cols * cellWidth - 0.5));
  const endY = min(height, <i32>Mathf.ceil(top + <f32>rows * cellHeight - 0.5));
  const perPixel = <f32>1 / cellWidth;
  for (let y = max(0, <i32>Mathf.ceil(top - 0.5)); y < endY; y++) {
    const row = cells + bytes<f32>(cols * entryBefore((<f32>y + 0.5 - top) / cellHeight, rows));
    for (let x = firstX; x < endX; x++) {
      const value = get<f32>(row, entryBefore((<f32>x + 0.5 - left) * perPixel, cols));
      set<f32>(plane, y * width + x, get<f32>(plane, y * width + x) + gain * value);
    }
  }
}
