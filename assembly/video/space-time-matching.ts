// Finds the 6x6 patches nearest to a given one, in its own frame and along its path through the
// frames before and after. The frames lie one below another, as one tall picture.
import { INDEX_MASK, KEYS, scoreWindow, selectSmallest, SORTED } from '../imaging/patch-matching';
import { bytes, get, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** Candidates are scored in tiles of 8x4 places. */
const TILE = 32;

/** The first pixel of each tile that was scored. */
const ORIGINS = memory.data(4 * ((INDEX_MASK + 1) / TILE), 16);

/** The first place of a run of `side` round `centre`, moved so that its patches fit in `length`. */
@inline
function startOfRun(centre: i32, side: i32, length: i32): i32 {
  return max(0, min(centre - side / 2, length - 5 - side));
}


@inline
function pixelOf(origin: i32, place: i32, width: i32): i32 {
  return origin + (place >> 3) * width + (place & 7);
}

/** The place in a tile of its nearest patch. */
@inline
function nearestIn(tile: i32): i32 {
  const keys = KEYS + 4 * TILE * tile;
  let least = v128.load(keys);
  for (let at: usize = 16; at < 4 * TILE; at += 16)
    least = i32x4.min_s(least, v128.load(keys + at));
  least = i32x4.min_s(least, i32x4.shuffle(least, least, 2, 3, 0, 1));
  return min(i32x4.extract_lane(least, 0), i32x4.extract_lane(least, 1)) & (TILE - 1);
}

/** The pixel at the middle of the patch that starts nearest to (x, y). */
@inline
function middleOf(x: f32, y: f32, width: i32, height: i32): i32 {
  const column = max(0, min(<i32>nearest(x), width - 6));
  return (max(0, min(<i32>nearest(y), height - 6)) + 3) * width + column + 3;
}

/**
 * Like `matchPatchRow`, for row `y` of one `frame`. It searches 8 x `rows` places there, and one
 * tile in each of the frames `before` and `after`, where `flows` carries the patch. Those hold a
 * plane of u and one of v from each frame to the next. A frame marked in `alike` has the same masks,
 * and so the same errors where nothing moved: it is passed over there.
 */
export function matchPatchRowInClip(
  lefts: Ptr<i32>,
  y: i32,
  frame: i32,
  pairs: Ptr<i32>,
  width: i32,
  height: i32,
  rows: i32,
  tolls: Ptr<i32>,
  flows: Ptr<f32>,
  before: i32,
  after: i32,
  alike: Ptr<i32>,
  size: i32,
  matches: Ptr<i32>,
  length: Length,
): void {
  const pixels = width * height;
  const noToll = tolls + 4 * (16 * rows + 8);
  for (let group = 0; group < length; group++) {
    const x = get<i32>(lefts, group);
    const reference = pairs + 4 * (frame * pixels + y * width + x);
    const ownLeft = startOfRun(x, 8, width);
    const ownTop = startOfRun(y, rows, height);
    const ownOrigin = frame * pixels + ownTop * width + ownLeft;
    const ownTolls = noToll + 4 * (16 * (ownTop - y) + ownLeft - x);
    scoreWindow(reference, pairs + 4 * ownOrigin, 4 * width, 8, rows, ownTolls, 0);
    const own = 8 * (y - ownTop) + x - ownLeft;
    set<i32>(KEYS, own, i32.MIN_VALUE | own);
    let tiles = 0;
    for (; tiles < rows / 4; tiles++) set<i32>(ORIGINS, tiles, ownOrigin + 4 * width * tiles);

    for (let direction = -1; direction <= 1; direction += 2) {
      let pathX = <f32>x;
      let pathY = <f32>y;
      let lastMatch = y * width + x;
      for (let step = 1; step <= (direction < 0 ? before : after); step++) {
        const other = frame + direction * step;
        const u = flows + bytes<f32>(2 * pixels * (direction < 0 ? other : other - 1));
        const v = u + bytes<f32>(pixels);
        let at = middleOf(pathX, pathY, width, height);
        // Going back, the vector that matters is the one that ends here.
        if (direction < 0)
          at = middleOf(pathX - get<f32>(u, at), pathY - get<f32>(v, at), width, height);
        pathX = max<f32>(0, min<f32>(pathX + <f32>direction * get<f32>(u, at), <f32>(width - 6)));
        pathY = max<f32>(0, min<f32>(pathY + <f32>direction * get<f32>(v, at), <f32>(height - 6)));

        const left = startOfRun(<i32>ceil(pathX), 8, width);
        const top = startOfRun(<i32>ceil(pathY), 4, height);
        const origin = other * pixels + top * width + left;
        const toll = noToll + 4 * (16 * (top - <i32>nearest(pathY)) + left - <i32>nearest(pathX));
        scoreWindow(reference, pairs + 4 * origin, 4 * width, 8, 4, toll, TILE * tiles);
        let copied = false;
        if (get<i32>(alike, other)) {
          const match = pixelOf(top * width + left, nearestIn(tiles), width);
          copied = match == lastMatch || match == y * width + x;
          lastMatch = match;
        }
        if (!copied) set<i32>(ORIGINS, tiles++, origin);
      }
    }

    selectSmallest(TILE * tiles, size);
    for (let k = 0; k < size; k++) {
      const key = get<i32>(SORTED, k) & INDEX_MASK;
      set<i32>(
        matches,
        group * size + k,
        pixelOf(get<i32>(ORIGINS, key >> 5), key & (TILE - 1), width),
      );
    }
  }
}
