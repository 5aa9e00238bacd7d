// Message passing beside scikit-learn's lasso. Our times include copying the matrix in.
import { amp, emGamp, gamp, modulationErrorRatio, randomProblem, type Numbers } from 'sparsight';
import { formatTime, time, versus, type Row } from '../harness.js';
import { python } from '../python.js';

const relativeError = (truth: Numbers, x: Numbers): number =>
  10 ** (-modulationErrorRatio(truth, x) / 20);

function* race(rows: number, cols: number, sparsity: number, speedUp?: number): Generator<Row> {
  const problem = randomProblem({ rows, cols, sparsity });
  const A = { rows, cols, data: Float32Array.from(problem.A.data) };
  const y = Float32Array.from(problem.y);
  const lambdas = [0, 1, 2, 3, 4].map((step) => 0.2 * (5e-4 / 0.2) ** (step / 4));
  const path = (tolerance: number): { ms: number; x: number[] } =>
    python('solvers.lasso', { A: A.data, y, lambdas, tolerance });
  // Its default tolerance sometimes stops it far short of 1e-3.
  let peer = path(1e-4);
  if (relativeError(problem.x, peer.x) > 1e-3) peer = path(1e-5);
  const prior = { kind: 'bernoulli-gaussian', density: sparsity / cols, std: 1 } as const;
  const jobs = [
    ['EM-GAMP to 1e-3', () => emGamp(A, y, { tolerance: 1e-3 }), speedUp],
    ['EM-GAMP with defaults', () => emGamp(A, y), undefined],
    ['GAMP to 1e-3', () => gamp(A, y, { prior, tolerance: 1e-3 }), undefined],
    ['AMP to 1e-3', () => amp(A, y, { tolerance: 1e-4 }), undefined],
  ] as const;
  for (const [name, job, target] of jobs) {
    const row = versus(
      `${name}, ${rows} x ${cols}, Float32`,
      time(job),
      "scikit-learn's lasso path",
      peer.ms,
      target,
    );
    const [ours, theirs] = [job().x, peer.x].map((x) => relativeError(problem.x, x));
    const measured = `${row.measured}; errors ${ours.toExponential(1)} and ${theirs.toExponential(1)}`;
    yield { ...row, measured, met: row.met !== false && ours <= 1e-3 };
  }
}

function signsOnly(): Row {
  const { A, y } = randomProblem({ rows: 2048, cols: 1024, sparsity: 50 });
  const options = {
    prior: { kind: 'bernoulli-gaussian', density: 0.05, std: 1 },
    channel: { kind: 'one-bit' },
  } as const;
  const signs = y.map(Math.sign);
  return {
    job: 'GAMP from signs, 2048 x 1024, Float64',
    measured: formatTime(time(() => gamp(A, signs, options))),
  };
}

export default function* messagePassing(): Generator<Row> {
  yield* race(1024, 4096, 100, 1);
  yield* race(150, 400, 30);
  yield signsOnly();
}
