// Masks as the first, linear layer of the network, learned with the rest of it. They start as the
// pictures' principal components. For ±1 masks the network sees only the signs of values that learn
// as if it saw them whole (the straight-through estimator).
import type { Steps } from '../../core/iteration.js';
import { copyMatrix } from '../../linalg/block.js';
import { matrixProduct, productOf } from '../../linalg/product.js';
import { sparseProduct } from '../../linalg/sparse-product.js';
import { rms } from '../../linalg/vector.js';
import { addColumnNoise, affine, clamp } from '../../wasm/kernels.js';
import { stepsWithScope, withScope, type Scope } from '../../wasm/scope.js';
import { sampleOf, type Examples } from '../inputs/examples.js';
import { measureRows } from '../inputs/measure.js';
import {
  addBias,
  allocateRows,
  asRow,
  centre,
  copyRows,
  planesOf,
  scaleRows,
  type Rows,
} from '../inputs/rows.js';
import type { ClassifierModel } from '../model.js';
import { fitNetwork, type Fitted } from '../network/fit.js';
import type { Sensor } from '../network/learner.js';
import { randomNetwork } from '../network/network.js';
import { principalFeatures, readingModel } from '../training/features.js';
import type { Journal } from '../training/journal.js';
import type { Plan } from '../training/settings.js';
import { cameraFor, completeMasks, peaksOf, signsOf, type MaskPlan } from './masks.js';

/** The masks' learning rate, as a multiple of the network's and of their own size. */
const PACE = 40;

/** Signs flip for as long as they learn, so from here on the network has them to itself. */
const SIGNS_SETTLE = 0.7;

/** The values behind the signs start at this size, and stay within ±1. */
const SIGN_MARGIN = 0.3;

interface LearningMasks extends Sensor {
  /** The masks times their gains: the features are (picture − mean)·shownᵀ. */
  shown: Rows;
  /** Brings `shown` up to date with the values that learn. */
  refresh(): void;
}

/** Scales the values behind the signs. Gives the gains that make features of size 1 from them. */
function prepareSigns(scope: Scope, latent: Rows, planes: Rows, noise: number): Float64Array {
  const sizesOf = ({ rows, cols, data }: Rows): Float64Array =>
    new Float64Array(rows).map((_, row) => rms(data.part(row, cols)));
  scaleRows(
    latent,
    sizesOf(latent).map((size) => SIGN_MARGIN / size),
  );
  const signs = allocateRows(scope, latent.rows, latent.cols);
  signsOf(signs.data, latent.data);
  const spreads = sizesOf(productOf(scope, signs, planes, { transposeB: true }));
  const least = Math.max(1e-6, 0.1 * Math.max(...spreads));
  return spreads.map((spread) => 1 / Math.hypot(Math.max(least, spread), noise));
}

/** `sample` is centred, and `mean` is what it lost. `noise` is on a pattern's coefficient. */
export function learningMasks(
  scope: Scope,
  latent: Rows,
  sample: Rows,
  mean: Rows,
  signs: boolean,
  noise: number,
): LearningMasks {
  const channels = mean.cols / latent.cols;
  const gains =
    signs &&
    withScope((scratch) => prepareSigns(scratch, latent, planesOf(sample, channels), noise));
  const shown = gains ? allocateRows(scope, latent.rows, latent.cols) : latent;
  const gradient = allocateRows(scope, latent.rows, latent.cols);
  const parameter = {
    values: latent.data,
    gradient: gradient.data,
    pace: PACE * rms(latent.data),
    decay: 0,
  };
  const lessMean = { ...mean, data: scope.allocate('f32', mean.cols) };
  affine(lessMean.data, -1, mean.data, 0);
  const shift = allocateRows(scope, channels, latent.rows);
  const spreads = scope.allocate('f32', latent.rows);

  function refresh(): void {
    if (gains) {
      clamp(latent.data, latent.data, -1, 1);
      signsOf(shown.data, latent.data);
      scaleRows(shown, gains);
    }
    matrixProduct(shift, planesOf(lessMean, channels), shown, { transposeB: true });
    spreads.set(peaksOf(shown).map((peak) => peak * noise));
  }

  return {
    shown,
    sense(inputs, pictures, random) {
      refresh();
      sparseProduct(planesOf(inputs, channels), planesOf(pictures, channels), shown, {
        transposeB: true,
      });
      addBias(inputs, shift.data);
      if (noise > 0) addColumnNoise(inputs.data, spreads, shown.rows, random.bits());
    },
    refresh,
    learning: {
      parameter,
      backward(pictures, errors, progress) {
        addBias(pictures, lessMean.data);
        matrixProduct(gradient, planesOf(errors, channels), planesOf(pictures, channels), {
          transposeA: true,
        });
        if (signs && progress > SIGNS_SETTLE) parameter.pace = 0;
      },
    },
  };
}

export function learnMasks(
  journal: Journal,
  examples: Examples,
  masks: MaskPlan,
  plan: Plan,
  hidden: number[],
): Steps<ClassifierModel> {
  const { channels, classes, unit } = examples;
  const { count, signs, readout } = masks;
  // A pair's coefficient is the difference of its two readings.
  const showings = readout === 'paired' ? [1, -1] : [1];
  const noise = (plan.noise * Math.sqrt(showings.length)) / unit;

  return stepsWithScope(function* (scope) {
    const sample = sampleOf(scope, examples);
    const mean = asRow(centre(scope, sample));
    const { map } = yield* journal.step(plan.schedule.stage, () =>
      withScope((scratch) =>
        principalFeatures(
          planesOf(copyMatrix(scratch, 'f32', sample), channels),
          count,
          noise / Math.sqrt(sample.cols / channels),
        ),
      ),
    );
    const random = journal.random();
    const latent = completeMasks(scope, copyRows(scope, map), count, random);
    const sensor = learningMasks(scope, latent, sample, mean, signs, noise);

    function modelOf(fitted: Fitted): ClassifierModel {
      sensor.refresh();
      const camera = cameraFor(examples, sensor.shown, masks);
      const peaks = peaksOf(sensor.shown);
      const [rows, cols] = [channels * count, channels * camera.readingCount];
      const data = new Float32Array(rows * cols);
      for (let row = 0; row < rows; row++)
        data.set(
          showings.map((sign) => sign * peaks[row % count]),
          row * (cols + showings.length),
        );
      const readings = withScope((scratch) => measureRows(scratch, camera, mean).data.read());
      return readingModel(
        camera,
        examples,
        { mean: readings, map: { rows, cols, data } },
        fitted,
        plan.classNames,
      );
    }

    const start = randomNetwork(channels * count, hidden, classes, random);
    return modelOf(yield* fitNetwork(journal, examples, sensor, start, plan.schedule, modelOf));
  });
}
