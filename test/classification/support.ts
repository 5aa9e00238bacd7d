import { Random } from '../../src/core/random.js';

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

/** A network's scores for one input, by the definition. */
export function slowScores({ activation, layers }, input) {
  return layers.reduce((x, { weights: { cols, data }, bias }, i) => {
    const z = Array.from(bias, (b, j) =>
      x.reduce((total, value, k) => total + value * data[k * cols + j], b),
    );
    if (i === layers.length - 1) return z;
    return z.map((value) => Math.max(0, activation === 'logistic' ? sigmoid(value) - 0.02 : value));
  }, Array.from(input));
}

export function softmax(scores) {
  const powers = scores.map((score) => Math.exp(score - Math.max(...scores)));
  return powers.map((power) => power / powers.reduce((a, b) => a + b));
}
