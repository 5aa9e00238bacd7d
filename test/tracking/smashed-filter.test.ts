import { expect, test } from 'vitest';
import { Random } from '../../src/linalg/random.js';
import { createCamera, overlap, smashedClassify, smashedFilter } from '../../src/index.js';
import { paint, Sums, windowOf } from '../../src/tracking/templates/cells.js';
import { withScope } from '../../src/wasm/scope.js';
import { draw, LOOKS, rig, size, train } from './support.js';

/** Each cell's sum, with every pixel weighted by the area that it shares with the cell. */
function slowSums({ width, data }, grid, box) {
  const window = windowOf(grid, box);
  const [across, down] = [window.width / grid.cols, window.height / grid.rows];
  const share = (pixel, from, length) =>
    Math.max(0, Math.min(pixel + 1, from + length) - Math.max(pixel, from));
  return Array.from({ length: grid.cols * grid.rows }, (_, cell) => {
    const x = window.x + (cell % grid.cols) * across;
    const y = window.y + Math.floor(cell / grid.cols) * down;
    return data.reduce(
      (total, value, i) =>
        total + value * share(i % width, x, across) * share(Math.floor(i / width), y, down),
      0,
    );
  });
}

test.each([1, 2, 3, 4, 5, 8, 13])(
  'cell sums are exact in and beyond a picture %d wide',
  (width) => {
    const random = new Random(width);
    const picture = {
      width,
      height: 7,
      data: new Float32Array(7 * width).map(() => random.normal()),
    };
    const grid = { cols: 5, rows: 4, margin: 1 };
    const cells = new Float32Array(20).map(() => random.normal());
    for (let trial = 0; trial < 10; trial++) {
      const [x, y, w, h] = [0, 1, 2, 3].map(() => 9 * random.uniform());
      const box = { x: x - 3, y: y - 3, width: w + 1, height: h + 1 };
      const slow = slowSums(picture, grid, box);
      withScope((scope) => {
        const plane = { ...picture, data: scope.copy('f32', picture.data) };
        const sums = new Sums(scope, plane, windowOf(grid, box));
        const area = (box.width * box.height) / 6;
        sums
          .cellMeans(grid, box)
          .read()
          .forEach((mean, i) => expect(mean * area).toBeCloseTo(slow[i], 4));
        const centred = Float32Array.of(
          box.x + box.width / 2,
          box.y + box.height / 2,
          box.width,
          box.height,
        );
        const product = slow.reduce((total, sum, i) => total + sum * cells[i], 0);
        const [filter, boxes] = [cells, centred].map((values) => scope.copy('f32', values));
        expect(sums.correlate(grid, filter, boxes).view()[0]).toBeCloseTo(product, 3);
      });
    }
  },
);

test('paints each cell on its pixels, up to the border', () => {
  withScope((scope) => {
    const plane = { width: 4, height: 2, data: scope.zeros('f32', 8) };
    const cells = scope.copy('f32', [1, 2, 3, 4]);
    paint(plane, { cols: 2, rows: 2, margin: 0 }, cells, { x: -1, y: 1, width: 4, height: 2 }, 10);
    expect([...plane.data.read()]).toEqual([0, 0, 0, 0, 10, 20, 20, 0]);
  });
});

const template = train({ poses: 1 });
const box = { x: 50, y: 20, width: 18, height: 13.5 };

test('with every reading, the maps are in proportion to the plain correlation', () => {
  const camera = createCamera({ ...size, patterns: 'orthoprojector', rate: 1 });
  const scene = draw([box]);
  const mean = scene.data.reduce((a, b) => a + b) / scene.data.length;
  const centred = { ...scene, data: scene.data.map((value) => value - mean) };
  const [map] = smashedFilter(camera, camera.measure(scene), { template, scales: [1.1] }).maps;
  const { width, height, data } = map.scores;
  const ratios = [
    [0, 0],
    [33, 15],
    [width - 1, height - 1],
  ].map(([col, row]) => {
    const moved = { ...map.box, x: col * map.step.width, y: row * map.step.height };
    const plain = slowSums(centred, template, moved).reduce(
      (sum, v, i) => sum + v * template.poses[0][i],
      0,
    );
    return data[row * width + col] / plain;
  });
  for (const ratio of ratios) expect(ratio / ratios[0]).toBeCloseTo(1, 2);
});

test('finds a target, and scores noise in standard deviations', () => {
  const { camera, sense, background } = rig();
  expect(
    overlap(smashedFilter(camera, sense([box]), { template, background }).box, box),
  ).toBeGreaterThan(0.6);
  const { data } = smashedFilter(camera, sense([]), { template, background }).maps[0].scores;
  const rms = Math.sqrt(data.reduce((sum, z) => sum + z * z, 0) / data.length);
  expect(Math.abs(rms - 1)).toBeLessThan(0.25);
  expect(() => smashedFilter(camera, sense([]), { template, scales: [1e-4] })).toThrow('scales[0]');
});

test.each(['scrambled-hadamard', 'walsh'])('tells targets apart through %s masks', (patterns) => {
  const { camera, sense, background } = rig({ patterns });
  const looks = [LOOKS.car, LOOKS.flag];
  const templates = looks.map((look) => train({}, look));
  for (const x of [8, 40, 70]) {
    looks.forEach((look, label) => {
      const found = smashedClassify(camera, sense([{ ...box, x, look }]), {
        templates,
        background,
      });
      expect(found.label).toBe(label);
      expect(overlap(found.box, { ...box, x })).toBeGreaterThan(0.5);
    });
  }
});
