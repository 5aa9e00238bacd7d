// A user's factor graph, and its checks.
import { checkNumbers } from '../../../core/check-arrays.js';
import { checkInteger, checkNumber, checkOptions } from '../../../core/check.js';
import { ArgumentRangeError, ArgumentTypeError, describe } from '../../../core/errors.js';
import { checkLimit, LIMITS } from '../../../core/limits.js';
import type { Numbers } from '../../../core/types.js';
import { writeLogs } from './sum-product.js';

/** A table of weights over a few variables. */
export interface Factor {
  /** In a Bayesian network: a node's parents, and then the node. */
  variables: Numbers;
  /** A weight of 0 or more for each combination of their states. The last variable runs fastest. */
  table: Numbers;
}

/** The probability of a combination of states is in proportion to the product of the factors. */
export interface FactorGraph {
  /** The number of states of each variable. */
  states: Numbers;
  /** Any number of them may share one table. */
  factors: Factor[];
}

export interface CheckedFactor {
  variables: number[];
  /** Where its table begins among the logarithms. Factors that were given one array share it. */
  start: number;
}

export interface CheckedGraph {
  states: Int32Array;
  factors: CheckedFactor[];
  /** All the tables, from `writeLogs`, and the most entries that one has. */
  logs: Float64Array;
  largest: number;
}

function checkStates(given: Numbers): Int32Array {
  const states = checkNumbers('graph.states', given);
  let total = 0;
  for (let variable = 0; variable < states.length; variable++) {
    const count = states[variable];
    if (!(Number.isInteger(count) && count > 0))
      checkInteger(`graph.states[${variable}]`, count, { min: 1 });
    total += count;
  }
  checkLimit('graph.states', total, LIMITS.factorStates, 'states in all');
  return new Int32Array(states);
}

function checkVariables(name: string, given: Numbers, count: number): number[] {
  checkLimit(name, checkNumbers(name, given).length, LIMITS.factorVariables, 'variables');
  const variables = Array.from(given);
  let different = variables.length > 0;
  for (let place = 0; place < variables.length; place++) {
    const variable = variables[place];
    if (!(Number.isInteger(variable) && variable >= 0 && variable < count))
      checkInteger(`${name}[${place}]`, variable, { min: 0, max: count - 1 });
    different &&= variables.indexOf(variable) === place;
  }
  if (different) return variables;
  throw new ArgumentRangeError(
    name,
    'one or more different variables',
    `[${variables.join(', ')}]`,
  );
}

function checkTable(name: string, table: Numbers, entries: number): void {
  checkLimit(name, entries, LIMITS.factorStates, 'values');
  checkNumbers(name, table, entries);
  for (let at = 0; at < entries; at++) {
    if (!(table[at] >= 0 && table[at] < Infinity))
      checkNumber(`${name}[${at}]`, table[at], { min: 0 });
  }
}

const FIELDS = ['variables', 'table'] as const;

export function checkGraph(graph: FactorGraph): CheckedGraph {
  const { factors } = checkOptions(graph, ['states', 'factors'], 'graph');
  const states = checkStates(graph.states);
  if (!Array.isArray(factors))
    throw new ArgumentTypeError('graph.factors', 'an array', describe(factors));

  const starts = new Map<Numbers, number>();
  const checked: CheckedFactor[] = [];
  let [length, largest] = [0, 0];
  for (let index = 0; index < factors.length; index++) {
    const name = `graph.factors[${index}]`;
    const { variables: given, table } = checkOptions(factors[index], FIELDS, name);
    const variables = checkVariables(`${name}.variables`, given, states.length);
    let entries = 1;
    for (const variable of variables) entries *= states[variable];
    let start = starts.get(table);
    if (start === undefined || table.length !== entries) {
      checkTable(`${name}.table`, table, entries);
      starts.set(table, (start = length));
      length += entries;
      largest = Math.max(largest, entries);
    }
    checked.push({ variables, start });
  }
  const logs = new Float64Array(length);
  starts.forEach((start, table) => writeLogs(logs, start, table));
  return { states, factors: checked, logs, largest };
}
