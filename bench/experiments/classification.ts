// Chapter 6 of Braun's dissertation (2016), and the other methods, on MNIST's 10,000 test digits.
// SPARSIGHT_ROWS=random-78,designed-8 runs only the named parts.
import {
  classifyPictures,
  classifyReconstructed,
  confusionMatrix,
  createCamera,
  designMasks,
  trainClassifier,
  trainDbmClassifier,
  type Camera,
  type Classifications,
  type Classifier,
  type ClassifierModel,
  type DbmModel,
  type DesignOptions,
} from 'sparsight';
import { saveFigure } from '../figures.js';
import { atMost, formatTime, type Row } from '../harness.js';
import { lineChart } from '../line-chart.js';
import { DIGIT, DIGIT_PIXELS, loadDigits, withCpuTime } from '../mnist.js';
import { python } from '../python.js';

const { pixels, images, labels } = loadDigits('train');
const test = loadDigits('t10k');

/** Figure 6.2 fine-tunes briefly. */
const SWEEP = { rates: [0.01, 0.025, 0.05, 0.1, 0.2, 0.4], epochs: 5 };

/** Reconstruction is slow, so it takes only the first test digits. */
const RECONSTRUCTED = 2000;

const ERROR_AXIS = { label: 'Error, %', log: true };

const randomCamera = (count: number): Camera =>
  createCamera({ ...DIGIT, patterns: 'orthoprojector', count });

function answersOf(classifier: Classifier): Classifications {
  return classifier.classify(test.images.map((image) => classifier.camera.measure(image)));
}

function percentWrong({ labels: answers }: Classifications): number {
  return (100 * answers.filter((label, i) => label !== test.labels[i]).length) / answers.length;
}

function reconstructFirst(dbm: DbmModel, camera: Camera): number {
  const readings = test.images.slice(0, RECONSTRUCTED).map((image) => camera.measure(image));
  return percentWrong(classifyReconstructed(dbm, camera, readings));
}

function errorRow(job: string, error: number, bound?: number, note?: string): Row {
  const measured = `${error.toFixed(2)}% wrong${note ? ` (${note})` : ''}`;
  return bound === undefined ? { job, measured } : { ...atMost(job, error, bound, ''), measured };
}

/** Our processor time as a number of scikit-learn's epochs on `data`, with our layer sizes. */
function timeRow(
  job: string,
  ms: number,
  data: Float32Array,
  model: ClassifierModel,
  bound: number,
): Row {
  const hidden = model.layers.slice(0, -1).map(({ bias }) => bias.length);
  const epoch = python('classification.network_epoch', {
    data,
    labels,
    hidden,
    batch: 200,
    runs: 2,
  }).ms;
  return atMost(
    job,
    ms / epoch,
    bound,
    `MLPClassifier epochs (${formatTime(ms)}; ${formatTime(epoch)} each)`,
    1,
  );
}

function* random(count: number, bound: number, published: string): Iterable<Row> {
  const camera = randomCamera(count);
  const { result, ms } = withCpuTime(() => trainClassifier(camera, images, labels));
  const job = `Random masks, ${count} readings`;
  yield errorRow(
    job,
    percentWrong(answersOf(result)),
    bound,
    `${formatTime(ms)}; published: ${published}`,
  );
  if (count !== 78) return;
  const readings = new Float32Array(images.length * count);
  images.forEach((image, i) => readings.set(camera.measure(image), i * count));
  yield timeRow(`${job}: training`, ms, readings, result.model, 60);
}

function* designed(
  kind: string,
  options: DesignOptions,
  bound?: number,
  published?: string,
): Iterable<Row> {
  const { result, ms } = withCpuTime(() => designMasks(images, labels, options).classifier);
  const note = formatTime(ms) + (published ? `; published: ${published}` : '');
  yield errorRow(
    `${kind}, ${options.count} readings`,
    percentWrong(answersOf(result)),
    bound,
    note,
  );
}

let trainedDbm: { result: DbmModel; ms: number } | undefined;
const sharedDbm = () => (trainedDbm ??= withCpuTime(() => trainDbmClassifier(images, labels)));

function* csDbm(): Iterable<Row> {
  const { result: dbm, ms: dbmMs } = sharedDbm();
  yield errorRow(
    'DBM on whole pictures',
    percentWrong(classifyPictures(dbm, test.images)),
    undefined,
    'published: 0.99%',
  );
  const camera = randomCamera(314);
  for (const projection of ['dissertation', 'corrected'] as const) {
    const projected = trainClassifier(camera, images, labels, { dbm, projection, epochs: 0 });
    yield errorRow(
      `Projection "${projection}", 314 readings, before fine-tuning`,
      percentWrong(answersOf(projected)),
    );
  }

  const { result, ms } = withCpuTime(() => trainClassifier(camera, images, labels, { dbm }));
  const answers = answersOf(result);
  yield errorRow('CS-DBM 500-1000, 314 readings', percentWrong(answers), 1.21, 'published: 1.21%');
  yield timeRow('CS-DBM: training, all stages', dbmMs + ms, pixels, result.model, 150);
  const { counts } = confusionMatrix(test.labels, answers.labels);
  for (let digit = 0; digit < 10; digit++)
    yield {
      job: `Table 6.1: answers 0 to 9 for a ${digit}`,
      measured: counts.data.subarray(10 * digit, 10 * digit + 10).join(' '),
    };
  yield errorRow(
    `Reconstruct-first, 314 readings, first ${RECONSTRUCTED} digits`,
    reconstructFirst(dbm, camera),
    undefined,
    'published: 1.27%',
  );

  const curves = Object.entries({
    'CS-DBM, r = 0.4': result.model,
    'DBM on whole pictures': dbm,
  }).map(([name, { history }]) => ({
    name,
    points: history.validationError.map((error, i) => [i + 1, 100 * error] as const),
  }));
  const axes = {
    title: 'Error on the validation digits during fine-tuning',
    x: { label: 'Epoch' },
    y: { label: 'Error, %' },
  };
  yield saveFigure('Figure 6.1: error during training', 'figure-6.1', lineChart(curves, axes));
}

function* sweep(): Iterable<Row> {
  const { result: dbm } = sharedDbm();
  const names = [`CS-DBM, ${SWEEP.epochs} epochs`, `Reconstruct-first, ${RECONSTRUCTED} digits`];
  const curves = names.map((name) => ({ name, points: [] as [number, number][] }));
  for (const rate of SWEEP.rates) {
    const camera = randomCamera(Math.round(rate * DIGIT_PIXELS));
    const adapted = trainClassifier(camera, images, labels, { dbm, epochs: SWEEP.epochs });
    const errors = [percentWrong(answersOf(adapted)), reconstructFirst(dbm, camera)];
    errors.forEach((error, i) => curves[i].points.push([rate, error]));
    yield {
      job: `r = ${rate}: ${names.join('; ')}`,
      measured: errors.map((error) => `${error.toFixed(2)}%`).join('; '),
    };
  }
  const axes = {
    title: 'Test error by sensing rate',
    x: { label: 'Readings for each pixel, r' },
    y: ERROR_AXIS,
  };
  yield saveFigure('Figure 6.2: error by sensing rate', 'figure-6.2', lineChart(curves, axes));
}

const PARTS: Record<string, () => Iterable<Row>> = {
  'cs-dbm': csDbm,
  sweep,
  'random-314': () => random(314, 0.9, '1.21%'),
  'random-78': () => random(78, 1.35, '2.99%'),
  'random-31': () => random(31, 3.8, '5.18% from 39'),
  'designed-31': () => designed('Learned masks', { count: 31 }, 0.8, '1.43% from 39'),
  'designed-8': () => designed('Learned masks', { count: 8 }, 3, '4.13%'),
  'signs-31': () => designed('Learned ±1 masks, 10 epochs', { count: 31, signs: true, epochs: 10 }),
  'secant-31': () =>
    designed('Secant masks, 10 epochs', { count: 31, method: 'secant', epochs: 10 }),
};

export default function* (): Iterable<Row> {
  const names = process.env.SPARSIGHT_ROWS?.split(',') ?? Object.keys(PARTS);
  const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
  if (unknown !== undefined)
    throw new Error(`There is no row "${unknown}". Choose from: ${Object.keys(PARTS).join(', ')}.`);
  for (const name of names) yield* PARTS[name]();
}
