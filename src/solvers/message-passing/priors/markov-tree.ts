// A hidden Markov tree: the component that an unknown comes from depends on that of its parent.
// Large wavelet coefficients, for one, have large children.
import { firstIndices } from '../../../core/indices.js';
import type { Precision } from '../../../core/types.js';
import type { Floats } from '../../../wasm/array.js';
import { combine } from '../../../wasm/kernels.js';
import type { Scope } from '../../../wasm/scope.js';
import { SumProduct, writeLogs } from '../graphs/sum-product.js';
import type { Grouping } from '../groups.js';
import { depthsOf } from './forest.js';
import type { Coupling } from './grouped-prior.js';
import type { Mixture, Planes } from './mixture.js';

/** Children that every component is taken to have already, shared out as in the first guess. */
const PSEUDO_COUNT = 50;

/** In that guess, each component further from the parent's is this much less likely. */
const LEANING = 0.1;

export function normalised(row: number[]): number[] {
  const total = row.reduce((a, b) => a + b);
  return row.map((value) => value / total);
}

function firstGuess({ components }: Mixture): number[][] {
  return components.map((_, above) =>
    normalised(components.map(({ weight }, own) => weight * LEANING ** Math.abs(own - above))),
  );
}

export class MarkovTree implements Coupling {
  readonly evidence: Planes;
  readonly tilts: Planes;
  readonly leastWidth = 0.5;
  private readonly guesses: number[][][];
  private readonly rule: SumProduct;
  private readonly messages: Floats;
  /** A table for each group. */
  private readonly counts: Floats;

  /**
   * `parents` are in the original order of the unknowns. `transitions[g][j][k]` is the probability
   * that a child in group g takes component k, if its parent took component j.
   */
  constructor(
    scope: Scope,
    precision: Precision,
    parents: Int32Array,
    { spans, placeOf }: Grouping,
    private readonly mixtures: Mixture[],
    public transitions = mixtures.map(firstGuess),
  ) {
    const stride = parents.length;
    const states = mixtures[0].components.length;
    const planes = (): Planes => ({ values: scope.allocate(precision, states * stride), stride });
    [this.evidence, this.tilts] = [planes(), planes()];
    this.guesses = transitions;
    this.counts = scope.allocate(precision, mixtures.length * states ** 2);
    this.messages = scope.allocate(precision, 2 * states * stride);
    const sizes = scope.copy('i32', [states, states]);
    const indices = scope.allocate('i32', 3 * stride);

    const places = placeOf?.view() ?? firstIndices(stride);
    const sorted = new Int32Array(stride);
    for (let node = 0; node < stride; node++)
      sorted[places[node]] = parents[node] < 0 ? -1 : places[parents[node]];
    const depths = depthsOf(sorted);

    // The children of one group at one depth make a batch.
    const generations: { depth: number; group: number; children: number[] }[] = [];
    spans.forEach(({ start, end }, group) => {
      const byDepth = new Map<number, number[]>();
      for (let node = start; node < end; node++) {
        const children = byDepth.get(depths[node]);
        if (children) children.push(node);
        else byDepth.set(depths[node], [node]);
      }
      for (const [depth, children] of byDepth)
        if (depth > 0) generations.push({ depth, group, children });
    });
    let used = 0;
    const batches = generations
      .sort((a, b) => a.depth - b.depth)
      .map(({ group, children }) => {
        const { length } = children;
        const [start, end] = [used, (used += length)];
        const rows = indices.subarray(3 * start, 3 * end);
        rows.set(children.map((node) => sorted[node])).set(children, length);
        return {
          sizes,
          variables: rows.subarray(0, 2 * length),
          starts: rows.subarray(2 * length).fill(group * states ** 2),
          shared: true,
          messages: this.messages.subarray(2 * states * start, 2 * states * end),
          rootward: 0,
        };
      });
    this.rule = new SumProduct(scope, precision, batches, this.counts.length, states ** 2);
  }

  infer(): void {
    const { evidence, tilts, counts } = this;
    const logs = new Float64Array(counts.length);
    // The evidence holds the mixture's weights, which for a child the transitions must replace.
    this.mixtures.forEach(({ components }, group) => {
      const table = this.transitions[group].flatMap((row) =>
        row.map((chance, own) => chance / components[own].weight),
      );
      writeLogs(logs, group * table.length, table);
    });
    this.rule.setTables(logs);
    this.messages.fill(0);
    tilts.values.set(evidence.values);
    this.rule.sweep(tilts, 0, counts.fill(0));
    combine(tilts.values, 1, tilts.values, -1, evidence.values);
  }

  learn(): void {
    const counts = this.counts.view();
    let at = 0;
    this.transitions = this.guesses.map((guess) =>
      guess.map((row) => normalised(row.map((chance) => PSEUDO_COUNT * chance + counts[at++]))),
    );
  }
}
