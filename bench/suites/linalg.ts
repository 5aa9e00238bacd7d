// Products and factorisations through the public functions, copies included. NumPy's BLAS may use
// vectors four times as wide as WASM's, and its factorisations compute in Float64 for either input.
import '@tensorflow/tfjs-backend-wasm';
import * as tf from '@tensorflow/tfjs-core';
import {
  cholesky,
  denseOperator,
  leastSquares,
  matmul,
  polarFactor,
  qr,
  svd,
  symmetricEigen,
  type Matrix,
} from 'sparsight';
import { Random } from '../../src/linalg/random.js';
import { time, versus, type Row } from '../harness.js';
import { python } from '../python.js';

const random = new Random(1);

function gaussian(
  rows: number,
  cols: number,
  Floats: Float32ArrayConstructor | Float64ArrayConstructor = Float32Array,
): Matrix {
  return { rows, cols, data: new Floats(rows * cols).map(() => random.normal()) };
}

function covariance(size: number, Floats: Parameters<typeof gaussian>[2]): Matrix {
  const samples = gaussian(2 * size, size, Floats);
  return matmul(samples, samples, { transposeA: true });
}

const shapeOf = ({ rows, cols, data }: Matrix): string =>
  `${rows} x ${cols}, Float${8 * data.BYTES_PER_ELEMENT}`;

function* products(): Iterable<Row> {
  for (const [rows, inner, cols, target] of [
    [512, 512, 512, 1.2],
    [100, 784, 500],
    [1024, 4096, 8],
  ]) {
    const [A, B] = [gaussian(rows, inner), gaussian(inner, cols)];
    const job = `Product ${rows} x ${inner} x ${cols}, Float32`;
    const ours = time(() => matmul(A, B));
    // The peer's factors are already in its memory. `tidy` gets no result, since it would walk it.
    const [a, b] = [A, B].map(({ rows, cols, data }) =>
      tf.tensor2d(data as Float32Array, [rows, cols]),
    );
    yield versus(
      job,
      ours,
      'tfjs-wasm',
      time(() => tf.tidy(() => void tf.matMul(a, b).dataSync())),
      target,
    );
    tf.dispose([a, b]);
    yield versus(job, ours, 'NumPy', python('linalg.product', { a: A.data, b: B.data, inner }).ms);
  }
  const [A, { data: x }] = [gaussian(1024, 4096), gaussian(4096, 1)];
  const operator = denseOperator(A);
  const { ms } = python('linalg.product', { a: A.data, b: x, inner: A.cols });
  yield versus(
    `Dense operator ${shapeOf(A)}`,
    time(() => operator.apply(x)),
    'NumPy',
    ms,
  );
}

function* decompositions(Floats: Parameters<typeof gaussian>[2]): Iterable<Row> {
  const [atoms, frames, square] = [
    gaussian(1024, 127, Floats),
    gaussian(65536, 30, Floats),
    gaussian(500, 500, Floats),
  ];
  const symmetric = covariance(1024, Floats);
  const jobs: [string, (A: Matrix) => unknown, string, Matrix][] = [
    ['Cholesky', cholesky, 'cholesky', symmetric],
    ['Eigensystem', symmetricEigen, 'eigh', symmetric],
    ['QR', qr, 'qr', atoms],
    ['QR', qr, 'qr', frames],
    ['SVD', svd, 'svd', frames],
    ['SVD', svd, 'svd', square],
    ['Polar factor', polarFactor, 'polar', atoms],
  ];
  for (const [name, ours, routine, A] of jobs) {
    const { ms } = python('linalg.decompose', { routine, a: A.data, rows: A.rows });
    yield versus(
      `${name} ${shapeOf(A)}`,
      time(() => ours(A), 3),
      'NumPy',
      ms,
    );
  }

  const rank = 10;
  const A = matmul(gaussian(500, rank, Floats), gaussian(rank, 500, Floats));
  square.data.forEach((noise, i) => (A.data[i] += 0.1 * noise));
  const { ms } = python('linalg.leading', { a: A.data, rows: A.rows, rank });
  yield versus(
    `SVD of rank 10 plus noise, ${shapeOf(A)}`,
    time(() => svd(A, { rank })),
    'SciPy or scikit-learn',
    ms,
  );
}

function fit(): Row {
  const [A, { data: y }, tolerance] = [gaussian(2048, 512), gaussian(2048, 1), 1e-6];
  const { ms } = python('linalg.least_squares', { a: A.data, y, tolerance });
  return versus(
    `Least squares ${shapeOf(A)}`,
    time(() => leastSquares(A, y, { tolerance })),
    "SciPy's LSQR",
    ms,
  );
}

export default async function* (): AsyncIterable<Row> {
  tf.env().set('WASM_HAS_MULTITHREAD_SUPPORT', false);
  await tf.setBackend('wasm');
  if (!tf.env().getBool('WASM_HAS_SIMD_SUPPORT'))
    throw new Error('tfjs-wasm is running without SIMD');
  yield* products();
  yield* decompositions(Float32Array);
  yield* decompositions(Float64Array);
  yield fit();
}
