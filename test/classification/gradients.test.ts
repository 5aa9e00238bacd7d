import { expect, test } from 'vitest';
import { learningMasks } from '../../src/classification/design/learned.js';
import { bindLearner } from '../../src/classification/network/learner.js';
import { arraysOf, randomNetwork } from '../../src/classification/network/network.js';
import { copyRows } from '../../src/classification/inputs/rows.js';
import { Random } from '../../src/linalg/random.js';
import { withScope } from '../../src/wasm/scope.js';
import { expectClose, innerProduct, normals } from '../support/arrays.js';
import { finiteDifferences, slowScores, softmax } from './support.js';

const [ROWS, CHANNELS, PIXELS, MASKS, CLASSES] = [6, 2, 5, 3, 3];
const SMOOTHING = 0.08;
const pictures = {
  rows: ROWS,
  cols: CHANNELS * PIXELS,
  data: normals(ROWS * CHANNELS * PIXELS, 1),
};
const centre = normals(pictures.cols, 2);
const labels = Int32Array.of(0, 1, 2, 2, 1, 0);

function slowLoss(network, masks) {
  const losses = Array.from(labels, (label, row) => {
    const picture = centre.map((mean, i) => pictures.data[row * pictures.cols + i] - mean);
    const plane = (values, index) => values.subarray(index * PIXELS, (index + 1) * PIXELS);
    const inputs = Array.from({ length: CHANNELS * MASKS }, (_, k) =>
      innerProduct(plane(masks, k % MASKS), plane(picture, Math.floor(k / MASKS))),
    );
    const logs = softmax(slowScores(network, inputs)).map(Math.log);
    return -(1 - SMOOTHING) * logs[label] - (SMOOTHING / CLASSES) * logs.reduce((a, b) => a + b);
  });
  return losses.reduce((a, b) => a + b) / ROWS;
}

/** The gradients of the layers and of the masks: the mean of `repeats` steps, and the true ones. */
function gradients(activation, lastBias, repeats) {
  const layers = randomNetwork(CHANNELS * MASKS, [9, 7], CLASSES, new Random(3)).layers.map(
    ({ weights, bias }, i) => ({
      weights: { ...weights, data: Float64Array.from(weights.data, (weight) => 2 * weight) },
      bias: i === 2 ? Float64Array.from(lastBias) : normals(bias.length, i),
    }),
  );
  const network = { activation, layers };
  const masks = normals(MASKS * PIXELS, 4).map((value) => value / 4);
  const expected = [...arraysOf(network), masks].map((values) =>
    finiteDifferences(values, () => slowLoss(network, masks)),
  );
  const actual = expected.map((values) => values.map(() => 0));
  withScope((scope) => {
    const [latent, mean] = [
      { rows: MASKS, cols: PIXELS, data: masks },
      { rows: 1, cols: centre.length, data: centre },
    ].map((M) => copyRows(scope, M));
    const batch = copyRows(scope, pictures);
    const learner = bindLearner(
      scope,
      network,
      learningMasks(scope, latent, batch, mean, false, 0),
      ROWS,
    );
    const random = new Random(5);
    for (let step = 1; step <= repeats; step++) {
      batch.data.set(pictures.data);
      learner.learn(batch, labels, { step, progress: 0, rate: 0, decay: 0 }, random);
      learner.parameters.forEach(({ gradient }, i) =>
        gradient.read().forEach((value, k) => (actual[i][k] += value / repeats)),
      );
    }
  });
  return { actual, expected };
}

test.each(['rectifier', 'logistic'])(
  'gradients agree with finite differences: %s',
  (activation) => {
    const { actual, expected } = gradients(activation, [0, 0, 0], 1);
    expect(actual).toHaveLength(7);
    actual.forEach((values, i) => expectClose(values, expected[i], 1e-4));
  },
);

test('passing over easy examples leaves the gradient unbiased', () => {
  const errorAfter = (repeats) => {
    const { actual, expected } = gradients('logistic', [6, 0, 0], repeats);
    return (
      Math.hypot(...actual[4].map((value, i) => value - expected[4][i])) /
      Math.hypot(...expected[4])
    );
  };
  expect(errorAfter(1)).toBeGreaterThan(0.01);
  expect(errorAfter(2000)).toBeLessThan(0.004);
});
