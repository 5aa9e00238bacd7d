import { checkIndices } from '../../core/check-arrays.js';
import { checkChoice, checkObject } from '../../core/check.js';
import type { AsyncRunOptions, RunOptions, Steps } from '../../core/iteration.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import type { FloatArray, Numbers } from '../../core/types.js';
import type { OperatorLike } from '../../operators/bind.js';
import { maxAbs } from '../../wasm/kernels.js';
import type { ScaledProblem } from '../problem.js';
import {
  solve,
  solveAsync,
  type Outcome,
  type SolutionFor,
  type Solver,
  type SolverResult,
} from '../solve.js';
import { checkNoise } from './channels.js';
import { emGampSteps, type EmSettings } from './em-steps.js';
import { checkProportion, readVariance, type Variances } from './gamp.js';
import { checkForest } from './priors/forest.js';
import {
  checkMixture,
  extentOf,
  inUnits,
  type BernoulliGaussianPrior,
  type MixturePrior,
} from './priors/mixture-prior.js';
import type { Component } from './priors/mixture.js';
import type { MarkovTreePrior } from './priors/tree-prior.js';
import { checkStopping, STOPPING_OPTIONS, type StoppingOptions } from './stopping.js';

/** The options of {@link emGamp}. */
export interface EmGampOptions extends StoppingOptions {
  /** The group of each value of x, counted from 0. Each group gets a prior of its own. */
  groups?: Numbers;
  /**
   * The parent of each value, or −1, as `waveletParents` gives. It then also learns how a value's
   * component depends on its parent's: a hidden Markov tree.
   */
  parents?: Numbers;
  /**
   * The prior to start from, which also sets the family: spikes stay spikes, and means of 0 stay 0.
   * The default is a spike and three Gaussians of mean 0.
   */
  prior?: BernoulliGaussianPrior | MixturePrior;
  /** The noise's standard deviation, if it is known. */
  noise?: number;
}

/** What {@link emGamp} learns beside x. */
export interface Learned extends Variances {
  /** The standard deviation of what x leaves unexplained in a reading. */
  noise: number;
  /** One prior for each group, in the form that `gamp` takes. */
  priors: MixturePrior[];
  /** With `parents`: the whole prior, in the form that `gamp` takes. Absent if y is 0. */
  tree?: MarkovTreePrior;
}

/** The posterior mean of x, with the model that was learned for it. */
export type EmGampResult<Data = FloatArray> = SolverResult<Data> & Learned;

function checkSettings({ A, y, xUnit, yUnit }: ScaledProblem, options: EmGampOptions): EmSettings {
  const { groups, parents, prior, noise } = options;
  if (prior !== undefined) {
    checkChoice('prior.kind', checkObject('prior', prior).kind, [
      'bernoulli-gaussian',
      'gaussian-mixture',
    ]);
    if (maxAbs(y) > 0) checkProportion(extentOf(checkMixture(prior)).size / xUnit);
    if (parents !== undefined)
      checkLimit(
        'prior.components',
        checkMixture(prior).length,
        LIMITS.treeComponents,
        'components in a tree',
      );
  }
  return {
    ...checkStopping(options),
    groups:
      groups === undefined ? undefined : checkIndices('groups', groups, LIMITS.groups, A.cols),
    parents: parents === undefined ? undefined : checkForest('parents', parents, A.cols),
    start: prior && inUnits(checkMixture(prior), xUnit),
    noiseVariance: checkNoise('noise', noise, yUnit),
  };
}

function asPrior(components: Component[], unit: number): MixturePrior {
  return {
    kind: 'gaussian-mixture',
    components: components.map(({ weight, mean, variance }) => ({
      weight,
      mean: mean * unit,
      std: Math.sqrt(variance) * unit,
    })),
  };
}

const EM_GAMP: Solver<EmGampOptions, Learned> = {
  options: ['groups', 'parents', 'prior', 'noise', ...STOPPING_OPTIONS],
  start(scope, problem, x, options) {
    const { xUnit, yUnit } = problem;
    const settings = checkSettings(problem, options);
    const { groups, parents } = settings;
    const steps = emGampSteps(scope, problem, x, settings);
    return (function* (): Steps<Outcome & Learned> {
      const { variance, noiseVariance, mixtures, transitions, ...outcome } = yield* steps;
      const tree: MarkovTreePrior | undefined = parents &&
        transitions && {
          kind: 'markov-tree',
          parents,
          ...(groups && { groups }),
          mixtures: mixtures.map((components, group) => ({
            components: asPrior(components, xUnit).components,
            transitions: transitions[group],
          })),
        };
      return {
        ...outcome,
        variance: readVariance(variance, xUnit),
        noise: Math.sqrt(noiseVariance) * yUnit,
        priors: mixtures.map((components) => asPrior(components, xUnit)),
        ...(tree && { tree }),
      };
    })();
  },
  atZero(problem, options) {
    const { groups = [0] } = checkSettings(problem, options);
    const length = [...groups].reduce((most, group) => Math.max(most, group)) + 1;
    return {
      variance: new Float64Array(problem.A.cols),
      noise: options.noise ?? 0,
      priors: Array.from({ length }, () => asPrior([{ weight: 1, mean: 0, variance: 0 }], 1)),
    };
  },
};

/** `gamp` with nothing to tune: it learns the prior and the noise by expectation-maximisation. */
export function emGamp<A extends OperatorLike, Y extends Numbers>(
  A: A,
  y: Y,
  options: EmGampOptions & RunOptions = {},
): EmGampResult<SolutionFor<A, Y>> {
  return solve(EM_GAMP, A, y, options);
}

/** `emGamp`, yielding to the event loop. */
export function emGampAsync<A extends OperatorLike, Y extends Numbers>(
  A: A,
  y: Y,
  options: EmGampOptions & AsyncRunOptions = {},
): Promise<EmGampResult<SolutionFor<A, Y>>> {
  return solveAsync(EM_GAMP, A, y, options);
}
