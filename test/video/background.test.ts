import { describe, expect, it } from 'vitest';
import {
  createCamera,
  psnr,
  separateBackground,
  separateBackgroundAsync,
  subtractBackground,
  subtractBackgroundAsync,
} from '../../src/index.js';
import { relativeError } from '../support/arrays.js';
import { draw, texture } from './motion-scenes.js';

const size = { width: 32, height: 32 };
const paint = (value) => draw(32, 32, value);
const still = texture(5);
const square = (t, side) => (x, y) =>
  x >= 2 * t && x < 2 * t + side && y >= 4 + t && y < 4 + t + side ? 0.5 : 0;
const withSquare = (t, side, light = 1) =>
  paint((x, y) => light * still(x, y) + square(t, side)(x, y));

describe('subtractBackground', () => {
  it.each(['signed', 'paired', 'binary'])(
    'recovers a change from %s readings, whatever their offset',
    async (readout) => {
      const camera = createCamera({ ...size, rate: 0.25, readout });
      const [now, empty] = [withSquare(5, 5), paint(still)].map((scene) =>
        camera.measure(scene).map((y) => y + 30),
      );
      for (const [method, tolerance] of [
        ['denoising', 1e-3],
        ['l1', 0.05],
      ]) {
        const { change } = await subtractBackgroundAsync(camera, now, [empty], { method });
        expect(relativeError(change.data, paint(square(5, 5)).data)).toBeLessThan(tolerance);
      }
      expect(subtractBackground(camera, empty, [empty, empty]).change).toEqual(paint(() => 0));
    },
  );

  it('averages noisy backgrounds', () => {
    const camera = createCamera({ ...size, rate: 0.25 });
    const empty = [1, 2, 3, 4, 5, 6, 7, 8].map((seed) =>
      camera.measure(paint(still), { snr: 10, seed }),
    );
    const [one, all] = [empty.slice(0, 1), empty].map((background) =>
      relativeError(
        subtractBackground(camera, camera.measure(withSquare(5, 7)), background).change.data,
        paint(square(5, 7)).data,
      ),
    );
    expect(all).toBeLessThan(one / 2);
  });

  it('names a bad background', () => {
    const camera = createCamera({ ...size, count: 3 });
    expect(() => subtractBackground(camera, [1, 2, 3], [1, 2, 3])).toThrow(
      /background: expected a list/,
    );
    expect(() => subtractBackground(camera, [1, 2, 3], undefined, { missing: [1] })).toThrow(
      /background: expected a list/,
    );
    expect(() => subtractBackground(camera, [1, 2, 3], [])).toThrow(/background.length/);
    expect(() => subtractBackground(camera, [1, 2, 3], [[1]])).toThrow(/background frame 0/);
  });
});

describe('separateBackground', () => {
  const times = [...Array(12).keys()];
  const camerasAt = (rate) => times.map((seed) => createCamera({ ...size, rate, seed }));
  const sense = (cameras, scene) => cameras.map((camera, t) => camera.measure(scene(t)));

  it('finds both parts from a tenth of the readings', async () => {
    const cameras = camerasAt(0.1);
    const result = await separateBackgroundAsync(
      cameras,
      sense(cameras, (t) => withSquare(t, 5)),
    );
    for (const t of times) {
      expect(psnr(result.backgrounds[t], paint(still))).toBeGreaterThan(35);
      expect(psnr(result.foregrounds[t], paint(square(t, 5)))).toBeGreaterThan(35);
    }
  });

  it.each([
    [undefined, 40],
    [12 * 9, 70],
  ])('follows changing light by SpaRCS, with sparsity %s', (sparsity, least) => {
    const cameras = camerasAt(0.4);
    const light = (t) => 1 - t / 20;
    const result = separateBackground(
      cameras,
      sense(cameras, (t) => withSquare(t, 3, light(t))),
      { method: 'sparcs', sparsity },
    );
    expect(result).toMatchObject({ warnings: [], stopped: false });
    for (const t of times) {
      expect(
        psnr(
          result.backgrounds[t],
          paint((x, y) => light(t) * still(x, y)),
        ),
      ).toBeGreaterThan(least);
      expect(psnr(result.foregrounds[t], paint(square(t, 3)))).toBeGreaterThan(least);
    }
  });

  it('refuses SpaRCS where it cannot work, and warns where it did not', () => {
    const run = (cameras, scene = () => paint(still)) =>
      separateBackground(cameras, sense(cameras, scene), { method: 'sparcs' });
    expect(() => run(camerasAt(0.1))).toThrow(/at least 2048 patterns/);
    expect(() => run(Array(12).fill(camerasAt(0.4)[0]))).toThrow(/masks that miss/);
    expect(run(camerasAt(0.3), (t) => paint(texture(t))).warnings[0]).toMatch(/unexplained/);
    expect(run(camerasAt(0.3), () => paint(() => 0)).frames[0]).toEqual(paint(() => 0));
  });
});
