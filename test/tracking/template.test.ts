import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Random } from '../../src/linalg/random.js';
import { overlap, roughTemplate, smashedFilter, trainTemplate } from '../../src/index.js';
import { decodeModel, encodeModel } from '../../src/io/index.js';
import { cellProduct, unitCells } from '../../src/tracking/templates/cells.js';
import {
  machFilter,
  maxMarginFilter,
  svmFilter,
  tradeOffFilter,
} from '../../src/tracking/templates/filters.js';
import { draw, LOOKS, path, rig, size, train } from './support.js';

const lesson = (targets, clutter) => ({
  grid: { cols: 2, rows: 1, margin: 0 },
  targets: targets.map((cells) => Float32Array.from(cells)),
  clutter: clutter.map((cells) => Float32Array.from(cells)),
  random: new Random(1),
});

test('MACH and OT-MACH agree with their formulas, worked on two cells', () => {
  // The mean has the spectrum (2, 1), the variance is (0, 1), and the clutter's power is (4, 0).
  const two = lesson(
    [
      [2, 0],
      [1, 1],
    ],
    [[1, 1]],
  );
  const fromSpectrum = (a, b) => [(a + b) / 2, (a - b) / 2].map((v) => expect.closeTo(v, 6));
  expect([...machFilter(two)]).toEqual(fromSpectrum(2 / 5, 1 / 2));
  // The targets' power is (4, 2), with a mean of 3.
  const weights = { noise: 1, sharpness: 3, similarity: 0.5 };
  expect([...tradeOffFilter(two, weights)]).toEqual(fromSpectrum(2 / 5, 1 / 4));
});

test('the SVM turns away from what clutter shares with the targets', () => {
  const weights = svmFilter(lesson([[1, 1]], [[0, 1]]));
  expect(unitCells(weights)[0]).toBeGreaterThan(0.9);
});

test('the maximum-margin filter is the least-cost one that meets its margin', () => {
  // The target has the spectrum x = (3, 1), so T = 1 + (9, 1). With only the empty window against it,
  // the least Σ T·H² at a given response is a multiple of x/T = (3/10, 1/2).
  const one = () => lesson([[2, 1]], []);
  const [a, b] = maxMarginFilter(one(), { noise: 1, sharpness: 5, similarity: 0 });
  expect((a + b) / (a - b)).toBeCloseTo(0.6, 5);
  // The margin: the target answers 2 more than the empty window.
  expect(2 * a + b).toBeCloseTo(2, 2);
  // With no wish for a sharp peak it is the plain SVM.
  const two = () => lesson([[1, 1]], [[0, 1]]);
  expect([...maxMarginFilter(two(), { noise: 3, sharpness: 0, similarity: 0 })]).toEqual(
    [...svmFilter(two())].map((value) => expect.closeTo(value, 5)),
  );
});

test('learns the size, the velocity and a filter for each pose', () => {
  const boxes = path(30, 5, 5, 2, 1).map((box) => [box]);
  const frames = boxes.map((list, t) => draw(list, t % 2 ? LOOKS.car : LOOKS.flag));
  const template = trainTemplate(frames, boxes, { poses: 2 });
  expect([template.width, template.height]).toEqual([expect.closeTo(16), expect.closeTo(12)]);
  expect(template.velocity.x * Math.sqrt(16 * 12)).toBeCloseTo(2);
  for (const look of Object.values(LOOKS)) {
    const [alone] = train({ poses: 1 }, look).poses;
    expect(Math.max(...template.poses.map((pose) => cellProduct(pose, alone)))).toBeGreaterThan(
      0.9,
    );
  }
});

test('learns from one colour frame', () => {
  const [box] = path(1, 40, 30, 0, 0);
  const { data } = draw([box]);
  const colour = { ...size, channels: 3, data: Float32Array.from([...data, ...data, ...data]) };
  const [pose] = trainTemplate([colour], [[box]]).poses;
  expect(cellProduct(pose, train({ poses: 1 }).poses[0])).toBeGreaterThan(0.8);
});

test('refuses what it cannot learn from', () => {
  const [box] = path(1, 40, 30, 0, 0);
  const frame = draw([box]);
  const flat = { ...size, data: new Float32Array(frame.data.length) };
  expect(() => trainTemplate([], [])).toThrow('frames');
  expect(() => trainTemplate([frame], [[]])).toThrow('at least one box');
  expect(() => trainTemplate([frame], [box])).toThrow('boxes[0]: expected an array');
  expect(() => trainTemplate([frame, frame], [[box]])).toThrow('each of the 2 frames');
  expect(() => trainTemplate([frame], [[{ ...box, y: 64 }]])).toThrow('boxes[0][0]');
  expect(() => trainTemplate([flat], [[box]])).toThrow('differs from its background');
  expect(() => trainTemplate([frame, { width: 1, height: 1, data: [0] }], [[box], []])).toThrow(
    'frames[1]',
  );
  expect(() => roughTemplate({ width: 0, height: 5 })).toThrow('width');
});

test('a template comes back whole from its file', () => {
  for (const template of [train(), roughTemplate({ width: 9, height: 30 })])
    expect(decodeModel(encodeModel(template), { kind: 'template' })).toEqual(template);
});

// The file is encodeModel(train({ poses: 2 })) as of the format's first version. Never remake it.
test('a template of version 1 still finds its target', () => {
  const template = decodeModel(readFileSync(new URL('fixtures/template-v1.npz', import.meta.url)));
  const { camera, sense, background } = rig();
  const [box] = path(1, 30, 25, 0, 0);
  expect(template).toMatchObject({ version: 1, cols: 18, rows: 14, margin: 2 });
  expect(
    overlap(smashedFilter(camera, sense([box]), { template, background }).box, box),
  ).toBeGreaterThan(0.6);
});
