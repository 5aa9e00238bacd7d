// The mask families: how good their pictures are, and their time beside scrambled Hadamard's.
import { createCamera, reconstruct, testScene, type CameraOptions } from 'sparsight';
import { loadPicture, set11Small } from '../data.js';
import { atLeast, atMost, formatTime, time, type Row } from '../harness.js';
import { meanPsnr } from '../scores.js';

type Masks = Omit<CameraOptions, 'width' | 'height'>;

const FAST_FAMILIES = ['walsh', 'stone', 'fourier', 'haar', 'k-space', 'orthoprojector'] as const;

export default function* families(): Iterable<Row> {
  const nine = set11Small();
  for (const [order, rate, goal] of [
    ['variable-density', 0.04, 27.2],
    ['variable-density', 0.1, 31.8],
    ['variable-density', 0.25, 37.1],
    ['zig-zag', 0.01, 22.1],
  ] as const) {
    const score = meanPsnr(nine, { patterns: 'walsh', order, rate });
    yield atLeast(`Walsh, ${order}, ${100 * rate}%`, score, goal, 'dB');
  }

  const large = ['fingerprint', 'flinstones'].map((name) => loadPicture('set11', `${name}.png`));
  const blocks: Masks = { patterns: 'gaussian', blockSize: 33, rate: 0.1 };
  yield atLeast(
    'Gaussian 33x33 blocks, 10%, all eleven',
    meanPsnr([...nine, ...large], blocks),
    26.64,
    'dB',
  );

  const [scene] = nine;
  function timeOf(masks: Masks): number {
    const camera = createCamera({ width: scene.width, height: scene.height, rate: 0.1, ...masks });
    const readings = camera.measure(scene);
    return time(() => reconstruct(camera, readings), 3);
  }
  const scrambled = timeOf({});
  for (const patterns of FAST_FAMILIES)
    yield atMost(
      `${patterns}, 256², 10%`,
      timeOf({ patterns }) / scrambled,
      1.5,
      'x the time of scrambled Hadamard',
    );

  const dense = createCamera({
    width: 128,
    height: 128,
    patterns: 'bernoulli',
    readout: 'binary',
    rate: 0.25,
  });
  const readings = dense.measure(testScene({ width: 128 }));
  const start = performance.now();
  reconstruct(dense, readings);
  const [first, later] = [performance.now() - start, time(() => reconstruct(dense, readings), 3)];
  yield {
    job: 'A matrix of 0/1 masks, 128², 25%: the first capture; each later one',
    measured: `${formatTime(first)}; ${formatTime(later)}`,
  };
}
