// One target, from a known first box.
import { createCamera, type TrackScore } from 'sparsight';
import { atLeast, atMost, type Row } from '../../harness.js';
import {
  cleanTracks,
  follow,
  highway,
  highwayTemplate,
  meanScore,
  pedestrian,
  remembered,
  van,
} from './sequences.js';

export const HIGHWAY = { width: 320, height: 240 };

function rows(job: string, scores: TrackScore[], error: number, success: number): Row[] {
  const { centreError, successRate } = meanScore(scores);
  return [
    atMost(`${job}: centre error`, centreError, error, 'px'),
    atLeast(`${job}: success`, 100 * successRate, success, '%', 1),
  ];
}

export function* followVan(seeds: number[], template = highwayTemplate()): Generator<Row> {
  for (const [rate, error, success] of [
    [0.005, 2.5, 99],
    [0.001, 3, 95],
  ]) {
    const scores = seeds.map((seed) =>
      follow(van(), template, createCamera({ ...HIGHWAY, rate, seed }), seed),
    );
    yield* rows(`Van (model-labelled), r = ${rate}`, scores, error, success);
  }
}

export function* followCleanTracks(seeds: number[]): Generator<Row> {
  const tracks = cleanTracks();
  for (const [rate, error, success] of [
    [0.005, 3, 98],
    [0.002, 4, 95],
  ]) {
    const scores = seeds.flatMap((seed) => {
      const camera = createCamera({ ...HIGHWAY, rate, seed });
      const sense = remembered((frame: number) => camera.measure(highway(frame)));
      return tracks.map((track) => follow(track, track.template, camera, seed, sense));
    });
    yield* rows(`Ten clean tracks, r = ${rate}`, scores, error, success);
  }
}

export function* followPedestrian(seeds: number[]): Generator<Row> {
  const target = pedestrian();
  const scores = seeds.map((seed) =>
    follow(
      target,
      target.template,
      createCamera({ width: 360, height: 240, rate: 0.05, seed }),
      seed,
    ),
  );
  yield* rows('Crossing, r = 0.05', scores, 5, 80);
}
