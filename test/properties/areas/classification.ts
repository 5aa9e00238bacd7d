import fc from 'fast-check';
import {
  createCamera,
  createClassifier,
  trainClassifier,
  trainDbmClassifier,
  trainRbmPrior,
} from 'sparsight';
import { expect } from 'vitest';
import { slowScores, softmax } from '../../classification/support.js';
import {
  expectClose,
  innerProduct,
  normals,
  slowProduct,
  transposed,
} from '../../support/arrays.js';
import { inTurn, pictureScales, seeds, sizes } from '../inputs.js';

const oneOf = fc.constantFrom;

/** Each class lights its own third of the pixels, with a little noise. */
function stripes({ width, height, channels }, count, seed, scale) {
  const labels = Array.from({ length: count }, (_, i) => i % 3);
  const images = labels.map((label, i) => ({
    ...{ width, height, channels },
    data: normals(width * height * channels, seed + i, Float32Array).map(
      (noise, at) => scale * Number((at % (width * height)) % 3 === label) * (1 + 0.03 * noise),
    ),
  }));
  return { images, labels };
}

const shapes = oneOf([7, 1, 1], [1, 5, 3], [4, 3, 1], [5, 2, 2], [9, 8, 1]).map(
  ([width, height, channels]) => ({ width, height, channels }),
);

const problems = fc
  .tuple(shapes, seeds, pictureScales, oneOf('signed', 'paired', 'binary'))
  .map(([shape, seed, scale, readout]) => {
    const { width, height } = shape;
    const camera = createCamera({ width, height, count: Math.min(24, width * height), readout });
    return { camera, seed, scale, ...stripes(shape, 12, seed, scale) };
  });

// A shift of one pixel changes a picture's class.
const NETWORK = {
  augment: 0,
  hidden: [13],
  epochs: 8,
  batchSize: 3,
  learningRate: 0.03,
  validation: 0,
};
const DEEP = { pretrainingEpochs: 2, jointEpochs: 1 };
const DBM = { ...NETWORK, ...DEEP, hidden: [17, 15], epochs: 25, learningRate: 0.05 };
const NAMED = { classNames: ['a', 'b', 'c'], augment: 0.1, validation: 0.25 };

const readingsOf = (camera, images) => images.slice(0, 3).map((image) => camera.measure(image));
const dbmOf = ({ images, labels }) => trainDbmClassifier(images, labels, DBM);

/** The first three pictures are of the classes 0, 1 and 2. */
const expectLabels = ({ labels }) => expect([...labels]).toEqual([0, 1, 2]);

function expectScores({ probabilities }, network, inputs, tolerance = 1e-3) {
  const expected = inputs.flatMap((input) => softmax(slowScores(network, input)));
  expectClose(probabilities.data, expected, tolerance);
}

/** A convolutional network's input, for ±1 masks: z = x·Bᵀ(BBᵀ + σ²I)⁻¹, one coordinate at a time. */
function slowEstimate({ prior, unit, channels }, { camera, noise }, readings) {
  const { rows, cols, data } = prior.components;
  const { width, height } = camera;
  const measure = (values) => camera.measure({ width, height, channels, data: values });
  const B = Array.from({ length: rows }, (_, i) => measure(data.slice(i * cols, (i + 1) * cols)));
  const variance = (noise / unit) ** 2 + prior.rest ** 2 * width * height;
  const [z, mean] = [new Float64Array(rows), measure(prior.mean)];
  let left = readings.map((value, k) => value - mean[k]);
  for (let step = 0; step < 100 * rows; step++) {
    const [i, b] = [step % rows, B[step % rows]];
    const change = (innerProduct(b, left) - variance * z[i]) / (innerProduct(b, b) + variance);
    z[i] += change;
    left = left.map((value, k) => value - change * b[k]);
  }
  const planes = slowProduct(transposed(prior.components), z).map((value) => value / prior.spread);
  return transposed({ rows: channels, cols: width * height, data: planes }).data;
}

const METHODS = [
  () => NETWORK,
  ({ scale }) => ({ ...NETWORK, ...NAMED, method: 'network', noise: 0.01 * scale }),
  () => ({ ...NETWORK, method: 'convolutional', filters: [7] }),
  () => ({ ...DBM, method: 'cs-dbm', projection: 'dissertation' }),
  (problem) => ({ ...NETWORK, hidden: undefined, dbm: dbmOf(problem), projection: 'corrected' }),
];

/** A model of each kind. */
const trained = inTurn(problems, [METHODS[0], METHODS[2]], (problem, optionsFor) => {
  const { camera, images, labels } = problem;
  return { ...problem, ...trainClassifier(camera, images, labels, optionsFor()) };
});

const asMatrix = (rows) => ({
  rows: rows.length,
  cols: rows[0].length,
  data: Float64Array.from(rows.flatMap((row) => [...row])),
});

const greyProblems = problems.filter(({ images }) => images[0].channels === 1);
const smallProblems = greyProblems.filter(({ images }) => images[0].data.length < 20);
const priorOf = ({ images }) => trainRbmPrior(images, { hidden: 5, epochs: 5 });

export default {
  trainClassifier: {
    args: inTurn(problems, METHODS, (problem, optionsFor) => {
      const { camera, images, labels, seed } = problem;
      return [camera, images, labels, { ...optionsFor(problem), seed }];
    }),
    arity: 4,
    runs: 10,
    use: ({ classify }, camera, images) => classify(readingsOf(camera, images)),
    check: expectLabels,
  },
  designMasks: {
    args: inTurn(
      problems,
      [
        { method: 'learned', signs: false, readout: 'signed' },
        { method: 'learned', signs: true, readout: 'paired', ...NAMED },
        { method: 'secant', signs: false, readout: 'paired' },
        { method: 'secant', signs: true },
      ],
      ({ images, labels, seed, scale }, options) => [
        ...[images, labels],
        { ...NETWORK, ...options, learningRate: 0.02, count: 4, noise: 0.01 * scale, seed },
      ],
    ),
    arity: 3,
    runs: 8,
    use: ({ camera, classifier }, images) => ({
      ...classifier.classify(readingsOf(camera, images)),
      mask: camera.mask(0).data,
    }),
    check(result, _images, _labels, { signs, readout }) {
      expectLabels(result);
      expect(result.mask.every((value) => Math.abs(value) <= 1)).toBe(true);
      if (signs && readout !== 'paired')
        expect(result.mask.every((value) => Math.abs(value) === 1)).toBe(true);
    },
  },
  createClassifier: {
    args: trained.map(({ model, camera, images, scale }) => {
      const { width, height, count } = camera;
      const other = model.prior && createCamera({ width, height, count, seed: 5 });
      const readings = readingsOf(other ?? camera, images).map((row) =>
        Float64Array.from(row, (value) => 3 * value + 7 * scale),
      );
      const settings = other ? { camera: other, noise: 0.01 * scale } : {};
      return [
        model,
        settings,
        other ? asMatrix(readings) : readings,
        { gain: 3, offset: 7 * scale },
      ];
    }),
    arity: 2,
    runs: 6,
    use: ({ classify }, _model, _settings, readings, detector) => classify(readings, detector),
    check(result, model, settings, readings, { gain, offset }) {
      const rows = readings.data
        ? [0, 1, 2].map((i) => readings.data.subarray(i * readings.cols, (i + 1) * readings.cols))
        : readings;
      const ideal = rows.map((row) => row.map((value) => (value - offset) / gain / model.unit));
      if (model.prior) {
        // The library takes the masks' norm from a few probes.
        const estimates = ideal.map((row) => slowEstimate(model, settings, row));
        return expectScores(result, model, estimates, 0.02);
      }
      expectLabels(result);
      const inputs = ideal.map((row) => row.map((value, k) => value - model.mean[k] / model.unit));
      expectScores(result, model, inputs);
      expect(createClassifier(model).classify(readings[2], { gain, offset }).label).toBe(2);
    },
  },
  createSparseClassifier: {
    args: inTurn(problems, [true, false], ({ camera, images, labels }, pictures) => [
      camera,
      pictures ? images.slice(3) : asMatrix(images.slice(3).map((image) => camera.measure(image))),
      labels.slice(3),
      pictures ? { lambda: 0.1, shift: 0.01 } : { channels: images[0].channels },
      readingsOf(camera, images),
    ]),
    arity: 4,
    runs: 10,
    use: ({ classify }, ...args) => classify(args[4]),
    check(result) {
      expectLabels(result);
      // A near copy of an example leaves the lasso's own shrinkage, and little more.
      for (const i of [0, 4, 8]) expect(result.residuals.data[i]).toBeLessThan(0.25);
      expect(Math.min(...result.concentrations)).toBeGreaterThan(0.8);
    },
  },
  trainDbmClassifier: {
    args: problems.map(({ images, labels, seed }) => [images, labels, { ...DBM, seed }]),
    runs: 5,
    check({ network, unit }, images) {
      images.slice(0, 3).forEach(({ data }, label) => {
        const input = Array.from(data, (value) => value / unit);
        const scores = slowScores(network, input);
        expect(scores.indexOf(Math.max(...scores))).toBe(label);
      });
    },
  },
  classifyPictures: {
    args: problems.map((problem) => [dbmOf(problem), problem.images.slice(0, 3)]),
    runs: 5,
    check(result, { network, unit }, images) {
      const inputs = images.map(({ data }) => Array.from(data, (value) => value / unit));
      expectScores(result, network, inputs);
    },
  },
  classifyReconstructed: {
    args: smallProblems.map((problem) => {
      const { width, height } = problem.camera;
      const camera = createCamera({ width, height, rate: 1, patterns: 'orthoprojector' });
      return [dbmOf(problem), camera, readingsOf(camera, problem.images)[2], {}];
    }),
    runs: 3,
    check: ({ labels }) => expect([...labels]).toEqual([2]),
  },
  confusionMatrix: {
    args: fc
      .tuple(sizes, seeds, oneOf({}, { classes: 6 }))
      .map(([count, seed, options]) => [
        ...[seed, seed + 1].map((each) =>
          Int32Array.from(normals(count, each), (value) => Math.abs(9 * value) % 5),
        ),
        options,
      ]),
    check({ counts, error }, truth, predicted, { classes }) {
      const size = classes ?? 1 + Math.max(...truth, ...predicted);
      const tally = (_, at) =>
        truth.filter((label, i) => label * size + predicted[i] === at).length;
      expect([...counts.data]).toEqual(Array.from({ length: size ** 2 }, tally));
      expect(error).toBe(truth.filter((label, i) => label !== predicted[i]).length / truth.length);
    },
  },
  trainRbmPrior: {
    args: greyProblems.map(({ images, seed }) => [images, { hidden: 3, epochs: 2, seed }]),
    runs: 8,
    check({ components: [dark, ...lit] }) {
      // Two thirds of the pixels are 0, and the others within a few percent of the brightest.
      expect(dark).toEqual({ weight: expect.closeTo(2 / 3, 6), mean: 0, std: 0 });
      for (const { mean } of lit) expect(mean).toBeGreaterThan(0.8);
    },
  },
  reconstructWithRbm: {
    args: greyProblems.map((problem) => {
      const { width, height } = problem.camera;
      const camera = createCamera({ width, height, rate: 1, patterns: 'orthoprojector' });
      const readings = camera.measure(problem.images[1]);
      return [camera, readings, { prior: priorOf(problem), noise: 0, offset: 0 }];
    }),
    runs: 6,
    check: ({ image }, camera, readings) => expectClose(camera.measure(image), readings, 0.02),
  },
};
