// The linear estimate of a picture with the least squared error under a prior. If a camera reads
// the components as B = Uᵀ·S·V, the estimate is z = (readings − mean)·Vᵀ·S(S² + σ²)⁻¹·U, where σ²
// is the detector's noise and the prior's detail on one reading.
import type { Camera } from '../../camera/camera.js';
import { Random } from '../../core/random.js';
import { copyMatrix, transposeInto } from '../../linalg/block.js';
import { matrixProduct, productOf } from '../../linalg/product.js';
import { decomposeSingular } from '../../linalg/svd.js';
import { fillNormal, norm, rescale, rms } from '../../linalg/vector.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { allocateRows, asRow, copyRows, readRows, scaleRows, type Rows } from '../inputs/rows.js';
import type { ReadingFacts } from '../model.js';
import { measureRows, type Features } from '../training/features.js';
import type { PicturePrior } from './prior.js';

/** All that depends on the camera: z = features·rotation. */
export interface Estimator {
  features: Features;
  rotation: Rows;
}

/** White pictures that measure the masks' size. */
const PROBES = 16;

/** What a model with a prior says of the readings of this camera. */
export function readingFactsFor(
  camera: Camera,
  {
    channels,
    unit,
    prior,
    noise,
  }: Required<Pick<ReadingFacts, 'channels' | 'unit' | 'prior' | 'noise'>>,
): ReadingFacts {
  return withScope((scope) => {
    const [centre, changes] = [asRow(prior.mean), prior.components].map(
      (rows) => measureRows(scope, camera, copyRows(scope, rows)).data,
    );
    const mean = Float64Array.from(centre.read(), (value) => value * unit);
    const readingSize = (unit * Math.hypot(norm(centre), norm(changes))) / Math.sqrt(mean.length);
    return { camera: camera.spec, channels, mean, unit, readingSize, prior, noise };
  });
}

/** `noise` is that of a raw reading, in the prior's units. */
export function bindEstimator(
  owner: Scope,
  camera: Camera,
  prior: PicturePrior,
  noise: number,
): Estimator {
  return withScope((scope) => {
    const probes = allocateRows(scope, PROBES, prior.mean.length);
    fillNormal(probes.data, new Random(0));
    const detail = prior.rest * rms(measureRows(scope, camera, probes).data);
    const [mean, B] = [asRow(prior.mean), prior.components].map((rows) =>
      measureRows(scope, camera, copyRows(scope, rows)),
    );
    const { values, left, right } = decomposeSingular(scope, B);
    const scales = values.map((value) => value / (value ** 2 + detail ** 2 + noise ** 2 || 1));
    scaleRows(right as Rows, scales);
    return {
      features: { mean: mean.data.read(), map: readRows(right as Rows), scales },
      rotation: copyMatrix(owner, 'f32', left),
    };
  });
}

/** The components as the network takes pictures: over the spread, with channels side by side. */
export function bindBasis(owner: Scope, prior: PicturePrior, channels: number): Rows {
  const { rows, cols } = prior.components;
  const basis = allocateRows(owner, rows, cols);
  withScope((scope) => {
    const planes = scope.copy('f32', prior.components.data);
    for (let i = 0; i < rows; i++) {
      transposeInto(
        { rows: cols / channels, cols: channels, data: basis.data.part(i, cols) },
        { rows: channels, cols: cols / channels, data: planes.part(i, cols) },
      );
    }
  });
  rescale(basis.data, 1 / prior.spread, basis.data);
  return basis;
}

/** Writes the estimates, less the mean picture, for rows of a camera's features. */
export function drawEstimates(out: Rows, features: Rows, rotation: Rows, basis: Rows): void {
  withScope((scope) => matrixProduct(out, productOf(scope, features, rotation), basis));
}

/** The map from rows of (readings − mean)/unit to the network's inputs. */
export function bindEstimate(
  owner: Scope,
  camera: Camera,
  prior: PicturePrior,
  noise: number,
): (out: Rows, readings: Rows) => void {
  const { features, rotation } = bindEstimator(owner, camera, prior, noise);
  const basis = bindBasis(owner, prior, prior.mean.length / (camera.width * camera.height));
  const map = copyRows(owner, features.map);
  return (out, readings) =>
    withScope((scope) =>
      drawEstimates(out, productOf(scope, readings, map, { transposeB: true }), rotation, basis),
    );
}
