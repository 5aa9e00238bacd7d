import { checkInteger, checkNumber, checkObject } from '../../../core/check.js';
import { ArgumentRangeError, describe } from '../../../core/errors.js';
import {
  runMethod,
  runMethodAsync,
  type AsyncRunOptions,
  type RunOptions,
  type Steps,
} from '../../../core/iteration.js';
import type { Ints } from '../../../wasm/array.js';
import { stepsWithScope, type Scope } from '../../../wasm/scope.js';
import type { Outcome } from '../../solve.js';
import { checkStopping, STOPPING_OPTIONS } from '../stopping.js';
import { checkGraph, type CheckedGraph, type FactorGraph } from './factor-graph.js';
import { scheduleOf, type Round } from './schedule.js';
import { IMPOSSIBLE, SumProduct, type Batch } from './sum-product.js';

/** The options of `beliefPropagation`. */
export interface BeliefOptions {
  /** The state of each variable that was observed, by its index: `{ 2: 0, 5: 1 }`. */
  evidence?: Record<number, number>;
  /** With loops: the share of its old logarithm that a message keeps. Default 0.5. */
  damping?: number;
  /** With loops: stop when a whole step would change no message by this share. Default 1e-6. */
  tolerance?: number;
  /** Default 1,000. */
  maxIterations?: number;
}

/** What `beliefPropagation` returns. An iteration sends every message once. */
export interface BeliefResult extends Outcome {
  /** For each variable, the probability of each of its states, given the evidence. */
  marginals: Float64Array[];
  /** Whether the graph has no loops. With loops, even converged marginals are approximate. */
  exact: boolean;
}

const OPTIONS = ['evidence', 'damping', ...STOPPING_OPTIONS] as const;

/** Where each run starts if runs of these lengths are laid end to end, and then where the last ends. */
function offsetsOf(lengths: ArrayLike<number>): number[] {
  const offsets = [0];
  for (let i = 0; i < lengths.length; i++) offsets.push(offsets[i] + lengths[i]);
  return offsets;
}

/** `places` are those of the variables among the beliefs. */
function batchesOf(scope: Scope, rounds: Round[], states: Int32Array, places: number[]): Batch[] {
  // For each round in turn: its sizes, its rows of variables, and the starts of its tables.
  const indices: number[] = [];
  const lengths = rounds.map(({ factors }) => {
    const { variables: first } = factors[0];
    let rows = 0;
    for (const variable of first) {
      indices.push(states[variable]);
      rows += states[variable];
    }
    for (let place = 0; place < first.length; place++)
      for (const { variables } of factors) indices.push(places[variables[place]]);
    for (const { start } of factors) indices.push(start);
    return rows * factors.length;
  });
  const offsets = offsetsOf(lengths);
  const messages = scope.zeros('f64', offsets[rounds.length]);
  const bound = scope.copy('i32', indices);
  let used = 0;
  const next = (length: number): Ints => bound.subarray(used, (used += length));
  return rounds.map(({ factors, rootward }, index) => ({
    sizes: next(factors[0].variables.length),
    variables: next(factors[0].variables.length * factors.length),
    starts: next(factors.length),
    shared: factors.every(({ start }) => start === factors[0].start),
    messages: messages.subarray(offsets[index], offsets[index + 1]),
    rootward,
  }));
}

/** Adds the messages of the factors of one variable, which never change. */
function addLoneFactors(beliefs: Float64Array, places: number[], graph: CheckedGraph): void {
  for (const { variables, start } of graph.factors) {
    if (variables.length > 1) continue;
    const place = places[variables[0]];
    for (let state = 0; state < graph.states[variables[0]]; state++)
      beliefs[place + state] += graph.logs[start + state];
  }
}

function observe(beliefs: Float64Array, places: number[], evidence: Record<number, number>): void {
  checkObject('evidence', evidence, 'an object such as { 2: 0 }');
  for (const [key, state] of Object.entries(evidence)) {
    const variable = /^\d+$/.test(key) ? Number(key) : Infinity;
    if (variable >= places.length - 1)
      throw new ArgumentRangeError(
        'evidence',
        `variables below ${places.length - 1}`,
        describe(key),
      );
    const own = beliefs.subarray(places[variable], places[variable + 1]).fill(IMPOSSIBLE);
    own[checkInteger(`evidence[${key}]`, state, { min: 0, below: own.length })] = 0;
  }
}

function marginalOf(beliefs: Float64Array, places: number[], variable: number): Float64Array {
  const place = places[variable];
  const weights = new Float64Array(places[variable + 1] - place);
  let [most, total] = [-Infinity, 0];
  for (let state = 0; state < weights.length; state++)
    most = Math.max(most, beliefs[place + state]);
  if (most < IMPOSSIBLE / 10) {
    const expected = 'factors and evidence that can hold together';
    throw new ArgumentRangeError('graph', expected, `no possible state for variable ${variable}`);
  }
  for (let state = 0; state < weights.length; state++)
    total += weights[state] = Math.exp(beliefs[place + state] - most);
  for (let state = 0; state < weights.length; state++) weights[state] /= total;
  return weights;
}

function beliefSteps(given: FactorGraph, options: BeliefOptions): Steps<BeliefResult> {
  const graph = checkGraph(given);
  const { evidence = {}, damping = 0.5 } = options;
  checkNumber('damping', damping, { min: 0, below: 1 });
  const { tolerance, maxIterations } = checkStopping(options);
  const schedule = scheduleOf(graph);
  const places = offsetsOf(graph.states);

  return stepsWithScope(function* (scope) {
    const values = scope.zeros('f64', places[graph.states.length]);
    observe(values.view(), places, evidence);
    addLoneFactors(values.view(), places, graph);
    const batches = batchesOf(scope, schedule.rounds, graph.states, places);
    const rule = new SumProduct(scope, 'f64', batches, graph.logs.length, graph.largest);
    rule.setTables(graph.logs);
    let [iterations, converged, stopped] = [0, false, false];
    while (!converged && !stopped && iterations < maxIterations) {
      // The first sweep has no old messages to keep, and without loops it is the only one.
      const kept = iterations++ === 0 ? 0 : damping;
      const change = rule.sweep({ values, stride: 1 }, kept);
      const residual = schedule.loopy ? change / (1 - kept) : 0;
      converged = residual <= tolerance;
      const nearness = converged ? 1 : Math.log(residual) / Math.log(tolerance);
      const fraction = Math.max(iterations / maxIterations, nearness);
      stopped = yield { stage: 'belief-propagation', fraction, residual };
    }
    const beliefs = values.view();
    const marginals = Array.from(graph.states, (_, variable) =>
      marginalOf(beliefs, places, variable),
    );
    return { marginals, exact: !schedule.loopy, iterations, converged };
  });
}

/**
 * The marginal of each discrete variable of a factor graph or a Bayesian network. It is exact on
 * trees and polytrees. With loops it iterates, with damping, to an approximation.
 *
 * @example
 * // Rain, and wet grass given rain. The grass is wet: did it rain?
 * const factors = [
 *   { variables: [0], table: [0.8, 0.2] },
 *   { variables: [0, 1], table: [0.9, 0.1, 0.05, 0.95] },
 * ];
 * const { marginals } = beliefPropagation({ states: [2, 2], factors }, { evidence: { 1: 1 } });
 */
export function beliefPropagation(
  graph: FactorGraph,
  options: BeliefOptions & RunOptions = {},
): BeliefResult {
  return runMethod(options, OPTIONS, () => beliefSteps(graph, options));
}

/** `beliefPropagation`, yielding to the event loop. */
export async function beliefPropagationAsync(
  graph: FactorGraph,
  options: BeliefOptions & AsyncRunOptions = {},
): Promise<BeliefResult> {
  return runMethodAsync(options, OPTIONS, () => beliefSteps(graph, options));
}
