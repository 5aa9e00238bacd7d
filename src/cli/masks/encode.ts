// A camera's masks as the bytes of files, one at a time.
import type { Camera } from '../../index.js';
import { encodeNpyHeader } from '../../io/npy.js';
import type { Range } from '../../io/pixels.js';
import { encodePng } from '../../io/png-writer.js';
import type { Levels } from './levels.js';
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

export function* pngFiles(
  camera: Camera,
  panel: Panel,
  options: { range: Range; depth: 1 | 8 | 16 },
): Generator<Uint8Array> {
  const { width, height } = panel;
  const data = new Float32Array(width * height).fill(options.range[0]);
  for (let k = 0; k < camera.readingCount; k++) {
    drawOnPanel(data, panel, camera.mask(k));
    yield encodePng({ width, height, data }, options);
  }
}

/** Mask j of a frame is bit j mod 8 of the channel that letter ⌊j / 8⌋ of `order` names. */
export function* packedFrames(camera: Camera, panel: Panel, order: string): Generator<Uint8Array> {
  const { width, height } = panel;
  const data = new Uint8Array(3 * width * height);
  const bits = new Uint8Array(camera.width * camera.height);
  for (let next = 0; next < camera.readingCount;) {
    for (const letter of order) {
      bits.fill(0);
      for (let bit = 0; bit < 8 && next < camera.readingCount; bit++) {
        const mask = camera.mask(next++).data;
        for (let i = 0; i < bits.length; i++) bits[i] |= Number(mask[i] > 0) << bit;
      }
      const plane = data.subarray('rgb'.indexOf(letter) * width * height);
      drawOnPanel(plane, panel, { width: camera.width, height: camera.height, data: bits });
    }
    yield encodePng({ width, height, channels: 3, data }, { range: [0, 255] });
  }
}
