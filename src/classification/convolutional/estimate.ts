// The linear estimate of a picture with the least squared error under a prior. If a camera reads
// the components as B, the estimate is z = (readings − mean)·Bᵀ(B·Bᵀ + σ²I)⁻¹, where σ² is the
// detector's noise and the prior's detail on one reading.
import type { Camera } from '../../camera/camera.js';
import { streamOf } from '../../camera/families/draws.js';
import { copyMatrix, diagonalOf, fillDiagonal, transposeInto } from '../../linalg/block.js';
import { factorCholesky, solveFactoredMany } from '../../linalg/cholesky.js';
import { lowerGramOf, matrixProduct, productOf } from '../../linalg/product.js';
import { norm, rescale, rms } from '../../linalg/vector.js';
import { drawPlusMinus } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { measureRows } from '../inputs/measure.js';
import { allocateRows, asRow, copyRows, readRows, type Rows } from '../inputs/rows.js';
import type { ReadingFacts } from '../model.js';
import type { Features } from '../training/features.js';
import type { PicturePrior } from './prior.js';

/** White pictures that measure the masks' size. */
const PROBES = 16;

/** σ² is held within this factor of the trace of B·Bᵀ, so that Float64 can factor their sum. */
const RANGE = 1e12;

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

/** The map from a camera's readings to z. `noise` is that of a raw reading, in the prior's units. */
export function estimatorFor(
  camera: Camera,
  prior: PicturePrior,
  noise: number,
): Pick<Features, 'mean' | 'map'> {
  return withScope((scope) => {
    // From the frozen generator, so that a saved model answers alike in every release.
    const probes = allocateRows(scope, PROBES, prior.mean.length);
    drawPlusMinus(probes.data, streamOf(scope, 0));
    const detail = prior.rest * rms(measureRows(scope, camera, probes).data);
    const [mean, map] = [asRow(prior.mean), prior.components].map((rows) =>
      measureRows(scope, camera, copyRows(scope, rows)),
    );
    const B = copyMatrix(scope, 'f64', map);
    const gram = lowerGramOf(scope, B, false);
    const [squares, trace] = [diagonalOf(gram), norm(B.data) ** 2 || 1];
    const variance = Math.min(trace * RANGE, Math.max(trace / RANGE, detail ** 2 + noise ** 2));
    fillDiagonal(gram, (i) => squares[i] + variance);
    factorCholesky(gram);
    solveFactoredMany(gram, B);
    map.data.set(B.data);
    return { mean: mean.data.read(), map: readRows(map) };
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

/** The map from rows of (readings − mean)/unit to the network's inputs. */
export function bindEstimate(
  owner: Scope,
  camera: Camera,
  prior: PicturePrior,
  noise: number,
): (out: Rows, readings: Rows) => void {
  const map = copyRows(owner, estimatorFor(camera, prior, noise).map);
  const basis = bindBasis(owner, prior, prior.mean.length / (camera.width * camera.height));
  return (out, readings) =>
    withScope((scope) =>
      matrixProduct(out, productOf(scope, readings, map, { transposeB: true }), basis),
    );
}
