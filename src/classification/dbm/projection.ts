// Turns a first layer W that takes pictures into one that takes a camera's features.
import type { Camera } from '../../camera/camera.js';
import { rowOf, transposeOf } from '../../linalg/block.js';
import { productOf } from '../../linalg/product.js';
import { norm, rescale } from '../../linalg/vector.js';
import { operatorNorm } from '../../operators/norm.js';
import { dot } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import type { Examples } from '../inputs/examples.js';
import { measureRows } from '../inputs/measure.js';
import {
  allocateRows,
  asRow,
  centre,
  copyRows,
  readRows,
  scaleRows,
  type Rows,
} from '../inputs/rows.js';
import { withFirstLayer, type Network } from '../network/network.js';
import { bindFeatures, sampleFor, type Features } from '../training/features.js';
import type { PictureNetwork } from './classifier.js';

export const PROJECTIONS = ['corrected', 'dissertation'] as const;
export type Projection = (typeof PROJECTIONS)[number];

export interface Adaptation {
  camera: Camera;
  examples: Examples;
  features: Features;
  noise: number;
}

/** The new weights, one row to add to the bias, and the share of the inputs' variance that is lost. */
type Projector = (
  scope: Scope,
  W: Rows,
  to: Adaptation,
) => { weights: Rows; shift: Rows; lost: number };

/**
 * The linear estimate of each unit's input with the least squared error: (ΦCΦᵀ + σ²I)⁻¹ΦCW for
 * pictures of covariance C. Features are uncorrelated, so the inverse is one division for each.
 */
const corrected: Projector = (scope, W, { camera, examples, features, noise }) => {
  const sample = sampleFor(scope, camera, examples);
  const seen = allocateRows(scope, sample.rows, features.map.rows);
  bindFeatures(scope, camera, examples.channels, features)(seen, sample);
  const inputs = productOf(scope, sample, W);
  const shift = asRow(centre(scope, inputs));
  const weights = productOf(scope, seen, inputs, { transposeA: true, alpha: 1 / sample.rows });
  const columns = transposeOf(scope, seen).data;
  const variances = features.scales.map((scale, i) => {
    const column = columns.part(i, sample.rows);
    return dot(column, column) / sample.rows + ((scale * noise) / examples.unit) ** 2;
  });
  const inverses = variances.map((variance) => 1 / (variance + 1e-12));
  const kept = inverses.reduce(
    (total, inverse, i) => total + inverse * norm(rowOf(weights, i)) ** 2,
    0,
  );
  const lost = Math.max(0, 1 - (kept * sample.rows) / (norm(inputs.data) ** 2 || 1));
  scaleRows(weights, inverses);
  return { weights, shift, lost };
};

/** ΦW on the raw readings (Braun 2016, equation 6.1), with Φ scaled to a norm of 1. */
const dissertation: Projector = (scope, W, { camera, features }) => {
  const energy = operatorNorm(camera.operator) ** 2;
  const projected = measureRows(scope, camera, transposeOf(scope, W) as Rows);
  const options = { transposeB: true, alpha: 1 / (energy || 1) };
  const [weights, shift] = [features.map, asRow(features.mean)].map((rows) =>
    productOf(scope, copyRows(scope, rows), projected, options),
  );
  scaleRows(
    weights,
    features.scales.map((scale) => scale ** -2),
  );
  return { weights, shift, lost: 1 };
};

/**
 * Fine-tuning takes its full steps once this share is lost. A network that has lost less has less
 * to learn again, and large steps would undo what it knows.
 */
const MUCH_LOST = 0.125;
const LEAST_PACE = 0.1;

/** The network for the camera's features, and the factor on the learning rate that suits it. */
export function projectNetwork(
  { network, unit }: PictureNetwork,
  to: Adaptation,
  projection: Projection,
): { network: Network; pace: number } {
  return withScope((scope) => {
    const W = copyRows(scope, network.layers[0].weights);
    rescale(W.data, to.examples.unit / unit, W.data);
    const { weights, shift, lost } = { corrected, dissertation }[projection](scope, W, to);
    return {
      network: withFirstLayer(network, ({ bias }) => ({
        weights: readRows(weights),
        bias: shift.data.read().map((value, i) => value + bias[i]),
      })),
      pace: Math.min(1, Math.max(LEAST_PACE, Math.sqrt(lost / MUCH_LOST))),
    };
  });
}
