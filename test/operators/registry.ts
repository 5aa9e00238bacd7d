// Every built-in operator, beside the matrix that it should equal and the facts it should declare.
import {
  adjointOf,
  compose,
  dctOperator,
  denseOperator,
  diagonalOperator,
  fourierOperator,
  scaleOperator,
  selectionOperator,
  stackHorizontally,
  stackVertically,
  waveletOperator,
} from '../../src/index.js';
import { transposed } from '../support/arrays.js';
import {
  asFunctions,
  diagonalMatrix,
  fromEntries,
  randomMatrix,
  scaled,
  slowMatmul,
} from '../support/matrices.js';

const above = (...parts) => ({
  rows: parts.reduce((rows, part) => rows + part.rows, 0),
  cols: parts[0].cols,
  data: Float64Array.from(parts.flatMap(({ data }) => [...data])),
});
const beside = (...parts) => transposed(above(...parts.map(transposed)));
const picking = (indices, cols) =>
  fromEntries(indices.length, cols, (i, j) => Number(j === indices[i]));

const haar = {
  rows: 4,
  cols: 4,
  data: [
    0.5,
    0.5,
    0.5,
    0.5,
    0.5,
    0.5,
    -0.5,
    -0.5,
    ...[1, -1, 0, 0, 0, 0, 1, -1].map((sign) => sign * Math.SQRT1_2),
  ],
};
const cosines = fromEntries(
  5,
  5,
  (k, n) => Math.sqrt((k ? 2 : 1) / 5) * Math.cos((Math.PI * k * (n + 0.5)) / 5),
);
const wave = (quarters) =>
  fromEntries(3, 3, (k, n) => Math.cos(2 * Math.PI * ((k * n) / 3 + quarters / 4)) / Math.sqrt(3));
const fourier = above(beside(wave(0), wave(-1)), beside(wave(1), wave(0)));

const [wide, tall, square] = [randomMatrix(3, 5, 1), randomMatrix(5, 7, 2), randomMatrix(5, 5, 3)];
const [WEIGHTS, SIGNS, PICKS] = [
  [0.5, -3, 0, 2, 1],
  [1, -1, -1, 1, -1],
  [4, 0, 2],
];
const [weights, signs, picks] = [diagonalMatrix(WEIGHTS), diagonalMatrix(SIGNS), picking(PICKS, 5)];
const [weigh, flip] = [diagonalOperator(WEIGHTS), diagonalOperator(SIGNS)];
const pick = selectionOperator(PICKS, { length: 5 });
const ORTHONORMAL = { orthonormalRows: true, norm: 1 };

/** name: [operator, its matrix, its facts] */
export const OPERATORS = {
  dense: [denseOperator(tall), tall],
  'dense, of one value': [
    denseOperator({ rows: 1, cols: 1, data: Float32Array.of(2) }),
    diagonalMatrix([2]),
  ],
  diagonal: [weigh, weights, { norm: 3 }],
  'diagonal of signs': [flip, signs, ORTHONORMAL],
  selection: [pick, picks, ORTHONORMAL],
  'selection with repeats': [
    selectionOperator([1, 1, 0, 1, 1], { length: 3 }),
    picking([1, 1, 0, 1, 1], 3),
    { norm: 2 },
  ],
  wavelet: [waveletOperator({ length: 4 }, { wavelet: 'haar', levels: 2 }), haar, ORTHONORMAL],
  DCT: [dctOperator({ length: 5 }), cosines, ORTHONORMAL],
  Fourier: [fourierOperator({ length: 3 }), fourier, ORTHONORMAL],
  'adjoint of a matrix': [adjointOf(wide), transposed(wide)],
  'adjoint of a selection': [adjointOf(pick), transposed(picks), { norm: 1 }],
  'adjoint of an orthogonal map': [adjointOf(flip), signs, ORTHONORMAL],
  'scaled functions': [scaleOperator(asFunctions(wide), 1e-20), scaled(wide, 1e-20)],
  'scaled selection': [scaleOperator(pick, -2), scaled(picks, -2), { norm: 2 }],
  'negated selection': [scaleOperator(pick, -1), scaled(picks, -1), ORTHONORMAL],
  'composition of every kind': [
    compose([wide, weigh, asFunctions(tall)]),
    slowMatmul(slowMatmul(wide, weights), tall),
  ],
  'composition of orthonormal rows': [compose([pick, flip]), slowMatmul(picks, signs), ORTHONORMAL],
  'composition that keeps a norm': [compose([flip, weigh, flip]), weights, { norm: 3 }],
  'composition that loses a norm': [compose([pick, weigh]), slowMatmul(picks, weights)],
  'vertical stack of every kind': [
    stackVertically([wide, pick, asFunctions(square)]),
    above(wide, picks, square),
  ],
  'vertical stack with a norm': [
    stackVertically([flip, weigh]),
    above(signs, weights),
    { norm: Math.sqrt(10) },
  ],
  'vertical stack of selections': [stackVertically([pick, pick]), above(picks, picks)],
  'horizontal stack of every kind': [
    stackHorizontally([tall, weigh, asFunctions(square)]),
    beside(tall, weights, square),
  ],
  'horizontal stack with a norm': [
    stackHorizontally([pick, pick]),
    beside(picks, picks),
    { norm: Math.SQRT2 },
  ],
};
