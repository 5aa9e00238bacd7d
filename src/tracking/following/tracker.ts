import type { Camera } from '../../camera/camera.js';
import type { RawReadings } from '../../camera/readings.js';
import { checkChoice, checkInteger, checkList, checkOptions } from '../../core/check.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import { checkSeed, Random } from '../../linalg/random.js';
import type { Box, Matrix, Numbers, Raster, Size } from '../../core/types.js';
import { boxAround, checkBoxInside, clipped } from '../boxes.js';
import { Observer } from '../observer.js';
import { cameraSensor, frameSensor, type Sensor } from '../sensor.js';
import { checkTemplate, type Template } from '../templates/template.js';
import { BraunTarget } from './braun.js';
import type { Settings } from './motion.js';
import { normalTable, quickNormals } from './particles.js';
import { Scene } from './scene.js';
import type { Belief } from './target.js';

interface SharedOptions<Input> {
  /** What to look for, from {@link trainTemplate} or {@link roughTemplate}. */
  template: Template;
  /** Earlier frames, in time order. Targets may pass through them. Learning goes on from there. */
  background?: readonly Input[];
  /** Particles for each target; 1,000 if left out. */
  particles?: number;
  /** Chooses the particles' noise. */
  seed?: number;
}

/** The options of {@link createTracker} and {@link createFrameTracker}. */
export interface TrackerOptions<Input = RawReadings> extends SharedOptions<Input> {
  /** The target's place before the first step. Without it, the tracker searches. */
  box?: Box;
  /** `'braun'` is the dissertation's tracker, which works on differences between frames. */
  model?: 'adaptive' | 'braun';
}

/** The options of {@link createMultiTracker}. */
export interface MultiTrackerOptions extends SharedOptions<RawReadings> {
  /** Targets that are known before the first step. They get the ids from 1 up. */
  boxes?: readonly Box[];
  /** The most targets to follow at once; 32 if left out. */
  maxTargets?: number;
}

/** What a tracker believes of its target after a step. */
export interface TrackState {
  /** The part of the target that is in the picture. While there is no target, its last place. */
  box: Box;
  /** The probability that a target is there. */
  presence: number;
  /** In pixels for each frame. */
  velocity: {
    /** To the right. */
    x: number;
    /** Downwards. */
    y: number;
  };
}

/** Follows one target, a frame at a time. */
export interface Tracker<Input = RawReadings> {
  /** Takes in the next frame. If that is refused, the tracker is as it was. */
  step(frame: Input): TrackState;
  /** A row for each particle: the x and y of its centre, its width and its height. */
  particles(): Matrix<Float32Array>;
}

/** Finds and follows several targets, a frame at a time. */
export interface MultiTracker {
  /** Takes in the next frame, and lists the targets with a presence above 0.5. No id is reused. */
  step(readings: RawReadings): {
    /** The targets in this frame. */
    targets: (TrackState & {
      /** It stays the same while the target is held. */
      id: number;
    })[];
  };
  /** Every target's particles, as in `Tracker`. */
  particles(): Matrix<Float32Array>;
}

const SHARED_OPTIONS = ['template', 'background', 'particles', 'seed'] as const;

/** Apart from the streams that a camera's masks take from the same seed. */
const PARTICLE_STREAM = 600;

function prepare<Input>(
  sensor: Sensor<Input>,
  { template: given, background = [], particles = 1000, seed }: SharedOptions<Input>,
  maxTargets = 1,
): { observer: Observer<Input>; settings: Settings; earlier: Float64Array[] } {
  const template = checkTemplate('template', given);
  checkInteger('particles', particles, { min: 1 });
  checkLimit('particles', particles, LIMITS.particles, 'for each target');
  checkLimit('maxTargets x particles', maxTargets * particles, LIMITS.allParticles, 'in all');
  const random = new Random(checkSeed(seed), PARTICLE_STREAM);
  const observer = new Observer(sensor, template);
  const normals = normalTable(random);
  const normal = quickNormals(normals, random);
  const settings = { template, picture: sensor, particles, random, normals, normal };
  return { observer, settings, earlier: observer.convertAll('background', background) };
}

function stateOf({ box, presence, velocity }: Belief, picture: Size): TrackState {
  return { box: { ...clipped(box, picture) }, presence, velocity: { ...velocity } };
}

function particlesOf(beliefs: Belief[]): Matrix<Float32Array> {
  const clouds = beliefs.map(({ particles }) => particles.livingBoxes());
  const data = new Float32Array(clouds.reduce((total, { length }) => total + length, 0));
  clouds.reduce((at, cloud) => (data.set(cloud, at), at + cloud.length), 0);
  return { rows: data.length / 4, cols: 4, data };
}

function trackOne<Input>(sensor: Sensor<Input>, options: TrackerOptions<Input>): Tracker<Input> {
  const { model = 'adaptive' } = checkOptions(options, [...SHARED_OPTIONS, 'box', 'model']);
  checkChoice('model', model, ['adaptive', 'braun']);
  const box = options.box === undefined ? undefined : checkBoxInside('box', options.box, sensor);
  const { observer, settings, earlier } = prepare(sensor, options);
  if (model === 'braun') {
    const target = new BraunTarget(observer, settings, earlier.at(-1), box);
    return {
      step(frame) {
        target.step(frame);
        return stateOf(target, sensor);
      },
      particles: () => particlesOf([target]),
    };
  }

  const scene = new Scene(observer, settings, earlier, box ? [box] : [], 1);
  const { width, height } = settings.template;
  let last = box ?? boxAround(sensor.width / 2, sensor.height / 2, width, height);
  return {
    step(frame) {
      scene.step(frame);
      const target = scene.targets.at(0);
      if (!target)
        return { box: { ...clipped(last, sensor) }, presence: 0, velocity: { x: 0, y: 0 } };
      last = target.box;
      return stateOf(target, sensor);
    },
    particles: () => particlesOf(scene.targets),
  };
}

/**
 * Follows one target straight from a camera's readings, and reconstructs nothing. When its target
 * has gone, it searches for the next.
 *
 * @example
 * const tracker = createTracker(camera, { template, box, background });
 * const { box, presence } = tracker.step(readings);
 */
export function createTracker(camera: Camera, options: TrackerOptions): Tracker {
  return trackOne(cameraSensor(camera), options);
}

/** The same tracker on plain pictures of this size, for comparison. */
export function createFrameTracker(
  size: Size,
  options: TrackerOptions<Raster<Numbers>>,
): Tracker<Raster<Numbers>> {
  return trackOne(frameSensor(size), options);
}

/**
 * Finds and follows every target, straight from a camera's readings.
 *
 * @example
 * const tracker = createMultiTracker(camera, { template, background });
 * for (const { id, box } of tracker.step(readings).targets) console.log(id, box);
 */
export function createMultiTracker(camera: Camera, options: MultiTrackerOptions): MultiTracker {
  const sensor = cameraSensor(camera);
  checkOptions(options, [...SHARED_OPTIONS, 'boxes', 'maxTargets']);
  const { boxes = [], maxTargets = 32 } = options;
  const known = checkList('boxes', boxes).map((box, i) =>
    checkBoxInside(`boxes[${i}]`, box, sensor),
  );
  checkInteger('maxTargets', maxTargets, { min: Math.max(1, known.length) });
  checkLimit('maxTargets', maxTargets, LIMITS.targets, 'targets');
  const { observer, settings, earlier } = prepare(sensor, options, maxTargets);
  const scene = new Scene(observer, settings, earlier, known, maxTargets);

  const ids = new WeakMap<Belief, number>();
  let lastId = 0;
  function idOf(target: Belief): number {
    const id = ids.get(target) ?? ++lastId;
    ids.set(target, id);
    return id;
  }
  scene.targets.forEach(idOf);
  return {
    step(readings) {
      scene.step(readings);
      const present = scene.targets.filter(({ presence }) => presence > 0.5);
      return {
        targets: present.map((target) => ({ id: idOf(target), ...stateOf(target, sensor) })),
      };
    },
    particles: () => particlesOf(scene.targets),
  };
}
