// A mixture for each run of unknowns, which may be learned, and whose choices may be coupled.
import { reciprocal, sum } from '../../../wasm/kernels.js';
import type { Span } from '../../probing.js';
import { within, type BoundPrior } from '../model.js';
import type { Mixture, Planes } from './mixture.js';

/** A model of which components the unknowns take together. It and GAMP inform each other in turn. */
export interface Coupling {
  /** What each unknown's own r says of its component: see `Mixture.weigh`. */
  readonly evidence: Planes;
  /** What the other unknowns say of it: see `Mixture.estimate`. */
  readonly tilts: Planes;
  /** In place of `LEAST_WIDTH`: with the others' help, narrower components can be told apart. */
  readonly leastWidth: number;
  /** Renews the tilts from the evidence. */
  infer(): void;
  /** Refits the model to the last inference. */
  learn?(): void;
}

/** A component narrower than this times the noise in r cannot be told from that noise. */
const LEAST_WIDTH = 2;

function from({ values, stride }: Planes, { start }: Span): Planes {
  return { values: values.subarray(start), stride };
}

interface GroupedOptions {
  coupling?: Coupling;
  learning: boolean;
  /** The coupling is consulted at one step in so many. Its tilts stand in between. */
  period?: number;
}

export function groupedPrior(
  spans: Span[],
  mixtures: Mixture[],
  { coupling, learning, period = 1 }: GroupedOptions,
): BoundPrior {
  const groups = spans
    .map((span, index) => ({ ...span, mixture: mixtures[index] }))
    .filter(({ start, end }) => end > start);
  const leastWidth = coupling?.leastWidth ?? LEAST_WIDTH;
  let steps = 0;
  return {
    isStuck: groups[0].mixture.isStuck,
    start(out) {
      for (const group of groups) group.mixture.start(within(out, group));
    },
    estimate(out, observed) {
      if (coupling && steps++ % period === 0) {
        for (const group of groups)
          group.mixture.weigh(from(coupling.evidence, group), within(observed, group));
        coupling.infer();
        if (learning) coupling.learn?.();
      }
      for (const group of groups) {
        const [posterior, r] = [within(out, group), within(observed, group)];
        const { length } = r.mean;
        reciprocal(posterior.variance, 1, r.variance, 0);
        const noise = length / sum(posterior.variance);
        group.mixture.estimate(posterior, r, coupling && from(coupling.tilts, group));
        // Tilts are factors on the weights that they were found with.
        if (learning) group.mixture.learn(length, leastWidth * noise, steps % period === 0);
      }
    },
  };
}
