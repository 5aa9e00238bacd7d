// The other way to classify readings, for comparison: make a picture, and classify that.
import { opticsOf, type Camera } from '../camera/camera.js';
import { checkOptions } from '../core/check.js';
import { RUN_OPTIONS, runSteps, type RunOptions, type Steps } from '../core/iteration.js';
import type { Numbers, Raster } from '../core/types.js';
import { normalise } from '../linalg/vector.js';
import { adjointOf } from '../operators/adjoint.js';
import { compose } from '../operators/compose.js';
import { waveletOperator } from '../operators/transforms.js';
import { entriesOf } from '../solvers/atoms.js';
import { emGampSteps, setUpEm } from '../solvers/message-passing/em-steps.js';
import { bindScaled, restoreUnit } from '../solvers/problem.js';
import { maxAbs } from '../wasm/kernels.js';
import { stepsWithScope, withScope, type Scope } from '../wasm/scope.js';
import { checkDbm, classifyPictures, type DbmModel } from './dbm/classifier.js';
import { checkCameraSize } from './inputs/examples.js';
import type { Classifications } from './network/predict.js';
import { readingRows, type ReadingBatch } from './inputs/readings.js';

/** Up to both of these, writing the operator out costs no more than probing it, and tells more. */
const [FEW_ROWS, FEW_ENTRIES] = [256, 2 ** 20];

/**
 * Reconstructs each picture by EM-GAMP in a two-level db4 basis, and classifies it with a DBM that
 * has seen only whole pictures. It is slower and less accurate than `trainClassifier`'s way.
 */
export function classifyReconstructed(
  dbm: DbmModel,
  camera: Camera,
  readings: Numbers | ReadingBatch,
  options: RunOptions = {},
): Classifications {
  checkOptions(options, RUN_OPTIONS);
  opticsOf(camera);
  const { width, height, channels } = checkDbm(dbm);
  checkCameraSize(camera, { width, height });
  const { readingCount } = camera;
  const rows = readingRows(readings, channels * readingCount);
  const levels = Math.min(2, Math.floor(Math.log2(Math.max(width, height))));
  const wavelets = waveletOperator({ width, height }, { wavelet: 'db4', levels });
  const operator = compose([camera.operator, adjointOf(wavelets)]);

  function* reconstructAll(scope: Scope): Steps<Raster[]> {
    const { A, unit } = bindScaled(scope, 'f32', operator);
    const small = A.rows <= FEW_ROWS && A.rows * A.cols <= FEW_ENTRIES;
    const setup = setUpEm(scope, 'f32', small ? { ...A, entries: entriesOf(scope, 'f32', A) } : A);
    const x = scope.allocate('f32', A.cols);
    const images = [];
    for (const row of rows) {
      const data = new Float32Array(channels * width * height);
      for (let channel = 0; channel < channels; channel++) {
        const part = row.slice(channel * readingCount, (channel + 1) * readingCount);
        withScope((own) => {
          const y = own.input('readings', 'f32', part);
          if (maxAbs(y) === 0) return;
          const yUnit = normalise(y);
          runSteps(emGampSteps(own, { A, y }, x.fill(0), {}, setup), {});
          restoreUnit(x, yUnit / unit);
          data.set(wavelets.adjoint(x.read()), channel * width * height);
        });
      }
      images.push({ width, height, channels, data });
      if (yield { stage: 'reconstructing', fraction: images.length / rows.length, residual: 0 })
        break;
    }
    return images;
  }
  return classifyPictures(dbm, runSteps(stepsWithScope(reconstructAll), options));
}
