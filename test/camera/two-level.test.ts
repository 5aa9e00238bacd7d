import { expect, test } from 'vitest';
import { bindTwoLevels } from '../../src/camera/whitening/two-level.js';
import { createCamera, psnr, reconstruct, testScene } from '../../src/index.js';
import { withScope } from '../../src/wasm/scope.js';
import { expectClose, innerProduct, mean, normals, range } from '../support/arrays.js';

const masksOf = (length, low, high, bar = 0) =>
  normals(length, length, Float32Array).map((z) => (z > bar ? high : low));

test.each([1, 2, 3, 7, 8, 9, 31, 32, 33, 70])('bits give the products of %d columns', (cols) => {
  for (const [rows, low, high, bar, centred] of [
    [1, 0, 1],
    [5, -1, 1],
    [6, 0, 1, 0, true],
    [43, 0.25, -3, 1.5],
    [43, 0.25, -3, 1.5, true],
    [4, 2, 2],
  ]) {
    const masks = masksOf(rows * cols, low, high, bar);
    const [x, y] = [cols, rows].map((length, seed) => normals(length, seed));
    const centre = range(cols).map((col) =>
      centred ? mean(masks.filter((_, i) => i % cols === col)) : 0,
    );
    const E = range(rows).map((row) => centre.map((value, col) => masks[row * cols + col] - value));
    withScope((scope) => {
      const matrix = { rows, cols, data: scope.copy('f32', masks) };
      const gram = { rows, cols: rows, data: scope.allocate('f32', rows * rows) };
      const meanMask = centred && scope.copy('f32', centre);
      const { apply, adjoint } = bindTwoLevels(scope, matrix, meanMask, gram);
      const [forward, back] = [rows, cols].map((length) => scope.allocate('f32', length));
      apply(forward, scope.copy('f32', x));
      adjoint(back, scope.copy('f32', y));
      const columns = range(cols).map((col) => E.map((row) => row[col]));
      expectClose(
        forward.read(),
        E.map((row) => innerProduct(row, x)),
        2e-5,
      );
      expectClose(
        back.read(),
        columns.map((column) => innerProduct(column, y)),
        2e-5,
      );
      expectClose(
        gram.data.read(),
        E.flatMap((a) => E.map((b) => innerProduct(a, b))),
        2e-7,
      );
    });
  }
});

test.each([0, 1, 40, 99])('a third value at %d is noticed', (index) =>
  withScope((scope) => {
    const data = scope.copy('f32', masksOf(100, 0, 1).with(index, 0.5));
    const gram = { rows: 2, cols: 2, data: scope.allocate('f32', 4) };
    expect(bindTwoLevels(scope, { rows: 2, cols: 50, data }, undefined, gram)).toBeUndefined();
  }),
);

test('masks kept as bits give the picture that the same masks as Float32 do', () => {
  const [width, height, rows] = [31, 23, 250];
  const scene = testScene({ width, height });
  const data = masksOf(rows * width * height, 0, 1);
  const [asBits, asFloats] = [data, data.with(0, data[0] + 1e-6)].map((values) => {
    const masks = { rows, cols: width * height, data: values };
    const camera = createCamera({ width, height, masks });
    return reconstruct(camera, camera.measure(scene), { quality: 'fast', noise: 0 }).image;
  });
  expect(psnr(asBits, asFloats)).toBeGreaterThan(60);
});
