// One convolutional network on MNIST's 10,000 test digits, through masks that it never trained on.
import {
  confusionMatrix,
  createCamera,
  createClassifier,
  trainClassifier,
  type CameraOptions,
} from 'sparsight';
import { decodeModel, encodeModel } from 'sparsight/io';
import { atMost, formatTime, type Row } from '../../harness.js';
import { DIGIT, loadDigits, withCpuTime } from '../../mnist.js';

type Masks = Partial<CameraOptions>;

const RATE = 0.4;

const UNSEEN: Record<string, Masks> = {
  'scrambled Hadamard masks of another seed': { seed: 2 },
  'an orthoprojector': { patterns: 'orthoprojector' },
  'Bernoulli masks of 0 and 1': { patterns: 'bernoulli', readout: 'binary' },
  'paired Walsh masks': { patterns: 'walsh', readout: 'paired' },
  'Fourier masks': { patterns: 'fourier' },
};

const OTHER_RATES = [1, 0.2, 0.1, 0.05];

export default function* (): Iterable<Row> {
  const { images, labels } = loadDigits('train');
  const test = loadDigits('t10k');
  const own = createCamera({ ...DIGIT, rate: RATE, seed: 1 });
  const { result, ms } = withCpuTime(() =>
    trainClassifier(own, images, labels, { method: 'convolutional' }),
  );
  const saved = encodeModel(result.model);
  yield { job: `Convolutional network: training for r = ${RATE}`, measured: formatTime(ms) };

  function percentWrong(masks: Masks): number {
    const camera = createCamera({ ...DIGIT, rate: RATE, ...masks });
    const classifier = createClassifier(decodeModel(saved), { camera });
    const answers = classifier.classify(test.images.map((image) => camera.measure(image)));
    return 100 * confusionMatrix(test.labels, answers.labels).error;
  }
  for (const [name, masks] of Object.entries(UNSEEN))
    yield atMost(`That network at r = ${RATE}, through ${name}`, percentWrong(masks), 2, '% wrong');
  for (const rate of OTHER_RATES) {
    const measured = `${percentWrong({ patterns: 'orthoprojector', rate }).toFixed(2)} % wrong`;
    yield { job: `That network at r = ${rate}, through an orthoprojector`, measured };
  }
}
