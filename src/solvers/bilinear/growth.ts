// New components, from the leading singular vectors of what the present ones leave unexplained.
import type { Random } from '../../linalg/random.js';
import type { Matrix } from '../../core/types.js';
import { allocateMatrix, asRows, blockOf, rowOf, transposeInto } from '../../linalg/block.js';
import { orthonormaliseRows } from '../../linalg/qr.js';
import { decomposeSingular } from '../../linalg/svd.js';
import { matrixProduct } from '../../linalg/product.js';
import { fillUniform, makeUnit } from '../../linalg/vector.js';
import type { Floats } from '../../wasm/array.js';
import { affine, dot, multiply, multiplyByEntries, reciprocal, sum } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { addProducts, bySide, nodeSums, scaleByNodes, type Entries } from './entries.js';
import { joinFactors, type Factors } from './factors.js';

const POWER_STEPS = 5;
const EVENING_PASSES = 4;

/** Each node's sum of `values`, plus a little of its side's average, so that none is near 0. */
function paddedSums(scope: Scope, entries: Entries, values: Floats): Floats {
  const sums = nodeSums(scope.allocate(values.kind, entries.nodes), entries, values);
  for (const { rows, data } of bySide(entries, sums)) affine(data, 1, data, sum(data) / rows / 4);
  return sums;
}

/**
 * Scales rows and columns to like energies, or the heaviest would pass for components. Gives each
 * node's factor, and the largest singular value that random signs would leave.
 */
function evenOut(
  scope: Scope,
  entries: Entries,
  weights: Floats,
): { evening: Floats; noiseEdge: number } {
  const squares = scope.allocate(weights.kind, weights.length);
  const evening = scope.allocate(weights.kind, entries.nodes).fill(1);
  for (let pass = 0; pass < EVENING_PASSES; pass++) {
    multiply(squares, weights, weights);
    const factors = paddedSums(scope, entries, squares);
    // Both sides move at once, so each goes half the way.
    const values = factors.view();
    for (let node = 0; node < values.length; node++)
      values[node] = 1 / Math.sqrt(Math.sqrt(values[node]));
    scaleByNodes(weights, entries, weights, factors);
    multiply(evening, evening, factors);
  }
  multiply(squares, weights, weights);
  const energies = nodeSums(scope.allocate(weights.kind, entries.nodes), entries, squares);
  const [rowNorm, colNorm] = bySide(entries, energies).map(({ data }) =>
    Math.sqrt(dot(data, data) / sum(data)),
  );
  return { evening, noiseEdge: rowNorm + colNorm };
}

/** Scales the values of each side's nodes, in place, to a root mean square of 1. */
function toUnitRms(entries: Entries, values: Floats): Floats {
  for (const { rows, data } of bySide(entries, values)) {
    makeUnit(data);
    affine(data, Math.sqrt(rows), data, 0);
  }
  return values;
}

/** `multiplyByEntries` takes rows whose length is a multiple of this. */
const STRIP = 12;

/** Block power iteration on the sparse matrix of `weights`. Each row of `vectors` is a u and then its v. */
function leadingVectors(
  scope: Scope,
  { sides, nodes, starts, columns }: Entries,
  weights: Floats,
  count: number,
  random: Random,
): { values: Float64Array; vectors: Matrix<Floats> } {
  const { kind } = weights;
  const [rows, cols] = sides;
  const width = STRIP * Math.ceil(count / STRIP);
  const table = asRows(scope.zeros(kind, nodes * width), width);
  const [left, right] = [blockOf(table, 0, 0, rows, count), blockOf(table, rows, 0, cols, count)];
  const [U, V] = sides.map((side) => allocateMatrix(scope, kind, count, side));
  fillUniform(V.data, random);
  for (let step = 0; step < POWER_STEPS; step++) {
    transposeInto(right, V);
    multiplyByEntries(table.data, width, weights, false, starts, columns, rows);
    transposeInto(U, left);
    orthonormaliseRows(scope, U);
    transposeInto(left, U);
    right.data.fill(0);
    multiplyByEntries(table.data, width, weights, true, starts, columns, rows);
    transposeInto(V, right);
  }
  const found = decomposeSingular(scope, V);
  const vectors = allocateMatrix(scope, kind, count, nodes);
  matrixProduct(blockOf(vectors, 0, 0, count, rows), found.left, U);
  for (let k = 0; k < count; k++) rowOf(vectors, k).set(rowOf(found.right, k), rows);
  return { values: found.values, vectors };
}

/**
 * How much of a singular vector to trust: what the theory of spiked matrices leaves of it, or, in a
 * matrix too small for that theory, nearly all if it holds much of the energy.
 */
function knownShare(value: number, noiseEdge: number, energy: number): number {
  const spiked = Math.sqrt(1 - (noiseEdge / value) ** 2) || 0;
  return Math.min(0.98, Math.max(0.3, spiked, (2 * value ** 2) / energy));
}

/** Up to `most` components that stand out from the scores' noise, or else the best one. */
export function newComponents(
  entries: Entries,
  { score, curvature }: Record<'score' | 'curvature', Floats>,
  most: number,
  random: Random,
): Factors {
  const { sides, nodes } = entries;
  return withScope((scope) => {
    const { kind, length } = score;
    const [weights, work] = [0, 1].map(() => scope.allocate(kind, length));
    const { evening, noiseEdge } = evenOut(scope, entries, weights.set(score));
    const energy = dot(weights, weights);
    const width = Math.min(most + 2, ...sides);
    const { values, vectors } = leadingVectors(scope, entries, weights, width, random);
    const count = Math.max(1, values.filter((value) => value > noiseEdge).length);

    const shape = paddedSums(scope, entries, curvature);
    multiply(shape, shape, evening);
    reciprocal(shape, 1, shape, 0);
    const squares = scope.allocate(kind, nodes);
    multiply(squares, toUnitRms(entries, shape), shape);
    const parts = Array.from({ length: Math.min(count, most) }, (_, k): Factors => {
      const column = rowOf(vectors, k);
      multiply(column, column, shape);
      addProducts(work.fill(0), entries, toUnitRms(entries, column));
      multiply(weights, work, curvature);
      const size = Math.abs(dot(work, score) / dot(work, weights)) || 0;
      const known = knownShare(values[k], noiseEdge, energy);
      const [mean, variance] = [column, squares].map((each) => scope.copy('f64', each));
      affine(mean, Math.sqrt(known * size), mean, 0);
      affine(variance, (1 - known) * size, variance, 0);
      return { rank: size > 0 ? 1 : 0, mean: mean.read(), variance: variance.read() };
    });
    return joinFactors(nodes, parts);
  });
}
