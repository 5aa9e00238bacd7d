// Trains a convolutional network on linear estimates of pictures. They come through many cameras,
// so that it learns the pictures and not one set of masks.
import { createCamera, type Camera } from '../../camera/camera.js';
import type { Steps } from '../../core/iteration.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import { someRows } from '../../linalg/block.js';
import type { Random } from '../../linalg/random.js';
import type { Numbers } from '../../core/types.js';
import { matrixProduct } from '../../linalg/product.js';
import { fillNormal } from '../../linalg/vector.js';
import { stepsWithScope, withScope, type Scope } from '../../wasm/scope.js';
import { valuesIn, type Examples, type Shape } from '../inputs/examples.js';
import { allocateRows, copyRows } from '../inputs/rows.js';
import { modelOf, type ClassifierModel } from '../model.js';
import { pooledShape } from '../network/convolution.js';
import { fitNetwork, type Fitted } from '../network/fit.js';
import type { Sensor } from '../network/learner.js';
import { randomLayer, randomNetwork, type Network } from '../network/network.js';
import { bindFeatures } from '../training/features.js';
import type { Journal } from '../training/journal.js';
import {
  checkHidden,
  checkLayers,
  epochsFor,
  type Plan,
  type BaseSchedule,
} from '../training/settings.js';
import { bindBasis, estimatorFor, readingFactsFor } from './estimate.js';
import { learnPrior, type PicturePrior } from './prior.js';

/** Its epochs are few, so for a small set they grow here as well as in `scheduleFor`. */
export function convolutionalSchedule({ training }: Examples): BaseSchedule {
  return { stage: 'training', epochs: epochsFor(training.length, 6), rate: 0.006, decay: 0.05 };
}

export interface Architecture {
  /** The number of filters in each convolutional layer. */
  filters: number[];
  hidden: number[];
}

/** By default, layers are added until the picture's longer side is down to this. */
const LAST_SIDE = 8;
const FILTERS = [16, 32, 32, 64, 64, 64];
const HIDDEN = [128];

/** The side of the first layer's filters, and of the others'. */
const [FIRST_SIZE, SIZE] = [5, 3];

/** The other cameras. Their counts run evenly in log between these multiples of the user's. */
const OTHERS = { cameras: 12, least: 0.25, most: 2 };

/** More patterns than this no longer change an estimate. */
const MOST_PATTERNS = 2048;

/** A batch is seen by this many cameras, and this share of them is the user's own. */
const [PARTS, OWN_SHARE] = [4, 0.25];

/** The input of each convolutional layer, and the output of the last. */
function shapesOf({ width, height, channels }: Shape, filters: number[]): Shape[] {
  const shapes = [{ width, height, channels }];
  for (const count of filters) shapes.push(pooledShape(shapes[shapes.length - 1], count));
  return shapes;
}

export function checkArchitecture(
  examples: Examples,
  options: { filters?: Numbers; hidden?: Numbers },
): Architecture {
  checkLimit('a picture', valuesIn(examples), LIMITS.convolvedValues, 'values for this method');
  const depth = Math.ceil(Math.log2(Math.max(examples.width, examples.height) / LAST_SIDE));
  const { filters: given = FILTERS.slice(0, Math.max(1, depth)), hidden = HIDDEN } = options;
  const filters = checkLayers('filters', given, LIMITS.filters, 'filters');
  const outputs = valuesIn(shapesOf(examples, filters)[filters.length]);
  return { filters, hidden: checkHidden(hidden, outputs, examples.classes) };
}

export function randomConvolutional(
  shape: Shape,
  { filters, hidden }: Architecture,
  classes: number,
  random: Random,
): Network {
  const shapes = shapesOf(shape, filters);
  const convolutions = filters.map((count, i) => {
    const size = i === 0 ? FIRST_SIZE : SIZE;
    return { ...shapes[i], size, ...randomLayer(size ** 2 * shapes[i].channels, count, 1, random) };
  });
  const outputs = valuesIn(shapes[filters.length]);
  return { convolutions, ...randomNetwork(outputs, hidden, classes, random) };
}

function otherCameras({ width, height, count }: Camera, random: Random): Camera[] {
  const { cameras, least, most } = OTHERS;
  const top = Math.min(most * count, width * height, MOST_PATTERNS);
  const bottom = least * Math.min(count, top);
  return Array.from({ length: cameras }, (_, i) => {
    const patterns = Math.ceil(bottom * (top / bottom) ** ((i + 0.5) / cameras));
    return createCamera({ width, height, count: patterns, seed: random.below(2 ** 31) });
  });
}

/** Validation pictures go through the user's camera alone, and so calibrate the model for it. */
function* estimatingSensor(
  scope: Scope,
  pause: () => Steps<void>,
  [own, ...others]: Camera[],
  examples: Examples,
  prior: PicturePrior,
  ownNoise: number,
): Steps<Sensor> {
  const basis = bindBasis(scope, prior, examples.channels);
  function through(camera: Camera, noise: number): Sensor['sense'] {
    const estimator = estimatorFor(camera, prior, noise);
    const estimate = bindFeatures(scope, camera, examples.channels, estimator);
    const noiseMap = noise > 0 && copyRows(scope, estimator.map);
    return (inputs, pictures, random) =>
      withScope((scratch) => {
        const z = allocateRows(scratch, pictures.rows, basis.rows);
        estimate(z, pictures);
        if (noiseMap) {
          const errors = allocateRows(scratch, pictures.rows, noiseMap.cols);
          fillNormal(errors.data, random, noise);
          matrixProduct(z, errors, noiseMap, { transposeB: true, beta: 1 });
        }
        matrixProduct(inputs, z, basis);
      });
  }
  yield* pause();
  const senseHeldOut = through(own, ownNoise / examples.unit);
  const pool: Sensor['sense'][] = [];
  for (const camera of others) {
    yield* pause();
    pool.push(through(camera, 0));
  }
  return {
    senseHeldOut,
    sense(inputs, pictures, random) {
      const most = Math.ceil(pictures.rows / PARTS);
      for (let first = 0; first < pictures.rows; first += most) {
        const count = Math.min(most, pictures.rows - first);
        const sense = random.uniform() < OWN_SHARE ? senseHeldOut : pool[random.below(pool.length)];
        sense(someRows(inputs, count, first), someRows(pictures, count, first), random);
      }
    },
  };
}

export function learnConvolutional(
  journal: Journal,
  camera: Camera,
  examples: Examples,
  { schedule, noise, classNames }: Plan,
  architecture: Architecture,
): Steps<ClassifierModel> {
  return stepsWithScope(function* (scope) {
    const prior = yield* journal.step(schedule.stage, () =>
      learnPrior(examples, schedule.augment, journal.random()),
    );
    const random = journal.random();
    const start = randomConvolutional(examples, architecture, examples.classes, random);
    const cameras = [camera, ...otherCameras(camera, random)];
    const pause = (): Steps<void> => journal.pause(schedule.stage);
    const sensor = yield* estimatingSensor(scope, pause, cameras, examples, prior, noise);
    const facts = readingFactsFor(camera, { ...examples, prior, noise });
    const finish = (fitted: Fitted): ClassifierModel => modelOf(facts, fitted, classNames);
    return finish(yield* fitNetwork(journal, examples, sensor, start, schedule, finish));
  });
}
