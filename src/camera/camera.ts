import { checkRaster, checkSize, nonFiniteError } from '../core/check-arrays.js';
import { checkChoice, checkInteger, checkObject, checkOptions } from '../core/check.js';
import { ArgumentRangeError, ArgumentTypeError, describe } from '../core/errors.js';
import { checkLimit, LIMITS } from '../core/limits.js';
import { extremesOf } from '../core/statistics.js';
import type { Numbers, Raster } from '../core/types.js';
import { mean, rms } from '../linalg/vector.js';
import { bindOperator } from '../operators/bind.js';
import type { Operator } from '../operators/operator.js';
import type { Pixels } from '../wasm/array.js';
import { affine, findNonFinite } from '../wasm/kernels.js';
import { withScope, type Scope } from '../wasm/scope.js';
import { blockwise } from './blocks/blockwise.js';
import { applyDetector, checkDetector, type DetectorOptions } from './detector.js';
import { FAMILIES } from './families/index.js';
import type { Exposure, Family, Patterns } from './patterns.js';
import { exposuresFor, maskOf, maskOperator, READOUTS } from './readout.js';
import type { CameraOptions, CameraSpec, PatternFamily } from './spec.js';

/** A single-pixel camera: which masks it shows, in which order, and how they are read out. */
export interface Camera {
  /** Of a mask and of the picture, in pixels. */
  readonly width: number;
  /** Of a mask and of the picture, in pixels. */
  readonly height: number;
  /** The number of patterns. */
  readonly count: number;
  /** The number of masks shown, and so of readings for each channel: `count` times the masks for a pattern. */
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
export class Optics {
  private built: Patterns | undefined;

  constructor(
    readonly spec: CameraSpec,
    private readonly family: Family,
    readonly exposures: Exposure[],
  ) {}

  /** Built on first use, so a camera that is only checked, saved or sent costs next to nothing. */
  get patterns(): Patterns {
    return (this.built ??= this.family.patterns(this.spec));
  }
}

const opticsByCamera = new WeakMap<Camera, Optics>();

/** Checks that the argument `name` is a camera. */
export function opticsOf(camera: Camera, name = 'camera'): Optics {
  const optics = opticsByCamera.get(camera);
  if (!optics) throw new ArgumentTypeError(name, 'the result of createCamera', describe(camera));
  return optics;
}

function familyOf(name: PatternFamily, { blockSize }: CameraOptions): Family {
  return blockSize === undefined ? FAMILIES[name] : blockwise(FAMILIES[name]);
}

function resolveSpec(options: CameraOptions): CameraSpec {
  const { width, height, masks, readout = 'signed' } = checkObject('options', options);
  const { patterns = masks === undefined ? 'scrambled-hadamard' : 'custom' } = options;
  const family = familyOf(
    checkChoice('patterns', patterns, Object.keys(FAMILIES) as PatternFamily[]),
    options,
  );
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

function idealReadings(
  scope: Scope,
  { width, height, operator }: Camera,
  image: Raster<Numbers>,
): Pixels {
  const { channels, data } = checkRaster('image', image);
  if (image.width !== width || image.height !== height) {
    throw new ArgumentRangeError(
      'image',
      `the camera's size, ${width}x${height}`,
      `${image.width}x${image.height}`,
    );
  }
  checkLimit('the readings', channels * operator.rows, LIMITS.values, 'values');
  const scene = scope.input('image.data', 'f32', data);
  const readings = scope.allocate('f32', channels * operator.rows);
  const masks = bindOperator(scope, 'f32', operator);
  for (let channel = 0; channel < channels; channel++) {
    masks.apply(readings.part(channel, masks.rows), scene.part(channel, masks.cols));
  }
  return readings;
}

/** Photons can be counted only behind masks that never go below 0. */
export function checkMasksOfLight(camera: Camera): void {
  const { spec, exposures } = opticsOf(camera);
  if (exposures[0].bias > 0 || (spec.masks && extremesOf(spec.masks.data)[0] >= 0)) return;
  const hint =
    spec.patterns === 'k-space' ? undefined : "Give the camera readout: 'paired' or 'binary'.";
  throw new ArgumentRangeError('photons', 'masks that never go below 0', 'signed masks', hint);
}

/** The readings' standard deviation, without the first pattern's: it is often all ones. */
function spreadOf(scope: Scope, readings: Pixels, { count, readingCount }: Camera): number {
  const channels = readings.length / readingCount;
  let variance = 0;
  for (let channel = 0; channel < channels && count > 1; channel++) {
    const rest = scope.copy(
      'f64',
      readings.part(channel, readingCount).subarray(readingCount / count),
    );
    affine(rest, 1, rest, -mean(rest));
    variance += rms(rest) ** 2 / channels;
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
  const family = familyOf(spec.patterns, spec);
  const exposures = exposuresFor(spec, family);
  const optics = new Optics(spec, family, exposures);
  const readingCount = count * exposures.length;

  const camera = Object.freeze<Camera>({
    width,
    height,
    count,
    readingCount,
    operator: maskOperator(optics),

    get spec() {
      return structuredClone(spec);
    },

    mask(k) {
      checkInteger('k', k, { min: 0, below: readingCount });
      return { width, height, data: maskOf(optics.patterns, exposures, width * height, k) };
    },

    measure(image, detector = {}) {
      const faults = checkDetector(detector);
      if (faults.photons !== undefined) checkMasksOfLight(camera);
      return withScope((scope) => {
        const readings = idealReadings(scope, camera, image);
        applyDetector(scope, readings, faults, () => spreadOf(scope, readings, camera));
        const wrong = findNonFinite(readings);
        if (wrong >= 0) throw nonFiniteError("the scene's readings", readings.view(), wrong);
        return readings.read();
      });
    },

    first: (n) =>
      createCamera({ ...spec, count: checkInteger('count', n, { min: 1, max: count }) }),
  });
  opticsByCamera.set(camera, optics);
  return camera;
}
