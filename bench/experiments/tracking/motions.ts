// Generated clips of a figure that moves in one of eight ways. Each clip has a place, size, pace,
// phase, shade, texture and ground of its own.
import { Random } from '../../../src/linalg/random.js';
import type { Box, Raster } from '../../../src/core/types.js';

export const STAGE = { width: 80, height: 64 };

/** Shifts are in widths of the figure; `turn` is in radians. */
interface Stance {
  x?: number;
  y?: number;
  scale?: number;
  turn?: number;
}

/** Each takes the time from the clip's middle, in frames at the usual pace, and an angle that cycles. */
export const MOTIONS: Record<string, (time: number, cycle: number) => Stance> = {
  left: (time) => ({ x: -0.08 * time }),
  right: (time) => ({ x: 0.08 * time }),
  rise: (time) => ({ y: -0.08 * time }),
  fall: (time) => ({ y: 0.08 * time }),
  sway: (_, cycle) => ({ x: 0.2 * Math.sin(cycle) }),
  hop: (_, cycle) => ({ y: 0.2 * Math.sin(cycle) }),
  pulse: (_, cycle) => ({ scale: 1 + 0.2 * Math.sin(cycle) }),
  rock: (_, cycle) => ({ turn: 0.5 * Math.sin(cycle) }),
};

const PERIOD = 10;

export interface MotionClip {
  frames: Raster[];
  boxes: Box[][];
}

export function motionClip(name: string, seed: number, length = 16): MotionClip {
  const random = new Random(seed, Object.keys(MOTIONS).indexOf(name));
  const within = (low: number, high: number): number => low + (high - low) * random.uniform();
  const waves = (most: number): ((x: number, y: number) => number) => {
    const [a, b, c, d] = [0, 1, 2, 3].map(() => within(-most, most));
    return (x, y) => Math.sin(a * x + b * y) * Math.cos(c * x + d * y);
  };
  const [side, pace, phase] = [within(13, 19), within(0.75, 1.25), within(0, 2 * Math.PI)];
  const [midX, midY, shade] = [within(26, 54), within(26, 38), within(0.7, 0.9)];
  const [pattern, texture] = [waves(0.5), waves(5)];
  const ground = new Float32Array(STAGE.width * STAGE.height).map(
    (_, i) => 0.3 + 0.2 * pattern(i % STAGE.width, Math.floor(i / STAGE.width)),
  );

  const clip: MotionClip = { frames: [], boxes: [] };
  for (let t = 0; t < length; t++) {
    const time = pace * (t - length / 2);
    const stance = MOTIONS[name](time, phase + (2 * Math.PI * time) / PERIOD);
    const { x = 0, y = 0, scale = 1, turn = 0 } = stance;
    const [centreX, centreY, radius] = [midX + side * x, midY + side * y, (scale * side) / 2];
    const [cos, sin] = [Math.cos(turn) / radius, Math.sin(turn) / radius];
    const data = ground.map((behind, i) => {
      const [dx, dy] = [
        (i % STAGE.width) + 0.5 - centreX,
        Math.floor(i / STAGE.width) + 0.5 - centreY,
      ];
      const [u, v] = [cos * dx + sin * dy, cos * dy - sin * dx];
      // An upright bar with arms.
      const [across, down] = [Math.abs(u), Math.abs(v)];
      const outside = Math.min(
        Math.max(across - 0.45, down - 1),
        Math.max(across - 1, Math.abs(v + 0.3) - 0.3),
      );
      const cover = Math.min(1, Math.max(0, 0.5 - outside * radius));
      return cover === 0 ? behind : behind + cover * (shade + 0.1 * texture(u, v) - behind);
    });
    clip.frames.push({ ...STAGE, data });
    clip.boxes.push([{ x: centreX - side / 2, y: centreY - side / 2, width: side, height: side }]);
  }
  return clip;
}

/** Clips of one motion, one after another. */
export function motionReel(name: string, seeds: number[]): MotionClip {
  const clips = seeds.map((seed) => motionClip(name, seed));
  return {
    frames: clips.flatMap(({ frames }) => frames),
    boxes: clips.flatMap(({ boxes }) => boxes),
  };
}
