// Two workers beside one. It needs two idle cores.
import { createCamera, randomProblem, testScene } from 'sparsight';
import { createPool, type Pool } from 'sparsight/workers';
import { formatTime, versus, type Row } from '../harness.js';

type Work = (pool: Pool) => Promise<unknown>;

/** The least of four runs, of which the first starts the workers. */
async function timeOn(size: number, work: Work): Promise<number> {
  const pool = createPool({ size });
  let least = Infinity;
  for (let run = 0; run < 4; run++) {
    const start = performance.now();
    await work(pool);
    least = Math.min(least, performance.now() - start);
  }
  pool.close();
  return least;
}

export default async function* workers(): AsyncIterable<Row> {
  const camera = createCamera({ width: 256, height: 256, rate: 0.1 });
  const captures = Array.from({ length: 8 }, (_, seed) =>
    camera.measure(testScene(), { snr: 30, seed }),
  );
  const { A } = randomProblem({ rows: 64, cols: 256, sparsity: 1 });
  const Y = randomProblem({ rows: 40_000, cols: 64, sparsity: 1 }).A;
  const jobs: [string, Work, number?][] = [
    [
      '8 pictures of 256²',
      (pool) => Promise.all(captures.map((readings) => pool.reconstruct(camera, readings))),
      1.7,
    ],
    ['A phase transition of OMP', (pool) => pool.phaseTransition('omp', { trials: 5 }), 1.7],
    ['Batch OMP of 40,000 signals', (pool) => pool.ompBatch(A, Y, { sparsity: 8 })],
  ];
  for (const [job, work, target] of jobs) {
    yield versus(
      `${job} on two workers`,
      await timeOn(2, work),
      'one',
      await timeOn(1, work),
      target,
    );
  }

  const tiny: Work = (pool) => pool.omp({ rows: 1, cols: 1, data: [1] }, [1]);
  const fresh = await timeOn(1, () => {
    const pool = createPool({ size: 1 });
    return tiny(pool).finally(pool.close);
  });
  yield { job: "A pool's first job, of no size", measured: formatTime(fresh) };
  yield { job: 'A later one', measured: formatTime(await timeOn(1, tiny)) };
}
