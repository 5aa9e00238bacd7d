// Learning on 10,000 MNIST digits beside scikit-learn, in processor time. Both sides start from
// random weights. Then the methods that it lacks, and the ORL faces.
import {
  createCamera,
  createClassifier,
  createSparseClassifier,
  trainClassifier,
  trainRbm,
} from 'sparsight';
import { FACE, faceHalves } from '../faces.js';
import { formatTime, time, versus, type Row } from '../harness.js';
import { DIGIT, DIGIT_PIXELS, loadDigits, withCpuTime } from '../mnist.js';
import { python } from '../python.js';

const hidden = [500, 1000];
const batch = 100;

function leastCpuTime(job: () => unknown, runs: number): number {
  return Math.min(...Array.from({ length: runs }, () => withCpuTime(job).ms));
}

function* networks(): Iterable<Row> {
  const { pixels, images, labels } = loadDigits('train', 10_000);
  const data = { rows: labels.length, cols: DIGIT_PIXELS, data: pixels };
  yield versus(
    'RBM epoch, 784-500, batch 100',
    leastCpuTime(() => trainRbm(data, { hidden: 500, epochs: 1, batchSize: batch }), 4),
    'BernoulliRBM',
    python('classification.rbm_epoch', { data: pixels, cols: DIGIT_PIXELS, hidden: 500, batch }).ms,
    2,
  );

  for (const count of [784, 78]) {
    const camera = createCamera({ ...DIGIT, patterns: 'orthoprojector', count });
    const readings = images.map((image) => camera.measure(image));
    const flat = new Float32Array(readings.flatMap((row) => [...row]));
    const peer = python<{ ms: number; predict: number }>('classification.network_epoch', {
      data: flat,
      labels,
      hidden,
      batch,
      runs: 2,
    });
    const train = (epochs: number) =>
      trainClassifier(camera, images, labels, { hidden, epochs, batchSize: batch, validation: 0 });
    // Finding the readings' principal components comes before the first epoch, and only once.
    const [setUp, whole] = [0, 1].map((epochs) => leastCpuTime(() => train(epochs), 3));
    const layers = `${count}-500-1000-10`;
    yield versus(
      `First network epoch, ${layers}, with distortion and sensing, after ${formatTime(setUp)} of set-up`,
      whole - setUp,
      'MLPClassifier with Adam',
      peer.ms,
      1,
    );
    const classifier = train(1);
    yield versus(
      `One classification, ${layers}`,
      time(() => classifier.classify(readings[0])),
      'MLPClassifier.predict',
      peer.predict,
      2,
    );
  }
}

function* convolutional(): Iterable<Row> {
  const { images, labels } = loadDigits('train', 10_000);
  const camera = createCamera({ ...DIGIT, rate: 0.4 });
  const train = (epochs: number) =>
    trainClassifier(camera, images, labels, { method: 'convolutional', epochs, validation: 0 });
  const [setUp, whole] = [0, 1].map((epochs) => leastCpuTime(() => train(epochs), 2));
  yield {
    job: `First convolutional epoch, r = 0.4, after ${formatTime(setUp)} of set-up`,
    measured: formatTime(whole - setUp),
  };
  const { model } = train(1);
  const other = createCamera({ ...DIGIT, rate: 0.4, seed: 2 });
  const readings = other.measure(images[0]);
  const adapt = () => createClassifier(model, { camera: other });
  yield {
    job: 'A convolutional model with a new camera, up to its first answer',
    measured: formatTime(time(() => adapt().classify(readings))),
  };
  const classifier = adapt();
  yield {
    job: 'One convolutional classification',
    measured: formatTime(time(() => classifier.classify(readings))),
  };
}

function sparseRepresentation(): Row {
  const { examples, test, labels } = faceHalves();
  const camera = createCamera({ ...FACE, count: 200 });
  const [known, readings] = [examples, test].map((set) => set.map((face) => camera.measure(face)));
  const classifier = createSparseClassifier(camera, known, labels);
  const flat = (rows: Float32Array[]) => new Float32Array(rows.flatMap((row) => [...row]));
  const peer = python('classification.sparse_representation', {
    examples: flat(known),
    readings: flat(readings),
    labels: Int32Array.from(labels),
    share: 0.1,
  });
  return versus(
    'Sparse representation, 200 faces by 200 examples of 200 readings',
    time(() => classifier.classify(readings), 20),
    'lasso_path',
    peer.ms,
    2,
  );
}

export default function* (): Iterable<Row> {
  yield* networks();
  yield* convolutional();
  yield sparseRepresentation();
}
