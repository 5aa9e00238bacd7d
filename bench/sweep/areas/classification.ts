import {
  classifyPictures,
  classifyReconstructed,
  confusionMatrix,
  createCamera,
  createClassifier,
  createSparseClassifier,
  designMasks,
  designMasksAsync,
  trainClassifier,
  trainClassifierAsync,
  trainDbmClassifier,
  trainDbmClassifierAsync,
  adjointOf,
  compose,
  emGamp,
  waveletOperator,
  type Camera,
  type Classifier,
  type DbmModel,
  type Network,
  type TrainingOptions,
} from 'sparsight';
import { productWork } from '../cameras.js';
import { cases, type Area, type Case, type Job, type PythonPeer } from '../entry.js';
import { normals } from '../inputs.js';
import {
  CLASSES,
  componentFlops,
  deepFlops,
  labelledPictures,
  SETS,
  weightsIn,
  type PictureSet,
} from '../learning.js';

const [HIDDEN, BATCH, EPOCHS] = [[211, 101], 47, 2];
const LESSONS = { hidden: HIDDEN, epochs: EPOCHS, batchSize: BATCH, augment: 0, validation: 0 };
const DEEP = { ...LESSONS, pretrainingEpochs: 1, jointEpochs: 1 };

type Problem = PictureSet &
  ReturnType<typeof labelledPictures> & {
    camera: Camera;
    /** Each picture's, one after another. */
    readings: Float32Array;
    /** The readings of one picture. */
    length: number;
    batches: number;
  };

function problems(prepare: (problem: Problem) => Job): Case[] {
  return cases(SETS, (set) => {
    const pictures = labelledPictures(set);
    const { width, height, count, channels } = set;
    const camera = createCamera({ width, height, rate: 0.11, readout: 'paired' });
    const length = channels * camera.readingCount;
    const readings = new Float32Array(count * length);
    pictures.images.forEach((image, i) => readings.set(camera.measure(image), i * length));
    const batches = EPOCHS * Math.ceil(count / BATCH);
    return prepare({ ...set, ...pictures, camera, readings, length, batches });
  });
}

const train = ({ camera, images, labels }: Problem): Classifier =>
  trainClassifier(camera, images, labels, LESSONS);
const dbmOf = ({ images, labels }: Problem): DbmModel => trainDbmClassifier(images, labels, DEEP);

/** Principal components of `rows`, which may use the pictures x and the readings y, then Adam. */
function sklearnNetwork(problem: Problem, rows: string, hidden: number[]): PythonPeer {
  const { table, readings, labels, count } = problem;
  return {
    peer: 'MLPClassifier',
    data: { x: table.data, y: readings, labels },
    setup: `import classification
from sklearn.decomposition import PCA
from sklearn.neural_network import MLPClassifier
x, y = x.reshape(${count}, -1), y.reshape(${count}, -1)
network = MLPClassifier([${hidden.join()}], batch_size=${Math.min(count, BATCH)}, max_iter=${EPOCHS})`,
    statement: `network.fit(${rows}, labels)`,
  };
}

/** Probabilities and labels from a network, for the rows x, which `coded` prepares. */
function numpyNetwork({ activation, layers }: Network, x: Float32Array, coded: string): PythonPeer {
  const unit = activation === 'logistic' ? '1 / (1 + np.exp(-z)) - 0.02' : 'z';
  const arrays = layers.flatMap(({ weights, bias }, i) => [
    [`W${i}`, weights.data],
    [`b${i}`, bias],
  ]);
  return {
    peer: 'NumPy',
    data: { x, ...Object.fromEntries(arrays) },
    setup: `layers = [(W.reshape(-1, len(b)), b) for W, b in [${layers.map((_, i) => `(W${i}, b${i})`).join()}]]
x = x.reshape(-1, len(layers[0][0]))
mean = x.mean(0)`,
    statement: `z = ${coded} @ layers[0][0] + layers[0][1]
for W, b in layers[1:]: z = np.maximum(0, ${unit}) @ W + b
p = np.exp(z - z.max(1, keepdims=True))
p /= p.sum(1, keepdims=True)
p.argmax(1)`,
  };
}

const FILTERS = [11, 19];

/** One picture's pass through the convolutions and a layer of 101. */
function convolutionFlops({ width, height, channels }: PictureSet): number {
  const [first, second] = FILTERS;
  const dense = weightsIn([(width * height * second) / 16, 101, CLASSES]);
  return 2 * (width * height * first * (25 * channels + (9 * second) / 4) + dense);
}

const CONVOLUTIONAL: TrainingOptions = {
  ...LESSONS,
  method: 'convolutional',
  filters: FILTERS,
  hidden: [101],
  epochs: 1,
};

/** The examples of a sparse classifier: one picture in five. */
function galleryOf({ images, labels, count }: Problem): [typeof images, Int32Array] {
  const known = Math.max(CLASSES, Math.floor(count / 5));
  return [images.slice(0, known), labels.slice(0, known)];
}

export default {
  trainClassifier: problems((problem) => ({
    run: () => train(problem),
    runAsync: () => trainClassifierAsync(problem.camera, problem.images, problem.labels, LESSONS),
    // The peer is handed the readings.
    against: sklearnNetwork(problem, 'PCA(whiten=True).fit_transform(y)', HIDDEN),
  })),
  'trainClassifier: from a DBM': problems((problem) => {
    const { camera, images, labels, count, length, table, batches } = problem;
    const options = { ...LESSONS, hidden: undefined, dbm: dbmOf(problem) };
    const weights = weightsIn([length, ...HIDDEN, CLASSES]);
    return {
      run: () => trainClassifier(camera, images, labels, options),
      // The features, their regression on the first layer's input, and three products for each layer.
      against: {
        flops:
          componentFlops(count, length, length) +
          2 * count * (table.cols + length) * HIDDEN[0] +
          6 * EPOCHS * count * weights,
        bytes: 28 * weights * batches,
        steps: batches,
      },
    };
  }),
  'trainClassifier: convolutional': problems((problem) => {
    const { camera, images, labels, count, length, table } = problem;
    const rank = Math.min(256, count, table.cols);
    // The prior; then for each of 13 cameras, the components' readings and their decomposition.
    const setUp =
      componentFlops(count, table.cols, rank) +
      13 * rank * problem.channels * productWork(camera).flops +
      13 * componentFlops(rank, length, Math.min(rank, length));
    const estimate = 2 * rank * (length + table.cols);
    return {
      run: () => trainClassifier(camera, images, labels, CONVOLUTIONAL),
      against: {
        flops: setUp + count * (estimate + 3 * convolutionFlops(problem)),
        steps: 13 * rank + count / BATCH,
      },
    };
  }),
  createClassifier: problems((problem) => {
    const { model } = train(problem);
    const bytes = 4 * weightsIn([problem.length, ...HIDDEN, CLASSES]);
    // A checked copy of the weights.
    return { run: () => createClassifier(model), against: { bytes, fresh: bytes } };
  }),
  'createClassifier: classify one': problems((problem) => {
    const { classify, model } = train(problem);
    const one = problem.readings.slice(0, problem.length);
    return { run: () => classify(one), against: numpyNetwork(model, one, '((x - mean) / 3)') };
  }),
  'createClassifier: classify all': problems((problem) => {
    const { classify, model } = train(problem);
    const { count: rows, length: cols, readings: data } = problem;
    return {
      run: () => classify({ rows, cols, data }),
      against: numpyNetwork(model, data, '((x - mean) / 3)'),
    };
  }),
  'createClassifier: classify all, convolutional': problems((problem) => {
    const { camera, images, labels, count: rows, length: cols, readings: data, table } = problem;
    const few = Math.min(rows, 101);
    const [some, names] = [images.slice(0, few), labels.slice(0, few)];
    const { classify } = trainClassifier(camera, some, names, CONVOLUTIONAL);
    const estimate = 2 * few * (cols + table.cols);
    return {
      run: () => classify({ rows, cols, data }),
      against: { flops: rows * (estimate + convolutionFlops(problem)) },
    };
  }),
  createSparseClassifier: problems((problem) => {
    const [images, labels] = galleryOf(problem);
    const { flops, bytes } = productWork(problem.camera);
    // Each plane is sensed in five places.
    const steps = 5 * images.length * problem.channels;
    return {
      run: () => createSparseClassifier(problem.camera, images, labels, { shift: 0.1 }),
      against: { flops: steps * flops, bytes: steps * bytes, steps },
    };
  }),
  'createSparseClassifier: classify': problems((problem) => {
    const { camera, readings, length, channels } = problem;
    const [images, labels] = galleryOf(problem);
    const { classify, classifyAsync } = createSparseClassifier(camera, images, labels, {
      shift: 0,
    });
    const asked = { rows: 11, cols: length, data: readings.slice(-11 * length) };
    return {
      run: () => classify(asked),
      runAsync: () => classifyAsync(asked),
      against: {
        peer: 'lasso_path',
        data: { known: readings.slice(0, images.length * length), asked: asked.data, labels },
        setup: `from classification import sparse_classifier, unit_rows
def signatures(raw):
    pairs = raw.reshape(-1, ${channels}, ${camera.count}, 2)
    return unit_rows((pairs[..., 0] - pairs[..., 1])[..., 1:].reshape(len(pairs), -1))
classify = sparse_classifier(signatures(known), labels, 0.1)`,
        statement: '[classify(y) for y in signatures(asked)]',
      },
    };
  }),
  designMasks: problems((problem) => {
    const { images, labels, channels } = problem;
    const options = { ...LESSONS, count: 13, signs: true };
    return {
      run: () => designMasks(images, labels, options),
      runAsync: () => designMasksAsync(images, labels, options),
      // The masks are one more layer, which starts from principal components.
      against: sklearnNetwork(problem, '(PCA(13).fit(x), x)[1]', [13 * channels, ...HIDDEN]),
    };
  }),
  'designMasks: secant': problems(({ images, labels, count, table, channels, batches }) => {
    const options = { ...LESSONS, count: 13, method: 'secant' } as const;
    const weights = weightsIn([13 * channels, ...HIDDEN, CLASSES]);
    return {
      run: () => designMasks(images, labels, options),
      // All the distances; 8 rounds of some 8 products of two secants a picture with the masks; training.
      against: {
        flops: table.data.length * (count + 8 * 8 * 4 * 13) + 6 * EPOCHS * count * weights,
        bytes: 8 * 16 * table.data.length + 28 * weights * batches,
        steps: 64 + batches,
      },
    };
  }),
  trainDbmClassifier: problems((problem) => {
    const { images, labels, count, table, batches } = problem;
    const weights = weightsIn([table.cols, ...HIDDEN, CLASSES]);
    return {
      run: () => dbmOf(problem),
      runAsync: () => trainDbmClassifierAsync(images, labels, DEEP),
      against: {
        flops: count * (deepFlops([table.cols, ...HIDDEN]) + 6 * EPOCHS * weights),
        bytes: 28 * weights * batches,
        steps: 3 * batches,
      },
    };
  }),
  classifyPictures: problems((problem) => {
    const dbm = dbmOf(problem);
    return {
      run: () => classifyPictures(dbm, problem.images),
      against: numpyNetwork(dbm.network, problem.table.data, '(x / 3)'),
    };
  }),
  classifyReconstructed: problems((problem) => {
    const { camera, width, height, channels, readings, length, table } = problem;
    const dbm = dbmOf(problem);
    const wavelets = waveletOperator({ width, height }, { wavelet: 'db4', levels: 2 });
    const A = compose([camera.operator, adjointOf(wavelets)]);
    const rows = Math.ceil(problem.count / 500);
    let steps = 0;
    for (let at = 0; at < rows * length; at += length / channels)
      steps += emGamp(A, readings.subarray(at, at + length / channels)).iterations;
    const { flops, bytes } = productWork(camera);
    const asked = { rows, cols: length, data: readings.slice(0, rows * length) };
    return {
      run: () => classifyReconstructed(dbm, camera, asked),
      // A step has two products with the masks and the wavelets, and four Gaussians a pixel.
      against: {
        flops: steps * (2 * flops + (2 * 40 + 4 * 50) * width * height),
        bytes: steps * 2 * bytes + 8 * table.cols * HIDDEN[0],
        steps,
      },
    };
  }),
  confusionMatrix: cases(
    [31, 10_007, 100_003].map((count): [string, number] => [`${count} labels`, count]),
    (count) => {
      const [truth, predicted] = [1, 2].map((seed) =>
        Int32Array.from(normals(count, seed), (value) => Math.abs(99 * value) % 37),
      );
      return {
        run: () => confusionMatrix(truth, predicted),
        against: {
          peer: 'scikit-learn',
          data: { truth, predicted },
          setup: 'from sklearn.metrics import confusion_matrix',
          statement: 'confusion_matrix(truth, predicted)',
        },
      };
    },
  ),
} satisfies Area;
