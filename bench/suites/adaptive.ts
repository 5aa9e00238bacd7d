// Learning a tree beside NumPy with a proximal map compiled by numba, and the time of sensing.
import { learnTreeDictionary, senseAdaptively } from 'sparsight';
import { SPARE_DIRECTIONS } from '../../src/adaptive/learning/learn.js';
import { samplePatches } from '../../src/adaptive/learning/patches.js';
import { COSINES_A_DIRECTION } from '../../src/adaptive/learning/principal.js';
import { aerialPictures } from '../adaptive-data.js';
import { formatTime, time, versus, type Row } from '../harness.js';
import { python } from '../python.js';

export default function* adaptive(): Generator<Row> {
  const { training, test } = aerialPictures();
  const [atoms, patches] = [127, 3000];
  const learn = (iterations?: number) =>
    learnTreeDictionary(training, { method: 'laser', atoms, patches, iterations, seed: 1 });
  const { lambda, objective } = learn().training ?? { lambda: 0, objective: [] };
  const iterations = objective.length - 1;
  const ours = time(() => learn(), 2);
  const start = time(() => learn(0), 2);
  const { data } = samplePatches(training, { width: 32, height: 32 }, patches, 1);
  // Only the second does the same iterations as we do, so it carries the target.
  for (const [name, span, target] of [
    ['NumPy + numba as published', 0, undefined],
    ['NumPy + numba in our subspace', atoms + Math.ceil(SPARE_DIRECTIONS * atoms), 2],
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
      target,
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
