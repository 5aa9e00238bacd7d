// Rows of a random orthogonal matrix: three rounds of a random signed permutation and a Hadamard
// transform. Its entries are normal like those of an orthogonalised Gaussian matrix, but it is never
// stored, and a product takes N·log N operations. Where N is not a power of two, each round
// transforms the longest such run at either end.
import { firstIndices } from '../../core/indices.js';
import { checkSeed } from '../../linalg/random.js';
import type { Precision } from '../../core/types.js';
import type { BoundMaps } from '../../operators/operator.js';
import type { Doubles, Floats } from '../../wasm/array.js';
import {
  affine,
  drawSigns,
  gather,
  gatherSigned,
  hadamardColumns,
  scaleToGrid,
  scatterAdd,
  scatterSigned,
} from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import type { Family } from '../patterns.js';
import { resolveCount } from './count.js';
import { drawDistinct, streamOf } from './draws.js';

const ROUNDS = 3;

/** No entry is this many standard deviations from 0, but for one chance in 10^13. */
const PEAK_DEVIATIONS = 8;

/** Sums of multiples of 1/GRID are exact in Float64, so no order of adding can change a mask. */
const GRID = 0x10_0000_0000; // 2^36

function bindRows(
  scope: Scope,
  precision: Precision,
  shuffles: Int32Array[],
  rows: Int32Array,
  scale = (run: Floats, factor: number): void => affine(run, factor, run, 0),
): BoundMaps {
  const size = shuffles[0].length;
  const length = 1 << (31 - Math.clz32(size));
  const starts = length === size ? [0] : [0, size - length];
  const tables = shuffles.map((picks) =>
    scope.resident([picks], (owner) => owner.copy('i32', picks)),
  );
  const picked = scope.copy('i32', rows);
  const work = [0, 1].map(() => scope.allocate(precision, size));
  function mix(values: Floats, start: number): void {
    const run = values.subarray(start, start + length);
    hadamardColumns(run, 1);
    scale(run, 1 / Math.sqrt(length));
  }
  return {
    apply(out, x) {
      const mixed = tables.reduce((from, table, round) => {
        gatherSigned(work[round % 2], from, table);
        for (const start of starts) mix(work[round % 2], start);
        return work[round % 2];
      }, x);
      gather(out, mixed, picked);
    },
    adjoint(out, y) {
      scatterAdd(y, picked, work[(ROUNDS - 1) % 2].fill(0));
      for (let round = ROUNDS - 1; round >= 0; round--) {
        for (const start of [...starts].reverse()) mix(work[round % 2], start);
        scatterSigned(work[round % 2], tables[round], round === 0 ? out : work[(round - 1) % 2]);
      }
    },
  };
}

export const orthoprojector: Family = {
  options: ['seed', 'blockSize'],

  resolve: (options, pixels) => ({
    count: resolveCount(options, pixels, pixels),
    seed: checkSeed(options.seed),
  }),

  peak: ({ width, height }) => Math.min(1, PEAK_DEVIATIONS / Math.sqrt(width * height)),

  patterns({ width, height, count, seed }) {
    const cols = width * height;
    const shuffles = withScope((scope) => {
      const stream = streamOf(scope, seed);
      return Array.from({ length: ROUNDS }, () => {
        const picks = drawDistinct(scope, stream, cols);
        drawSigns(picks, stream);
        return picks.read();
      });
    });
    const all = firstIndices(count);
    return {
      exactStep: 0,
      bind: (scope, precision) => bindRows(scope, precision, shuffles, all),

      write: (out, k) =>
        withScope((scope) => {
          const row = scope.allocate('f64', cols);
          const { adjoint } = bindRows(scope, 'f64', shuffles, Int32Array.of(k), (run, factor) =>
            scaleToGrid(run as Doubles, factor, GRID),
          );
          adjoint(row, scope.copy('f64', [1]));
          out.set(row);
        }),

      whiten: (scope, { kept = all }) => ({
        A: {
          rows: kept.length,
          cols,
          orthonormalRows: true,
          norm: 1,
          ...bindRows(scope, 'f32', shuffles, kept),
        },
        convert: (coefficients) => coefficients,
      }),
    };
  },
};
