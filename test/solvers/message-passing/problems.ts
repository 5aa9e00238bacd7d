import { Random } from '../../../src/linalg/random.js';
import { slowProduct } from '../../support/arrays.js';

export const mapEntries = (A, change) => ({
  ...A,
  data: A.data.map((value, at) => change(value, Math.floor(at / A.cols), at % A.cols)),
});

/** Random rows of the orthonormal DCT, with random signs on the columns. */
export function partialCosines(rows, cols, seed, Floats = Float64Array) {
  const random = new Random(seed, 2);
  const picked = random.sample(cols, rows);
  const signs = Array.from({ length: cols }, () => random.sign());
  return mapEntries({ rows, cols, data: new Floats(rows * cols) }, (_, i, j) => {
    const wave = Math.cos((Math.PI * picked[i] * (j + 0.5)) / cols);
    return signs[j] * Math.sqrt((picked[i] ? 2 : 1) / cols) * wave;
  });
}

/** Each row is mostly the one before. */
export function withCorrelatedRows({ rows, cols, data }, likeness = 0.98) {
  const mixed = data.slice();
  for (let at = cols; at < mixed.length; at++)
    mixed[at] = likeness * mixed[at - cols] + (1 - likeness) * mixed[at];
  return { rows, cols, data: mixed };
}

/** A draw from a Bernoulli-Gaussian prior. */
export function drawSparse(length, { density, mean = 0, std }, seed) {
  const random = new Random(seed, 3);
  return Float64Array.from({ length }, () =>
    random.uniform() < density ? mean + std * random.normal() : 0,
  );
}

/** `read(z, random)` for each z of A·x. */
export function readingsOf(A, x, read, seed) {
  const random = new Random(seed, 4);
  return slowProduct(A, x).map((z) => read(z, random));
}

export const squaredError = (a, b) => a.reduce((sum, value, i) => sum + (value - b[i]) ** 2, 0);
export const total = (values) => values.reduce((sum, value) => sum + value, 0);
