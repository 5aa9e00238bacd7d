// Patch-wise sensing of aerial pictures, without noise.
import {
  drawTreeDictionary,
  learnTreeDictionary,
  senseAdaptively,
  snr,
  type AdaptiveOptions,
  type Raster,
  type SensingTree,
} from 'sparsight';
import { aerialPictures } from '../../adaptive-data.js';
import { atLeast, atMost, type Row } from '../../harness.js';
import { average } from '../../scores.js';
import { saveSheet } from './pictures.js';

const RATE = 0.072;

/** A rate map at the size of its picture, with a rate of 25% as white. */
function enlarged(rates: Raster, { width, height }: Raster): Raster {
  const data = new Float32Array(width * height).map(
    (_, i) => 4 * rates.data[((i / width) >> 5) * rates.width + ((i % width) >> 5)],
  );
  return { width, height, data };
}

export function* aerial(): Generator<Row> {
  const { training, test } = aerialPictures();
  const patches = { patchSize: 32, patches: 3000, seed: 1 };
  const [pca, laser] = (['pca', 'laser'] as const).map((method) =>
    learnTreeDictionary(training, { ...patches, method, atoms: 127 }),
  );
  const fused = learnTreeDictionary(training, patches);
  const haar = { kind: 'wavelet-tree', width: 32, height: 32 } as const;
  let mostRead = 0;

  function* sense(job: string, tree: SensingTree, options: AdaptiveOptions) {
    const results = test.map((scene) => senseAdaptively(tree, scene, options));
    const scores = results.map(({ image }, i) => snr(image, test[i]));
    if (options.rate)
      mostRead = Math.max(
        mostRead,
        ...results.map(({ count, image }) => count / image.data.length),
      );
    yield { job, measured: `${scores.map((score) => score.toFixed(2)).join(', ')} dB` };
    return { score: average(scores), results };
  }

  const all = { count: 127 * 1024, allocation: 'fixed', plain: true } as const;
  const allPca = yield* sense('127 atoms a patch: PCA', pca, all);
  const allLaser = yield* sense('127 atoms a patch: LASeR', laser, all);
  yield* sense('127 atoms a patch: Haar tree', haar, all);
  yield atMost('127 atoms a patch: LASeR behind PCA', allPca.score - allLaser.score, 0.3, 'dB');

  const plain = { rate: RATE, plain: true };
  const fixed = yield* sense('7.2%: PCA at a fixed rate', pca, { ...plain, allocation: 'fixed' });
  const wavelets = yield* sense('7.2%: Haar tree', haar, plain);
  yield* sense('7.2%: plain LASeR', laser, plain);
  yield* sense('7.2%: fused, prediction rule, zeros for the rest', fused, {
    rate: RATE,
    estimate: 'zeros',
  });
  const best = yield* sense('7.2%: the default', fused, { rate: RATE });
  yield atLeast(
    '7.2%: the default ahead of PCA at a fixed rate',
    best.score - fixed.score,
    0.7,
    'dB',
  );
  yield atLeast('7.2%: the default ahead of the Haar tree', best.score - wavelets.score, 0, 'dB');
  yield atMost('7.2%: the highest rate spent', 100 * mostRead, 7.2, '%', 4);

  const sheet = test.map((scene, i) => [
    scene,
    ...[wavelets, fixed, best].map(({ results }) => results[i].image),
    enlarged(best.results[i].rateMap, scene),
  ]);
  yield saveSheet('Scene, Haar, PCA, the default, its rate map', 'adaptive-aerial', sheet);
  yield saveSheet("LASeR's atoms", 'adaptive-atoms', [[drawTreeDictionary(laser)]]);
}
