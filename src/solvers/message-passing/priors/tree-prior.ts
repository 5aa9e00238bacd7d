// A hidden Markov tree as users describe it.
import { checkIndices, checkNumbers } from '../../../core/check-arrays.js';
import { checkChoice, checkNumber, checkOptions } from '../../../core/check.js';
import { ArgumentTypeError, describe } from '../../../core/errors.js';
import { checkLimit, LIMITS } from '../../../core/limits.js';
import type { Numbers } from '../../../core/types.js';
import { checkForest } from './forest.js';
import { groupedPrior } from './grouped-prior.js';
import { MarkovTree, normalised } from './markov-tree.js';
import { checkComponents, extentOf, inUnits, type MixturePrior } from './mixture-prior.js';
import { Mixture } from './mixture.js';
import type { PriorRecipe } from './priors.js';

/** Each value comes from a mixture, by a component that depends on the one that its parent took. */
export interface MarkovTreePrior {
  /** Chooses this prior. */
  kind: 'markov-tree';
  /** The parent of each value, or −1 for a root, as `waveletParents` gives. */
  parents: Numbers;
  /** Which of the `mixtures` each value has. The first, if left out. */
  groups?: Numbers;
  /** All with the same number of components. */
  mixtures: {
    /** The weights, all above 0, are a root's chances. For other values they are only a first guess. */
    components: MixturePrior['components'];
    /** `transitions[j][k]`: the chance of component k, if the parent took j. Only ratios in a row count. */
    transitions: Numbers[];
  }[];
}

function checkArray<Item>(name: string, list: Item[]): Item[] {
  if (Array.isArray(list) && list.length > 0) return Array.from(list);
  throw new ArgumentTypeError(name, 'an array that is not empty', describe(list));
}

function checkTransitions(name: string, rows: Numbers[], states: number): number[][] {
  checkChoice(`${name}.length`, checkArray(name, rows).length, [states]);
  return Array.from(rows, (given, j) => {
    const row = Array.from(checkNumbers(`${name}[${j}]`, given, states), (chance, k) =>
      checkNumber(`${name}[${j}][${k}]`, chance, { min: 0 }),
    );
    checkNumber(
      `the sum of ${name}[${j}]`,
      row.reduce((a, b) => a + b),
      { above: 0 },
    );
    return normalised(row);
  });
}

export function treeRecipe(prior: MarkovTreePrior, unknowns: number): PriorRecipe {
  checkOptions(prior, ['kind', 'parents', 'groups', 'mixtures'], 'prior');
  const parents = checkForest('prior.parents', prior.parents, unknowns);
  const given = checkArray('prior.mixtures', prior.mixtures);
  checkLimit('prior.mixtures', given.length, LIMITS.groups, 'mixtures');
  let states: number | undefined;
  const checked = given.map((mixture, group) => {
    const name = `prior.mixtures[${group}]`;
    const { components, transitions } = checkOptions(mixture, ['components', 'transitions'], name);
    const parts = checkComponents(`${name}.components`, components);
    components.forEach(({ weight }, k) =>
      checkNumber(`${name}.components[${k}].weight`, weight, { above: 0 }),
    );
    checkLimit(`${name}.components`, parts.length, LIMITS.treeComponents, 'components');
    states = checkChoice(`${name}.components.length`, parts.length, [states ?? parts.length]);
    return { parts, transitions: checkTransitions(`${name}.transitions`, transitions, states) };
  });
  return {
    ...extentOf(checked.flatMap(({ parts }) => parts)),
    groups:
      prior.groups === undefined
        ? undefined
        : checkIndices('prior.groups', prior.groups, given.length, unknowns),
    bind(scope, precision, unit, grouping) {
      const mixtures = checked.map(
        ({ parts }) => new Mixture(scope, precision, inUnits(parts, unit)),
      );
      const transitions = checked.map((each) => each.transitions);
      const coupling = new MarkovTree(scope, precision, parents, grouping, mixtures, transitions);
      return groupedPrior(grouping.spans, mixtures, { coupling, learning: false });
    },
  };
}
