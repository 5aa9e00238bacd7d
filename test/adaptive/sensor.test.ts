import { expect, test, vi } from 'vitest';
import {
  createTreeSensor,
  learnTreeDictionary,
  senseAdaptively,
  senseAdaptivelyAsync,
} from '../../src/adaptive/index.js';
import { Random } from '../../src/linalg/random.js';
import { snr } from '../../src/imaging/index.js';
import { WasmArray } from '../../src/wasm/array.js';
import { evictResidents } from '../../src/wasm/resident.js';
import { expectClose, innerProduct, mean, std } from '../support/arrays.js';
import { halfTextured, readingOf, scaled, TRAINING } from './support.js';

const dictionary = learnTreeDictionary(TRAINING, { patchSize: 8, patches: 1000, maxIterations: 5 });
const HAAR = { kind: 'wavelet-tree', width: 8, height: 8 };
const scene = halfTextured(61, 43, 9);
const size = { width: 61, height: 43 };

const PIXELS = { kind: 'pixel-tree', width: 15, height: 1 };
const sparse = { width: 15, height: 1, data: [5, 0, -4, 0, 0, 3, 0, 9, 0, 0, 0, 0, 0, 0, 0] };

test('a threshold reads the children of significant nodes, a level to a batch', () => {
  const sensor = createTreeSensor(PIXELS, { threshold: 5, scale: 2, plain: true });
  const rounds = [];
  while (!sensor.done) {
    const batch = sensor.batch();
    expect([sensor.next(), sensor.done, sensor.pending()]).toEqual([undefined, false, batch]);
    rounds.push(batch.map(({ node }) => node).sort((a, b) => a - b));
    for (const request of batch.reverse())
      sensor.record(request.id, readingOf(sensor, request, sparse));
  }
  expect(rounds).toEqual([[0], [1, 2], [5, 6], [11, 12]]);
  expect([...sensor.support()]).toEqual([0, 2, 5]);
  expect([...sensor.picture().data]).toEqual(sparse.data.with(7, 0));
});

test.each([1, 2, 4])('the theorem holds for degree %i', (degree) => {
  const sparsity = 9;
  const amplitude = Math.sqrt(8 * Math.log(100 * (degree * sparsity + 1)));
  const data = new Float32Array(100).fill(amplitude / 3, 0, sparsity);
  const options = { scale: 3, noise: 1, threshold: amplitude / 2, plain: true };
  const exact = Array.from({ length: 200 }, (_, seed) =>
    senseAdaptively(
      { ...PIXELS, width: 100, degree },
      { width: 100, height: 1, data },
      { ...options, seed },
    ),
  ).filter(
    ({ count, support }) =>
      count === degree * sparsity + 1 && support.join() === '0,1,2,3,4,5,6,7,8',
  );
  expect(exact.length).toBeGreaterThanOrEqual(198);
});

test('a wrong reading is refused, and changes nothing', () => {
  const sensor = createTreeSensor(PIXELS, { threshold: 1 });
  expect(() => sensor.record(0, 5)).toThrow('out of turn');
  expect(sensor.picture().data).toEqual(new Float32Array(15));
  for (let request; (request = sensor.next());) {
    const { id, node } = request;
    for (const bad of [NaN, Infinity, 1e300, '5', undefined])
      expect(() => sensor.record(id, bad)).toThrow(/^reading: /);
    for (const bad of [id + 1, -1, 0.5, request])
      expect(() => sensor.record(bad, 1)).toThrow(/^id: /);
    sensor.record(id, sparse.data[node]);
    expect(() => sensor.record(id, 7)).toThrow('already recorded');
  }
  expect([sensor.done, sensor.count, ...sensor.support()]).toEqual([true, 7, 0, 2, 5]);
});

test.each([
  ['a dictionary', dictionary, { energy: 50 }],
  ['pairs', dictionary, { readout: 'paired' }],
  ['wavelets', { ...HAAR, wavelet: 'db2', levels: 2 }, { plain: true }],
])('simulating %s is the same as showing the masks', (_, tree, extra) => {
  const options = { rate: 0.2, estimate: 'fast', ...extra };
  const sensor = createTreeSensor(tree, { ...size, ...options });
  let [energy, low, high] = [0, 0, 0];
  for (let request; (request = sensor.next());) {
    const { data } = sensor.mask(request.id);
    [energy, low, high] = [
      energy + innerProduct(data, data),
      Math.min(low, ...data),
      Math.max(high, ...data),
    ];
    sensor.record(request.id, readingOf(sensor, request, scene));
  }
  const { image, count, readingCount, rateMap } = senseAdaptively(tree, scene, options);
  expect([count, readingCount]).toEqual([524, extra.readout ? 1048 : 524]);
  expect(sensor.rateMap()).toEqual(rateMap);
  expectClose(sensor.picture().data, image.data, 1e-4);
  if (extra.energy) expect(energy).toBeCloseTo(50, 3);
  if (extra.readout) expect([low, high]).toEqual([0, 1]);
});

test.each([dictionary, HAAR, { ...HAAR, width: 7, height: 5 }])(
  'all the atoms give back a picture of any size (%#)',
  (tree) => {
    for (const readout of ['signed', 'paired'])
      expectClose(senseAdaptively(tree, scene, { readout }).image.data, scene.data, 1e-5);
  },
);

test.each([{}, { readout: 'paired' }, { allocation: 'fixed' }, { rule: 'parent' }])(
  'batches spend a budget exactly, and about as well, with %o',
  (extra) => {
    const options = { count: 500, estimate: 'zeros', ...extra };
    const sensor = createTreeSensor(dictionary, { ...size, ...options });
    let rounds = 0;
    for (; !sensor.done; rounds++)
      for (const request of sensor.batch(45).reverse())
        sensor.record(request.id, readingOf(sensor, request, scene));
    expect(sensor.count).toBe(500);
    expect(rounds).toBeLessThan(200);
    expect(snr(sensor.picture(), scene)).toBeGreaterThan(
      snr(senseAdaptively(dictionary, scene, options).image, scene) - 0.5,
    );
  },
);

test('readings go where the detail is, and each refinement helps', () => {
  const wide = halfTextured(64, 64, 10);
  const [fixed, adaptive, estimated] = [
    { allocation: 'fixed', estimate: 'zeros' },
    { estimate: 'zeros' },
    {},
  ].map((options) => senseAdaptively(dictionary, wide, { rate: 0.25, ...options }));
  expect(new Set(fixed.rateMap.data)).toEqual(new Set([0.25]));
  const [left, right] = [0, 1].map((half) =>
    mean(adaptive.rateMap.data.filter((_, i) => (i % 8) >> 2 === half)),
  );
  expect(right).toBeGreaterThan(2 * left);
  expect((left + right) / 2).toBe(0.25);
  expect(snr(adaptive.image, wide)).toBeGreaterThan(snr(fixed.image, wide) + 1);
  expect(snr(estimated.image, wide)).toBeGreaterThan(snr(adaptive.image, wide));
});

test('noise on a coefficient is σ/β, and the estimate lessens it', async () => {
  const wide = halfTextured(64, 48, 11);
  const options = { noise: 0.2, energy: 4 * 64 * 48 };
  const { image } = senseAdaptively(HAAR, wide, { ...options, plain: true });
  expect(std(image.data.map((value, i) => value - wide.data[i]))).toBeCloseTo(0.1, 2);
  expect(snr((await senseAdaptivelyAsync(HAAR, wide, options)).image, wide)).toBeGreaterThan(
    snr(image, wide) + 3,
  );
});

test.each([0, 2 ** -70, 2 ** 70])('a scene scaled by %s gives the scaled picture', (factor) => {
  const [plain, other] = [1, factor].map(
    (by) => senseAdaptively(dictionary, scaled(scene, by), { rate: 0.1 }).image,
  );
  expectClose(other.data, scaled(plain, factor).data, 1e-6);
});

test('bad options and dictionaries are refused by name', () => {
  const refuses = (options, message, tree = dictionary) =>
    expect(() => senseAdaptively(tree, scene, options)).toThrow(message);
  refuses({ rate: 0.1, count: 5 }, 'rate or count, got both');
  refuses({ rate: 7.2 }, 'rate');
  refuses({ plain: 'no', estimate: 'zeros' }, /^plain: /);
  refuses({ count: 47 }, 'at least 48 readings');
  refuses({ threshold: 1, energy: 1 }, 'a rate or a count');
  refuses({ readout: 'paired', scale: 2 }, 'scale');
  refuses({ rule: 'prediction' }, 'not learned', HAAR);
  refuses({}, 'at least one patch of 64x8', { ...HAAR, width: 64 });
  refuses({}, 'tree.kind', { kind: 'classifier' });
  refuses({}, 'orthonormal', { ...dictionary, atoms: dictionary.atoms.with(70, 0.9) });
  refuses({}, 'dictionary.parents[1]', { ...dictionary, parents: dictionary.parents.with(1, 1) });
});

/** What an atom promises, by the definition of each rule, given its patch's readings by node. */
function slowPromise(rule, node, read, opening) {
  const { parents, statistics } = dictionary;
  if (parents[node] < 0) return Infinity;
  if (rule === 'parent') return Math.abs(read.get(parents[node]));
  if (node < opening) return 1e300 / (node + 1);
  let [sum, weight] = [0, 0];
  for (const [other, value] of read) {
    const affinity = statistics.affinities[other * parents.length + node];
    sum += (affinity * Math.abs(value)) / statistics.magnitudes[other];
    weight += affinity;
  }
  return (statistics.magnitudes[node] * sum) / weight;
}

test.each(['parent', 'prediction'].flatMap((rule) => [1, 2, 3, 13].map((n) => [rule, n])))(
  'the rule %s takes the best candidate of %i patches, with readings in any order',
  (rule, patches) => {
    const [random, count] = [new Random(patches), 45 * patches];
    const sensor = createTreeSensor(dictionary, { width: 8 * patches, height: 8, rule, count });
    const state = Array.from({ length: patches }, () => ({ read: new Map(), taken: new Set() }));
    while (!sensor.done) {
      const candidates = state.map(({ read, taken }) =>
        [...dictionary.parents].map((parent, node) =>
          !taken.has(node) && (parent < 0 || read.has(parent))
            ? slowPromise(rule, node, read, 22.5)
            : -1,
        ),
      );
      const request = sensor.next();
      if (request) {
        const best = Math.max(...candidates.flat());
        expect(candidates[request.patch][request.node]).toBeGreaterThanOrEqual(best * (1 - 1e-5));
        state[request.patch].taken.add(request.node);
      }
      for (const { id, patch, node } of sensor.pending().filter(() => random.below(3) === 0)) {
        state[patch].read.set(node, random.normal());
        sensor.record(id, state[patch].read.get(node));
      }
    }
    expect(sensor.count).toBe(count);
  },
);

test.each([{}, { rule: 'parent' }, { allocation: 'fixed', readout: 'paired' }])(
  'a sensor whose memory is taken away makes the same choices, with %o',
  (extra) => {
    const [kept, evicted] = [false, true].map((evicts) => {
      const sensor = createTreeSensor(dictionary, { ...size, count: 700, ...extra });
      const requests = [];
      while (!sensor.done) {
        requests.push(...sensor.batch(9));
        for (const request of sensor.pending().reverse().slice(0, 7))
          sensor.record(request.id, readingOf(sensor, request, scene));
        if (evicts) evictResidents(0);
      }
      return requests;
    });
    expect(evicted).toEqual(kept);
  },
);

test('many sensors that take turns are not made again at each turn', () => {
  const sensors = Array.from({ length: 100 }, () => createTreeSensor(HAAR, { count: 20 }));
  const allocate = vi.spyOn(WasmArray, 'allocate');
  const allocations = [0, 1, 2, 3, 4].map(() => {
    allocate.mockClear();
    for (const sensor of sensors) sensor.record(sensor.next().id, 1);
    return allocate.mock.calls.length;
  });
  allocate.mockRestore();
  expect(allocations[0]).toBeGreaterThan(sensors.length);
  expect(allocations.at(-1)).toBe(0);
});

test('an asynchronous picture is that of the readings at its call, and can be aborted', async () => {
  const [tree, scene] = [{ kind: 'wavelet-tree', width: 16, height: 16 }, TRAINING[0]];
  const sensor = createTreeSensor(tree, { width: 64, height: 48, estimate: 'fast' });
  const readBatch = () =>
    sensor
      .batch()
      .forEach((request) => sensor.record(request.id, readingOf(sensor, request, scene)));
  for (let i = 0; i < 3; i++) readBatch();
  const [expected, promise] = [sensor.picture(), sensor.pictureAsync()];
  readBatch();
  expect(await promise).toEqual(expected);

  const controller = new AbortController();
  const onProgress = () => controller.abort(new Error('enough'));
  const aborted = sensor.pictureAsync({ signal: controller.signal, onProgress });
  await expect(aborted).rejects.toThrow('enough');
});
