import { Random } from '../../src/linalg/random.js';

/** Blobs on a ring, a place for each class, with jitter. `noise` is added to every pixel. */
export function blobs(
  count,
  seed,
  { width = 12, height = 10, classes = 3, channels = 1, noise = 0, jitter = 0.04 } = {},
) {
  const random = new Random(seed, 7);
  const labels = Array.from({ length: count }, (_, i) => i % classes);
  const images = labels.map((label) => {
    const angle = (2 * Math.PI * label) / classes;
    const [x, y] = [Math.cos(angle), Math.sin(angle)].map(
      (value) => 0.5 + 0.25 * value + jitter * random.normal(),
    );
    const data = new Float32Array(width * height * channels).map((_, i) => {
      const [u, v] = [
        ((i % width) + 0.5) / width,
        ((Math.floor(i / width) % height) + 0.5) / height,
      ];
      const light = Math.max(0, 1 - ((u - x) ** 2 + (v - y) ** 2) / 0.06);
      return light / (1 + Math.floor(i / (width * height))) + noise * random.normal();
    });
    return { width, height, channels, data };
  });
  return { images, labels };
}

export const SMALL = { hidden: [24], epochs: 12, learningRate: 0.01 };

export function errorOf(predicted, labels) {
  return labels.filter((label, i) => label !== predicted[i]).length / labels.length;
}

/** The error on pictures as the classifier's own camera reads them. */
export function errorOn(classifier, { images, labels }, detector = {}) {
  const readings = images.map((image, seed) =>
    classifier.camera.measure(image, { ...detector, seed }),
  );
  return errorOf(classifier.classify(readings).labels, labels);
}

export const sigmoid = (x) => 1 / (1 + Math.exp(-x));

/** Filters, then the largest of each 2x2 cell, the bias and a rectifier, by the definition. */
export function slowConvolution(input, { width, height, channels, size, weights, bias }) {
  const response = (x, y, filter) => {
    let total = 0;
    for (let k = 0; k < weights.rows; k++) {
      const tap = Math.floor(k / channels);
      const [u, v] = [x + (tap % size), y + Math.floor(tap / size)].map((at) => at - (size >> 1));
      if (u < 0 || v < 0 || u >= width || v >= height) continue;
      total +=
        input[(v * width + u) * channels + (k % channels)] *
        weights.data[k * weights.cols + filter];
    }
    return x < width && y < height ? total : -Infinity;
  };
  const out = [];
  for (let y = 0; y < height; y += 2)
    for (let x = 0; x < width; x += 2)
      bias.forEach((b, filter) => {
        const cell = [0, 1, 2, 3].map((i) => response(x + (i & 1), y + (i >> 1), filter));
        out.push(Math.max(0, b + Math.max(...cell)));
      });
  return out;
}

export function finiteDifferences(values, loss) {
  return values.slice().map((value, i) => {
    const [up, down] = [1e-6, -1e-6].map((step) => {
      values[i] = value + step;
      return loss();
    });
    values[i] = value;
    return (up - down) / 2e-6;
  });
}

/** A network's scores for one input, by the definition. */
export function slowScores({ activation, convolutions = [], layers }, input) {
  return layers.reduce(
    (x, { weights: { cols, data }, bias }, i) => {
      const z = Array.from(bias, (b, j) =>
        x.reduce((total, value, k) => total + value * data[k * cols + j], b),
      );
      if (i === layers.length - 1) return z;
      return z.map((value) =>
        Math.max(0, activation === 'logistic' ? sigmoid(value) - 0.02 : value),
      );
    },
    convolutions.reduce(slowConvolution, Array.from(input)),
  );
}

export function softmax(scores) {
  const powers = scores.map((score) => Math.exp(score - Math.max(...scores)));
  return powers.map((power) => power / powers.reduce((a, b) => a + b));
}
