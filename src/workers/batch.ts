// Batch OMP with its signals shared out among the workers.
import { checkFinite, checkMatrix } from '../core/check-arrays.js';
import { checkOptions } from '../core/check.js';
import { ASYNC_RUN_OPTIONS, type AsyncRunOptions } from '../core/iteration.js';
import type { Matrix, Numbers } from '../core/types.js';
import { normOfAll } from '../solvers/greedy/batch-coding.js';
import { gramChunk, gramPays } from '../solvers/greedy/coders.js';
import { blankCodes, sinkInto, type OmpBatchResult } from '../solvers/greedy/omp-batch.js';
import { checkPursuit } from '../solvers/greedy/omp.js';
import { atomLimit, type PursuitSettings } from '../solvers/greedy/pursuit.js';
import type { Queue } from './queue.js';
import { spread } from './spread.js';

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
  checkOptions(options, ['sparsity', 'sigma', ...ASYNC_RUN_OPTIONS]);
  const limit = atomLimit({ A }, checkPursuit(A, 1, options));
  if (count < 2 || !gramPays(A, chunk * Math.floor(chunks / count), limit))
    return queue.run('ompBatch', { A, Y }, options);

  const x = blankCodes(A, Y);
  const residualNorms = new Float64Array(rows);
  const startOf = (index: number): number =>
    index === count ? rows : chunk * Math.floor((index * chunks) / count);
  const running = spread(queue, { count, stopParts: true }, options, async (index, own) => {
    const first = startOf(index);
    const [from, to] = [first * cols, startOf(index + 1) * cols];
    const signals = ArrayBuffer.isView(data) ? data.subarray(from, to) : data.slice(from, to);
    const part = { rows: (to - from) / cols, cols, data: signals };
    const { places, values, ...outcome } = await queue.run(
      'sparseCodes',
      { A, Y: part },
      { ...options, ...own },
    );
    sinkInto(x.data.subarray(first * x.cols))(places, values);
    residualNorms.set(outcome.residualNorms, first);
    return outcome;
  });
  // The first write to a page of memory is slow, so that is done while the workers run.
  x.data.fill(0);
  const parts = await running.catch((error: unknown) => {
    // A worker knows only a value's place in its own part.
    checkFinite('Y.data', data);
    throw error;
  });
  return {
    x,
    iterations: Math.max(...parts.map(({ iterations }) => iterations)),
    converged: parts.every(({ converged }) => converged),
    residualNorm: normOfAll(residualNorms),
    residualNorms,
  };
}
