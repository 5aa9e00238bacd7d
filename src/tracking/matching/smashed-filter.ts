// The smashed filter on a single frame: as a map of scores, and as a classifier.
import type { Camera } from '../../camera/camera.js';
import type { RawReadings } from '../../camera/readings.js';
import { checkNumbers } from '../../core/check-arrays.js';
import { checkInteger, checkList, checkNumber, checkOptions } from '../../core/check.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import type { Box, Numbers, Raster, Size } from '../../core/types.js';
import { withScope } from '../../wasm/scope.js';
import { Background } from '../background.js';
import { Observer } from '../observer.js';
import { cameraSensor } from '../sensor.js';
import { paint } from '../templates/cells.js';
import { checkTemplate, type Template } from '../templates/template.js';
import { correlateAll, findMatches, scaleLimits, scalesFor, type Match } from './search.js';

/** The options that {@link smashedFilter} and {@link smashedClassify} share. */
export interface SmashedOptions {
  /** Readings of earlier frames. Without them, the scene is taken to be a target on a flat ground. */
  background?: readonly RawReadings[];
  /** Sizes to try, as multiples of the template's. Its own range if left out. */
  scales?: Numbers;
}

/** One scale and pose. The score at (column, row) is for `box`, moved by that many `step`s. */
export interface ScoreMap {
  /** The correlations, in standard deviations of their noise. */
  scores: Raster;
  /** The place of the score at (0, 0). */
  box: Box;
  /** The pixels from one score to the next, across and down. */
  step: Size;
  /** The index of the template's pose. */
  pose: number;
}

/** The best match of all, and the maps that it came from. */
export interface SmashedResult extends Match {
  /** One for each scale and pose. */
  maps: ScoreMap[];
}

export interface SmashedClass extends Match {
  /** The index of the best template. */
  label: number;
  /** Each template's best score. */
  scores: Float64Array;
}

/** So many of a template's peaks are measured exactly. */
const EXACT_MATCHES = 4;

/** The sizes that a user gave, or else the template's own. */
export function checkScales(
  scales: Numbers | undefined,
  template: Template,
  picture: Size,
): number[] {
  const limits = scaleLimits(template, picture);
  const sizes = scales
    ? Array.from(checkNumbers('scales', scales), (s, i) => checkNumber(`scales[${i}]`, s, limits))
    : scalesFor(template, picture);
  checkLimit(
    'scales',
    checkInteger('scales.length', sizes.length, { min: 1 }),
    LIMITS.scales,
    'sizes',
  );
  return sizes;
}

function prepare(
  camera: Camera,
  readings: RawReadings,
  template: Template,
  { background = [], scales }: SmashedOptions,
): { observer: Observer<RawReadings>; y: Float64Array; still?: Float64Array; sizes: number[] } {
  const observer = new Observer(cameraSensor(camera), template);
  const earlier = observer.convertAll('background', background);
  const sizes = checkScales(scales, template, camera);
  const still = earlier.length > 0 ? new Background(earlier).values : undefined;
  return {
    observer,
    y: withScope((scope) => observer.convert(scope, readings).read()),
    still,
    sizes,
  };
}

/**
 * The fast smashed filter: the correlation of `template` with the scene at every place and several
 * sizes, estimated from the readings. Scores are in standard deviations of their noise.
 *
 * @example
 * const { box, score } = smashedFilter(camera, readings, { template, background });
 */
export function smashedFilter(
  camera: Camera,
  readings: RawReadings,
  options: SmashedOptions & { template: Template },
): SmashedResult {
  checkOptions(options, ['template', 'background', 'scales']);
  const template = checkTemplate('template', options.template);
  const { observer, y, still, sizes } = prepare(camera, readings, template, options);
  const maps: ScoreMap[] = [];
  const peaks: Match[] = [];
  withScope((scope) => {
    correlateAll(
      scope,
      [observer.observe(scope, scope.copy('f64', y), still)],
      template,
      sizes,
      (found) => {
        const { scores, cols, rows, stride, first, step, best } = found;
        const data = new Float32Array(cols * rows);
        for (let row = 0; row < rows; row++)
          data.set(scores.subarray(row * stride, row * stride + cols).view(), row * cols);
        maps.push({
          scores: { width: cols, height: rows, data },
          box: first,
          step,
          pose: best.pose,
        });
        peaks.push(best);
      },
    );
  });
  return { ...peaks.reduce((a, b) => (b.score > a.score ? b : a)), maps };
}

/**
 * The smashed filter as a classifier. Of the `templates` it picks the one that, at its best place,
 * size, pose and strength, leaves the least of the readings unexplained.
 *
 * @example
 * const { label, box } = smashedClassify(camera, readings, { templates: [car, walker] });
 */
export function smashedClassify(
  camera: Camera,
  readings: RawReadings,
  options: SmashedOptions & { templates: readonly Template[] },
): SmashedClass {
  checkOptions(options, ['templates', 'background', 'scales']);
  const matches = checkList('templates', options.templates, { least: 1 }).map((given, label) => {
    const template = checkTemplate(`templates[${label}]`, given);
    const { observer, y, still, sizes } = prepare(camera, readings, template, options);
    const peaks = withScope((scope) =>
      findMatches(scope, observer.observe(scope, scope.copy('f64', y), still), template, sizes),
    );
    const exact = peaks.slice(0, EXACT_MATCHES).map((peak) =>
      withScope((scope) => {
        const guess = observer.blank(scope);
        paint(guess, template, scope.copy('f32', template.poses[peak.pose]), peak.box);
        return {
          ...peak,
          label,
          score: observer.observe(scope, scope.copy('f64', y), still, guess).knownScore,
        };
      }),
    );
    return exact.reduce((a, b) => (b.score > a.score ? b : a));
  });
  const scores = Float64Array.from(matches, ({ score }) => score);
  return { ...matches.reduce((a, b) => (b.score > a.score ? b : a)), scores };
}
