// A camera's view of many pictures, a row each.
import type { Camera } from '../../camera/camera.js';
import { bindOperator } from '../../operators/bind.js';
import type { Pixels } from '../../wasm/array.js';
import type { Scope } from '../../wasm/scope.js';
import { allocateRows, type Rows } from './rows.js';

/** Applies a map of one channel to every channel of every row. */
export function eachPlane(
  out: Rows,
  A: Rows,
  channels: number,
  map: (to: Pixels, from: Pixels) => void,
): void {
  for (let plane = 0; plane < A.rows * channels; plane++) {
    map(out.data.part(plane, out.cols / channels), A.data.part(plane, A.cols / channels));
  }
}

/** The readings of each row of `pictures`, in new memory. */
export function measureRows(scope: Scope, camera: Camera, pictures: Rows): Rows {
  const channels = pictures.cols / (camera.width * camera.height);
  const readings = allocateRows(scope, pictures.rows, channels * camera.readingCount);
  eachPlane(readings, pictures, channels, bindOperator(scope, 'f32', camera.operator).apply);
  return readings;
}
