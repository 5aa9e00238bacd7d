// Correlation filters, each from examples of one pose and examples of clutter. A target has length 1.
import type { Random } from '../core/random.js';
import { meanOf } from '../core/statistics.js';
import { planRfft2, type Complex } from '../transforms/plans.js';
import { halfSpectrumLength } from '../transforms/real-strips.js';
import type { Pixels } from '../wasm/array.js';
import { combine, dot, multiply } from '../wasm/kernels.js';
import { withScope } from '../wasm/scope.js';
import type { Grid } from './cells.js';

export interface Lesson {
  grid: Grid;
  targets: Float32Array[];
  clutter: Float32Array[];
  random: Random;
}

/** How much OT-MACH cares for each of its three aims. Each spectrum is scaled to a mean of 1. */
export interface TradeOff {
  /** Little response to white noise, which is what compression adds. */
  noise: number;
  /** A sharp peak: little correlation energy. */
  sharpness: number;
  /** The same response to every example. */
  similarity: number;
}

export function meanCells(examples: Float32Array[]): Float32Array {
  const total = new Float64Array(examples[0].length);
  for (const cells of examples) for (let i = 0; i < total.length; i++) total[i] += cells[i];
  return Float32Array.from(total, (sum) => sum / examples.length);
}

/** The mean target, with each frequency divided by what `divisor` makes of the power spectra. */
function weighFrequencies(
  { grid: { cols, rows }, targets }: Lesson,
  divisor: (
    powerOf: (examples: Float32Array[]) => Float32Array,
    spread: Float32Array,
  ) => Float32Array,
): Float32Array {
  return withScope((scope) => {
    const plan = planRfft2(scope, 'f32', cols, rows);
    const cells = scope.allocate('f32', cols * rows);
    const [re, im, total] = [0, 1, 2].map(() =>
      scope.allocate('f32', rows * halfSpectrumLength(cols)),
    );
    const spectrum: Complex<Pixels> = { re, im };
    function powerOf(examples: Float32Array[]): Float32Array {
      total.fill(0);
      for (const example of examples) {
        plan.forward(spectrum, cells.set(example));
        for (const part of [re, im]) {
          multiply(part, part, part);
          combine(total, 1, total, 1 / examples.length, part);
        }
      }
      return total.read();
    }
    const mean = meanCells(targets);
    const spread = powerOf(targets.map((target) => target.map((value, i) => value - mean[i])));
    const divisors = divisor(powerOf, spread);
    total.set(divisors.map((value) => 1 / value));
    plan.forward(spectrum, cells.set(mean));
    for (const part of [re, im]) multiply(part, part, total);
    plan.inverse(cells, spectrum);
    return cells.read();
  });
}

/** H = μ/(D + S), with D the clutter's power and S the targets' variance. Compression adds white noise to D. */
export function machFilter(lesson: Lesson): Float32Array {
  // A target of length 1 has a mean power of 1, and that is the power given to the white noise.
  return weighFrequencies(lesson, (powerOf, spread) =>
    powerOf(lesson.clutter).map((power, i) => 1 + power + spread[i]),
  );
}

/** H = μ/(α + β·D + γ·S), with D the targets' own power. */
export function tradeOffFilter(lesson: Lesson, weights: TradeOff): Float32Array {
  return weighFrequencies(lesson, (powerOf, spread) => {
    const energy = powerOf(lesson.targets);
    const [beta, gamma] = [
      weights.sharpness / meanOf(energy),
      weights.similarity / (meanOf(spread) || 1),
    ];
    return energy.map((power, i) => weights.noise + beta * power + gamma * spread[i]);
  });
}

const SVM_PASSES = 30;

/** The hinge loss of each class counts this much in all. A wide margin stands up to noise. */
const SVM_COST = 10;

/** The weights of a linear support vector machine, by coordinate descent on its dual. */
export function svmFilter({ targets, clutter, random }: Lesson): Float32Array {
  const size = targets[0].length;
  // An empty window is always clutter, and the last value of each example carries the bias.
  const others = [new Float32Array(size), ...clutter];
  return withScope((scope) => {
    const weights = scope.zeros('f32', size + 1);
    const examples = [targets, others].flatMap((group, isClutter) =>
      group.map((cells) => {
        const x = scope
          .allocate('f32', size + 1)
          .fill(1)
          .set(cells);
        const limit = SVM_COST / group.length;
        return { x, label: isClutter ? -1 : 1, energy: dot(x, x), limit, dual: 0 };
      }),
    );
    for (let pass = 0; pass < SVM_PASSES; pass++) {
      for (const index of random.sample(examples.length)) {
        const { x, label, energy, limit, dual } = examples[index];
        const next = Math.min(limit, Math.max(0, dual + (1 - label * dot(weights, x)) / energy));
        if (next !== dual) combine(weights, 1, weights, (next - dual) * label, x);
        examples[index].dual = next;
      }
    }
    return weights.subarray(0, size).read();
  });
}
