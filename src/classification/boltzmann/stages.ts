// How a restricted machine is started and trained, and how a deep one is built from them, after
// Salakhutdinov and Hinton, "Deep Boltzmann Machines" (2009).
import { asPart, type Steps } from '../../core/iteration.js';
import { sumRows } from '../../linalg/block.js';
import type { Random } from '../../linalg/random.js';
import { dot } from '../../wasm/kernels.js';
import { stepsWithScope, withScope, type Scope } from '../../wasm/scope.js';
import { allocateRows } from '../inputs/rows.js';
import { randomLayer } from '../network/network.js';
import type { Journal } from '../training/journal.js';
import { learnCouplings, type Lessons, type VisibleData } from './learn.js';
import {
  bindMachine,
  conditionalMean,
  drawLayer,
  type Couplings,
  type VisibleUnits,
} from './machine.js';

export interface DeepLessons {
  hidden: number[];
  /** For each layer alone, and then for all together. */
  pretrainingEpochs: number;
  jointEpochs: number;
  batchSize: number;
}

/** Few units on at a time make features that are easier to classify, and products that are faster. */
export const ACTIVITY = 0.1;

const RATE = { binary: 0.1, gaussian: 0.02 };

/** The squared length of a row for which that rate is meant. Longer rows overshoot, shorter crawl. */
const USUAL_ENERGY = 100;

/** The size of a hidden unit's input at the start. */
const FIRST_INPUT = 0.2;

const JOINT_RATE_SHARE = 0.05;

const logit = (p: number): number => Math.log(p / (1 - p));

/** The mean row, the mean squared length of a row, and a learning rate that suits the data. */
function survey(
  data: VisibleData,
  size: number,
  visible: VisibleUnits,
  random: Random,
): { mean: Float32Array; energy: number; rate: number } {
  return withScope((scope) => {
    const count = Math.min(data.rows.length, 1000);
    const rows = allocateRows(scope, count, size);
    data.fill(
      rows,
      random.sample(data.rows.length, count).map((i) => data.rows[i]),
      random,
    );
    const energy = dot(rows.data, rows.data) / count;
    // Half an example on and half off, so that no unit is certain.
    const mean = sumRows(scope.allocate('f32', size), rows)
      .read()
      .map((total) => (total + 0.5) / (count + 1));
    return { mean, energy, rate: RATE[visible] / Math.max(0.25, energy / USUAL_ENERGY) };
  });
}

export function learnRestricted(
  journal: Journal,
  data: VisibleData,
  visible: VisibleUnits,
  [size, hidden]: number[],
  lessons: Omit<Lessons, 'rate'> & { rate?: number },
): Steps<Couplings> {
  return journal.stage(() => {
    const { activity = 0.5 } = lessons;
    const random = journal.random();
    const { mean, energy, rate } = survey(data, size, visible, random);
    const { weights, bias } = randomLayer(
      size,
      hidden,
      FIRST_INPUT * Math.sqrt(size / (energy + 1)),
      random,
    );
    // Biases that start at the data's means leave the weights free to learn what varies.
    const biases = [
      visible === 'binary' ? mean.map(logit) : mean.fill(0),
      bias.fill(logit(activity)),
    ];
    const start = { visible, weights: [weights], biases };
    // Nothing bounds a Gaussian unit, so the pull of all its hidden units together must not overshoot.
    const stable = visible === 'binary' ? rate : Math.min(rate, 0.3 / (1 + hidden * activity ** 2));
    return learnCouplings(journal, start, data, { ...lessons, rate: lessons.rate ?? stable });
  });
}

/** The hidden states that a trained restricted machine draws for its data. */
function hiddenData(
  scope: Scope,
  below: VisibleData,
  couplings: Couplings,
  gains: Lessons['gains'],
): VisibleData {
  const machine = { ...bindMachine(scope, couplings), gains };
  return {
    rows: below.rows,
    fill: (out, list, random) =>
      withScope((scratch) => {
        const input = allocateRows(scratch, list.length, machine.biases[0].length);
        below.fill(input, list, random);
        conditionalMean(machine, 1, [input], out);
        drawLayer(machine, 1, out, out, random);
      }),
  };
}

/**
 * In the whole machine a middle layer has input from both sides. So while it has only one
 * neighbour, in pre-training, that one counts double. Its two biases are then averaged.
 */
export function learnDeep(
  journal: Journal,
  data: VisibleData,
  visible: VisibleUnits,
  size: number,
  lessons: DeepLessons,
): Steps<Couplings> {
  const { hidden, pretrainingEpochs, jointEpochs, batchSize } = lessons;
  const common = { batchSize, activity: ACTIVITY, gibbsSteps: 1 };
  const sizes = [size, ...hidden];
  const shareAt = (layer: number): number => (0.75 * layer) / hidden.length;
  return stepsWithScope(function* (scope) {
    const stack: Couplings[] = [];
    for (let layer = 0, input = data; layer < hidden.length; layer++) {
      const gains = { up: layer < hidden.length - 1 ? 2 : 1, down: layer > 0 ? 2 : 1 };
      const stage = `pre-training layer ${layer + 1}`;
      const alone = { ...common, stage, epochs: pretrainingEpochs, persistent: false, gains };
      const steps = learnRestricted(
        journal,
        input,
        layer === 0 ? visible : 'binary',
        sizes.slice(layer),
        alone,
      );
      stack.push(yield* asPart(steps, shareAt(layer), shareAt(layer + 1)));
      input = hiddenData(scope, input, stack[layer], gains);
    }
    const biases = stack.map(({ biases: [, own] }, layer) => {
      const other = stack.at(layer + 1)?.biases[0] ?? own;
      return own.map((value, i) => (value + other[i]) / 2);
    });
    const start = {
      visible,
      weights: stack.map(({ weights }) => weights[0]),
      biases: [stack[0].biases[0], ...biases],
    };
    const joint = journal.stage(() => {
      const rate = JOINT_RATE_SHARE * survey(data, size, visible, journal.random()).rate;
      const together = {
        batchSize,
        stage: 'joint training',
        epochs: jointEpochs,
        persistent: true,
        gibbsSteps: 2,
        rate,
      };
      return learnCouplings(journal, start, data, together);
    });
    return yield* asPart(joint, 0.75, 1);
  });
}
