import { describe, expect, test } from 'vitest';
import { linearProblem } from '../../src/camera/problem.js';
import { checkReadings } from '../../src/camera/readings.js';
import { createCamera } from '../../src/index.js';
import { withScope } from '../../src/wasm/scope.js';
import { mean, std } from '../support/arrays.js';
import { sceneFor } from './registry.js';

const cameraWith = (options) => createCamera({ width: 48, height: 48, rate: 0.5, ...options });
const scene = sceneFor({ width: 48, height: 48 });
const errorsOf = (camera, readings, ideal = camera.measure(scene)) =>
  readings.map((value, k) => value - ideal[k]);
const knownNoise = (camera, readings, options) =>
  withScope(
    (scope) => linearProblem(scope, camera, checkReadings(camera, readings, options)).knownNoise,
  );

function expectBound(bound, truth) {
  expect(bound / truth).toBeGreaterThan(0.8);
  expect(bound / truth).toBeLessThan(1.05);
}

describe('simulation', () => {
  test.each([0.3, 4, 31, 1e6])('%d photons are Poisson counts', (photons) => {
    const rows = 20_000;
    const camera = createCamera({
      width: 1,
      height: 1,
      masks: { rows, cols: 1, data: new Uint8Array(rows).fill(1) },
    });
    const counts = camera.measure({ width: 1, height: 1, data: [photons] }, { photons: 1 });
    expect(counts.every(Number.isInteger)).toBe(true);
    expect(Math.abs(mean(counts) - photons)).toBeLessThan(4 * Math.sqrt(photons / rows));
    expect(std(counts) ** 2 / photons).toBeCloseTo(1, 1);
    for (let k = 0, chance = Math.exp(-photons); k < 8; chance *= photons / ++k) {
      const found = counts.filter((count) => count === k).length;
      expect(Math.abs(found - rows * chance)).toBeLessThan(1 + 4 * Math.sqrt(rows * chance));
    }
  });

  test('round-off below zero counts no photons', () => {
    const readings = cameraWith({ patterns: 'fourier' }).measure(scene, { photons: 100 });
    expect(readings.every((value) => value >= 0)).toBe(true);
    expect(readings[2]).toBe(0);
  });

  test('photons need masks and scenes of light', () => {
    expect(() => cameraWith().measure(scene, { photons: 9 })).toThrow(
      /photons: expected masks that never/,
    );
    const negative = { ...scene, data: scene.data.map((value) => -value) };
    expect(() => cameraWith({ readout: 'binary' }).measure(negative, { photons: 9 })).toThrow(
      /negative light/,
    );
  });

  test('a converter rounds to its levels, and clips', () => {
    const camera = createCamera({
      width: 1,
      height: 1,
      masks: { rows: 4, cols: 1, data: [-2, 1.9, 3.1, 9] },
    });
    const white = { width: 1, height: 1, data: [1] };
    expect([...camera.measure(white, { bits: 2, range: [0, 6] })]).toEqual([0, 2, 4, 6]);
    expect([...camera.measure(white, { bits: 1 })]).toEqual([-2, -2, -2, 9]);
  });

  test('Gaussian noise has its size and follows its seed', () => {
    const camera = cameraWith();
    const [a, b, c] = [1, 1, 2].map((seed) => camera.measure(scene, { noise: 2, offset: 5, seed }));
    expect(a).toEqual(b);
    expect(a).not.toEqual(c);
    expect(std(errorsOf(camera, a)) / 2).toBeCloseTo(1, 1);
    expect(mean(errorsOf(camera, a)) / 5).toBeCloseTo(1, 1);
  });
});

describe('known noise', () => {
  test.each([
    { readout: 'paired' },
    { readout: 'paired', patterns: 'bernoulli', blockSize: 10 },
    { patterns: 'fourier', steps: 3 },
    { patterns: 'fourier', steps: 4 },
  ])('shows in redundant masks, through drift, a glitch and a loss: %o', (options) => {
    const camera = cameraWith(options);
    const readings = camera
      .measure(scene, { noise: 0.5 })
      .map((value, k) => value + 20 * Math.sin(k / 500));
    readings[400] += 300;
    readings[900] = NaN;
    expectBound(knownNoise(camera, readings, { missing: [900] }), 0.5);
  });

  test.each(['scrambled-hadamard', 'orthoprojector', 'k-space'])(
    'shows in the steps of %s readings',
    (patterns) => {
      const camera = cameraWith({ patterns });
      const readings = camera.measure(scene, { bits: patterns === 'k-space' ? 11 : 7 });
      expectBound(knownNoise(camera, readings), std(errorsOf(camera, readings)));
    },
  );

  test.each([{ photons: 10 }, { bits: 12 }])('can be told: %o', (facts) => {
    const camera = cameraWith({ patterns: 'walsh', readout: 'binary' });
    const readings = camera.measure(scene, facts);
    expectBound(knownNoise(camera, readings, facts), std(errorsOf(camera, readings)));
  });
});
