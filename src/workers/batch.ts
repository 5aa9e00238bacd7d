// Batch OMP with its signals shared out among the workers.
import { checkFinite, checkMatrix } from '../core/check-arrays.js';
import { checkObject } from '../core/check.js';
import type { AsyncRunOptions } from '../core/iteration.js';
import { checkLimit, LIMITS } from '../core/limits.js';
import type { Matrix, Numbers } from '../core/types.js';
import { gramChunk, gramPays } from '../solvers/greedy/coders.js';
import type { OmpBatchResult } from '../solvers/greedy/omp-batch.js';
import { atomLimit, type PursuitSettings } from '../solvers/greedy/pursuit.js';
import type { Queue } from './queue.js';
import { spread } from './spread.js';

function join(parts: OmpBatchResult[], rows: number, chunk: number): OmpBatchResult {
  const { cols, data: first } = parts[0].x;
  const data = new (first instanceof Float32Array ? Float32Array : Float64Array)(rows * cols);
  const residualNorms = new Float64Array(rows);
  let [row, residualNorm] = [0, 0];
  for (const part of parts) {
    data.set(part.x.data, row * cols);
    residualNorms.set(part.residualNorms, row);
    row += part.x.rows;
  }
  for (row = 0; row < rows; row += chunk)
    residualNorm = Math.hypot(residualNorm, ...residualNorms.subarray(row, row + chunk));
  return {
    x: { rows, cols, data },
    iterations: Math.max(...parts.map(({ iterations }) => iterations)),
    converged: parts.every(({ converged }) => converged),
    residualNorm,
    residualNorms,
  };
}

/** Each part is coded by the same method and in the same chunks as on one thread, so it rounds alike. */
export async function runBatch(
  queue: Queue,
  A: Matrix<Numbers>,
  Y: Matrix<Numbers>,
  options: PursuitSettings & AsyncRunOptions,
): Promise<OmpBatchResult> {
  const { rows, cols, data } = checkMatrix('Y', Y);
  const chunk = gramChunk(A);
  const chunks = Math.floor(rows / chunk);
  const count = Math.min(queue.size, chunks);
  const limit = atomLimit({ A }, checkObject('options', options));
  if (count < 2 || !gramPays(A, chunk * Math.floor(chunks / count), limit))
    return queue.run('ompBatch', { A, Y }, options);

  checkFinite('Y.data', data);
  checkLimit('Y.rows x A.cols', rows * A.cols, LIMITS.values, 'values');
  const startOf = (index: number): number =>
    index === count ? rows : chunk * Math.floor((index * chunks) / count);
  const parts = await spread(queue, { count, stopParts: true }, options, (index, own) => {
    const [from, to] = [startOf(index) * cols, startOf(index + 1) * cols];
    const values = ArrayBuffer.isView(data) ? data.subarray(from, to) : data.slice(from, to);
    const part = { rows: (to - from) / cols, cols, data: values };
    return queue.run('ompBatch', { A, Y: part }, { ...options, ...own });
  });
  return join(parts, rows, chunk);
}
