// Correlation filters, each from examples of one pose and examples of clutter. A target has length 1.
import type { Random } from '../../linalg/random.js';
import { meanOf } from '../../core/statistics.js';
import { planRfft2, type Complex } from '../../transforms/plans.js';
import { halfSpectrumLength } from '../../transforms/strips/real.js';
import type { Pixels } from '../../wasm/array.js';
import { combine, dot, multiply } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';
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

interface Spectra {
  /** The examples' mean power. */
  powerOf: (examples: Float32Array[]) => Float32Array;
  /** Their variance. */
  spreadOf: (examples: Float32Array[]) => Float32Array;
  /** The example, with each frequency multiplied by its gain. */
  weigh: (example: Float32Array, gains: Float32Array) => Float32Array;
}

export function meanCells(examples: Float32Array[]): Float32Array {
  return withScope((scope) => {
    const [total, one] = [0, 1].map(() => scope.zeros('f32', examples[0].length));
    for (const cells of examples) combine(total, 1, total, 1 / examples.length, one.set(cells));
    return total.read();
  });
}

/** Runs `body` with the FFT of one grid. Powers and gains have a value for each frequency. */
function withSpectra<Result>({ cols, rows }: Grid, body: (spectra: Spectra) => Result): Result {
  return withScope((scope) => {
    const plan = planRfft2(scope, 'f32', cols, rows);
    const cells = scope.allocate('f32', cols * rows);
    const [re, im, total] = [0, 1, 2].map(() =>
      scope.allocate('f32', rows * halfSpectrumLength(cols)),
    );
    const spectrum: Complex<Pixels> = { re, im };
    function powerOf(examples: Float32Array[], centre?: Pixels): Float32Array {
      total.fill(0);
      for (const example of examples) {
        cells.set(example);
        if (centre) combine(cells, 1, cells, -1, centre);
        plan.forward(spectrum, cells);
        for (const part of [re, im]) {
          multiply(part, part, part);
          combine(total, 1, total, 1 / examples.length, part);
        }
      }
      return total.read();
    }
    return body({
      powerOf,
      spreadOf: (examples) => powerOf(examples, scope.copy('f32', meanCells(examples))),
      weigh(example, gains) {
        total.set(gains);
        plan.forward(spectrum, cells.set(example));
        for (const part of [re, im]) multiply(part, part, total);
        plan.inverse(cells, spectrum);
        return cells.read();
      },
    });
  });
}

/** H = μ/(D + S), with D the clutter's power and S the targets' variance. Compression adds white noise to D. */
export function machFilter({ grid, targets, clutter }: Lesson): Float32Array {
  return withSpectra(grid, ({ powerOf, spreadOf, weigh }) => {
    const spread = spreadOf(targets);
    // A target of length 1 has a mean power of 1, and that is the power given to the white noise.
    const gains = powerOf(clutter).map((power, i) => 1 / (1 + power + spread[i]));
    return weigh(meanCells(targets), gains);
  });
}

/** T = α + β·D + γ·S, with D the targets' own power: what each frequency of a filter costs. */
function costsOf(
  { powerOf, spreadOf }: Spectra,
  targets: Float32Array[],
  weights: TradeOff,
): Float32Array {
  const [energy, spread] = [powerOf(targets), spreadOf(targets)];
  const [beta, gamma] = [
    weights.sharpness / meanOf(energy),
    weights.similarity / (meanOf(spread) || 1),
  ];
  return energy.map((power, i) => weights.noise + beta * power + gamma * spread[i]);
}

/** OT-MACH: H = μ/T. */
export function tradeOffFilter({ grid, targets }: Lesson, weights: TradeOff): Float32Array {
  return withSpectra(grid, (spectra) => {
    const gains = costsOf(spectra, targets, weights).map((cost) => 1 / cost);
    return spectra.weigh(meanCells(targets), gains);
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

/**
 * The maximum-margin correlation filter (Rodriguez and others, 2013): the least Σ T·|H|² plus hinge
 * loss. That is a support vector machine on examples whose spectra are divided by √T.
 */
export function maxMarginFilter(lesson: Lesson, weights: TradeOff): Float32Array {
  return withSpectra(lesson.grid, (spectra) => {
    const costs = costsOf(spectra, lesson.targets, weights);
    const usual = meanOf(costs);
    const gains = costs.map((cost) => Math.sqrt(usual / cost));
    const whiten = (cells: Float32Array): Float32Array => spectra.weigh(cells, gains);
    const [targets, clutter] = [lesson.targets, lesson.clutter].map((group) => group.map(whiten));
    return whiten(svmFilter({ ...lesson, targets, clutter }));
  });
}
