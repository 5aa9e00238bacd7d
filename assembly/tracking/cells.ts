// A template is constant on each cell of a grid, so its product with a picture needs only the
// picture's summed-area table at the cells' corners. Between pixels that table is exactly bilinear,
// so a grid may have any place and size. A window is four numbers: left, top, cell width, cell height.
import { bytes, get, mulAdd, set, sumLanes } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** table[y][x] is the sum of the pixels above y and left of x. It has width + 1 columns. */
export function summedAreas(
  table: Ptr<f32>,
  plane: Ptr<f32>,
  stride: i32,
  width: i32,
  height: i32,
): void {
  const row = bytes<f32>(width + 1);
  const zero = i32x4.splat(0);
  memory.fill(table, 0, row);
  for (let y = 0; y < height; y++) {
    const above = table + <usize>y * row + 4;
    const source = plane + bytes<f32>(y * stride);
    store<f32>(above + row - 4, 0);
    let carry = zero;
    let at: usize = 0;
    for (; at + 20 <= row; at += 16) {
      let sums = v128.load(source + at);
      sums = f32x4.add(sums, i32x4.shuffle(zero, sums, 3, 4, 5, 6));
      sums = f32x4.add(f32x4.add(sums, i32x4.shuffle(zero, sums, 2, 3, 4, 5)), carry);
      v128.store(above + row + at, f32x4.add(sums, v128.load(above + at)));
      carry = i32x4.shuffle(sums, sums, 3, 3, 3, 3);
    }
    for (let total = f32x4.extract_lane(carry, 0); at + 4 < row; at += 4) {
      total += load<f32>(source + at);
      store<f32>(above + row + at, total + load<f32>(above + at));
    }
  }
}

/** The table's entry at or before `place`, which is held within 0 to `size`. */
@inline
function entryBefore(place: f32, size: i32): i32 {
  return min(max(<i32>place, 0), size - 1);
}


@inline
function shareOfNext(place: f32, entry: i32): f32 {
  const share = place - <f32>entry;
  return share < 0 ? 0 : share > 1 ? 1 : share;
}

/** For each upright edge, 32 bytes: the shares of the four entries around it, and their offset. */
@inline
function placeEdges(edges: usize, left: f32, step: f32, cols: i32, width: i32): void {
  for (let col = 0; col <= cols; col++) {
    const x = left + <f32>col * step;
    const entry = entryBefore(x, width);
    const share = shareOfNext(x, entry);
    const at = edges + 32 * <usize>col;
    v128.store(at, i32x4.shuffle(f32x4.splat(1 - share), f32x4.splat(share), 0, 4, 1, 5));
    store<u32>(at, <u32>bytes<f32>(entry), 16);
  }
}

/** The four entries around a corner, weighted from left to right. */
@inline
function aroundCorner(upper: usize, lower: usize, edge: usize): v128 {
  const offset = <usize>load<u32>(edge, 16);
  const entries = v128.load64_lane(lower + offset, v128.load64_zero(upper + offset), 1);
  return f32x4.mul(entries, v128.load(edge));
}


@inline
function rowShares(share: f32): v128 {
  return i32x4.shuffle(f32x4.splat(1 - share), f32x4.splat(share), 0, 1, 4, 5);
}

/** The picture's sum over each cell of one window. `edges` is scratch: 8·(cols + 1) values. */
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
  edges: Ptr<f32>,
): void {
  placeEdges(edges, left, cellWidth, cols, width);
  for (let row = 0; row <= rows; row++) {
    const y = top + <f32>row * cellHeight;
    const entry = entryBefore(y, height);
    const shares = rowShares(shareOfNext(y, entry));
    const upper = table + bytes<f32>(entry * (width + 1));
    const lower = upper + bytes<f32>(width + 1);
    let before: f32 = 0;
    for (let col = 0; col <= cols; col++) {
      const edge = edges + 32 * <usize>col;
      const corner = sumLanes<f32>(f32x4.mul(aroundCorner(upper, lower, edge), shares));
      // The sum over this column of cells down to y; the edge keeps the one from the row before.
      const strip = corner - before;
      if (row > 0 && col > 0)
        set<f32>(out, (row - 1) * cols + col - 1, strip - load<f32>(edge, 20));
      store<f32>(edge, strip, 20);
      before = corner;
    }
  }
}

/** For each window, Σ weights·(the table at its corners). `edges` is scratch, as above. */
export function weighCorners(
  out: Ptr<f32>,
  windows: Ptr<f32>,
  table: Ptr<f32>,
  width: i32,
  height: i32,
  weights: Ptr<f32>,
  cols: i32,
  rows: i32,
  edges: Ptr<f32>,
  count: Length,
): void {
  const end = edges + 32 * <usize>(cols + 1);
  for (let i = 0; i < count; i++) {
    const window = windows + 16 * <usize>i;
    placeEdges(edges, get<f32>(window, 0), get<f32>(window, 2), cols, width);
    let total = i32x4.splat(0);
    let weight = weights;
    for (let row = 0; row <= rows; row++) {
      const y = get<f32>(window, 1) + <f32>row * get<f32>(window, 3);
      const entry = entryBefore(y, height);
      const upper = table + bytes<f32>(entry * (width + 1));
      const lower = upper + bytes<f32>(width + 1);
      let sums = i32x4.splat(0);
      let edge = edges;
      do {
        sums = mulAdd<f32>(aroundCorner(upper, lower, edge), v128.load32_splat(weight), sums);
        weight += 4;
        edge += 32;
      } while (edge < end);
      total = mulAdd<f32>(sums, rowShares(shareOfNext(y, entry)), total);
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

/** The index of the first of the largest values. */
export function indexOfPeak(x: Ptr<f32>, length: Length): i32 {
  let best = 0;
  let largest = get<f32>(x, 0);
  for (let i = 1; i < length; i++) {
    if (get<f32>(x, i) <= largest) continue;
    largest = get<f32>(x, i);
    best = i;
  }
  return best;
}
