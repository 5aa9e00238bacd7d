import { describe, expect, test, vi } from 'vitest';
import { drawDistinct, streamOf } from '../../src/camera/families/draws.js';
import { FAMILIES } from '../../src/camera/families/index.js';
import { placesOf, sortGrid } from '../../src/camera/families/order.js';
import { Random } from '../../src/linalg/random.js';
import { createCamera } from '../../src/index.js';
import { addStrided, drawLevels, drawPlusMinus, drawSigns } from '../../src/wasm/kernels.js';
import { withScope } from '../../src/wasm/scope.js';
import { normals, range } from '../support/arrays.js';

describe.each([1, 2, 3, 4, 5, 7, 31, 32, 33, 70, 1500])('at length %d', (length) => {
  test('the kernels draw what Random does, one after another from a stream', () => {
    const random = new Random(length, 5);
    const fields = (bits) =>
      range(Math.ceil((length * bits) / 32))
        .map(() => random.bits())
        .flatMap((word) => range(32 / bits).map((i) => (word >>> (i * bits)) % 2 ** bits))
        .slice(0, length);
    withScope((scope) => {
      const stream = streamOf(scope, length, 5);
      const picks = drawDistinct(scope, stream, length + 2, length);
      drawSigns(picks, stream);
      const sample = random.sample(length + 2, length);
      expect(picks.read()).toEqual(sample.map((pick) => pick | (random.bits() & (1 << 31))));

      const out = scope.zeros('f32', length + 1);
      drawPlusMinus(out.subarray(0, length), stream);
      expect([...out.view()]).toEqual([...fields(1).map((bit) => 1 - 2 * bit), 0]);
      drawLevels(out.subarray(0, length), scope.copy('f32', range(2 ** 16)), stream);
      expect([...out.view()]).toEqual([...fields(16), 0]);
    });
  });

  test('sortGrid is a stable sort, cut short', () => {
    const keys = normals(length, 1, Float32Array).map((value, i) =>
      i % 3 ? Math.abs(value) : [0, 1, Infinity][(i / 3) % 3],
    );
    const sorted = range(length).sort((a, b) => keys[a] - keys[b] || 0);
    for (const count of [1, Math.ceil(length / 2), length]) {
      const order = sortGrid({ width: length, height: 1, count }, (out) => void out.set(keys));
      expect([...order]).toEqual(sorted.slice(0, count));
    }
  });

  test.each(['f32', 'f64'] as const)('addStrided in %s', (kind) => {
    withScope((scope) => {
      const out = scope.allocate(kind, 3 * length).fill(1);
      addStrided(out.subarray(1), 3, 0.5, scope.copy(kind, range(2 * length - 1)), 2);
      expect([...out.view()]).toEqual(range(length).flatMap((i) => [1, 1 + i, 1]));
    });
  });
});

test('placesOf adds a row and a column', () => {
  const [down, along] = [Int32Array.of(30, 10), Int32Array.of(2, 0, 1)];
  expect([...placesOf(down, along)]).toEqual([32, 30, 31, 12, 10, 11]);
  expect([...placesOf(down, along, Int32Array.of(5, 0))]).toEqual([11, 32]);
});

test('a camera builds its tables once, on first use', () => {
  const patterns = vi.spyOn(FAMILIES.walsh, 'patterns');
  const camera = createCamera({
    width: 9,
    height: 7,
    patterns: 'walsh',
    rate: 1,
    readout: 'paired',
  });
  expect(camera.first(5).operator.rows).toBe(10);
  expect(patterns).not.toHaveBeenCalled();
  for (const k of [0, 1]) camera.mask(k);
  expect(patterns).toHaveBeenCalledTimes(1);
  patterns.mockRestore();
});
