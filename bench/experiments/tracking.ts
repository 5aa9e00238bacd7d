// Chapter 5 of Braun's dissertation (2016), and what goes past it. Every row uses the defaults.
import type { Row } from '../harness.js';
import { detectTraffic, detectVan } from './tracking/detecting.js';
import { againstRate, smashedNoise } from './tracking/figures.js';
import { followCleanTracks, followPedestrian, followVan } from './tracking/following.js';
import { highwayTemplate, range } from './tracking/sequences.js';

export default function* tracking(): Iterable<Row> {
  const seeds = range(1, 10);
  const template = highwayTemplate();
  yield* followVan(seeds, template);
  yield* followCleanTracks(seeds);
  yield* followPedestrian(seeds);
  yield* detectVan(seeds, template);
  yield* detectTraffic(seeds);
  yield* smashedNoise(seeds);
  yield* againstRate(seeds, template);
}
