// Learning a tree beside NumPy with a proximal map compiled by numba, and the time of sensing.
import { learnTreeDictionary, senseAdaptively } from 'sparsight';
import { SPARE_DIRECTIONS } from '../../src/adaptive/learning/learn.js';
import { COSINES_A_DIRECTION } from '../../src/adaptive/learning/principal.js';
import { aerialPictures } from '../adaptive-data.js';
import { formatTime, time, versus, type Row } from '../harness.js';
import { python } from '../python.js';
import { patchesOf } from '../sweep/learning.js';

export default function* adaptive(): Generator<Row> {
  const { training, test } = aerialPictures();
  const [atoms, patches] = [127, 3000];
  const learn = (maxIterations?: number) =>
    learnTreeDictionary(training, { method: 'laser', atoms, patches, maxIterations, seed: 1 });
  const { lambda, objective } = learn().training ?? { lambda: 0, objective: [] };
  const iterations = objective.length - 1;
  const ours = time(() => learn(), 2);
  const start = time(() => learn(0), 2);
  const data = patchesOf(training, { width: 32, height: 32 }, patches, 1);
  // The first iterates in the whole space of patches; the second takes our shortcuts too.
  for (const [name, span] of [
    ['NumPy + numba as published', 0],
    ['NumPy + numba in our subspace', atoms + Math.ceil(SPARE_DIRECTIONS * atoms)],
  ] as const) {
    const peer = python<{ ms: number; startMs: number; objective: number }>('adaptive.laser', {
      patches: data,
      rows: patches,
      atoms,
      threshold: lambda,
      iterations,
      span,
      cosines: COSINES_A_DIRECTION * span,
    });
    const row = versus(
      `LASeR, ${atoms} atoms, ${patches} patches of 32², ${iterations} iterations`,
      ours,
      name,
      peer.ms,
      2,
    );
    const objectives = [objective[iterations], peer.objective].map((value) => value.toFixed(0));
    yield { ...row, measured: `${row.measured}; objectives ${objectives.join(' and ')}` };
    yield versus('The same without the start from PCA', ours - start, name, peer.ms - peer.startMs);
  }

  const dictionary = learnTreeDictionary(training);
  for (const estimate of ['zeros', 'fast', 'balanced'] as const) {
    const ms = time(() => senseAdaptively(dictionary, test[0], { rate: 0.072, estimate }), 1);
    yield { job: `Sensing 1024² at 7.2%, estimate ${estimate}`, measured: formatTime(ms) };
  }
}
