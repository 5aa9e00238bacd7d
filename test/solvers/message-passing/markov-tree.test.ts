import { describe, expect, it } from 'vitest';
import { bruteForce } from '../../../bench/graphs.js';
import { Random } from '../../../src/linalg/random.js';
import { emGamp, emGampAsync, gamp, gampAsync } from '../../../src/index.js';
import { sortByGroup } from '../../../src/solvers/message-passing/groups.js';
import { checkPrior } from '../../../src/solvers/message-passing/priors/priors.js';
import { withScope } from '../../../src/wasm/scope.js';
import { expectClose, normals, PRECISIONS, slowProduct } from '../../support/arrays.js';
import { solverContract } from '../contract.js';
import { gaussianMatrix } from '../problems.js';
import { squaredError, total } from './problems.js';

const binaryTree = (length) => Array.from({ length }, (_, node) => (node - 1) >> 1);

const onOrOff = (density, std) => [
  { weight: 1 - density, std: 0 },
  { weight: density, std },
];

solverContract('gamp with a Markov tree', {
  solve: gamp,
  solveAsync: gampAsync,
  options: ({ x }) => ({
    prior: {
      kind: 'markov-tree',
      parents: binaryTree(x.length),
      mixtures: [
        {
          components: onOrOff(0.1, Math.max(...x.map(Math.abs))),
          transitions: [
            [9, 1],
            [4, 1],
          ],
        },
      ],
    },
  }),
});

solverContract('emGamp with parents', {
  solve: emGamp,
  solveAsync: emGampAsync,
  options: ({ x }) => ({ parents: binaryTree(x.length) }),
});

it.each(PRECISIONS)(
  'gives the posterior that brute force does, in $name',
  ({ Floats, epsilon }) => {
    const kind = Floats === Float32Array ? 'f32' : 'f64';
    const parents = [3, 3, -1, 2, 3, 3, 3, 0, -1];
    // In order, so that sorting moves nothing.
    const groups = [0, 1, 1, 1, 1, 1, 1, 1, 1];
    const mixtures = [0, 1].map((group) => ({
      components: [
        { weight: 0.5, mean: 0, std: 0 },
        { weight: 0.3, mean: 0.5, std: 0.4 + group },
        { weight: 0.2, mean: 0, std: 2 },
      ],
      transitions: [[0.9, 0.1, 0], group ? [0.2, 0.5, 0.3] : [0.6, 0.1, 0.3], [0.1, 0.2, 0.7]],
    }));
    const [r, tau] = [normals(9, 1), 0.3];
    const factors = parents.flatMap((parent, node) => {
      const { components, transitions } = mixtures[groups[node]];
      const likelihoods = components.map(
        ({ mean, std }) =>
          Math.exp(-((r[node] - mean) ** 2) / (2 * (std ** 2 + tau))) / Math.sqrt(std ** 2 + tau),
      );
      return [
        { variables: [node], table: likelihoods },
        parent < 0
          ? { variables: [node], table: components.map(({ weight }) => weight) }
          : { variables: [parent, node], table: transitions.flat() },
      ];
    });
    const truth = bruteForce({ states: Array(9).fill(3), factors }).map((chances, node) =>
      total(
        mixtures[groups[node]].components.map(
          ({ mean, std }, k) =>
            chances[k] * (mean + ((r[node] - mean) * std ** 2) / (std ** 2 + tau)),
        ),
      ),
    );
    withScope((scope) => {
      const recipe = checkPrior({ kind: 'markov-tree', parents, groups, mixtures }, 9);
      const [mean, variance, noise] = [0, 1, 2].map(() => scope.allocate(kind, 9).fill(tau));
      recipe
        .bind(scope, kind, 1, sortByGroup(scope, kind, { cols: 9 }, recipe.groups))
        .estimate({ mean, variance }, { mean: scope.copy(kind, r), variance: noise });
      expectClose(mean.read(), truth, 100 * epsilon);
    });
  },
);

it.each(['f32', 'f64'])('weighs hundreds of children that disagree, in %s', (kind) => {
  // The root's own reading is neutral. Each child multiplies the odds of its side by 9.
  const r = [0, ...Array(300).fill(-1), ...Array(301).fill(1)];
  const components = [-1, 1].map((mean) => ({ weight: 1, mean, std: 0 }));
  const transitions = [
    [9, 1],
    [1, 9],
  ];
  const parents = r.map((_, node) => (node ? 0 : -1));
  const prior = { kind: 'markov-tree', parents, mixtures: [{ components, transitions }] };
  withScope((scope) => {
    const [mean, variance, noise] = [0, 1, 2].map(() => scope.allocate(kind, r.length).fill(0.01));
    checkPrior(prior, r.length)
      .bind(scope, kind, 1, sortByGroup(scope, kind, { cols: r.length }))
      .estimate({ mean, variance }, { mean: scope.copy(kind, r), variance: noise });
    expect(mean.read()[0]).toBeCloseTo(0.9 - 0.1, 2);
  });
});

describe('a signal whose support is made of subtrees', () => {
  const cols = 1023;
  const parents = binaryTree(cols);
  const transitions = [
    [0.995, 0.005],
    [0.22, 0.78],
  ];
  const random = new Random(1);
  const x = new Float64Array(cols);
  parents.forEach((parent, node) => {
    if (parent < 1 || random.uniform() < transitions[Number(x[parent] !== 0)][1])
      x[node] = random.normal();
  });
  const density = x.filter(Boolean).length / cols;
  const A = gaussianMatrix(Math.round(1.65 * density * cols), cols, 2);
  const y = slowProduct(A, x);
  const errorOf = (result) => squaredError(x, result.x) / total(x.map((value) => value * value));
  const components = onOrOff(density, 1);

  it('is recovered from readings too few for independent values', () => {
    const prior = { kind: 'markov-tree', parents, mixtures: [{ components, transitions }] };
    expect(errorOf(gamp(A, y, { prior }))).toBeLessThan(1e-8);
    expect(
      errorOf(gamp(A, y, { prior: { kind: 'gaussian-mixture', components } })),
    ).toBeGreaterThan(0.02);
  });

  it('teaches emGamp its transitions, in a form that gamp takes', () => {
    const groups = parents.map((_, node) => 2 * (node % 2));
    const learned = emGamp(A, y, {
      parents,
      groups,
      prior: { kind: 'gaussian-mixture', components },
    });
    expect(errorOf(learned)).toBeLessThan(1e-8);
    for (const group of [0, 2]) {
      const [off, on] = learned.tree.mixtures[group].transitions;
      expect(off[1]).toBeLessThan(0.02);
      expect(Math.abs(on[1] - 0.78)).toBeLessThan(0.1);
    }
    expect(errorOf(gamp(A, y, { prior: structuredClone(learned.tree) }))).toBeLessThan(1e-8);
  });
});

describe('checks', () => {
  const [A, y] = [gaussianMatrix(2, 3, 1), [1, 2]];
  const mixture = {
    components: onOrOff(0.5, 1),
    transitions: [
      [1, 1],
      [1, 1],
    ],
  };
  const single = { components: [{ weight: 1, std: 1 }], transitions: [[1]] };

  it.each([
    [{ parents: [-1, 0] }, /^prior\.parents: expected 3 values/],
    [{ parents: [-1, 3, 0] }, /^prior\.parents\[1\]/],
    [{ parents: [-1, 2, 1] }, /^prior\.parents: expected a tree, got a cycle/],
    [{ groups: [0, 1, 0] }, /^prior\.groups\[1\]/],
    [{ mixtures: [] }, /^prior\.mixtures: /],
    [{ mixtures: [mixture, single] }, /^prior\.mixtures\[1\]\.components\.length/],
    [{ mixtures: [{ ...mixture, components: onOrOff(1, 1) }] }, /components\[0\]\.weight/],
    [{ mixtures: [{ ...mixture, transitions: [[1, 1]] }] }, /transitions\.length/],
    [
      {
        mixtures: [
          {
            ...mixture,
            transitions: [
              [1, 1],
              [0, 0],
            ],
          },
        ],
      },
      /sum of .*transitions\[1\]/,
    ],
  ])('names what is wrong with %j', (change, message) => {
    const prior = { kind: 'markov-tree', parents: [-1, 0, 0], mixtures: [mixture], ...change };
    expect(() => gamp(A, y, { prior })).toThrow(message);
  });

  it("refuses a cycle in emGamp's parents", () => {
    expect(() => emGamp(A, y, { parents: [0, 0, 0] })).toThrow(/^parents: .*cycle through 0/);
  });
});
