import { describe, expect, it } from 'vitest';
import {
  dct2,
  dctOperator,
  dotTest,
  dwt2,
  fft2,
  fourierOperator,
  stone,
  stoneOperator,
  walshHadamard2,
  walshHadamardOperator,
  waveletOperator,
} from '../../src/index.js';
import { expectClose, normals, PRECISIONS } from '../support/arrays.js';

const DB4 = { wavelet: 'db4', levels: 2 };
const SEQUENCY = { order: 'sequency' };
const POWERS_OF_FOUR = [{ width: 16, height: 4 }, { length: 1 }, { length: 256 }];
const ANY_SIZE = [
  { width: 20, height: 12 },
  { width: 7, height: 5 },
  { length: 1 },
  { length: 67 },
];

function unitaryFft({ width, height, data }) {
  const size = width * height;
  const { re, im } = fft2({ width, height, re: data.slice(0, size), im: data.slice(size) });
  return { data: [...re, ...im].map((value) => value / Math.sqrt(size)) };
}

const CASES = [
  {
    name: 'wavelet',
    shapes: ANY_SIZE,
    make: (shape) => waveletOperator(shape, DB4),
    transform: (image) => dwt2(image, DB4),
  },
  { name: 'DCT', shapes: ANY_SIZE, make: dctOperator, transform: dct2 },
  { name: 'Fourier', shapes: ANY_SIZE, make: fourierOperator, transform: unitaryFft },
  {
    name: 'Walsh-Hadamard',
    shapes: POWERS_OF_FOUR,
    make: walshHadamardOperator,
    transform: walshHadamard2,
  },
  {
    name: 'sequency-ordered Walsh-Hadamard',
    shapes: POWERS_OF_FOUR,
    make: (shape) => walshHadamardOperator(shape, SEQUENCY),
    transform: (image) => walshHadamard2(image, SEQUENCY),
  },
  {
    name: 'STOne',
    shapes: POWERS_OF_FOUR,
    make: stoneOperator,
    transform: ({ data }) => ({ data: stone(data) }),
  },
];

describe.each(CASES)('the $name operator', ({ shapes, make, transform }) => {
  it.each(shapes)('is its transform on %o, and orthonormal', (shape) => {
    const A = make(shape);
    expect(A).toMatchObject({ rows: A.cols, orthonormalRows: true, norm: 1 });
    expect(dotTest(A).error).toBeLessThan(1e-14);
    for (const { Floats, epsilon } of PRECISIONS) {
      const data = normals(A.cols, 1, Floats);
      expectClose(
        A.apply(data),
        transform({ width: shape.length, height: 1, ...shape, data }).data,
        8 * epsilon,
      );
      expectClose(A.adjoint(A.apply(data)), data, 16 * epsilon);
    }
  });

  it('refuses a bad shape at once', () => {
    expect(() => make(16)).toThrow('shape: expected { width, height } or { length }, got 16');
    expect(() => make({ length: 0 })).toThrow(/^length/);
    expect(() => make({ length: 16, width: 4, height: 4 })).toThrow(/got both/);
  });
});

it('refuses a size that has no Hadamard matrix of its kind', () => {
  expect(() => walshHadamardOperator({ width: 20, height: 12 })).toThrow(/^shape: .*power of 2/);
  expect(() => stoneOperator({ length: 8 })).toThrow(/^shape: .*power of 4/);
});
