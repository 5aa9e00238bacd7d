// The greedy and convex solvers beside scikit-learn. Our times include copying the matrix in.
import {
  basisPursuit,
  cosamp,
  errorBound,
  estimateRate,
  lasso,
  omp,
  ompBatch,
  stableSignal,
  testScene,
  type FloatArray,
  type Matrix,
} from 'sparsight';
import { Random } from '../../src/linalg/random.js';
import { formatTime, time, versus, type Row } from '../harness.js';
import { python } from '../python.js';

type Floats = typeof Float32Array | typeof Float64Array;

interface Workload {
  A: Matrix;
  x: Float64Array;
  y: FloatArray;
}

interface Shape {
  rows: number;
  cols: number;
  sparsity: number;
  /** Between neighbouring columns. */
  correlation?: number;
  /** The noise's norm, relative to the signal's. */
  noise?: number;
}

interface Answer {
  ms: number;
  x: number[];
}

/** Gaussian columns of unit norm, and Gaussian non-zeros. */
function workload(
  { rows, cols, sparsity, correlation = 0, noise = 0 }: Shape,
  Type: Floats,
): Workload {
  const random = new Random(1);
  const data = new Float64Array(rows * cols);
  const squares = new Float64Array(cols);
  for (let i = 0; i < data.length; i++) {
    const before = i % cols === 0 ? random.normal() : data[i - 1];
    data[i] = correlation * before + Math.sqrt(1 - correlation ** 2) * random.normal();
    squares[i % cols] += data[i] ** 2;
  }
  const A = {
    rows,
    cols,
    data: new Type(data.map((value, i) => value / Math.sqrt(squares[i % cols]))),
  };
  const x = new Float64Array(cols);
  const support = random.sample(cols, sparsity);
  for (const index of support) x[index] = random.normal();
  const y = new Type(rows).map((_, row) =>
    support.reduce(
      (sum, col) => sum + A.data[row * cols + col] * x[col],
      noise * Math.sqrt(sparsity / rows) * random.normal(),
    ),
  );
  return { A, x, y };
}

function distance(a: ArrayLike<number>, b: ArrayLike<number>): number {
  return Math.hypot(...Array.from(a, (value, i) => value - b[i])) / Math.hypot(...Array.from(b));
}

/** Adds both errors to a row, which is missed if ours is not within `bound`. */
function withErrors(row: Row, ours: number, theirs: number, bound: number): Row {
  const measured = `${row.measured}; errors ${ours.toExponential(1)} and ${theirs.toExponential(1)}`;
  return { ...row, measured, met: row.met !== false && ours <= bound };
}

/** Five values of λ from 0.2 down, or the one value if it is larger. */
function pathTo(lambda: number): number[] {
  return lambda >= 0.2 ? [lambda] : [0, 1, 2, 3, 4].map((i) => 0.2 * (lambda / 0.2) ** (i / 4));
}

function* headline(Type: Floats): Generator<Row> {
  const [sparsity, lambda] = [100, 5e-4];
  const { A, x, y } = workload({ rows: 1024, cols: 4096, sparsity }, Type);
  const label = `1024 x 4096, ${Type.name.replace('Array', '')}`;
  const race = (
    name: string,
    job: () => { x: FloatArray },
    peer: string,
    answer: Answer,
    speedUp: number,
    bound: number,
  ): Row =>
    withErrors(
      versus(`${name}, ${label}`, time(job), peer, answer.ms, speedUp),
      distance(job().x, x),
      distance(answer.x, x),
      bound,
    );

  const greedy = python<Answer>('solvers.omp', { A: A.data, y, sparsity });
  yield race('OMP', () => omp(A, y, { sparsity }), 'scikit-learn', greedy, 2, 1e-5);
  // The peer gets the loosest tolerance at which it ends as near to x as the lasso's solution is.
  const reach = 1.1 * distance(lasso(A, y, { lambda }).x, x);
  let path!: Answer;
  for (const tolerance of [1e-4, 1e-5, 1e-6]) {
    path = python<Answer>('solvers.lasso', { A: A.data, y, lambdas: pathTo(lambda), tolerance });
    if (distance(path.x, x) <= reach) break;
  }
  const peer = "scikit-learn's lasso path";
  yield race('Lasso', () => lasso(A, y, { lambda }), peer, path, 2, 1.1 * distance(path.x, x));
  yield race('Basis pursuit', () => basisPursuit(A, y), peer, path, 1.25, 1e-3);
  yield { job: `CoSaMP, ${label}`, measured: formatTime(time(() => cosamp(A, y, { sparsity }))) };
}

function batch(): Row {
  const [rows, cols, sparsity, count] = [64, 256, 8, 10_000];
  const { A } = workload({ rows, cols, sparsity }, Float64Array);
  const random = new Random(2);
  const Y = {
    rows: count,
    cols: rows,
    data: new Float64Array(count * rows).map(() => random.normal()),
  };
  const peer = python<{ ms: number; residual: number }>('solvers.omp_batch', {
    A: A.data,
    Y: Y.data,
    rows,
    sparsity,
  });
  const job = (): { residualNorm: number } => ompBatch(A, Y, { sparsity });
  const row = versus(
    'Batch OMP, 10,000 signals, 64 x 256, Float64',
    time(job, 3),
    'scikit-learn',
    peer.ms,
    40,
  );
  const size = Math.sqrt(Y.data.reduce((sum, value) => sum + value * value, 0));
  return withErrors(
    row,
    job().residualNorm / size,
    peer.residual / size,
    (1 + 1e-9) * (peer.residual / size),
  );
}

const OTHER_SHAPES: Record<string, Shape> = {
  small: { rows: 32, cols: 64, sparsity: 5, noise: 0.05 },
  odd: { rows: 301, cols: 997, sparsity: 41, noise: 0.05 },
  tall: { rows: 5000, cols: 500, sparsity: 200, noise: 0.3 },
  correlated: { rows: 400, cols: 2000, sparsity: 40, correlation: 0.95, noise: 0.05 },
  crowded: { rows: 1000, cols: 3000, sparsity: 300, noise: 0.1 },
};

/** Noisy problems in Float64. scikit-learn's lasso gets the quicker of a cold start and a path. */
function* otherShapes(): Generator<Row> {
  for (const [name, shape] of Object.entries(OTHER_SHAPES)) {
    const { rows, cols, sparsity, noise = 0 } = shape;
    const { A, y } = workload(shape, Float64Array);
    const label = `${name} (${rows} x ${cols})`;
    const race = (solver: string, job: () => { x: FloatArray }, answer: Answer): Row => {
      const row = versus(`${solver}, ${label}`, time(job), 'scikit-learn', answer.ms);
      return {
        ...row,
        measured: `${row.measured}; answers ${distance(job().x, answer.x).toExponential(0)} apart`,
      };
    };
    yield race(
      'OMP',
      () => omp(A, y, { sparsity }),
      python('solvers.omp', { A: A.data, y, sparsity }),
    );
    const lambda = noise * Math.sqrt(sparsity / rows);
    const [quicker] = [[lambda], pathTo(lambda)]
      .map((lambdas) => python<Answer>('solvers.lasso', { A: A.data, y, lambdas }))
      .sort((a, b) => a.ms - b.ms);
    yield race('Lasso', () => lasso(A, y, { lambda }), quicker);
  }
}

/** The two exact methods of basis pursuit, on an easy problem and on one past the transition. */
function* exactMethods(): Generator<Row> {
  for (const sparsity of [20, 120]) {
    const { A, y } = workload({ rows: 200, cols: 500, sparsity }, Float64Array);
    const [interior, auto] = (['interior-point', 'auto'] as const).map((method) =>
      time(() => basisPursuit(A, y, { method })),
    );
    yield {
      job: `Interior point, 200 x 500, ${sparsity} non-zeros`,
      measured: `${formatTime(interior)}; 'auto' takes ${formatTime(auto)}`,
    };
  }
}

function* rates(): Generator<Row> {
  const picture = testScene({ width: 128, height: 128 });
  const signal = stableSignal(2000, { alpha: 0.8 });
  const jobs: Record<string, () => unknown> = {
    'The error bound of a 128² picture': () => errorBound(picture, { rate: 0.2 }),
    'The rate that a 128² picture needs': () => estimateRate(picture, { psnr: 30 }),
    'The rate that 2,000 coefficients need': () => estimateRate(signal, { error: 0.02 }),
  };
  for (const [job, run] of Object.entries(jobs)) yield { job, measured: formatTime(time(run, 2)) };
}

export default function* solvers(): Generator<Row> {
  yield* headline(Float32Array);
  yield* headline(Float64Array);
  yield batch();
  yield* exactMethods();
  yield* otherShapes();
  yield* rates();
}
