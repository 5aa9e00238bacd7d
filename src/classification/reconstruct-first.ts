// The other way to classify readings, for comparison: make a picture, and classify that.
import { opticsOf, type Camera } from '../camera/camera.js';
import { checkOptions } from '../core/check.js';
import { RUN_OPTIONS, runSteps, type RunOptions, type Steps } from '../core/iteration.js';
import type { Numbers, Raster } from '../core/types.js';
import { adjointOf } from '../operators/adjoint.js';
import { compose } from '../operators/compose.js';
import { waveletOperator } from '../operators/transforms.js';
import { emGamp } from '../solvers/index.js';
import { checkDbm, classifyPictures, type DbmModel } from './dbm/classifier.js';
import { checkCameraSize } from './inputs/examples.js';
import type { Classifications } from './network/predict.js';
import { readingRows, type ReadingBatch } from './inputs/readings.js';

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
  const A = compose([camera.operator, adjointOf(wavelets)]);

  function* reconstructAll(): Steps<Raster[]> {
    const images = [];
    for (const row of rows) {
      const data = new Float32Array(channels * width * height);
      for (let channel = 0; channel < channels; channel++) {
        const y = new Float32Array(row.slice(channel * readingCount, (channel + 1) * readingCount));
        data.set(wavelets.adjoint(emGamp(A, y).x), channel * width * height);
      }
      images.push({ width, height, channels, data });
      if (yield { stage: 'reconstructing', fraction: images.length / rows.length, residual: 0 })
        break;
    }
    return images;
  }
  return classifyPictures(dbm, runSteps(reconstructAll(), options));
}
