import { describe, expect, it } from 'vitest';
import { bruteForce, largestGap } from '../../../bench/graphs.js';
import { beliefPropagation } from '../../../src/index.js';
import { SumProduct, writeLogs } from '../../../src/solvers/message-passing/graphs/sum-product.js';
import { probeSquares } from '../../../src/solvers/probing.js';
import {
  centredColumnSquares,
  centredRowSquares,
  measureStep,
  mixtureEvidence,
  mixturePosterior,
  multiply,
} from '../../../src/wasm/kernels.js';
import { withScope } from '../../../src/wasm/scope.js';
import { expectClose, normals, range } from '../../support/arrays.js';
import { total } from './problems.js';

const LENGTHS = [1, 2, 3, 4, 5, 7, 31, 32, 33, 63, 64, 65, 130];

const values = (length, seed) => Array.from(normals(length, seed), Math.fround);
const positive = (length, seed) =>
  values(length, seed).map((value) => Math.fround(Math.exp(value)));

describe.each([
  ['f32', 1e-5],
  ['f64', 1e-13],
])('in %s', (kind, tolerance) => {
  const parts = [
    [0.5, 0, 0],
    [0.25, 0.5, 0.25],
    [0.25, -1, 4],
  ];

  it.each(LENGTHS)('a mixture weighs %i values', (length) => {
    const [r, tau, tilts] = [values(length, 1), positive(length, 2), values(3 * length, 3)];
    const logs = parts.map(([weight, mean, variance]) =>
      r.map((value, i) => {
        const spread = variance + tau[i];
        return Math.log(weight / Math.sqrt(spread)) - (value - mean) ** 2 / (2 * spread);
      }),
    );
    const posteriors = range(length).map((i) => {
      const weights = logs.map((row, k) => Math.exp(row[i] + tilts[k * length + i]));
      return parts.map(([, mean, variance], k) => {
        const gain = variance / (variance + tau[i]);
        const shift = gain * (r[i] - mean);
        return { chance: weights[k] / total(weights), shift, at: mean + shift, own: gain * tau[i] };
      });
    });
    const expected = (list, of) => total(list.map((each) => each.chance * of(each)));
    const means = posteriors.map((list) => expected(list, ({ at }) => at));
    withScope((scope) => {
      const [mean, variance, out] = [1, 1, 3].map((rows) => scope.allocate(kind, rows * length));
      const work = scope.allocate(kind, (kind === 'f32' ? 64 : 32) * 11);
      const sums = scope.allocate('f64', 9);
      const given = [...[r, tau, parts.flat()].map((list) => scope.copy(kind, list)), 3, work];
      mixturePosterior(mean, variance, ...given, sums, scope.copy(kind, tilts), length);
      expectClose(mean.read(), means, tolerance);
      expectClose(
        variance.read(),
        posteriors.map((list, i) => expected(list, ({ at, own }) => own + (at - means[i]) ** 2)),
        tolerance,
      );
      const moments = [() => 1, ({ shift }) => shift, ({ shift, own }) => shift ** 2 + own];
      expectClose(
        sums.read(),
        parts.flatMap((_, k) =>
          moments.map((of) =>
            expected(
              posteriors.map((list) => list[k]),
              of,
            ),
          ),
        ),
        tolerance,
      );
      mixtureEvidence(...given, out, length);
      const odds = logs.flatMap((row) =>
        row.map((value, i) => Math.max(-30, value - Math.max(...logs.map((other) => other[i])))),
      );
      expectClose(out.read(), odds, tolerance);
    });
  });

  it.each(LENGTHS)('a step of %i values is measured', (length) => {
    const [step, last] = [1, 2].map((seed) => values(length, seed));
    const [energy, before, after, observed] = [3, 4, 5, 6].map((seed) => positive(length, seed));
    const terms = [
      (i) => energy[i] * step[i] ** 2,
      (i) => energy[i] * step[i] * last[i],
      (i) => step[i] ** 2 / ((before[i] + after[i]) / 2 + 1e-6 * observed[i]),
    ];
    withScope((scope) => {
      const given = [step, last, energy, before, after, observed].map((x) => scope.copy(kind, x));
      const sums = scope.allocate('f64', 3);
      measureStep(...given, sums);
      expectClose(
        sums.read(),
        terms.map((term) => total(range(length).map(term))),
        tolerance,
      );
      expect([...given[1].read()]).toEqual(step);
    });
  });

  it.each(LENGTHS.slice(0, 7))('the centred squares of %i columns are summed', (cols) => {
    for (const rows of [1, 2, 5]) {
      const [A, u, w] = [values(rows * cols, 1), values(rows, 2), values(cols, 3)];
      const [down, across] = [positive(rows, 4), positive(cols, 5)];
      const square = (i, j) => (A[i * cols + j] - u[i] * w[j]) ** 2;
      withScope((scope) => {
        const bind = (...lists) => lists.map((list) => scope.copy(kind, list));
        const [matrix, byColumn, byRow] = bind(A, w, u);
        centredColumnSquares(byColumn, matrix, rows, ...bind(u, w, down));
        const columnSum = (j) => total(down.map((weight, i) => weight * square(i, j)));
        expectClose(byColumn.read(), range(cols).map(columnSum), tolerance);
        const used = Math.max(1, cols - 1);
        centredRowSquares(byRow, matrix, cols, used, ...bind(u, w, across));
        const rowSum = (i) => total(range(used).map((j) => across[j] * square(i, j)));
        expectClose(byRow.read(), range(rows).map(rowSum), tolerance);
      });
    }
  });

  it.each([...LENGTHS, 1001])('the marginals of %i separate pairs are counted', (count) => {
    // Variable f has two states, and variable count + f has three.
    const [table, evidence] = [positive(6, 1), values(6 * count, 2)];
    const joints = range(count).map((f) => {
      const heard = (variable, state) => evidence[2 * count * state + variable];
      const joint = table.map(
        (weight, at) => weight * Math.exp(heard(f, Math.floor(at / 3)) + heard(count + f, at % 3)),
      );
      return joint.map((weight) => weight / total(joint));
    });
    withScope((scope) => {
      const batch = {
        sizes: scope.copy('i32', [2, 3]),
        variables: scope.copy('i32', range(2 * count)),
        starts: scope.zeros('i32', count),
        shared: true,
        messages: scope.zeros(kind, 5 * count),
        rootward: 0,
      };
      const rule = new SumProduct(scope, kind, [batch], 6, 6);
      const [logs, counts] = [new Float64Array(6), scope.zeros(kind, 6)];
      writeLogs(logs, 0, table);
      rule.setTables(logs);
      rule.sweep({ values: scope.copy(kind, evidence), stride: 2 * count }, 0, counts);
      const sums = range(6).map((at) => total(joints.map((joint) => joint[at])));
      expectClose(counts.read(), sums, tolerance);
    });
  });
});

it.each([1, 2, 3, 4, 5, 301])('%i factors of one shape send with tables of their own', (count) => {
  // Every other table needs its sums taken again: its first state has only weights of 1e-200.
  const pieces = range(count).map((f) => {
    const table = positive(12, f).map((weight, at) => (f % 2 && at < 6 ? 1e-200 * weight : weight));
    table[f % 12] = 0;
    return [
      { variables: [0, 1, 2], table },
      { variables: [0], table: f % 2 ? [1, 1e-200] : [1, 2] },
    ];
  });
  const factors = pieces.flatMap((piece, f) =>
    piece.map(({ variables, table }) => ({ variables: variables.map((v) => v + 3 * f), table })),
  );
  const { marginals } = beliefPropagation({ states: pieces.flatMap(() => [2, 3, 2]), factors });
  const truth = pieces.flatMap((piece) => bruteForce({ states: [2, 3, 2], factors: piece }));
  expect(largestGap(marginals, truth)).toBeLessThan(1e-12);
});

it.each([
  ['equal sums after four probes', () => 1, 4],
  ['unequal sums apart', (i) => (i % 2 ? 1 : 2), 20],
])('probing tells %s', (_, gain, expected) => {
  const length = 2000;
  withScope((scope) => {
    const [out, gains] = [0, 1].map(() => scope.copy('f64', range(length).map(gain)));
    let products = 0;
    // The rows of a large random matrix make normal values of any signs.
    const map = (product) => multiply(product, product.set(normals(length, ++products)), gains);
    probeSquares(out, map, Array(100).fill(1), { start: 0, end: 100 }, 20);
    expect(products).toBe(expected);
    const odd = total([...out.read().filter((_, i) => i % 2)]) / (length / 2);
    expect(odd).toBeCloseTo(1, 1);
  });
});
