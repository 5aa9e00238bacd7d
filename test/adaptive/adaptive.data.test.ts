import { learnTreeDictionary } from 'sparsight';
import { expect, test } from 'vitest';
import { aerialPictures, faces, meanSnr } from '../../bench/adaptive-data.js';

test('aerial pictures: LASeR is near PCA, and the default beats it at 7.2%', () => {
  const { training, test: scenes } = aerialPictures();
  const [pca, laser] = ['pca', 'laser'].map((method) =>
    learnTreeDictionary(training, { method, atoms: 127, patches: 3000 }),
  );
  expect(meanSnr(laser, scenes, { plain: true })).toBeGreaterThan(
    meanSnr(pca, scenes, { plain: true }) - 0.3,
  );
  const fixed = meanSnr(pca, scenes, { rate: 0.072, allocation: 'fixed', plain: true });
  const fused = learnTreeDictionary(training, { patches: 3000 });
  expect(meanSnr(fused, scenes, { rate: 0.072 })).toBeGreaterThan(fixed + 0.7);
});

test('whole faces in noise: the default keeps up with PCA', () => {
  const { training, test: all } = faces();
  const scenes = all.filter((_, i) => i % 10 === 0);
  const [pca, fused] = ['pca', 'fused'].map((method) =>
    learnTreeDictionary(training, { patchSize: { width: 92, height: 112 }, method }),
  );
  for (const count of [20, 80]) {
    const options = { count, energy: (92 * 112) / 1024, noise: 1 };
    expect(meanSnr(fused, scenes, options)).toBeGreaterThan(
      meanSnr(pca, scenes, { ...options, plain: true }) - 0.2,
    );
  }
});
