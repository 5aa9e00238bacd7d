// A camera's masks as the bytes of files, one at a time.
import type { Camera } from '../../index.js';
import { encodeNpyHeader } from '../../io/numpy/npy.js';
import type { Range } from '../../io/pictures/pixels.js';
import { affine, combine } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';
import type { Levels } from './levels.js';
import { panelEncoder, type PngLevels } from './panel-png.js';
import { drawOnPanel, type Panel } from './panel.js';

export const MASKS_IN_FRAME = 24;

/** One array of masks x height x width, in the smallest type that holds the masks' own values. */
export function* npyParts(camera: Camera, panel: Panel, levels: Levels): Generator<Uint8Array> {
  const whole = levels.twoLevel && levels.peak === 1;
  const type = !whole ? 'float32' : levels.signed ? 'int8' : 'uint8';
  yield encodeNpyHeader([camera.readingCount, panel.height, panel.width], type);
  // A byte has the same bits for -1, 0 and 1 in either type.
  const plane = new (whole ? Int8Array : Float32Array)(panel.width * panel.height);
  for (let k = 0; k < camera.readingCount; k++) {
    drawOnPanel(plane, panel, camera.mask(k));
    yield new Uint8Array(plane.buffer);
  }
}

export function* pngFiles(camera: Camera, panel: Panel, levels: PngLevels): Generator<Uint8Array> {
  const { width, height } = camera;
  const encode = panelEncoder({ width, height }, panel, levels);
  for (let k = 0; k < camera.readingCount; k++) yield encode(camera.mask(k).data);
}

/** Masks `first` to `first` + 7, which are black or white, as the bits of a byte for each pixel. */
function packEight(camera: Camera, first: number, [black, white]: Range): Float32Array {
  return withScope((scope) => {
    const pixels = camera.width * camera.height;
    const [bytes, mask] = [scope.zeros('f32', pixels), scope.allocate('f32', pixels)];
    let offset = 0;
    for (let k = first; k < Math.min(first + 8, camera.readingCount); k++) {
      const gain = 2 ** (k - first) / (white - black);
      combine(bytes, 1, bytes, gain, mask.set(camera.mask(k).data));
      offset -= gain * black;
    }
    affine(bytes, 1, bytes, offset);
    return bytes.read();
  });
}

/** Mask j of a frame is bit j mod 8 of the channel that letter ⌊j / 8⌋ of `order` names. */
export function* packedFrames(
  camera: Camera,
  panel: Panel,
  range: Range,
  order: string,
): Generator<Uint8Array> {
  const { width, height } = camera;
  const encode = panelEncoder({ width, height, channels: 3 }, panel, { range: [0, 255], depth: 8 });
  const data = new Float32Array(3 * width * height);
  for (let first = 0; first < camera.readingCount; first += MASKS_IN_FRAME) {
    [...order].forEach((letter, place) => {
      data.set(packEight(camera, first + 8 * place, range), 'rgb'.indexOf(letter) * width * height);
    });
    yield encode(data);
  }
}
