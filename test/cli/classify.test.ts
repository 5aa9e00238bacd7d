import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { createCamera, createClassifier, trainClassifier } from '../../src/index.js';
import {
  decodeModel,
  encodeCapture,
  encodeModel,
  encodeNpy,
  encodePng,
} from '../../src/io/index.js';
import { blobs, errorOn, SMALL } from '../classification/support.js';
import { workspace } from './support.js';

const QUICK = '--hidden 24 --epochs 12 --learning-rate 0.01';
const [{ images, labels }, unseen] = [blobs(120, 1), blobs(30, 2)];
const bytesOf = (pictures) =>
  Uint8Array.from(
    pictures.flatMap(({ data }) => [...data]),
    (value) => Math.round(255 * value),
  );
const stack = {
  'x.npy': encodeNpy({ shape: [120, 10, 12], data: bytesOf(images) }),
  'y.csv': `label\n${labels.join('\n')}\n`,
};

function idx(shape, data) {
  const header = Buffer.from([
    0,
    0,
    8,
    shape.length,
    ...shape.flatMap((length) => [0, 0, 0, length]),
  ]);
  return gzipSync(Buffer.concat([header, Buffer.from(data)]));
}

function writeFolders(space, folder, set, names) {
  set.images.forEach((image, i) => {
    if (!names[set.labels[i]]) return;
    mkdirSync(space.path(`${folder}/${names[set.labels[i]]}`), { recursive: true });
    space.write(`${folder}/${names[set.labels[i]]}/${i}.png`, encodePng(image));
  });
}

test('trains on folders, and scores other folders by their names', () => {
  const space = workspace();
  writeFolders(space, 'seen', { images, labels }, ['owl', '=cat', 'dog']);
  writeFolders(space, 'new', unseen, ['owl', undefined, 'dog']);
  expect(space.report(`train seen --count 12 ${QUICK} -o m.npz`)).toMatchObject({
    classNames: ['=cat', 'dog', 'owl'],
    validationError: 0,
  });
  expect(space.list()).toEqual(['m.npz', 'new', 'seen']);
  const { confusion } = space.report('classify m.npz new --pictures -o a.csv');
  expect(confusion).toEqual([
    [0, 0, 0],
    [0, 10, 0],
    [0, 0, 10],
  ]);
  expect(String(space.read('a.csv'))).toMatch(
    /^input,label,class,p\(=cat\),p\(dog\),p\(owl\)\nnew.dog.2.png,1,dog,/,
  );
  space.write('cat.png', encodePng(unseen.images[1]));
  space.report('simulate cat.png --camera m.npz -o cat.npz');
  space.report('classify m.npz cat.npz -o a.csv');
  expect(String(space.read('a.csv'))).toContain(`cat.npz,0,"'=cat"`);
});

test('a convolutional model follows the camera of a capture, or of --camera', () => {
  const other = createCamera({
    width: 12,
    height: 10,
    count: 25,
    patterns: 'walsh',
    readout: 'paired',
  });
  const rows = unseen.images.slice(0, 3).flatMap((image) => [...other.measure(image)]);
  const turned = createCamera({ width: 10, height: 12, count: 25 });
  const space = workspace({
    ...stack,
    'other.npz': encodeCapture({
      camera: other,
      readings: other.measure(unseen.images[2]),
      range: [0, 1],
      noise: 0.01,
    }),
    'turned.npz': encodeCapture({ camera: turned, readings: new Float32Array(25) }),
    'rows.npy': encodeNpy({
      shape: [3, 50],
      data: Float32Array.from(rows, (value) => 255 * value),
    }),
  });
  space.report(
    `train x.npy --labels y.csv --count 30 --method convolutional --filters 4 ${QUICK} -o m.npz`,
  );
  expect(space.run('classify m.npz other.npz')).toMatchObject({
    stdout: expect.stringMatching(/^other.npz: 2 /),
    stderr: '',
  });
  const { answers } = space.report('classify m.npz rows.npy --camera other.npz --noise 1');
  expect(answers.map(({ label }) => label)).toEqual([0, 1, 2]);
  expect(space.refusal('classify m.npz turned.npz')).toMatch(/turned.npz.*12x10/);
});

test('a picture file is one picture, and grey ones suit a model for colour', () => {
  const colour = blobs(120, 1, { channels: 3 });
  const camera = createCamera({ width: 12, height: 10, count: 12 });
  const classNames = ['a', '=1+\n1', 'c'];
  const modelOf = (set) =>
    encodeModel(trainClassifier(camera, set.images, set.labels, { ...SMALL, classNames }).model);
  const space = workspace({
    'grey.npz': modelOf({ images, labels }),
    'colour.npz': modelOf(colour),
    'grey.png': encodePng(images[1]),
    'colour.png': encodePng(colour.images[1]),
  });
  for (const files of ['grey.npz grey.png', 'colour.npz colour.png', 'colour.npz grey.png'])
    expect(space.report(`classify ${files} --pictures -o a.csv`).answers).toMatchObject([
      { label: 1 },
    ]);
  expect(String(space.read('a.csv'))).toContain(`grey.png,1,"'=1+\n1"`);
  space.report('simulate colour.png --camera grey.npz -o c.npz');
  for (const input of ['colour.png --pictures', 'c.npz'])
    expect(space.refusal(`classify grey.npz ${input}`)).toContain(
      'channels as in training, 1, got 3',
    );
});

test('npy and idx give the same model, which takes a capture of a PNG in its own units', () => {
  const space = workspace({
    ...stack,
    'my-images-idx3-ubyte.gz': idx([120, 10, 12], bytesOf(images)),
    'my-labels-idx1-ubyte.gz': idx([120], labels),
    'one.png': encodePng(unseen.images[2]),
  });
  space.report(`train x.npy --labels y.csv --count 12 ${QUICK} -o a.npz`);
  space.report(`train my-images-idx3-ubyte.gz --count 12 ${QUICK} -o b.npz`);
  expect(space.read('a.npz')).toEqual(space.read('b.npz'));
  space.report('simulate one.png --camera a.npz --offset 50 -o one.npz');
  expect(space.run('classify a.npz one.npz')).toMatchObject({
    stdout: expect.stringMatching(/^one.npz: 2 \(\d\d/),
    stderr: '',
  });
  for (const row of ['owl\n', '0,1,0,0\n']) {
    space.write('other.csv', row.repeat(120));
    expect(space.refusal('train x.npy --labels other.csv --count 12 -o c.npz')).toContain(
      'one column of labels',
    );
  }
  expect(space.refusal('train x.npy --count 12 -o c.npz')).toContain('give --labels');
  expect(space.refusal('train x.npy --labels y.csv --design learned --rate 0.1 -o c.npz')).toBe(
    '--rate cannot be used with --design',
  );
});

test('classifies one vector or a row for each picture, and refuses what does not fit', () => {
  const camera = createCamera({ width: 12, height: 10, count: 12 });
  const rows = unseen.images.slice(0, 3).map((image) => camera.measure(image));
  const space = workspace({
    'm.npz': encodeModel(trainClassifier(camera, images, labels, SMALL).model),
    'one.csv': `time;volts\r\n${[...rows[1]].map((value, k) => `${k};${value.toFixed(4).replace('.', ',')}`).join('\r\n')}`,
    'rows.csv': rows.map((row) => row.join(',')).join('\n'),
    'many.csv': Array.from({ length: 3000 }, (_, i) => rows[i % 3].join(',')).join('\n'),
    'numbered.csv': rows.map((row, i) => [i, ...row].join(',')).join('\n'),
    'large.npy': encodeNpy(rows[2].map((value) => 1000 * value)),
    'short.npy': encodeNpy(rows[0].slice(1)),
    'other.npz': encodeCapture({ camera: { ...camera.spec, seed: 5 }, readings: rows[0] }),
  });
  const answered = (line) =>
    space.report(`classify m.npz ${line}`).answers.map(({ label }) => label);
  expect(answered('one.csv rows.csv')).toEqual([1, 0, 1, 2]);
  const { answers } = space.report('classify m.npz many.csv -o out.csv');
  const [, ...lines] = String(space.read('out.csv')).trim().split('\n');
  expect(lines.map((line) => line.split(',').map((cell, k) => (k ? Number(cell) : cell)))).toEqual(
    answers.map(({ probabilities }, i) => [`many.csv[${i}]`, i % 3, i % 3, ...probabilities]),
  );
  expect(answered('large.npy --gain 1000')).toEqual([2]);
  expect(space.report('classify m.npz large.npy').warnings[0]).toContain('--gain');
  expect(space.refusal('classify m.npz short.npy')).toBe(
    "short.npy: expected the 12 readings of the model's camera, got 11",
  );
  expect(space.refusal('classify m.npz numbered.csv')).toContain('got 3 rows of 13');
  expect(space.refusal('classify m.npz other.npz')).toContain('got one with other masks');
});

test('designs masks, and adapts a saved DBM', () => {
  const space = workspace(stack);
  const train = 'train x.npy --labels y.csv';
  expect(
    space.report(`${train} --design learned --signs --count 3 --readout paired ${QUICK} -o d.npz`),
  ).toMatchObject({ readingCount: 6, validationError: 0 });
  space.report(`${train} --method dbm --hidden 12,8 -o dbm.npz`);
  expect(space.report(`${train} --dbm dbm.npz --count 12 -o cs.npz`).validationError).toBe(0);
});

test('a killed run leaves a checkpoint that opens, and that resumes to the same model', async () => {
  const space = workspace(stack);
  const line =
    'train x.npy --labels y.csv --count 12 --hidden 24 --epochs 600 --validation 0 -o m.npz';
  const child = space.start(line);
  await vi.waitUntil(() => existsSync(space.path('m.checkpoint.npz')), {
    timeout: 60_000,
    interval: 2,
  });
  child.kill('SIGKILL');
  await once(child, 'exit');
  expect(space.list()).not.toContain('m.npz');
  expect(space.report('classify m.checkpoint.npz x.npy --pictures').answers).toHaveLength(120);
  expect(space.refusal(line)).toContain('Add --resume');
  space.report(`${line} --resume`);
  expect(space.list()).not.toContain('m.checkpoint.npz');
  space.report(line.replace('m.npz', 'whole.npz'));
  expect(space.read('m.npz')).toEqual(space.read('whole.npz'));
  const bytes = {
    ...unseen,
    images: unseen.images.map((image) => ({ ...image, data: bytesOf([image]) })),
  };
  expect(errorOn(createClassifier(decodeModel(space.read('m.npz'))), bytes)).toBe(0);
});
