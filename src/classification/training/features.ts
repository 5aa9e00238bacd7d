// A network does not see raw readings, whose scales differ wildly from camera to camera. It sees
// their principal components, partly whitened: features = (readings − mean)·directionsᵀ·scales.
// The map is linear, so it ends up inside the first layer.
import type { Camera } from '../../camera/camera.js';
import { meanOf } from '../../core/statistics.js';
import type { Matrix } from '../../core/types.js';
import { someRows } from '../../linalg/block.js';
import { matrixProduct, productOf } from '../../linalg/product.js';
import { sparseProduct } from '../../linalg/sparse-product.js';
import { rms } from '../../linalg/vector.js';
import { bindOperator } from '../../operators/bind.js';
import { addColumnNoise, maxAbs } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { sampleOf, type Examples } from '../inputs/examples.js';
import { eachPlane, measureRows } from '../inputs/measure.js';
import { principalAxes } from '../inputs/principal.js';
import {
  addBias,
  allocateRows,
  asRow,
  centre,
  copyRows,
  readRows,
  scaleRows,
  type Rows,
} from '../inputs/rows.js';
import { modelOf, type ClassifierModel } from '../model.js';
import type { Fitted } from '../network/fit.js';
import type { Sensor } from '../network/learner.js';
import { withFirstLayer } from '../network/network.js';

export interface Features {
  /** The mean readings, of pictures as `Examples` holds them. */
  mean: Float32Array;
  /** A row for each feature: a unit direction among the readings, times its scale. */
  map: Matrix<Float32Array>;
  scales: Float64Array;
}

const MOST_FEATURES = 512;

/** A feature's spread is its component's to this power: 0 would whiten fully. */
const KEPT_POWER = 0.35;

/** Components below this share of the readings' size are rounding error. */
const ROUNDING = 2e-6;

/** Up to this many values, one matrix from pictures to features is faster than the camera. */
const DIRECT_VALUES = 2 ** 20;

/** Pictures that are sensed together ahead of training. */
const SENSED = 256;

/** Scales for components of these spreads, which give features of mean square 1. */
function scalesFor(spreads: Float64Array): Float64Array {
  // The total light behind 0/1 masks dwarfs all else, so the first is held to twice the second.
  const ceiling = 2 * (spreads.at(1) ?? Infinity);
  const wanted = spreads.map((spread) => Math.min(spread, ceiling) ** KEPT_POWER);
  const size = Math.sqrt(meanOf(wanted.map((value) => value * value)));
  return wanted.map((value, i) => value / size / spreads[i]);
}

/** At most `count` features of the rows of `sample`, which it centres. `noise` is on each value. */
export function principalFeatures(sample: Rows, count: number, noise: number): Features {
  return withScope((scope) => {
    const level = maxAbs(sample.data) || 1;
    const mean = centre(scope, sample).read();
    const { axes, spreads } = principalAxes(scope, sample, count, 'f64');
    const real = spreads.filter((spread) => spread > ROUNDING * Math.max(level, spreads[0]));
    const kept = real.length > 0 ? real : Float64Array.of(level);
    const scales = scalesFor(kept.map((spread) => Math.hypot(spread, noise)));
    const map = someRows(axes, scales.length);
    scaleRows(map, scales);
    return { mean, scales, map: readRows(map) };
  });
}

/** The pictures from which a camera's statistics are taken. */
export function sampleFor(scope: Scope, camera: Camera, examples: Examples): Rows {
  return sampleOf(scope, examples, Math.ceil(2 ** 25 / (examples.channels * camera.readingCount)));
}

/** `noise` is that of a raw reading of the user's pictures. */
export function findFeatures(camera: Camera, examples: Examples, noise: number): Features {
  return withScope((scope) => {
    const readings = measureRows(scope, camera, sampleFor(scope, camera, examples));
    return principalFeatures(readings, MOST_FEATURES, noise / examples.unit);
  });
}

/** From pictures to (readings − mean)·mapᵀ. */
export function bindFeatures(
  scope: Scope,
  camera: Camera,
  channels: number,
  features: Pick<Features, 'mean' | 'map'>,
): (out: Rows, pictures: Rows) => void {
  const [mean, map] = [asRow(features.mean), features.map].map((rows) => copyRows(scope, rows));
  const shift = productOf(scope, mean, map, { transposeB: true, alpha: -1 }).data;
  const values = channels * camera.width * camera.height;
  const direct = values * map.rows <= DIRECT_VALUES && allocateRows(scope, map.rows, values);
  if (direct) eachPlane(direct, map, channels, bindOperator(scope, 'f32', camera.operator).adjoint);
  return (out, pictures) => {
    if (direct) sparseProduct(out, pictures, direct, { transposeB: true });
    else
      withScope((scratch) =>
        matrixProduct(out, measureRows(scratch, camera, pictures), map, { transposeB: true }),
      );
    addBias(out, shift);
  };
}

/** The examples, and what shows a network their features. Unless they `vary`, each is sensed once. */
export function senseExamples(
  scope: Scope,
  camera: Camera,
  examples: Examples,
  features: Features,
  { noise, vary }: { noise: number; vary: boolean },
): { seen: Examples; sensor: Sensor } {
  const apply = bindFeatures(scope, camera, examples.channels, features);
  const { pictures, unit } = examples;
  // Features that outnumber the pixels would take more memory than the pictures do.
  const once = !vary && features.map.rows <= pictures.cols;
  const rows = once ? allocateRows(scope, pictures.rows, features.map.rows) : pictures;
  for (let first = 0; once && first < rows.rows; first += SENSED) {
    const count = Math.min(SENSED, rows.rows - first);
    apply(someRows(rows, count, first), someRows(pictures, count, first));
  }
  // The directions are orthonormal, so white noise on the readings stays independent.
  const spreads = scope.copy(
    'f32',
    features.scales.map((scale) => (scale * noise) / unit),
  );
  const sense: Sensor['sense'] = (inputs, batch, random) => {
    if (once) inputs.data.set(batch.data);
    else apply(inputs, batch);
    if (noise > 0) addColumnNoise(inputs.data, spreads, inputs.cols, random.bits());
  };
  return { seen: { ...examples, pictures: rows }, sensor: { sense } };
}

/** The model that takes the camera's raw readings, for a network that takes these features. */
export function readingModel(
  camera: Camera,
  examples: Examples,
  { mean, map }: Pick<Features, 'mean' | 'map'>,
  { network, history }: Fitted,
  classNames?: string[],
): ClassifierModel {
  const { channels, unit } = examples;
  const readingSize =
    unit *
    withScope((scope) => rms(measureRows(scope, camera, sampleOf(scope, examples, 64)).data));
  const folded = withFirstLayer(network, ({ weights, bias }) =>
    withScope((scope) => {
      const product = productOf(scope, copyRows(scope, map), copyRows(scope, weights), {
        transposeA: true,
      });
      return { weights: readRows(product), bias };
    }),
  );
  const facts = {
    camera: camera.spec,
    channels,
    mean: Float64Array.from(mean, (value) => value * unit),
    unit,
    readingSize,
  };
  return modelOf(facts, { network: folded, history }, classNames);
}
