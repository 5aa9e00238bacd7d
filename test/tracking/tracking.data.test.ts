import { expect, test } from 'vitest';
import { detectTraffic, detectVan } from '../../bench/experiments/tracking/detecting.js';
import { followPedestrian, followVan } from '../../bench/experiments/tracking/following.js';
import { highwayTemplate, range } from '../../bench/experiments/tracking/sequences.js';

const seeds = [1, 2];
const template = highwayTemplate(range(470, 1099));

test.each([
  ['follows the van', () => followVan(seeds, template)],
  ['follows the pedestrian', () => followPedestrian(seeds)],
  [
    'finds the van, holds it through a halt, and finds nothing on an empty road',
    () => detectVan([1], template),
  ],
  ['finds the vehicles in traffic', () => detectTraffic([1], 1400)],
])('%s', (_, experiment) => {
  const rows = [...experiment()];
  expect(rows.length).toBeGreaterThan(0);
  expect(rows.filter(({ met }) => !met)).toEqual([]);
});
