import { describe, expect, test } from 'vitest';
import { Random } from '../../src/linalg/random.js';
import { inferHidden, sampleVisible, trainDbm, trainRbm } from '../../src/index.js';
import { expectClose, mean, normals, std } from '../support/arrays.js';
import { sigmoid, slowScores } from './support.js';

function tinyMachine(sizes, visible = 'binary') {
  return {
    kind: 'boltzmann',
    visible,
    weights: sizes.slice(1).map((cols, i) => ({
      rows: sizes[i],
      cols,
      data: normals(sizes[i] * cols, i, Float32Array),
    })),
    biases: sizes.map((size, i) => normals(size, 10 + i, Float32Array).map((value) => value / 2)),
    mean: new Float32Array(sizes[0]),
    spread: new Float32Array(sizes[0]).fill(1),
  };
}

/** The probability of each visible state, numbered by its bits, from a sum over all states. */
function exactDistribution({ weights, biases }) {
  const masses = new Float64Array(2 ** biases[0].length);
  const units = biases.reduce((total, { length }) => total + length, 0);
  for (let state = 0; state < 2 ** units; state++) {
    let bit = 0;
    const x = biases.map((bias) => Array.from(bias, () => (state >> bit++) & 1));
    let goodness = 0;
    biases.forEach((bias, l) => bias.forEach((value, i) => (goodness += value * x[l][i])));
    weights.forEach(({ cols, data }, l) =>
      data.forEach((w, i) => (goodness += w * x[l][Math.floor(i / cols)] * x[l + 1][i % cols])),
    );
    masses[state % masses.length] += Math.exp(goodness);
  }
  const total = masses.reduce((a, b) => a + b);
  return masses.map((mass) => mass / total);
}

function frequencies({ rows, cols, data }) {
  const shares = new Float64Array(2 ** cols);
  for (let row = 0; row < rows; row++)
    shares[
      data.subarray(row * cols, (row + 1) * cols).reduce((state, bit, i) => state + (bit << i), 0)
    ] += 1 / rows;
  return shares;
}

const distance = (p, q) => p.reduce((total, value, i) => total + Math.abs(value - q[i]) / 2, 0);
const column = ({ cols, data }, col) => data.filter((_, i) => i % cols === col);

/** Two patterns of six bits, one twice as common as the other, with a tenth of the bits flipped. */
function twoPatterns(rows) {
  const random = new Random(2);
  const data = new Uint8Array(6 * rows).map((_, i) =>
    Number((i % 6 < 3 === (Math.floor(i / 6) % 3 === 0)) !== random.uniform() < 0.1),
  );
  return { rows, cols: 6, data };
}

describe('sampling', () => {
  test.each([[[4, 3]], [[3, 5, 2]], [[3, 2, 3, 2]]])(
    'follows the exact distribution of a %j machine',
    (sizes) => {
      const machine = tinyMachine(sizes);
      const samples = sampleVisible(machine, { count: 20_000, steps: 25 });
      expect(distance(frequencies(samples), exactDistribution(machine))).toBeLessThan(0.02);
    },
  );

  test('follows the exact mixture of Gaussian units', () => {
    // With one hidden unit, v is N(b + w·h, 1), and the odds of h are exp(c + b·w + w²/2).
    const machine = {
      ...tinyMachine([1, 1], 'gaussian'),
      mean: Float32Array.of(100),
      spread: Float32Array.of(10),
    };
    machine.weights[0].data[0] = 1.5;
    const [[b], [c]] = machine.biases;
    const on = sigmoid(c + 1.5 * b + 1.5 ** 2 / 2);
    const { data } = sampleVisible(machine, { count: 40_000, steps: 20 });
    expect(Math.abs(mean(data) - 100 - 10 * (b + 1.5 * on))).toBeLessThan(0.25);
    expect(Math.abs(std(data) - 10 * Math.sqrt(1 + 1.5 ** 2 * on * (1 - on)))).toBeLessThan(0.2);
  });
});

describe('inference', () => {
  const data = { rows: 1, cols: 4, data: [1, 0, 0.5, 1] };
  const inputFrom = (weights, bias, x) => slowScores({ layers: [{ weights, bias }] }, x);

  test('is exact for a restricted machine', () => {
    const machine = tinyMachine([4, 5]);
    expectClose(
      inferHidden(machine, data)[0].data,
      inputFrom(machine.weights[0], machine.biases[1], data.data).map(sigmoid),
      1e-6,
    );
  });

  test('solves the mean-field equations of a deep one', () => {
    const machine = tinyMachine([4, 5, 3]);
    const { weights, biases } = machine;
    const [first, second] = inferHidden(machine, data).map((layer) => layer.data);
    const above = (i) => second.reduce((total, q, j) => total + q * weights[1].data[3 * i + j], 0);
    expectClose(
      first,
      inputFrom(weights[0], biases[1], data.data).map((input, i) => sigmoid(input + above(i))),
      1e-4,
    );
    expectClose(second, inputFrom(weights[1], biases[2], first).map(sigmoid), 1e-4);
  });
});

describe('learning', () => {
  const data = twoPatterns(3000);
  const misfit = (machine) => distance(exactDistribution(machine), frequencies(data));

  test.each(['cd', 'pcd'])('%s learns a distribution', (method) => {
    const options = { hidden: 4, method, activity: false, gibbsSteps: 3 };
    expect(misfit(trainRbm(data, { ...options, epochs: 0 }))).toBeGreaterThan(0.5);
    expect(misfit(trainRbm(data, { ...options, epochs: 60 }))).toBeLessThan(0.1);
  });

  test('joint training improves on pre-training', () => {
    const [before, after] = [0, 60].map((jointEpochs) =>
      misfit(trainDbm(data, { hidden: [4, 3], pretrainingEpochs: 15, jointEpochs })),
    );
    expect(after).toBeLessThan(0.7 * before);
    expect(after).toBeLessThan(0.15);
  });

  test('signed readings near ±1,000 get standardised Gaussian units', () => {
    const noise = normals(6 * 600, 1);
    const signed = {
      ...twoPatterns(600),
      data: noise.map((value, i) => 2000 * (data.data[i] - 0.5) + 50 * value),
    };
    const machine = trainRbm(signed, { hidden: 8, epochs: 40 });
    expect(machine.visible).toBe('gaussian');
    const [hidden] = inferHidden(machine, signed);
    expect(
      Math.max(...machine.biases[1].map((_, unit) => std(column(hidden, unit)))),
    ).toBeGreaterThan(0.2);
    expect(() => trainRbm(signed, { visible: 'binary' })).toThrow(
      /data\[0\].*from 0 to 1.*gaussian/,
    );
  });

  test('with 2,000 inputs, 1% of them active, hidden features still vary by sample', () => {
    const random = new Random(4);
    const sparse = {
      rows: 300,
      cols: 2000,
      data: new Uint8Array(600_000).map((_, i) =>
        Number(i % 10 === Math.floor(i / 2000) % 10 && random.uniform() < 0.1),
      ),
    };
    const [hidden] = inferHidden(trainRbm(sparse, { hidden: 16 }), sparse);
    expect(
      mean(Array.from({ length: 16 }, (_, unit) => std(column(hidden, unit)))),
    ).toBeGreaterThan(0.1);
  });

  test('constant data gives a finite machine, and no data an error', () => {
    for (const value of [0, 1, -7, 1e30]) {
      const constant = { rows: 5, cols: 3, data: Array(15).fill(value) };
      const machine = trainDbm(constant, { hidden: [2, 2] });
      expect(sampleVisible(machine, { steps: 3 }).data.every(Number.isFinite)).toBe(true);
    }
    expect(() => trainRbm({ rows: 0, cols: 3, data: [] })).toThrow(RangeError);
  });

  test('a seed fixes the result', () => {
    const [a, b, c] = [0, 0, 1].map((seed) => trainRbm(data, { hidden: 3, epochs: 1, seed }));
    expect(a).toEqual(b);
    expect(a).not.toEqual(c);
  });
});
