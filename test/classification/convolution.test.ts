import { expect, test } from 'vitest';
import { bindEstimate } from '../../src/classification/convolutional/estimate.js';
import { randomConvolutional } from '../../src/classification/convolutional/train.js';
import {
  allocateSignals,
  arraysOf,
  backward,
  bindNetwork,
  forward,
} from '../../src/classification/network/network.js';
import { allocateRows, copyRows } from '../../src/classification/inputs/rows.js';
import { Random } from '../../src/linalg/random.js';
import { createCamera } from '../../src/index.js';
import { withScope } from '../../src/wasm/scope.js';
import { expectClose, innerProduct, normals } from '../support/arrays.js';
import { finiteDifferences, slowConvolution, slowScores } from './support.js';

const CLASSES = 3;

/** A random network in Float64, and rows of inputs for it. */
function problem(width, height, channels, filters, rows) {
  const shape = { width, height, channels };
  const made = randomConvolutional(shape, { filters, hidden: [4] }, CLASSES, new Random(width));
  const [convolutions, layers] = [made.convolutions, made.layers].map((list) =>
    list.map((layer, i) => ({
      ...layer,
      weights: { ...layer.weights, data: Float64Array.from(layer.weights.data) },
      bias: normals(layer.bias.length, i).map((value) => 0.1 + value / 4),
    })),
  );
  const cols = width * height * channels;
  const inputs = normals(rows * cols, 9);
  const each = Array.from({ length: rows }, (_, i) => inputs.subarray(i * cols, (i + 1) * cols));
  return { network: { activation: 'rectifier', convolutions, layers }, inputs, each };
}

/** Both passes, with NaN in all that they must fill in. */
function passes(network, inputs, rows, scoreErrors = new Float64Array(rows * CLASSES)) {
  return withScope((scope) => {
    const [bound, gradients] = [0, 1].map(() => bindNetwork(scope, network));
    const [signals, errors] = [0, 1].map(() => allocateSignals(scope, bound, rows));
    for (const { data } of [...signals, ...errors]) data.fill(NaN);
    for (const values of arraysOf(gradients)) values.fill(NaN);
    signals[0].data.set(inputs);
    const scores = forward(bound, signals).data.read();
    errors.at(-1).data.set(scoreErrors);
    backward(bound, signals, errors, gradients, true);
    const slopes = [...arraysOf(gradients), errors[0].data].map((values) => values.read());
    return { scores, pooled: signals[2].data.read(), slopes };
  });
}

test.each([
  [1, 1, 1, [1], 1],
  [2, 7, 3, [2, 3], 2],
  [9, 1, 2, [5], 3],
  [11, 6, 1, [4, 7, 3], 5],
  [20, 17, 3, [6], 7],
])('%ix%ix%i with filters %j agrees with the definition', (...sizes) => {
  const { network, inputs, each } = problem(...sizes);
  const { scores, pooled } = passes(network, inputs, each.length);
  expectClose(
    pooled,
    each.flatMap((input) => slowConvolution(input, network.convolutions[0])),
    1e-5,
  );
  expectClose(
    scores,
    each.flatMap((input) => slowScores(network, input)),
    1e-5,
  );
});

test.each([
  [5, 3, 2, [3, 2], 2],
  [4, 6, 1, [5], 2],
])('%ix%ix%i with filters %j has the gradients of finite differences', (...sizes) => {
  const { network, inputs, each } = problem(...sizes);
  const errors = normals(each.length * CLASSES, 4);
  const loss = () =>
    innerProduct(
      errors,
      each.flatMap((input) => slowScores(network, input)),
    );
  const { slopes } = passes(network, inputs, each.length, errors);
  [...arraysOf(network), inputs].forEach((values, i) => {
    expect(Math.hypot(...slopes[i])).toBeGreaterThan(0);
    expectClose(slopes[i], finiteDifferences(values, loss), 1e-4);
  });
});

test("a batch of several groups has the sum of its pictures' gradients", () => {
  const { network, inputs, each } = problem(20, 17, 3, [6, 4], 7);
  const errors = normals(each.length * CLASSES, 4);
  const { slopes } = passes(network, inputs, each.length, errors);
  const alone = each.map(
    (input, i) => passes(network, input, 1, errors.subarray(i * CLASSES, (i + 1) * CLASSES)).slopes,
  );
  const total = slopes[0].map((_, k) => alone.reduce((sum, [first]) => sum + first[k], 0));
  expectClose(slopes[0], total, 1e-5);
  expectClose(
    slopes.at(-1),
    alone.flatMap((own) => [...own.at(-1)]),
    1e-5,
  );
});

test.each([3, 12])('the estimate from %i readings meets the normal equations', (count) => {
  const [pixels, rank, noise, spread] = [20, 5, 1.5, 2];
  const size = { width: 5, height: 4 };
  const camera = createCamera({ ...size, count, patterns: 'gaussian' });
  // Component k lights pixel k of the second channel, so its weight can be read off the estimate.
  const data = new Float32Array(rank * 2 * pixels);
  const components = Array.from({ length: rank }, (_, k) => {
    data.set(normals(pixels, k), 2 * k * pixels);
    data[(2 * k + 1) * pixels + k] = 1;
    return data.subarray(2 * k * pixels, 2 * (k + 1) * pixels);
  });
  const prior = {
    mean: new Float32Array(2 * pixels),
    components: { rows: rank, cols: 2 * pixels, data },
    spread,
    rest: 1e-9,
  };
  const y = normals(2 * count, 7);
  const picture = withScope((scope) => {
    const out = allocateRows(scope, 1, 2 * pixels);
    bindEstimate(
      scope,
      camera,
      prior,
      noise,
    )(out, copyRows(scope, { rows: 1, cols: y.length, data: y }));
    return out.data.read();
  });
  const z = components.map((_, k) => spread * picture[2 * k + 1]);
  const B = components.map((values) => camera.measure({ ...size, channels: 2, data: values }));
  const misfit = y.map(
    (value, i) =>
      value -
      innerProduct(
        z,
        B.map((row) => row[i]),
      ),
  );
  expectClose(
    z.map((value) => noise ** 2 * value),
    B.map((row) => innerProduct(row, misfit)),
    1e-4,
  );
});
