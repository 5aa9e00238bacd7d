// Every capability, as a user's program calls it. Each runtime and bundler runs this one file, and
// compiling it is the test of the package's types, so it is annotated.
import {
  adjointOf,
  amp,
  basisPursuit,
  blindFiniteSet,
  classifyPictures,
  completeMatrix,
  cosamp,
  createCamera,
  createClassifier,
  createMultiTracker,
  createTracker,
  createTreeSensor,
  createVideoReconstructor,
  dct2,
  dctOperator,
  denseOperator,
  dwt2,
  emGamp,
  estimateShift,
  fft2,
  gamp,
  idct2,
  idwt2,
  ifft2,
  isSparsightError,
  lasso,
  learnTreeDictionary,
  omp,
  opticalFlow,
  phaseTransitionAsync,
  psnr,
  randomProblem,
  reconstruct,
  reconstructAsync,
  reconstructStream,
  reconstructVideo,
  robustPca,
  scoreTrack,
  senseAdaptively,
  separateBackground,
  smashedFilter,
  stone,
  svd,
  testScene,
  trainClassifier,
  trainDbmClassifier,
  trainTemplate,
  walshHadamard,
  warp,
  waveletOperator,
  type Box,
  type CameraOptions,
  type ClassifierModel,
  type OrderName,
  type PatternFamily,
  type Raster,
} from 'sparsight';
import {
  decodeArray,
  decodeCapture,
  decodeImage,
  decodeModel,
  decodeReadings,
  encodeCapture,
  encodeCsv,
  encodeMat,
  encodeModel,
  encodeNpy,
  encodeNpz,
  encodePng,
  encodeTiff,
} from 'sparsight/io';
import { createPool, type PoolOptions } from 'sparsight/workers';
import { JPEG, MAT_73 } from './samples.js';

export interface Report {
  /** SHA-256 of what must be the same to the last bit. */
  digests: Record<string, string>;
  /** PSNR against the true scene. */
  decibels: Record<string, number>;
  /** Results that have one right value, wherever they are computed. */
  answers: Record<string, unknown>;
}

const SIZE = { width: 48, height: 40 };
const range = (length: number): number[] => Array.from({ length }, (_, index) => index);
const ending = (job: Promise<unknown>): Promise<string> =>
  job.then(
    () => 'finished',
    (error: Error) => (isSparsightError(error) ? 'refused' : error.name),
  );

function agrees(found: ArrayLike<number>, truth: ArrayLike<number>, within = 1e-4): boolean {
  const close = (value: number, index: number): boolean => Math.abs(value - found[index]) < within;
  return found.length === truth.length && Array.from(truth).every(close);
}

async function digest(parts: ArrayBufferView[]): Promise<string> {
  const bytes = await new Blob(parts as Uint8Array<ArrayBuffer>[]).arrayBuffer();
  const hash = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));
  return Array.from(hash, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

const inOrders = (...orders: OrderName[]): Partial<CameraOptions>[] =>
  orders.map((order) => ({ order }));

const coinFlip = (index: number): number => Math.imul(index, Math.imul(index, 0x9e3779b1)) >>> 31;

// A new family fails to compile until it is listed here.
const FAMILIES: Record<PatternFamily, Partial<CameraOptions>[]> = {
  'scrambled-hadamard': [{}, { readout: 'paired' }, { readout: 'binary' }, { blockSize: 8 }],
  walsh: inOrders('variable-density', 'zig-zag', 'cake-cutting', 'sequency', 'natural'),
  stone: [{ width: 16, height: 16, readout: 'binary' }],
  fourier: [{}, { order: 'low-first', steps: 3 }],
  haar: [{}],
  'k-space': inOrders('poisson-disc', 'cartesian', 'radial', 'spiral'),
  gaussian: [{}, { blockSize: 7 }],
  bernoulli: [{}],
  orthoprojector: [{}],
  custom: [{ masks: { rows: 240, cols: 480, data: range(240 * 480).map(coinFlip) } }],
};

const UNSEEDED: PatternFamily[] = ['haar', 'custom'];

async function cameras({ digests, decibels }: Report): Promise<void> {
  for (const patterns of Object.keys(FAMILIES) as PatternFamily[]) {
    for (const variant of FAMILIES[patterns]) {
      const name = [patterns, ...(variant.masks ? [] : Object.values(variant))].join(' ');
      const seeded = UNSEEDED.includes(patterns) ? {} : { seed: 7 };
      const options = { width: 24, height: 20, patterns, rate: 0.5, ...seeded, ...variant };
      const camera = createCamera(options);
      const scene = testScene({ width: options.width, height: options.height });
      const { image } = reconstruct(camera, camera.measure(scene), { quality: 'fast' });
      digests[name] = await digest(range(camera.readingCount).map((k) => camera.mask(k).data));
      decibels[name] = psnr(image, scene);
    }
  }
}

async function pictures({ decibels, answers }: Report): Promise<void> {
  const scene = testScene(SIZE);
  const camera = createCamera({ ...SIZE, rate: 0.4, readout: 'paired', seed: 2 });
  const readings = camera.measure(scene, { noise: 0.2, seed: 3 });
  for (const quality of ['fast', 'balanced', 'best'] as const)
    decibels[quality] = psnr(reconstruct(camera, readings, { quality }).image, scene);
  for (const method of ['tv', 'l1', 'em-gamp'] as const)
    decibels[method] = psnr(reconstruct(camera, readings, { method }).image, scene);
  const counted = camera.measure(scene, { photons: 1000, bits: 14, seed: 4 });
  decibels.photons = psnr(reconstruct(camera, counted, { photons: 1000 }).image, scene);

  const { image } = await reconstructAsync(camera, readings);
  answers.asyncMatchesSync = psnr(image, scene) === decibels.balanced;
  answers.shortCapture = await ending(reconstructAsync(camera, readings.slice(1)));

  // Nothing but the abort ends this job, and only a timer of the same thread can deliver it.
  const endless = { cols: 64, trials: 10_000, signal: AbortSignal.timeout(20) };
  answers.timeout = await ending(phaseTransitionAsync('omp', endless));
}

function video({ decibels }: Report): void {
  const { data } = testScene({ width: 32, height: 36 });
  const size = { width: 32, height: 32 };
  const scenes = range(4).map((k) => ({ ...size, data: data.slice(32 * k, 32 * k + 1024) }));
  const series = range(4).map((seed) => createCamera({ ...size, rate: 0.3, seed }));
  const readings = scenes.map((scene, k) => series[k].measure(scene));

  const { frames } = reconstructVideo(series, readings);
  const live = createVideoReconstructor({ quality: 'fast' });
  const pushed = [
    ...series.flatMap((camera, k) => live.push(camera, readings[k])),
    ...live.flush(),
  ];
  for (const [k, scene] of scenes.entries()) {
    decibels[`clip frame ${k}`] = psnr(frames[k], scene);
    decibels[`live frame ${k}`] = psnr(pushed[k], scene);
  }
}

function streams({ decibels }: Report): void {
  const scene = testScene({ width: 32 });
  const camera = createCamera({ width: 32, height: 32, patterns: 'stone', rate: 1 });
  const { frames } = reconstructStream(camera, camera.measure(scene), { window: 512, hop: 512 });
  decibels.stream = psnr(frames[1], scene);
}

function motion({ decibels, answers }: Report): void {
  const scene = testScene(SIZE);
  const pixels = scene.data.length;
  const shift = { ...SIZE, channels: 2, data: new Float32Array(2 * pixels).fill(2, 0, pixels) };
  const moved = warp(scene, shift);
  decibels.flow = psnr(warp(scene, opticalFlow(moved, scene).flow), moved);
  answers.shift = Math.round(estimateShift(moved, scene).u);

  const series = range(4).map((seed) => createCamera({ ...SIZE, rate: 0.2, seed }));
  const { backgrounds } = separateBackground(
    series,
    series.map((camera) => camera.measure(scene)),
  );
  decibels.background = psnr(backgrounds[0], scene);
}

function tracking({ answers }: Report): void {
  const size = { width: 80, height: 60 };
  const scene = testScene(size);
  const boxes: Box[] = range(30).map((t) => ({ x: 3 + 2 * t, y: 8 + t, width: 14, height: 12 }));
  const frames = boxes.map(({ x, y, width, height }): Raster => {
    const data = scene.data.slice();
    for (let row = y; row < y + height; row++) data.fill(-0.2, row * 80 + x, row * 80 + x + width);
    return { ...size, data };
  });
  const labels = boxes.slice(0, 20).map((box) => [box]);
  const template = trainTemplate(frames.slice(0, 20), labels);
  const camera = createCamera({ ...size, rate: 0.05, seed: 1 });
  const background = [camera.measure(scene)];
  const tracker = createTracker(camera, { template, background, box: boxes[19], seed: 1 });
  const found = frames.slice(20).map((frame) => tracker.step(camera.measure(frame)).box);
  answers.trackedShare = scoreTrack(found, boxes.slice(20)).successRate;

  const readings = frames.slice(20).map((frame) => camera.measure(frame));
  const { box } = smashedFilter(camera, readings[0], { template, background });
  answers.detectedShare = scoreTrack([box], [boxes[20]]).successRate;
  const several = createMultiTracker(camera, { template, background });
  answers.targets = readings.map((frame) => several.step(frame).targets.length)[9];
}

function classification({ answers }: Report): void {
  // A bar across, or a bar down.
  const labels = range(60).map((index) => index % 2);
  const images = labels.map((label, index): Raster => {
    const lit = (p: number): boolean => Math.abs((label ? p % 8 : p >> 3) - 1 - (index % 5)) < 2;
    return { width: 8, height: 8, data: Float32Array.from(range(64), (p) => Number(lit(p))) };
  });
  const camera = createCamera({ width: 8, height: 8, count: 16, seed: 1 });
  const { model } = trainClassifier(camera, images, labels, { epochs: 10, seed: 1 });
  const classifier = createClassifier(decodeModel(encodeModel(model)) as ClassifierModel);
  answers.labels = images.slice(0, 6).map((one) => classifier.classify(camera.measure(one)).label);
  const dbm = trainDbmClassifier(images, labels, { hidden: [16, 16] });
  answers.boltzmannLabels = Array.from(classifyPictures(dbm, images.slice(0, 6)).labels);
}

function adaptiveSensing({ decibels, answers }: Report): void {
  const scene = testScene(SIZE);
  const dictionary = learnTreeDictionary([testScene({ width: 64 })], { patchSize: 4, seed: 1 });
  decibels.adaptive = psnr(senseAdaptively(dictionary, scene, { rate: 0.4 }).image, scene);
  answers.firstMasks = createTreeSensor(dictionary, { ...SIZE, rate: 0.4 }).batch(3).length;
}

function solvers({ answers }: Report): void {
  const { A, y, x } = randomProblem({ rows: 60, cols: 120, sparsity: 5, noise: 0, seed: 5 });
  const prior = { kind: 'bernoulli-gaussian', density: 0.05, std: 1 } as const;
  const solutions = {
    omp: omp(A, y, { sparsity: 5 }),
    cosamp: cosamp(A, y, { sparsity: 5 }),
    basisPursuit: basisPursuit(A, y),
    lasso: lasso(A, y, { lambda: 1e-4 }),
    amp: amp(A, y),
    gamp: gamp(A, y, { prior }),
    emGamp: emGamp(A, y),
  };
  answers.solversThatMiss = Object.entries(solutions)
    .filter(([, solution]) => !agrees(solution.x, x, 0.01))
    .map(([name]) => name);
  answers.singularValues = agrees(svd({ rows: 2, cols: 2, data: [0, 2, 3, 0] }).s, [3, 2]);
}

function unknownStructure({ answers }: Report): void {
  const shape = { rows: 30, cols: 20 };
  const table = range(600).map((i) => 5 + Math.cos(Math.floor(i / 20)) * Math.sin(i % 20));
  const gaps = table.map((value, i) => (Math.sin(i * i) > -0.5 ? value : NaN));
  const spoiled = table.map((value, i) => (i % 37 ? value : 100));
  answers.completed = agrees(completeMatrix({ ...shape, data: gaps }).x.data, table, 0.01);
  answers.cleaned = agrees(robustPca({ ...shape, data: spoiled }).lowRank.data, table, 0.01);

  const bases = [waveletOperator({ length: 64 }), dctOperator({ length: 64 })].map((basis) =>
    adjointOf(basis),
  );
  const { A, x } = randomProblem({ rows: 32, cols: 64, sparsity: 4 });
  const Y = { rows: 1, cols: 32, data: denseOperator(A).apply(bases[1].apply(x)) };
  answers.basis = blindFiniteSet(A, Y, { bases }).index;
}

function transforms({ answers }: Report): void {
  const image = testScene({ width: 37, height: 24 });
  const wavelet = { wavelet: 'db4', levels: 2 } as const;
  const roundTrips = {
    fft: ifft2(fft2(image)).re,
    dct: idct2(dct2(image)).data,
    dwt: idwt2(dwt2(image, wavelet), wavelet).data,
  };
  answers.transformsThatMiss = Object.entries(roundTrips)
    .filter(([, restored]) => !agrees(restored, image.data))
    .map(([name]) => name);
  answers.walshHadamard = Array.from(walshHadamard([1, 1, -1, -1]));
  answers.stone = Array.from(stone([3, 3, 3, 3]));
}

async function files({ digests, answers }: Report): Promise<void> {
  const camera = createCamera({ ...SIZE, count: 4, seed: 1 });
  const readings = [512, 3.5, -7, 0.25];
  const capture = encodeCapture({ camera, readings });
  digests['capture file'] = await digest([capture]);
  answers.capture = Array.from(decodeCapture(capture).readings);

  const array = { shape: [4], data: Float64Array.from(readings) };
  const tables = {
    csv: encodeCsv(readings),
    npy: encodeNpy(array),
    npz: encodeNpz({ array }, { compress: true }),
    mat: encodeMat({ array }, { compress: true }),
  };
  for (const [format, bytes] of Object.entries(tables))
    answers[format] = Array.from(await decodeReadings(bytes));

  const image = testScene(SIZE);
  answers.png = agrees((await decodeImage(encodePng(image, { depth: 16 }))).data, image.data);
  answers.tiff = agrees((await decodeImage(encodeTiff(image, { depth: 16 }))).data, image.data);
  digests['JPEG pixels'] = await digest([(await decodeImage(JPEG)).data]);
  answers.mat73 = await decodeArray(MAT_73, { variable: 'cube' }).then(
    ({ shape }) => shape,
    String,
  );
}

async function workers({ decibels, answers }: Report, options: PoolOptions): Promise<void> {
  const scene = testScene(SIZE);
  const camera = createCamera({ ...SIZE, rate: 0.4, seed: 2 });
  const readings = camera.measure(scene);
  const pool = createPool(options);

  const [{ image }, refusal] = await Promise.all([
    pool.reconstruct(camera, readings),
    ending(pool.reconstruct(camera, readings.slice(1))),
  ]);
  decibels.pool = psnr(image, scene);
  answers.poolMatchesSync = psnr(reconstruct(camera, readings).image, scene) === decibels.pool;
  answers.poolShortCapture = refusal;

  const controller = new AbortController();
  const { signal } = controller;
  const job = pool.reconstruct(camera, readings, { signal, onProgress: () => controller.abort() });
  answers.poolAbort = await ending(job);
  // The pool is left open: a process must end all the same.
}

export async function runScenario(poolOptions: PoolOptions = {}): Promise<Report> {
  const report: Report = { digests: {}, decibels: {}, answers: {} };
  const parts = [
    cameras,
    pictures,
    video,
    streams,
    motion,
    tracking,
    classification,
    adaptiveSensing,
    solvers,
    unknownStructure,
    transforms,
    files,
  ];
  for (const part of parts) await part(report);
  await workers(report, poolOptions);
  return report;
}
