// The space-time smashed filter (Kulkarni and Turaga, 2016). The difference between two frames'
// readings is the readings of their difference, so motion can be matched with no background at all.
import type { Camera } from '../../camera/camera.js';
import type { RawReadings } from '../../camera/readings.js';
import { checkList, checkOptions } from '../../core/check.js';
import { ArgumentRangeError } from '../../core/errors.js';
import { withScope } from '../../wasm/scope.js';
import { Observer } from '../observer.js';
import { cameraSensor } from '../sensor.js';
import { checkTemplate, type Template } from '../templates/template.js';
import { correlateAll } from './search.js';
import { checkScales, type SmashedClass, type SmashedOptions } from './smashed-filter.js';

/** The options of {@link classifyMotion}. */
export interface MotionOptions extends Pick<SmashedOptions, 'scales'> {
  /** One for each kind of motion, from `trainTemplate` with `method: 'space-time'`. */
  templates: readonly Template[];
}

export interface MotionClass extends SmashedClass {
  /** The middle frame of the best match, in which the target is at `box`. */
  frame: number;
}

/** A long clip is searched in overlapping parts, each with this many starts, to bound the memory. */
const STARTS = 16;

function checkMotions(given: readonly Template[]): Required<Template>[] {
  const templates = checkList('templates', given, { least: 1 }).map((each, label) => {
    const { motion, ...template } = checkTemplate(`templates[${label}]`, each);
    if (motion) return { ...template, motion };
    const expected = "a template trained with method: 'space-time'";
    throw new ArgumentRangeError(`templates[${label}]`, expected, 'one with no motion');
  });
  // A longer filter gathers more evidence, and would win for that alone.
  const durations = [...new Set(templates.map(({ motion }) => motion.duration))];
  if (durations.length === 1) return templates;
  throw new ArgumentRangeError('templates', 'one duration', durations.join(' and '));
}

/**
 * Tells which of several motions a clip shows, from its readings alone. It picks the template that
 * correlates best at any place, time, size and phase. Every frame comes through the same masks.
 *
 * @example
 * const { label, box, frame } = classifyMotion(camera, readings, { templates: [wave, jump] });
 */
export function classifyMotion(
  camera: Camera,
  readings: readonly RawReadings[],
  options: MotionOptions,
): MotionClass {
  const templates = checkMotions(checkOptions(options, ['templates', 'scales']).templates);
  const { duration } = templates[0].motion;
  const observer = new Observer(cameraSensor(camera), templates[0]);
  const frames = observer.convertAll('readings', readings);
  if (frames.length <= duration)
    throw new ArgumentRangeError(
      'readings',
      `at least ${duration + 1} frames`,
      String(frames.length),
    );
  const searches = templates.map((template) => ({
    stacks: { ...template, poses: template.motion.filters },
    sizes: checkScales(options.scales, template, camera),
  }));

  const matches: Omit<MotionClass, 'scores'>[] = [];
  for (let start = 0; start + duration < frames.length; start += STARTS) {
    withScope((scope) => {
      const changes = frames
        .slice(start + 1, start + STARTS + duration)
        .map((y, k) => observer.observe(scope, scope.copy('f64', y), frames[start + k]));
      searches.forEach(({ stacks, sizes }, label) =>
        withScope((scratch) =>
          correlateAll(scratch, changes, stacks, sizes, ({ best, frame }) => {
            if (label in matches && matches[label].score >= best.score) return;
            matches[label] = { ...best, label, frame: start + frame + (duration >> 1) };
          }),
        ),
      );
    });
  }
  const scores = Float64Array.from(matches, ({ score }) => score);
  return { ...matches.reduce((a, b) => (b.score > a.score ? b : a)), scores };
}
