import { expect, test } from 'vitest';
import {
  createCamera,
  createClassifier,
  designMasksAsync,
  trainClassifier,
  trainClassifierAsync,
} from '../../src/index.js';
import { decodeModel, encodeModel } from '../../src/io/index.js';
import { blobs, errorOn, SMALL } from './support.js';

const camera = createCamera({ width: 12, height: 10, count: 12 });
const { images, labels } = blobs(90, 1);
const base = { ...SMALL, epochs: 4, noise: 0.1 };
const deep = { method: 'cs-dbm', hidden: [12, 8], pretrainingEpochs: 2, jointEpochs: 2, epochs: 2 };
const design = (options) =>
  designMasksAsync(images, labels, { ...base, count: 3, ...options }).then(
    ({ classifier }) => classifier,
  );

test.each([
  [
    'the network',
    (options) => trainClassifierAsync(camera, images, labels, { ...base, ...options }),
  ],
  [
    'the CS-DBM',
    (options) => trainClassifierAsync(camera, images, labels, { ...base, ...deep, ...options }),
  ],
  ['learned signs', (options) => design({ signs: true, ...options })],
  ['secants', (options) => design({ method: 'secant', ...options })],
])('%s resumes from every saved checkpoint to the same model', async (_, train) => {
  const saved = [];
  const { model } = await train({
    onCheckpoint: (checkpoint) => saved.push(encodeModel(checkpoint)),
  });
  expect((await train({})).model).toEqual(model);
  expect(saved.length).toBeGreaterThanOrEqual(4);
  for (const [i, bytes] of saved.entries()) {
    let epochs = 0;
    const resumed = await train({ resume: decodeModel(bytes), onCheckpoint: () => epochs++ });
    expect(resumed.model).toEqual(model);
    expect(epochs).toBe(saved.length - 1 - i);
  }
});

test('an aborted run leaves a checkpoint that classifies, and that no other run takes', async () => {
  const controller = new AbortController();
  let resume;
  const onCheckpoint = (checkpoint) =>
    (resume = checkpoint).epochs === 8 && controller.abort(new Error('enough'));
  const run = trainClassifierAsync(camera, images, labels, {
    ...SMALL,
    onCheckpoint,
    signal: controller.signal,
  });
  await expect(run).rejects.toThrow('enough');
  expect(errorOn(createClassifier(resume.model), blobs(60, 2))).toBeLessThan(0.05);
  for (const others of [
    [createCamera({ ...camera.spec, seed: 9 }), images, labels, SMALL],
    [camera, blobs(90, 2).images, labels, SMALL],
    [camera, images, labels.with(0, 1), SMALL],
    [camera, images, labels, { ...SMALL, epochs: 13 }],
  ]) {
    await expect(
      trainClassifierAsync(...others.slice(0, 3), { ...others[3], resume }),
    ).rejects.toThrow('another run');
  }
});

test('progress names each stage and runs to 1, and a stop is the last step', () => {
  const steps = [];
  const { model } = trainClassifier(camera, images, labels, {
    ...deep,
    onProgress: (step) => steps.push(step),
  });
  expect(model.activation).toBe('logistic');
  expect([...new Set(steps.map(({ stage }) => stage))]).toEqual([
    'pre-training layer 1',
    'pre-training layer 2',
    'joint training',
    'fine-tuning on pictures',
    'fine-tuning on readings',
  ]);
  expect(steps.at(-1).fraction).toBeCloseTo(1);
  for (const last of [1, steps.length - 3]) {
    let count = 0;
    const stopped = trainClassifier(camera, images, labels, {
      ...deep,
      onProgress: () => (++count === last ? 'stop' : 0),
    });
    expect(count).toBe(last);
    expect(stopped.classify(camera.measure(images[0])).probabilities.every(Number.isFinite)).toBe(
      true,
    );
  }
});

test('a damaged checkpoint is refused by name', async () => {
  let saved;
  const train = (options) => trainClassifierAsync(camera, images, labels, { ...base, ...options });
  await train({ onCheckpoint: (checkpoint) => (saved ??= checkpoint) });
  const [first, ...others] = saved.arrays;
  for (const damage of [
    { finished: undefined },
    { epochs: -1 },
    { notes: {} },
    { arrays: others },
    { arrays: [first.slice(1), ...others] },
    { arrays: [first.with(0, NaN), ...others] },
  ]) {
    const name = `resume.${Object.keys(damage)[0]}`;
    await expect(train({ resume: { ...saved, ...damage } })).rejects.toThrow(name);
  }
});

test('the convolutional method pauses for each camera that it sets up', () => {
  let pauses = 0;
  const onProgress = ({ fraction }) => void (pauses += Number(fraction === 0));
  trainClassifier(camera, images, labels, { method: 'convolutional', epochs: 0, onProgress });
  expect(pauses).toBe(1 + 13);
});
