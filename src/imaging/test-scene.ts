// A picture made from formulas, for examples and tests: a house on hills under the sun. It has
// smooth shading, sharp and curved edges, and regular texture.
import { checkSize } from '../core/check-arrays.js';
import { checkOptions } from '../core/check.js';
import type { Raster } from '../core/types.js';
import { addSceneRow } from '../wasm/kernels.js';
import { withScope } from '../wasm/scope.js';

/**
 * A generated grey scene with values from 0 to 1. `width` is 256, and `height` the same as it,
 * if left out.
 */
export function testScene(options: { width?: number; height?: number } = {}): Raster {
  const { width = 256, height = width } = checkOptions(options, ['width', 'height']);
  const pixels = checkSize(width, height);
  return withScope((scope) => {
    // Each pixel is the mean of 2x2 samples. A curve is kept as the first row of samples below it.
    const [hills, field, samples] = [
      scope.allocate('i32', 2 * width),
      scope.allocate('i32', 2 * width),
      scope.allocate('f32', 2 * width),
    ];
    const [hillRows, fieldRows] = [hills.view(), field.view()];
    for (let i = 0; i < 2 * width; i++) {
      const x = (i + 0.5) / (2 * width);
      hillRows[i] = Math.round(2 * height * (0.56 + 0.06 * Math.sin(5 * x + 1)));
      fieldRows[i] = Math.round(2 * height * (0.74 + 0.02 * Math.sin(7 * x)));
    }
    const scene = scope.zeros('f32', pixels);
    for (let row = 0; row < 2 * height; row++)
      addSceneRow(scene.part(row >> 1, width), samples, row, 2 * height, hills, field);
    return { width, height, data: scene.read() };
  });
}
