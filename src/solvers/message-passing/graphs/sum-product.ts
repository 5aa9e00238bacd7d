// Belief propagation on discrete variables, in logarithms. A variable's belief is its own evidence
// plus the messages of its factors. `beliefPropagation` and the Markov tree prior both run on this.
import type { Numbers, Precision } from '../../../core/types.js';
import { lanesOf, type Floats, type Ints } from '../../../wasm/array.js';
import { raiseTerms, sendMessages } from '../../../wasm/kernels.js';
import type { Scope } from '../../../wasm/scope.js';
import type { Planes } from '../priors/mixture.js';

/** The kernel's ln 0. Anything of about this size counts as impossible. */
export const IMPOSSIBLE = -1e30;

/** Vectors of work that stay in the fastest cache. */
const CACHED_VECTORS = 1024;

/** Writes the logarithms of a table's weights from `start` on, with the largest at 0. */
export function writeLogs(out: Float64Array, start: number, table: Numbers): void {
  let most = 0;
  for (let at = 0; at < table.length; at++) most = Math.max(most, table[at]);
  const top = Math.log(most || 1);
  for (let at = 0; at < table.length; at++)
    out[start + at] = Math.max(IMPOSSIBLE, Math.log(table[at]) - top);
}

/** Factors of one shape that can send at the same time. `sendMessages` gives the layouts. */
export interface Batch {
  /** Two or more. */
  sizes: Ints;
  variables: Ints;
  /** Where each factor's table begins, and whether that is the same for all. */
  starts: Ints;
  shared: boolean;
  messages: Floats;
  /** The place of the variable that is nearest to the root. */
  rootward: number;
}

export class SumProduct {
  private readonly logs: Floats;
  private readonly weights: Floats;
  private readonly work: Floats;

  /** The batches' tables have `entries` in all, and `largest` at most. */
  constructor(
    scope: Scope,
    precision: Precision,
    private readonly batches: Batch[],
    entries: number,
    largest: number,
  ) {
    [this.logs, this.weights] = [0, 1].map(() => scope.allocate(precision, entries));
    const vectors = CACHED_VECTORS + 3 * largest + 4;
    this.work = scope.zeros(precision, lanesOf(precision) * vectors);
  }

  /** Takes all the tables, from `writeLogs`. */
  setTables(logs: Float64Array): void {
    raiseTerms(this.weights, this.logs.set(logs));
  }

  /**
   * Sends every message once: towards the roots, and then away from them. On a forest whose batches
   * are listed from the roots down, one undamped sweep makes the beliefs exact. Returns the largest
   * change in a message. `counts`, laid out like the tables, gets the factors' marginals added to it.
   */
  sweep({ values, stride }: Planes, damping: number, counts?: Floats): number {
    const { batches, logs, weights, work } = this;
    let change = 0;
    function send(batch: Batch, place: number, counting: boolean): void {
      const { messages, variables, sizes, starts, shared } = batch;
      const own = sendMessages(
        values,
        stride,
        messages,
        variables,
        sizes,
        sizes.length,
        logs,
        weights,
        starts,
        shared,
        starts.length,
        place,
        damping,
        work,
        work.length,
        counts ?? work,
        counting,
      );
      change = Math.max(change, own);
    }
    for (let index = batches.length - 1; index >= 0; index--)
      send(batches[index], batches[index].rootward, false);
    for (const batch of batches) {
      for (let place = 0; place < batch.sizes.length; place++)
        if (place !== batch.rootward) send(batch, place, counts !== undefined);
    }
    return change;
  }
}
