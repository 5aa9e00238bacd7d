import {
  admira,
  admiraAsync,
  blindBlockDiagonal,
  blindBlockDiagonalAsync,
  blindFiniteSet,
  blindFiniteSetAsync,
  blindSparseBasis,
  blindSparseBasisAsync,
  completeMatrix,
  completeMatrixAsync,
  matmul,
  polarFactor,
  robustPca,
  robustPcaAsync,
  selectionOperator,
  sparcs,
  sparcsAsync,
  type Matrix,
} from 'sparsight';
import { Random } from '../../../src/linalg/random.js';
import { cases, type Area, type Case, type Job, type Work } from '../entry.js';
import { gaussianMatrix } from '../inputs.js';
import { sparseVector } from '../sparse-problems.js';

type Table = [rows: number, cols: number, rank: number];

const TABLES: [string, Table][] = [
  ['19x17 of rank 1', [19, 17, 1]],
  ['151x67 of rank 3', [151, 67, 3]],
  ['509x199 of rank 5', [509, 199, 5]],
];

/** A matrix of low rank, with `junk` in a share of its entries. */
function spoilt([rows, cols, rank]: Table, share: number, junk: number): Matrix {
  const Y = matmul(gaussianMatrix(rows, rank, 1), gaussianMatrix(rank, cols, 2));
  const random = new Random(3);
  return { ...Y, data: Y.data.map((value) => (random.uniform() < share ? junk : value)) };
}

/**
 * An iteration of BiG-AMP takes ten products of the factors at the known entries, and 100
 * operations an entry for a channel. It reads and writes five values an entry.
 */
function bigAmpWork(Y: Matrix, { iterations, rank }: { iterations: number; rank: number }): Work {
  const visits = iterations * Y.data.filter(Number.isFinite).length;
  const fresh = Y.data.byteLength;
  return { flops: (20 * rank + 100) * visits, bytes: 40 * visits, fresh, steps: iterations };
}

/** Half of the entries are read. */
function greedy(outliers: number): Case[] {
  return cases(TABLES, ([rows, cols, rank]) => {
    const { data } = spoilt([rows, cols, rank], outliers, 20);
    const seen = new Random(4).sample(data.length, Math.ceil(data.length / 2)).sort();
    const A = selectionOperator(seen, { length: data.length });
    const y = A.apply(data);
    const shape = { rows, cols, rank };
    const both = { ...shape, sparsity: y.filter((value) => value === 20).length };
    const run = (): { iterations: number } => (outliers ? sparcs(A, y, both) : admira(A, y, shape));
    // A step has two fits of six steps, and three truncated SVDs of four. Each of those 24 takes
    // two products with some 2·rank vectors, and about six passes over the matrix.
    const steps = 24 * run().iterations;
    return {
      run,
      runAsync: () => (outliers ? sparcsAsync(A, y, both) : admiraAsync(A, y, shape)),
      against: { flops: 8 * rank * data.length * steps, bytes: 6 * data.byteLength * steps, steps },
    };
  });
}

const [READINGS, LENGTH, ATOMS, BLOCK] = [23, 35, 2, 7];

/** An orthogonal, block-diagonal basis. */
function basisOf(seed: number): Matrix {
  const data = new Float32Array(LENGTH ** 2);
  for (let first = 0; first < LENGTH; first += BLOCK) {
    polarFactor(gaussianMatrix(BLOCK, BLOCK, seed + first)).data.forEach(
      (value, i) => (data[(first + Math.floor(i / BLOCK)) * LENGTH + first + (i % BLOCK)] = value),
    );
  }
  return { rows: LENGTH, cols: LENGTH, data };
}

/** `job` also says how many times it codes the signals. */
function blind(
  counts: number[],
  job: (A: Matrix, Y: Matrix, basis: Matrix) => Omit<Job, 'against'> & { passes: number },
): Case[] {
  return cases(
    counts.map((count) => [`${count} signals of ${LENGTH}`, count]),
    (count) => {
      const [A, basis] = [gaussianMatrix(READINGS, LENGTH), basisOf(1)];
      const data = new Float32Array(count * LENGTH);
      for (let i = 0; i < count; i++) data.set(sparseVector(LENGTH, ATOMS, i), i * LENGTH);
      const Y = matmul({ rows: count, cols: LENGTH, data }, matmul(A, basis), { transposeB: true });
      const { passes, ...calls } = job(A, Y, basis);
      // A pass forms A·basis and its Gram matrix. A signal's atom is a search of every column.
      const flops = 2 * READINGS * LENGTH * (2 * LENGTH + count * (ATOMS + 1)) * passes;
      const bytes = 2 * passes * (Y.data.byteLength + data.byteLength);
      const steps = passes * (3 + ATOMS) + 1;
      return { ...calls, against: { flops, bytes, fresh: 2 * data.byteLength, steps } };
    },
  );
}

export default {
  completeMatrix: cases<Table>([...TABLES, ['211x193 of rank 23', [211, 193, 23]]], (table) => {
    const Y = spoilt(table, 0.5, NaN);
    return {
      run: () => completeMatrix(Y),
      runAsync: () => completeMatrixAsync(Y),
      against: bigAmpWork(Y, completeMatrix(Y)),
    };
  }),
  robustPca: cases(TABLES, (table) => {
    const Y = spoilt(table, 0.05, 20);
    return {
      run: () => robustPca(Y),
      runAsync: () => robustPcaAsync(Y),
      against: bigAmpWork(Y, robustPca(Y)),
    };
  }),
  admira: greedy(0),
  sparcs: greedy(0.02),
  blindFiniteSet: blind([3, 503, 5003], (A, Y, basis) => {
    const options = { bases: [basisOf(100), basis], sparsity: ATOMS };
    return {
      run: () => blindFiniteSet(A, Y, options),
      runAsync: () => blindFiniteSetAsync(A, Y, options),
      passes: 2,
    };
  }),
  blindSparseBasis: blind([3, 503, 5003], (A, Y, dictionary) => ({
    run: () => blindSparseBasis(A, Y, { dictionary, sparsity: ATOMS }),
    runAsync: () => blindSparseBasisAsync(A, Y, { dictionary, sparsity: ATOMS }),
    passes: 1,
  })),
  blindBlockDiagonal: blind([53, 503, 5003], (A, Y) => {
    const options = { blockSize: BLOCK, sparsity: ATOMS, maxIterations: 20 };
    return {
      run: () => blindBlockDiagonal(A, Y, options),
      runAsync: () => blindBlockDiagonalAsync(A, Y, options),
      passes: blindBlockDiagonal(A, Y, options).iterations,
    };
  }),
} satisfies Area;
