// How a target's particles start and move. Lengths are shares of its side, √area, so that the same
// numbers suit any size of picture.
import type { Random } from '../../linalg/random.js';
import type { Box, Size } from '../../core/types.js';
import { driftParticles } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';
import { areaOf } from '../boxes.js';
import type { Template } from '../templates/template.js';
import { FIELDS, GROWTH, Particles, SCALE, STRETCH, VX, VY, X, Y } from './particles.js';

/** What all of a tracker's targets share. */
export interface Settings {
  template: Template;
  picture: Size;
  particles: number;
  random: Random;
  normals: Float32Array;
  /** One of those `normals`. */
  normal: () => number;
}

/** Standard deviations of the change in one frame. */
const NOISE = { place: 0.015, velocity: 0.004, scale: 0.015, stretch: 0.005, growth: 0.001 };

/** This share of the particles moves with this many times the noise, for sudden turns and stops. */
const [JOLT_SHARE, JOLT] = [0.05, 4];

/** In a frame, growth fades by this share, and the shape returns this far towards its first. */
const RELAXATION = 0.02;

/** Standard deviations at the start. One particle in five ignores the template's velocity. */
const START = { leastSpeed: 0.01, anySpeed: 0.12, growth: 0.005, scale: 0.07, stretch: 0.04 };

/** If the box is only `approximate`, its size is in doubt too. */
export function startParticles(settings: Settings, box: Box, approximate: boolean): Particles {
  const { normal, template } = settings;
  const particles = new Particles(settings.particles, box);
  const { values } = particles;
  const side = Math.sqrt(areaOf(box));
  for (let at = 0; at < values.length; at += FIELDS) {
    const usual = (at / FIELDS) % 5 !== 4;
    const { x, y, spread } = usual ? template.velocity : { x: 0, y: 0, spread: START.anySpeed };
    values[at + VX] = side * (x + Math.max(START.leastSpeed, spread) * normal());
    values[at + VY] = side * (y + Math.max(START.leastSpeed, spread) * normal());
    values[at + GROWTH] = START.growth * normal();
    if (!approximate) continue;
    values[at + SCALE] += START.scale * normal();
    values[at + STRETCH] += START.stretch * normal();
  }
  return particles;
}

/** Moves the particles of the target in `box` on by a frame. It started in `first`. */
export function moveParticles(
  settings: Settings,
  { values }: Particles,
  box: Box,
  first: Box,
): void {
  const { normals, random, picture } = settings;
  const side = Math.sqrt(areaOf(box));
  withScope((scope) => {
    const moved = scope.copy('f32', values);
    driftParticles(
      moved,
      scope.copy('f32', normals),
      random.bits(),
      side * NOISE.place,
      side * NOISE.velocity,
      NOISE.scale,
      NOISE.stretch,
      NOISE.growth,
      JOLT_SHARE,
      JOLT,
      RELAXATION,
      Math.log(first.width / first.height) / 2,
      Math.log(Math.max(picture.width, picture.height)),
    );
    moved.read(values);
  });
}

const TRIALS = 200;

/** The box itself, and then boxes of other places and sizes, as far off as `reach` says. */
export function scatterAround({ normal }: Settings, box: Box, reach: number): Particles {
  const trials = new Particles(TRIALS, box);
  const { values } = trials;
  for (let at = FIELDS; at < values.length; at += FIELDS) {
    values[at + X] += 0.25 * reach * box.width * normal();
    values[at + Y] += 0.25 * reach * box.height * normal();
    values[at + SCALE] += 0.3 * reach * normal();
  }
  return trials;
}
