// One trial: a random scene, camera and noise, and what each guess at the noise would cost.
import { createCamera, type CameraOptions } from '../../src/camera/index.js';
import { linearProblem } from '../../src/camera/problem.js';
import { checkReadings } from '../../src/camera/readings.js';
import { runSteps } from '../../src/core/iteration.js';
import { Random } from '../../src/linalg/random.js';
import { varianceOf } from '../../src/core/statistics.js';
import { splitIntoComponents } from '../../src/imaging/components.js';
import { chooseMethod } from '../../src/imaging/methods.js';
import { firstLook } from '../../src/imaging/survey/first-look.js';
import { withScope } from '../../src/wasm/scope.js';
import { randomScene } from './scenes.js';

/** The shares of noise that are tried. */
export const SHARES = [0, 0.15, 0.4, 0.7, 0.92];

export interface Trial {
  cues: number[];
  /** The true share of noise. */
  share: number;
  /** For each of SHARES, the dB lost against the best of them. */
  losses: number[];
}

const SCRAMBLED: Partial<CameraOptions> = { patterns: 'scrambled-hadamard' };
const FAST_FAMILIES: Partial<CameraOptions>[] = [
  SCRAMBLED,
  SCRAMBLED,
  SCRAMBLED,
  SCRAMBLED,
  { patterns: 'walsh', order: 'variable-density' },
  { patterns: 'walsh', order: 'zig-zag' },
  { patterns: 'walsh', order: 'cake-cutting' },
  { patterns: 'fourier' },
  { patterns: 'haar' },
  { patterns: 'gaussian', blockSize: 8 },
];

/** Errors below this share of the scene's variance, 50 dB down, all count as perfect. */
const PERFECT = 1e-5;

export function runTrial(seed: number): Trial | undefined {
  const random = new Random(seed);
  const pick = <Value>(values: Value[]): Value => values[random.below(values.length)];
  const between = (low: number, high: number): number => low * (high / low) ** random.uniform();
  const side = pick([16, 20, 32, 32, 45, 64, 64, 64, 64, 90, 128, 128, 128, 128, 178]);
  const family =
    side <= 20 && random.below(2) === 0 ? { patterns: 'bernoulli' as const } : pick(FAST_FAMILIES);
  const rate = pick([1, random.uniform(), between(0.02, 1), between(0.02, 1), between(0.02, 1)]);
  const camera = createCamera({ width: side, height: side, rate, ...family });
  const scene = randomScene(random, side);
  const variance = varianceOf(scene.data);
  if (variance < 1e-5) return undefined;

  return withScope((scope) => {
    const problemFor = (noise: number) =>
      linearProblem(scope, camera, checkReadings(camera, camera.measure(scene, { noise, seed })));
    const clean = problemFor(0);
    if (!(clean.unit * clean.noiseGain > 0)) return undefined;
    // Noise as strong as this in each pixel of a complete capture, against the scene's own spread.
    const strength = random.below(3) === 0 ? 0 : between(0.01, 2);
    const noise = (strength * Math.sqrt(variance)) / (clean.unit * clean.noiseGain);
    const problem = strength === 0 ? clean : problemFor(noise);
    const { job } = splitIntoComponents(scope, problem, camera, false);
    const { errors, cues } = runSteps(firstLook(scope, job, problem));
    if (!cues || errors[0] === 0) return undefined;

    const start = job.x.read();
    const scores = SHARES.map((share) => {
      job.x.set(start);
      runSteps(
        chooseMethod({ quality: 'fast' }).run(scope, job, {
          errors,
          noise: [errors[0] * Math.sqrt(share)],
        }),
      );
      const error = job.x.read().map((value, i) => problem.unit * value - scene.data[i]);
      return 10 * Math.log10(varianceOf(error) / variance + PERFECT);
    });
    const share = Math.min(1, ((noise * problem.noiseGain) / errors[0]) ** 2);
    return {
      cues: cues[0],
      share,
      losses: scores.map((score) => score - Math.min(...scores)),
    };
  });
}
