// Track-before-detect, and several targets at once. No tracker here is given a box.
import {
  createCamera,
  createMultiTracker,
  createTracker,
  overlap,
  scoreDetections,
  trainTemplate,
  type Box,
  type Raster,
  type Template,
  type TrackState,
} from 'sparsight';
import { Random } from '../../../src/linalg/random.js';
import { atLeast, atMost, type Row } from '../../harness.js';
import { average } from '../../scores.js';
import { HIGHWAY } from './following.js';
import { highway, range, tracksFrom, van, vehiclesIn } from './sequences.js';

const PIXEL_NOISE = 2 / 255;

function noisyCopies(frame: Raster, count: number): Raster[] {
  const random = new Random(count);
  return range(1, count).map(() => ({
    ...frame,
    data: frame.data.map((value) => value + PIXEL_NOISE * random.normal()),
  }));
}

function medianFrame(frames: Raster[]): Raster {
  const values = new Float32Array(frames.length);
  const data = frames[0].data.map((_, pixel) => {
    frames.forEach((frame, k) => (values[k] = frame.data[pixel]));
    return values.sort()[frames.length >> 1];
  });
  return { ...HIGHWAY, data };
}

function search(
  template: Template,
  seed: number,
  earlier: Raster[],
  frames: Raster[],
): TrackState[] {
  const camera = createCamera({ ...HIGHWAY, rate: 0.01, seed });
  const background = earlier.map((frame) => camera.measure(frame));
  const tracker = createTracker(camera, { template, background, seed });
  return frames.map((frame) => tracker.step(camera.measure(frame)));
}

function holds({ box, presence }: TrackState, truth: Box): boolean {
  return presence > 0.5 && overlap(box, truth) > 0.5;
}

export function* detectVan(seeds: number[], template: Template): Generator<Row> {
  const { truth, earlier } = van();
  const halt = noisyCopies(highway(110), 50);
  const frames = [...range(80, 110).map(highway), ...halt, ...range(111, 135).map(highway)];
  const boxes = [...truth.slice(0, 31), ...halt.map(() => truth[30]), ...truth.slice(31)];
  const held = seeds.map((seed) =>
    search(template, seed, earlier.map(highway), frames).map((state, i) => holds(state, boxes[i])),
  );
  const delays = held.map((flags) => flags.indexOf(true) + 1 || Infinity);
  yield atMost(
    'Van, r = 0.01: found, with the slowest seed, in',
    Math.max(...delays),
    10,
    'frames',
    0,
  );
  const share = average(held.flatMap((flags) => flags.slice(31).map(Number)));
  yield atLeast(
    'Van, r = 0.01: held through a halt of 50 frames and after',
    100 * share,
    100,
    '%',
    1,
  );

  const road = noisyCopies(medianFrame(range(0, 30).map((k) => highway(470 + 41 * k))), 120);
  const quiet = seeds.flatMap((seed) =>
    search(template, seed, road.slice(0, 20), road.slice(20)).map(({ presence }) =>
      Number(presence < 0.5),
    ),
  );
  yield atLeast(
    'Empty road, r = 0.01: frames with presence under 0.5',
    100 * average(quiet),
    95,
    '%',
    1,
  );
}

export function* detectTraffic(seeds: number[], last = 1700): Generator<Row> {
  const [before, scored] = [range(470, 1099), range(1100, last)];
  const template = trainTemplate(before.map(highway), vehiclesIn(before, tracksFrom(1100)));
  const scores = seeds.map((seed) => {
    const camera = createCamera({ ...HIGHWAY, rate: 0.02, seed });
    const sense = (frame: number): Float32Array => camera.measure(highway(frame));
    const tracker = createMultiTracker(camera, { template, background: before.map(sense), seed });
    const found = scored.map((frame) => tracker.step(sense(frame)).targets.map(({ box }) => box));
    return scoreDetections(found, vehiclesIn(scored), { minWidth: 30 });
  });
  for (const key of ['precision', 'recall'] as const) {
    const mean = average(scores.map((score) => score[key]));
    yield atLeast(`Several targets, r = 0.02: ${key}`, 100 * mean, 80, '%', 1);
  }
}
