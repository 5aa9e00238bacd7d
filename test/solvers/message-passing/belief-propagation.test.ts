import { describe, expect, it } from 'vitest';
import { Random } from '../../../src/linalg/random.js';
import { beliefPropagation, beliefPropagationAsync, isSparsightError } from '../../../src/index.js';
import { bruteForce, isingGrid, largestGap, randomPolytree } from '../../../bench/graphs.js';

describe('without loops', () => {
  it.each([0, 0.4])('equals brute force on polytrees with %d of their entries 0', (zeros) => {
    for (let seed = 0; seed < 60; seed++) {
      const { graph, evidence } = randomPolytree(1 + (seed % 9), seed, zeros);
      const before = structuredClone(graph);
      const { marginals, ...rest } = beliefPropagation(graph, { evidence });
      expect(largestGap(marginals, bruteForce(graph, evidence))).toBeLessThan(1e-13);
      expect(rest).toEqual({ exact: true, converged: true, iterations: 1 });
      expect(graph).toEqual(before);
    }
  });

  it('takes several trees, lone variables, no variables, and tables of any scale', () => {
    const graph = (scale) => ({
      states: [2, 3, 1, 5, 2],
      factors: [
        { variables: [4, 2, 0], table: [1, 2, 3, 4].map((weight) => weight * scale) },
        { variables: [1], table: [5, 0, 1].map((weight) => weight * scale) },
      ],
    });
    for (const scale of [1e-300, 1, 1e300]) {
      const { marginals } = beliefPropagation(graph(scale));
      expect(largestGap(marginals, bruteForce(graph(1)))).toBeLessThan(1e-12);
    }
    expect(beliefPropagation({ states: [], factors: [] }).marginals).toEqual([]);
  });

  it('weighs odds that Float64 cannot hold against one another', () => {
    const votes = (variable, count, table) => Array(count).fill({ variables: [variable], table });
    const equal = { variables: [0, 1], table: [1, 0, 0, 1] };
    const factors = [...votes(0, 2000, [2, 1]), equal, ...votes(1, 2001, [1, 2])];
    for (const marginal of beliefPropagation({ states: [2, 2], factors }).marginals)
      expect(marginal[1]).toBeCloseTo(2 / 3, 8);
  });

  it('carries evidence along a long chain', () => {
    const [length, flip] = [20_000, 1e-5];
    const table = [1 - flip, flip, flip, 1 - flip];
    const factors = Array.from({ length }, (_, i) => ({ variables: [i, i + 1], table }));
    const graph = { states: Array(length + 1).fill(2), factors };
    const { marginals } = beliefPropagation(graph, { evidence: { [length]: 1 } });
    expect(marginals[0][1]).toBeCloseTo((1 + (1 - 2 * flip) ** length) / 2, 9);
  });
});

describe('with loops', () => {
  const grid = isingGrid(3, 0.3, 1);

  it('comes close to brute force, at the same point for any damping', () => {
    const [plain, damped] = [0, 0.8].map((damping) => beliefPropagation(grid, { damping }));
    expect(damped).toMatchObject({ exact: false, converged: true });
    expect(largestGap(damped.marginals, bruteForce(grid))).toBeLessThan(0.01);
    expect(
      largestGap(
        damped.marginals,
        plain.marginals.map((row) => [...row]),
      ),
    ).toBeLessThan(1e-5);
  });

  it('settles with damping where it circles without', () => {
    const random = new Random(0);
    const factors = [0, 1, 2, 3].flatMap((i) => [
      { variables: [i], table: [1, 1.5] },
      ...Array.from({ length: i }, (_, j) => {
        const J = 2 * random.normal();
        return { variables: [j, i], table: [J, -J, -J, J].map(Math.exp) };
      }),
    ]);
    const settles = (damping) =>
      beliefPropagation({ states: [2, 2, 2, 2], factors }, { damping }).converged;
    expect([settles(0), settles(undefined)]).toEqual([false, true]);
  });

  it('corrects a bit with hard parity checks', () => {
    const even = Array.from(
      { length: 16 },
      (_, bits) => 1 - ([...bits.toString(2)].filter(Number).length % 2),
    );
    const checks = [
      [0, 1, 2, 4],
      [0, 1, 3, 5],
      [0, 2, 3, 6],
    ].map((variables) => ({ variables, table: even }));
    const received = [0, 0, 0, 1, 1, 0, 0].map((bit, i) => ({
      variables: [i],
      table: i === 0 ? [0.7, 0.3] : bit ? [0.1, 0.9] : [0.9, 0.1],
    }));
    const { marginals } = beliefPropagation({
      states: Array(7).fill(2),
      factors: [...checks, ...received],
    });
    expect(marginals.map(([, one]) => Math.round(one))).toEqual([1, 0, 0, 1, 1, 0, 0]);
  });

  it('stops when asked, gives the same in slices, and can be aborted', async () => {
    expect(beliefPropagation(grid, { onProgress: () => 'stop' })).toMatchObject({
      iterations: 1,
      converged: false,
    });
    expect(beliefPropagation(grid, { maxIterations: 3 })).toMatchObject({
      iterations: 3,
      converged: false,
    });
    expect(await beliefPropagationAsync(grid)).toEqual(beliefPropagation(grid));
    const signal = AbortSignal.abort(new Error('enough'));
    await expect(beliefPropagationAsync(grid, { signal })).rejects.toThrow('enough');
  });
});

const one = (variables, table) => ({ states: [2, 2], factors: [{ variables, table }] });

it.each([
  [null, {}, /^graph: expected an object/],
  [{ states: [2, 0], factors: [] }, {}, /^graph\.states\[1\]/],
  [{ states: [2 ** 40], factors: [] }, {}, /^graph\.states: expected at most/],
  [{ states: [2] }, {}, /^graph\.factors: expected an array/],
  [one([0, 2], [1, 1, 1, 1]), {}, /^graph\.factors\[0\]\.variables\[1\]/],
  [one([1, 1], [1, 1, 1, 1]), {}, /different variables/],
  [one([], [1]), {}, /one or more/],
  [one([0, 1], [1, 1]), {}, /table: expected 4 values/],
  [one([0], [1, -1]), {}, /table\[1\]/],
  [one([0], [NaN, 1]), {}, /table\[0\]/],
  [one([0], [0, 0]), {}, /no possible state for variable 0/],
  [one([0, 1], [1, 0, 0, 1]), { evidence: { 0: 0, 1: 1 } }, /no possible state/],
  [one([0], [1, 1]), { evidence: { 2: 0 } }, /^evidence: expected variables below 2/],
  [one([0], [1, 1]), { evidence: { 1: 2 } }, /^evidence\[1\]/],
  [one([0], [1, 1]), { damping: 1 }, /^damping/],
  [one([0], [1, 1]), { dampng: 0 }, /"dampng"/],
])('names what is wrong with %j and %j', (graph, options, message) => {
  const run = () => beliefPropagation(graph, options);
  expect(run).toThrow(message);
  expect(run).toThrow(expect.toSatisfy(isSparsightError));
});
