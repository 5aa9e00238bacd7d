import { checkFinite, checkRaster, checkSize } from '../core/check-arrays.js';
import { checkChoice, checkInteger, checkObject, checkOptions } from '../core/check.js';
import { ArgumentRangeError, ArgumentTypeError, describe } from '../core/errors.js';
import { checkLimit, LIMITS } from '../core/limits.js';
import { varianceOf } from '../core/statistics.js';
import type { Numbers, Raster } from '../core/types.js';
import { bindOperator } from '../operators/bind.js';
import type { Operator } from '../operators/operator.js';
import { withScope } from '../wasm/scope.js';
import { applyDetector, checkDetector, type DetectorOptions } from './detector.js';
import { FAMILIES } from './families/index.js';
import type { Patterns } from './patterns.js';
import { exposuresFor, maskOperator, READOUTS, type Exposure } from './readout.js';
import type { CameraOptions, CameraSpec, PatternFamily } from './spec.js';

/** A single-pixel camera: which masks it shows, in which order, and how they are read out. */
export interface Camera {
  readonly width: number;
  readonly height: number;
  /** The number of patterns. */
  readonly count: number;
  /** The number of masks shown, and so of readings for each channel: twice `count` when paired. */
  readonly readingCount: number;
  /** A copy of the camera's definition. `createCamera(camera.spec)` is the same camera. */
  readonly spec: CameraSpec;
  /** The linear map from one channel's pixels to its ideal readings. */
  readonly operator: Operator;
  /** The mask behind reading k. */
  mask(k: number): Raster;
  /** Reading k is the sum of `mask(k)` times the scene. Channels come one after another. */
  measure(image: Raster<Numbers>, detector?: DetectorOptions): Float32Array;
  /** The camera that stopped after `count` patterns. */
  first(count: number): Camera;
}

/** The side of a camera that only the library sees. */
export interface Optics {
  readonly patterns: Patterns;
  readonly exposures: Exposure[];
}

const opticsByCamera = new WeakMap<Camera, Optics>();

/** Checks that the argument `name` is a camera. */
export function opticsOf(camera: Camera, name = 'camera'): Optics {
  const optics = opticsByCamera.get(camera);
  if (!optics) throw new ArgumentTypeError(name, 'the result of createCamera', describe(camera));
  return optics;
}

function resolveSpec(options: CameraOptions): CameraSpec {
  const { width, height, masks, readout = 'signed' } = checkObject('options', options);
  const { patterns = masks === undefined ? 'scrambled-hadamard' : 'custom' } = options;
  const family =
    FAMILIES[checkChoice('patterns', patterns, Object.keys(FAMILIES) as PatternFamily[])];
  checkOptions(options, [
    'width',
    'height',
    'patterns',
    'readout',
    'rate',
    'count',
    ...family.options,
  ]);
  checkChoice('readout', readout, READOUTS);
  return { width, height, patterns, readout, ...family.resolve(options, checkSize(width, height)) };
}

function idealReadings({ width, height, operator }: Camera, image: Raster<Numbers>): Float32Array {
  const { channels, data } = checkRaster('image', image);
  if (image.width !== width || image.height !== height) {
    throw new ArgumentRangeError(
      'image',
      `the camera's size, ${width}x${height}`,
      `${image.width}x${image.height}`,
    );
  }
  checkLimit('the readings', channels * operator.rows, LIMITS.values, 'values');
  return withScope((scope) => {
    const scene = scope.input('image.data', 'f32', data);
    const readings = scope.allocate('f32', channels * operator.rows);
    const masks = bindOperator(scope, 'f32', operator);
    for (let channel = 0; channel < channels; channel++) {
      masks.apply(readings.part(channel, masks.rows), scene.part(channel, masks.cols));
    }
    return readings.read();
  });
}

/** The readings' standard deviation, without the first pattern's: it is often all ones. */
function spreadOf(readings: Float32Array, { count, readingCount }: Camera): number {
  const channels = readings.length / readingCount;
  let variance = 0;
  for (let start = 0; start < readings.length; start += readingCount) {
    variance +=
      varianceOf(readings.subarray(start + readingCount / count, start + readingCount)) / channels;
  }
  return Math.sqrt(variance);
}

/**
 * Describes a camera.
 *
 * @example
 * const camera = createCamera({ width: 256, height: 256, rate: 0.1, seed: 1 });
 * const readings = camera.measure(scene);
 */
export function createCamera(options: CameraOptions): Camera {
  const spec = resolveSpec(options);
  const { width, height, count } = spec;
  const patterns = FAMILIES[spec.patterns].patterns(spec);
  const exposures = exposuresFor(spec.readout, patterns);
  const readingCount = count * exposures.length;

  const camera = Object.freeze<Camera>({
    width,
    height,
    count,
    readingCount,
    operator: maskOperator(spec, patterns, exposures),

    get spec() {
      return structuredClone(spec);
    },

    mask(k) {
      checkInteger('k', k, { min: 0, below: readingCount });
      const { bias, gain } = exposures[k % exposures.length];
      const data = patterns.pattern(Math.floor(k / exposures.length));
      for (let i = 0; i < data.length; i++) data[i] = bias + gain * data[i];
      return { width, height, data };
    },

    measure(image, detector = {}) {
      const faults = checkDetector(detector);
      const readings = idealReadings(camera, image);
      applyDetector(readings, faults, () => spreadOf(readings, camera));
      checkFinite("the scene's readings", readings);
      return readings;
    },

    first: (n) =>
      createCamera({ ...spec, count: checkInteger('count', n, { min: 1, max: count }) }),
  });
  opticsByCamera.set(camera, { patterns, exposures });
  return camera;
}
