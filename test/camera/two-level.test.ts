import { expect, test } from 'vitest';
import { bindTwoLevels } from '../../src/camera/whitening/two-level.js';
import { createCamera, psnr, reconstruct, testScene } from '../../src/index.js';
import { withScope } from '../../src/wasm/scope.js';
import { expectClose, innerProduct, normals, range } from '../support/arrays.js';

const masksOf = (length, low, high, bar = 0) =>
  normals(length, length, Float32Array).map((z) => (z > bar ? high : low));

test.each([1, 2, 3, 7, 8, 9, 31, 32, 33, 70])('bits give the products of %d columns', (cols) => {
  for (const [rows, low, high, bar] of [
    [1, 0, 1],
    [5, -1, 1],
    [300, 0.25, -3, 1.5],
    [4, 2, 2],
  ]) {
    const masks = masksOf(rows * cols, low, high, bar);
    const [mean, x, y] = [cols, cols, rows].map((length, seed) => normals(length, seed));
    const entry = (row, col) => masks[row * cols + col] - mean[col];
    withScope((scope) => {
      const matrix = { rows, cols, data: scope.copy('f32', masks) };
      const { apply, adjoint } = bindTwoLevels(scope, matrix, scope.copy('f32', mean));
      const [forward, back] = [rows, cols].map((length) => scope.allocate('f32', length));
      apply(forward, scope.copy('f32', x));
      adjoint(back, scope.copy('f32', y));
      const rowAt = (row) => range(cols).map((col) => entry(row, col));
      const columnAt = (col) => range(rows).map((row) => entry(row, col));
      expectClose(
        forward.read(),
        range(rows).map((row) => innerProduct(rowAt(row), x)),
        2e-5,
      );
      expectClose(
        back.read(),
        range(cols).map((col) => innerProduct(columnAt(col), y)),
        2e-5,
      );
    });
  }
});

test.each([0, 1, 40, 99])('a third value at %d is noticed', (index) =>
  withScope((scope) => {
    const data = scope.copy('f32', masksOf(100, 0, 1).with(index, 0.5));
    expect(
      bindTwoLevels(scope, { rows: 2, cols: 50, data }, scope.zeros('f32', 50)),
    ).toBeUndefined();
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
