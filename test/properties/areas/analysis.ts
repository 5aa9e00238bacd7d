import fc from 'fast-check';
import { testScene } from 'sparsight';
import { expect } from 'vitest';
import { residual, supportOf } from '../../solvers/problems.js';
import { mean, relativeError } from '../../support/arrays.js';
import { diagonalMatrix } from '../../support/matrices.js';
import { scaledNormals, scaledTypes, seeds, sizes } from '../inputs.js';

const shares = fc.constantFrom(1e-300, 1e-9, 0.05, 0.5, 0.95, 1);

/** ∫ f(t)·φ(t) dt over t > z. */
function normalIntegral(f, z) {
  const step = 1e-3;
  let total = 0;
  for (let t = z + step / 2; t < z + 9; t += step) total += f(t) * Math.exp((-t * t) / 2) * step;
  return total / Math.sqrt(2 * Math.PI);
}

/** The least worst-case risk of soft thresholding, by a search over thresholds. */
function minimaxRisk(density) {
  const riskAt = (z) =>
    density * (1 + z * z) + 2 * (1 - density) * normalIntegral((t) => (t - z) ** 2, z);
  let [low, high] = [0, 40];
  while (high - low > 1e-4) {
    const [left, right] = [(2 * low + high) / 3, (low + 2 * high) / 3];
    [low, high] = riskAt(left) <= riskAt(right) ? [low, right] : [left, high];
  }
  return riskAt(low);
}

/** A solver that answers 0, so that a cell's error is the energy of its signal. */
const sweeps = (more) => ({
  args: fc
    .tuple(sizes, seeds, fc.constantFrom('gaussian', 'signs', 'masks'))
    .map(([cols, seed, entries]) => [
      (A) => new Float64Array(A.cols),
      { cols, deltas: [0.5], trials: 2, tolerance: 0.05, seed, entries, ...more },
    ]),
  arity: 2,
  // Times differ from run to run.
  use: (result) => ({ ...result, cells: result.cells.map((cell) => ({ ...cell, ms: 0 })) }),
});

/** Its signal has norm 1. */
function checkCell({ cells: [cell, ...others] }, _, { cols }) {
  expect(others).toEqual([]);
  expect(cell).toMatchObject({ rows: Math.round(cols / 2), success: 0, mer: expect.closeTo(0, 9) });
  expect(cell.meanSquaredError * cols).toBeCloseTo(1, 9);
  return cell;
}

/** Three large coefficients among small ones, at any scale. */
const compressible = fc
  .tuple(fc.constantFrom(1, 2, 13, 101), seeds, scaledTypes)
  .map(([length, seed, type]) =>
    scaledNormals(length, seed, type).map((value, i) => (i < 3 ? value : value / 1e4)),
  );

const pictures = fc
  .tuple(fc.constantFrom(1, 2, 7), fc.constantFrom(1, 3, 5), fc.constantFrom(1, 3))
  .map(([width, height, channels]) => {
    const { data } = testScene({ width, height: height * channels });
    return { width, height, channels, data: data.map((value) => value + 0.1) };
  });

function checkRate({ rate, count, error, safeRate }, example, options) {
  const { data = example, channels = 1 } = example;
  expect(count).toBeCloseTo((rate * data.length) / channels, 9);
  expect(Math.max(rate, safeRate)).toBeLessThanOrEqual(1);
  const rms = Math.sqrt(mean(Float64Array.from(data, (value) => value * value)));
  expect(error).toBeLessThanOrEqual(
    options.error ?? (options.peak / rms) * 10 ** (-options.psnr / 20),
  );
}

export default {
  errorBound: {
    args: fc.tuple(compressible, fc.record({ rate: fc.constantFrom(1e-9, 0.5, 0.9, 1) })),
    check({ error, sparsity, tail }, example, { rate }) {
      const falling = Array.from(example, Math.abs).sort((a, b) => b - a);
      const kept = falling.map((size, i) => (i < sparsity ? size : 0));
      expect(tail).toBeCloseTo(relativeError(kept, falling), 9);
      expect(error).toBeGreaterThanOrEqual(tail);
      expect(error).toBeLessThanOrEqual(example.length > 100 && rate >= 0.5 ? 0.1 : 1);
    },
  },
  estimateRate: {
    args: fc.tuple(compressible, fc.record({ error: fc.constant(0.1), seed: seeds })),
    check(result, example, options) {
      checkRate(result, example, options);
      if (example.length > 100) expect(result.rate).toBeLessThan(0.4);
    },
    runs: 10,
  },
  'estimateRate: of a picture': {
    args: fc.tuple(pictures, fc.constant({ psnr: 20, peak: 1, quality: 'fast' })),
    check: checkRate,
    runs: 6,
  },
  randomProblem: {
    args: fc.tuple(sizes, sizes, seeds, fc.nat(3)).map(([rows, cols, seed, kind]) => [
      {
        ...{ rows, cols, seed },
        ...[
          { sparsity: 1 },
          { sparsity: cols, entries: 'signs', values: 'signs' },
          { sparsity: 0, entries: 'masks', noise: 1e90 },
          { alpha: 0.5, noise: 0.1 },
        ][kind],
      },
    ]),
    check({ A, x, y }, { rows, cols, sparsity = cols, noise = 0, entries }) {
      expect([A.rows, A.cols, supportOf(x).length]).toEqual([rows, cols, sparsity]);
      expect(Math.max(...residual(A, y, x).map(Math.abs))).toBeLessThan(6 * noise + 1e-12);
      const levels = entries === 'masks' ? [0, 1] : [-1, 1];
      const isLevel = (value) =>
        levels.some((level) => Math.abs(value * rows ** 0.5 - level) < 1e-9);
      expect(A.data.every(isLevel)).toBe(entries !== undefined);
    },
  },
  stableSignal: {
    args: fc.tuple(sizes, fc.record({ alpha: fc.constantFrom(0.01, 0.7, 1, 2), seed: seeds })),
    check: (x, length) =>
      expect([x.length, Math.hypot(...x)]).toEqual([length, expect.closeTo(1, 9)]),
  },
  modulationErrorRatio: {
    args: fc
      .tuple(sizes, seeds, scaledTypes)
      .map(([length, seed, type]) => [seed, seed + 1].map((s) => scaledNormals(length, s, type))),
    check: (ratio, truth, estimate) =>
      expect(ratio).toBeCloseTo(
        -20 * Math.log10(relativeError(estimate, truth)),
        truth instanceof Float32Array ? 5 : 6,
      ),
  },
  donohoTanner: {
    args: fc.tuple(shares),
    check: (rho, delta) => expect(minimaxRisk(rho * delta) / delta).toBeCloseTo(1, 2),
    runs: 8,
  },
  noiseSensitivityBound: {
    args: fc.tuple(fc.constantFrom(1e-9, 0.3, 1), fc.constantFrom(1e-9, 0.02, 0.2, 0.9)),
    check(bound, delta, rho) {
      const risk = minimaxRisk(delta * rho);
      if (risk > delta) expect(bound).toBe(Infinity);
      else expect((bound * (1 - risk / delta)) / risk).toBeCloseTo(1, 2);
    },
    runs: 8,
  },
  bayesianCramerRao: {
    args: fc
      .tuple(sizes, fc.constantFrom(1e-100, 1, 1e100), fc.boolean())
      .map(([rows, std, plain]) => [
        {
          ...{ rows, std, noise: std / 4, density: 0.5, entryStd: 2 },
          ...(!plain && { basis: diagonalMatrix([1, 0, 3]) }),
        },
      ]),
    check(bound, { rows, std, basis }) {
      const errors = (basis ? [1, 0, 3] : [1]).map((gain) => 1 / (64 * rows * gain ** 2 + 0.5));
      expect(bound / std ** 2).toBeCloseTo(mean(errors), 9);
    },
  },
  phaseTransition: { ...sweeps({ rhos: [0.01], values: 'signs', noise: 1e-4 }), check: checkCell },
  noiseSensitivity: {
    ...sweeps({ rhos: [0.01], values: 'signs', noise: 0.1 }),
    check(result, solver, options) {
      expect(checkCell(result, solver, options).sensitivity * options.cols).toBeCloseTo(100, 9);
    },
  },
  compressibilityMap: { ...sweeps({ alphas: [0.5] }), check: checkCell },
};
