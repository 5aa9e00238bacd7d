import { bytes, get, mulAdd, set } from '../wasm/simd';
import { Ptr } from '../wasm/types';

/**
 * out += X·Z, skipping the zeros of X, which is `rows` x `depth`. `cols` is a multiple of 32, and
 * `list` has room for 2·depth values.
 */
export function addSparseProduct(
  out: Ptr<f32>,
  X: Ptr<f32>,
  Z: Ptr<f32>,
  rows: i32,
  depth: i32,
  cols: i32,
  list: Ptr<i32>,
): void {
  const rowBytes = bytes<f32>(cols);
  for (let row = 0; row < rows; row++) {
    // Pairs of a weight and the offset of its row in Z, listed without a branch.
    let end: usize = list;
    for (let k = 0; k < depth; k++) {
      const weight = get<f32>(X, row * depth + k);
      set<f32>(end, 0, weight);
      set<i32>(end, 1, k * <i32>rowBytes);
      end += (<usize>(weight != 0)) << 3;
    }
    if (end == list) continue;
    for (let col: usize = 0; col < rowBytes; col += 128) {
      const target = out + <usize>row * rowBytes + col;
      const first = Z + col;
      let a = v128.load(target);
      let b = v128.load(target, 16);
      let c = v128.load(target, 32);
      let d = v128.load(target, 48);
      let e = v128.load(target, 64);
      let f = v128.load(target, 80);
      let g = v128.load(target, 96);
      let h = v128.load(target, 112);
      let entry: usize = list;
      do {
        const weight = v128.load32_splat(entry);
        const source = first + <usize>load<i32>(entry, 4);
        a = mulAdd<f32>(weight, v128.load(source), a);
        b = mulAdd<f32>(weight, v128.load(source, 16), b);
        c = mulAdd<f32>(weight, v128.load(source, 32), c);
        d = mulAdd<f32>(weight, v128.load(source, 48), d);
        e = mulAdd<f32>(weight, v128.load(source, 64), e);
        f = mulAdd<f32>(weight, v128.load(source, 80), f);
        g = mulAdd<f32>(weight, v128.load(source, 96), g);
        h = mulAdd<f32>(weight, v128.load(source, 112), h);
        entry += 8;
      } while (entry < end);
      v128.store(target, a);
      v128.store(target, b, 16);
      v128.store(target, c, 32);
      v128.store(target, d, 48);
      v128.store(target, e, 64);
      v128.store(target, f, 80);
      v128.store(target, g, 96);
      v128.store(target, h, 112);
    }
  }
}
