import { describe, expect, it } from 'vitest';
import {
  addProducts,
  knownEntries,
  nodeSums,
  scaleByNodes,
} from '../../src/solvers/bilinear/entries.js';
import * as kernels from '../../src/wasm/kernels.js';
import { withScope } from '../../src/wasm/scope.js';
import { expectClose, normals, PRECISIONS } from '../support/arrays.js';

const range = (length) => [...Array(length).keys()];
const total = (length, term) => range(length).reduce((sum, i) => sum + term(i), 0);
const positive = (length, seed) => normals(length, seed).map((value) => 0.1 + value ** 2);

describe.each(PRECISIONS)('the kernels of BiG-AMP in $name', ({ Floats }) => {
  const kind = Floats === Float32Array ? 'f32' : 'f64';
  const close = (actual, expected) =>
    expectClose(actual.read(), expected, kind === 'f32' ? 1e-5 : 1e-12);

  // Row i has i + 1 entries.
  const [rows, cols, nodes] = [9, 9, 18];
  const data = Floats.from(normals(81, 1), (value, at) => (at % 9 > at / 9 ? NaN : value));

  it.each([1, 2, 3, 4, 5, 8, 9])('sum over the entries at rank %i', (rank) =>
    withScope((scope) => {
      const entries = knownEntries(scope, { rows, cols, data });
      const { starts, columns, records } = entries;
      const pattern = [records, cols, starts, columns, rows];
      const [known, slots] = [entries.known.read(), entries.y.length];
      const first = range(slots).map((k) => starts.read().findLastIndex((start) => start <= k));
      const second = [...columns.read()].map((col) => rows + col);
      close(
        entries.y,
        range(slots).map((k) => known[k] * data[first[k] * cols + second[k] - rows]),
      );
      expect(total(slots, (k) => known[k])).toBe(45);

      const [m, v] = [normals(nodes * rank, 2), positive(nodes * rank, 3)];
      const [s, c] = [normals(slots, 4), positive(slots, 5)];
      const [mean, variance, score, curvature] = [m, v, s, c].map((each) => scope.copy(kind, each));
      const atSlots = (term) =>
        range(slots).map((k) =>
          total(rank, (j) => term(first[k] * rank + j, second[k] * rank + j)),
        );
      const atNode = (node, term) =>
        total(slots, (k) =>
          first[k] === node ? term(k, second[k]) : second[k] === node ? term(k, first[k]) : 0,
        );
      const atNodes = (width, term) =>
        range(nodes * width).map((at) =>
          atNode(Math.floor(at / width), (k, other) => term(k, other * width + (at % width))),
        );

      const [z, linear, cross] = range(3).map(() => scope.allocate(kind, slots).fill(NaN));
      kernels.entryMoments(z, linear, cross, mean, variance, rank, ...pattern);
      close(
        linear,
        atSlots((a, b) => m[a] ** 2 * v[b] + v[a] * m[b] ** 2),
      );
      close(
        cross,
        atSlots((a, b) => v[a] * v[b]),
      );
      addProducts(z, entries, variance);
      close(
        z,
        atSlots((a, b) => m[a] * m[b] + v[a] * v[b]),
      );

      const [pull, precision, echo] = range(3).map(() => scope.allocate(kind, nodes * rank));
      kernels.entryEvidence(
        score,
        curvature,
        pull,
        precision,
        echo,
        mean,
        variance,
        rank,
        ...pattern,
      );
      close(
        pull,
        atNodes(rank, (k, at) => s[k] * m[at]),
      );
      close(
        precision,
        atNodes(rank, (k, at) => c[k] * m[at] ** 2),
      );
      close(
        echo,
        atNodes(rank, (k, at) => c[k] * v[at]),
      );

      close(
        nodeSums(scope.allocate(kind, nodes), entries, score),
        atNodes(1, (k) => s[k]),
      );
      close(
        scaleByNodes(z, entries, score, mean),
        range(slots).map((k) => s[k] * m[first[k]] * m[second[k]]),
      );

      const wide = normals(nodes * 24, 6);
      const product = atNodes(24, (k, at) => s[k] * wide[at]);
      for (const transposed of [false, true]) {
        const table = scope.copy(kind, wide);
        const out = table.part(Number(transposed), rows * 24).fill(0);
        kernels.multiplyByEntries(table, 24, score, transposed, starts, columns, rows);
        close(out, transposed ? product.slice(rows * 24) : product.slice(0, rows * 24));
      }
    }),
  );

  it.each([1, 2, 3, 4, 5, 9])('update a factor of rank %i', (rank) =>
    withScope((scope) => {
      const size = rows * rank;
      const [m, g, v, t, e] = [
        normals(size, 1),
        normals(size, 2),
        ...[3, 4, 5].map((seed) => positive(size, seed)),
      ];
      const [mean, pull, variance, precision, echo] = [m, g, v, t, e].map((each) =>
        scope.copy(kind, each),
      );
      const energy = (i, j) => m[i * rank + j] ** 2 + v[i * rank + j];
      const [ofNodes, ofComponents] = [rows, rank].map((n) => scope.allocate(kind, n).fill(2));
      kernels.learnFactorPrior(ofNodes, ofComponents, 3, mean, variance, rows, rank);
      const b = range(rank).map((j) => rows / total(rows, (i) => 2 * energy(i, j)));
      const a = range(rows).map((i) => (3 + rank) / (3 + total(rank, (j) => b[j] * energy(i, j))));
      kernels.proposeFactor(pull, precision, echo, mean, ofNodes, ofComponents, rows, rank);
      const whole = t.map((value, at) => value + a[Math.floor(at / rank)] * b[at % rank]);
      close(precision, whole);
      close(
        echo,
        whole.map((value) => 1 / value),
      );
      close(
        pull,
        whole.map((value, at) => (t[at] * m[at] + g[at]) / (value + e[at])),
      );

      const moments = scope.allocate(kind, 2 * rank);
      kernels.factorMoments(moments, mean, variance, rows, rank);
      const averages = (values) =>
        range(rank).map((j) => total(rows, (i) => values[i * rank + j]) / rows);
      close(moments, [...averages(m.map((value) => value ** 2)), ...averages(v)]);
    }),
  );

  it.each([4, 8, 1028])('pass messages at %i slots', (slots) =>
    withScope((scope) => {
      const [y, m, d] = [1, 2, 3].map((seed) => normals(slots, seed).map((value) => 2 * value));
      const [v, g] = [positive(slots, 4), positive(slots, 5).with(2, 0)];
      const [Y, mean, step, variance, gains] = [y, m, d, v, g].map((each) =>
        scope.copy(kind, each),
      );
      const [precisions, inlier, out] = range(3).map(() => scope.allocate(kind, slots));
      const sums = (...terms) => terms.map((term) => total(slots, term));
      const totals = scope.allocate('f64', 6);
      const square = (k) => (y[k] - m[k]) ** 2;

      kernels.saturateSquares(out, gains, 2);
      close(
        out,
        g.map((value) => value ** 2 / (value ** 2 + 2)),
      );
      const p = g.map((gain, k) => gain && 1 / (v[k] + 2 * gain + 0.5));
      expect(kernels.entryPrecisions(precisions, variance, gains, 2, 0.5)).toBeCloseTo(
        Math.max(...p),
        5,
      );
      close(precisions, p);
      expectClose(
        [kernels.scoreEntries(out, Y, mean, precisions)],
        sums((k) => p[k] * square(k)),
        1e-5,
      );
      close(
        out,
        p.map((each, k) => each * (y[k] - m[k])),
      );

      kernels.noiseTotals(Y, mean, variance, precisions, gains, 3, totals);
      const [w, excess] = [p.map((each) => 9 * each ** 2), v.map((each, k) => square(k) - each)];
      close(
        totals.subarray(0, 5),
        sums(
          (k) => w[k],
          (k) => w[k] * excess[k],
          (k) => w[k] * g[k],
          (k) => w[k] * g[k] * excess[k],
          (k) => w[k] * g[k] ** 2,
        ),
      );

      const density = (k, precision) =>
        Math.sqrt(precision) * Math.exp((-precision * square(k)) / 2);
      const q = p.map(
        (own, k) => own && 1 / (1 + (0.2 * density(k, Math.min(0.02, own / 16))) / density(k, own)),
      );
      kernels.weighInliers(inlier, precisions, Y, mean, 0.02, 16, 0.2, totals);
      close(inlier, q);
      close(
        totals.subarray(0, 3),
        sums(
          (k) => q[k],
          (k) => q[k] * p[k],
          (k) => p[k] && (1 - q[k]) * square(k),
        ),
      );

      kernels.fitTotals(Y, mean, step, gains, inlier, precisions, variance, totals);
      const weighted = [() => 1, (k) => m[k] ** 2, (k) => d[k] ** 2, square].map(
        (term) => (k) => g[k] * q[k] * term(k),
      );
      close(
        totals,
        sums(
          ...weighted,
          (k) => q[k] * p[k],
          (k) => q[k] * p[k] * v[k],
        ),
      );

      kernels.predictEntries(mean, variance, Y, gains, inlier, step, step, 0.75, 0.25, 0.5);
      close(
        mean,
        m.map((old, k) => 0.25 * old + 0.75 * (y[k] - g[k] * d[k] + 0.25 * d[k])),
      );
      close(
        variance,
        v.map((old, k) => 0.25 * old + 0.75 * (g[k] + q[k]) + 0.5),
      );
    }),
  );
});
