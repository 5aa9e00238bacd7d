// Small seeded networks, and their marginals by brute force. The tests use them too.
import { Random } from '../src/linalg/random.js';

interface Graph {
  states: number[];
  factors: { variables: number[]; table: number[] }[];
}

/**
 * A Bayesian network with no undirected loop, and evidence that it can produce. A share `zeros` of
 * its conditional probabilities are 0.
 */
export function randomPolytree(nodes: number, seed: number, zeros = 0) {
  const random = new Random(seed);
  const below = (count: number) => Math.floor(count * random.uniform());
  const states = Array.from({ length: nodes }, () => 2 + below(2));
  const parents = states.map((): number[] => []);
  for (let node = 1; node < nodes; node++) {
    const other = below(node);
    if (random.sign() > 0) parents[node].push(other);
    else parents[other].push(node);
  }
  // Every row allows this state, so all of them together are possible.
  const witness = states.map(below);
  const factors = states.map((count, node) => {
    const rows = parents[node].reduce((product, parent) => product * states[parent], 1);
    const table = Array.from({ length: rows }, () => {
      const row = Array.from({ length: count }, (_, state) =>
        state !== witness[node] && random.uniform() < zeros ? 0 : 0.05 + random.uniform(),
      );
      return row.map((weight) => weight / row.reduce((a, b) => a + b));
    });
    return { variables: [...parents[node], node], table: table.flat() };
  });
  const seen = [...witness.entries()].filter(() => random.uniform() < 0.3);
  return { graph: { states, factors }, evidence: Object.fromEntries(seen) };
}

/** Binary variables on a square grid, whose neighbours like to agree. */
export function isingGrid(side: number, coupling: number, seed: number): Graph {
  const random = new Random(seed);
  const states = Array<number>(side * side).fill(2);
  const table = [coupling, -coupling, -coupling, coupling].map(Math.exp);
  const factors = states.flatMap((_, i) => [
    { variables: [i], table: [1, Math.exp(random.normal())] },
    ...(i % side > 0 ? [{ variables: [i - 1, i], table }] : []),
    ...(i >= side ? [{ variables: [i - side, i], table }] : []),
  ]);
  return { states, factors };
}

export function bruteForce(
  { states, factors }: Graph,
  evidence: Record<number, number | undefined> = {},
) {
  const sums = states.map((count) => Array<number>(count).fill(0));
  const visit = (chosen: number[]) => {
    const next = chosen.length;
    if (next < states.length) {
      for (let state = 0; state < states[next]; state++)
        if ((evidence[next] ?? state) === state) visit([...chosen, state]);
      return;
    }
    let weight = 1;
    for (const { variables, table } of factors)
      weight *= table[variables.reduce((at, each) => at * states[each] + chosen[each], 0)];
    chosen.forEach((state, variable) => (sums[variable][state] += weight));
  };
  visit([]);
  return sums.map((row) => row.map((weight) => weight / row.reduce((a, b) => a + b)));
}

export function largestGap(marginals: ArrayLike<number>[], truth: number[][]) {
  return Math.max(...truth.flatMap((row, i) => row.map((p, k) => Math.abs(p - marginals[i][k]))));
}
