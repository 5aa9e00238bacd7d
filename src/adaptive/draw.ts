import { checkSize } from '../core/check-arrays.js';
import type { Raster } from '../core/types.js';
import { addPatches, affine, clamp, maxAbs } from '../wasm/kernels.js';
import { withScope } from '../wasm/scope.js';
import { checkDictionary, type TreeDictionary } from './dictionary.js';
import { childrenOf, preorderOf } from './tree.js';

const [GAP, LINK] = [2, 10];

/** Darker than white, which a flat atom is. */
const PAPER = 0.75;

/** The fewest atoms in a row of the chain. */
const COLUMNS = 16;

/** Each node's column, which may be a fraction, and its row. A leading chain wraps like text. */
function layOut(parents: Int32Array): { columns: Float64Array; rows: Int32Array; chain: number } {
  const children = childrenOf(parents);
  let chain = 0;
  while (chain < parents.length && children(chain - 1).length === 1 && children(chain).length < 2)
    chain++;
  const [columns, rows] = [new Float64Array(parents.length), new Int32Array(parents.length)];
  let leaves = 0;
  for (const node of preorderOf(parents).order)
    if (node >= chain && children(node).length === 0) columns[node] = leaves++;
  for (let node = parents.length - 1; node >= chain; node--) {
    const below = children(node);
    if (below.length > 0)
      columns[node] = (columns[below[0]] + columns[below[below.length - 1]]) / 2;
  }
  const across = Math.max(COLUMNS, leaves);
  parents.forEach((parent, node) => {
    if (node < chain) [columns[node], rows[node]] = [node % across, Math.floor(node / across)];
    else rows[node] = parent < 0 ? 0 : rows[parent] + 1;
  });
  return { columns, rows, chain };
}

/** A picture, from 0 to 1, of the atoms laid out as their tree. Zero is mid-grey in each. */
export function drawTreeDictionary(dictionary: TreeDictionary): Raster {
  const { width, height, atoms, parents } = checkDictionary(dictionary);
  const { columns, rows, chain } = layOut(parents);
  const lefts = columns.map((column) => GAP + Math.round(column * (width + GAP)));
  const tops = rows.map((row) => GAP + row * (height + LINK));
  const size = {
    width: Math.max(...lefts) + width + GAP,
    height: Math.max(...tops) + height + GAP,
  };
  const pixels = checkSize(size.width, size.height, "the drawing's ");
  const data = withScope((scope) => {
    const shades = scope.copy('f32', atoms);
    for (const node of parents.keys()) {
      const atom = shades.part(node, width * height);
      affine(atom, 0.5 / maxAbs(atom), atom, 0.5 - PAPER);
    }
    clamp(shades, shades, -PAPER, 1 - PAPER);
    const corners = scope.copy(
      'i32',
      tops.map((top, node) => top * size.width + lefts[node]),
    );
    const paper = scope.allocate('f32', pixels).fill(PAPER);
    addPatches(corners, shades, paper, size.width, width, height);
    return paper.read();
  });
  parents.forEach((parent, node) => {
    if (node < chain || parent < 0) return;
    const [from, to] = [parent, node].map((end) => lefts[end] + (width >> 1));
    const middle = tops[node] - LINK / 2;
    data.fill(
      0,
      middle * size.width + Math.min(from, to),
      middle * size.width + Math.max(from, to) + 1,
    );
    for (let y = tops[node] - LINK; y < tops[node]; y++)
      data[y * size.width + (y < middle ? from : to)] = 0;
  });
  return { ...size, data };
}
