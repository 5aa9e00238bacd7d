import * as sparsight from 'sparsight';
import type { LinearOperator, Operator, OperatorLike, Size } from 'sparsight';
import { Random } from '../../../src/linalg/random.js';
import { cases, type Area, type Case, type Job, type PythonPeer, type Work } from '../entry.js';
import { gaussianMatrix, normals, type FloatArrayType } from '../inputs.js';

type Grid = [width: number, height: number, Values?: FloatArrayType];

const GRIDS: [string, Grid][] = [
  ['13x17', [13, 17]],
  ['331x197', [331, 197]],
  ['1,050x630, Float64', [1050, 630, Float64Array]],
];

const POWERS: [string, Grid][] = [
  ['4x16', [4, 16]],
  ['2,048x32', [2048, 32]],
  ['2,048x512, Float64', [2048, 512, Float64Array]],
];

const MATRICES: [string, Grid][] = [
  ['7x5', [7, 5]],
  ['613x131', [613, 131]],
  ['1,999x419, Float64', [1999, 419, Float64Array]],
];

interface Use {
  make(): Operator;
  /** For an adjoint after a product. Python has the operator's input as `x`. */
  against: PythonPeer | Work;
}

/** Aᵀ·A·x, for an operator that has been made. */
function used(grids: [string, Grid][], use: (size: Size, bytes: number) => Use): Case[] {
  return cases(grids, ([width, height, Values = Float32Array]): Job => {
    const { make, against } = use({ width, height }, Values.BYTES_PER_ELEMENT);
    const A = make();
    const x = normals(A.cols, 1, Values);
    return {
      run: () => A.adjoint(A.apply(x)),
      against: 'peer' in against ? { ...against, data: { ...against.data, x } } : against,
    };
  });
}

/** A tenth of the places, in no order. */
function someIndices(length: number): Int32Array {
  const random = new Random(1);
  const places = Array.from({ length: Math.floor(length / 10) }, (_, i) => 10 * i);
  const keys = places.map(() => random.uniform());
  return Int32Array.from(places.sort((a, b) => keys[a / 10] - keys[b / 10]));
}

function pictured({ width, height }: Size, peer: string, statement: string): PythonPeer {
  const setup = `import pywt\nfrom scipy import fft\nx = x.reshape(-1, ${height}, ${width})`;
  return { peer, setup, statement };
}

/** Two transforms: an addition for each value and stage, in place of a multiplication and addition. */
function butterflies({ width, height }: Size, bytes: number): Work {
  const n = width * height;
  return {
    flops: 4 * n * Math.log2(n),
    double: bytes === 8,
    bytes: 8 * n * bytes,
    fresh: 2 * n * bytes,
    steps: 2,
  };
}

/** Made of diagonal operators, beside the same arithmetic in NumPy on their weights `w`. */
function combined(combine: (D: Operator) => Operator, statement: string): Case[] {
  return used(GRIDS, ({ width, height }, bytes) => {
    const w = normals(width * height, 2, bytes === 4 ? Float32Array : Float64Array);
    return {
      make: () => combine(sparsight.diagonalOperator(w)),
      against: { peer: 'NumPy', data: { w }, statement },
    };
  });
}

/** A user's own operator: a blur by three taps, which is symmetric. */
function blur(size: number): LinearOperator {
  function apply(x: Float32Array | Float64Array): Float32Array | Float64Array {
    const y = x.slice();
    for (let i = 1; i < size - 1; i++) y[i] += 0.3 * (x[i - 1] + x[i + 1]);
    y[0] += 0.3 * x[1];
    y[size - 1] += 0.3 * x[size - 2];
    return y;
  }
  return { rows: size, cols: size, apply, adjoint: apply };
}

const BLUR = `
def blur(x):
    y = x.copy()
    y[1:] += 0.3 * x[:-1]
    y[:-1] += 0.3 * x[1:]
    return y
a = linalg.LinearOperator((len(y), len(y)), blur, blur, dtype=y.dtype)`;

/** On matrices, which Python has as `a`, and on a user's own operator. `y` fits its rows. */
function solved(
  statement: string,
  job: (A: OperatorLike, y: Float32Array | Float64Array) => Omit<Job, 'against'>,
): Case[] {
  const inputs: [string, Grid][] = [...MATRICES, ["a user's blur of 10,007, Float64", [10_007, 0]]];
  return cases(inputs, ([rows, cols, Values = cols ? Float32Array : Float64Array]) => {
    const [matrix, y] = [gaussianMatrix(rows, cols, 1, Values), normals(rows, 2, Values)];
    const setup = `from scipy.sparse import linalg\n${cols ? `a = a.reshape(${rows}, -1)` : BLUR}`;
    return {
      ...job(cols ? matrix : blur(rows), y),
      against: { peer: 'SciPy', data: { a: matrix.data, y }, setup, statement },
    };
  });
}

/** Making an operator checks its arrays and keeps a copy. Those that have none do no work. */
const keeping = (bytes: number): Work => ({ bytes: 3 * bytes, fresh: bytes });

const LSQR = { tolerance: 1e-6 };
const PERIODIC = "'db4', 'periodization'";

export default {
  denseOperator: cases(MATRICES, ([rows, cols, Values]) => {
    const matrix = gaussianMatrix(rows, cols, 1, Values);
    return { run: () => sparsight.denseOperator(matrix), against: keeping(matrix.data.byteLength) };
  }),
  diagonalOperator: cases(GRIDS, ([width, height, Values]) => {
    const w = normals(width * height, 1, Values);
    return { run: () => sparsight.diagonalOperator(w), against: keeping(w.byteLength) };
  }),
  selectionOperator: cases(GRIDS, ([width, height]) => {
    const [length, i] = [width * height, someIndices(width * height)];
    // Repeats are found in a table with a byte for each place.
    const against = keeping(i.byteLength + length);
    return { run: () => sparsight.selectionOperator(i, { length }), against };
  }),
  maskedFourierOperator: cases(GRIDS, ([width, height]) => {
    const i = someIndices(width * height);
    const against = keeping(2 * i.byteLength);
    return { run: () => sparsight.maskedFourierOperator(i, { width, height }), against };
  }),
  'denseOperator: apply and adjoint': used(MATRICES, ({ width: rows, height: cols }, bytes) => {
    const matrix = gaussianMatrix(rows, cols, 2, bytes === 4 ? Float32Array : Float64Array);
    return {
      make: () => sparsight.denseOperator(matrix),
      against: {
        peer: 'NumPy',
        data: { a: matrix.data },
        setup: `a = a.reshape(${rows}, -1)`,
        statement: 'a.T @ (a @ x)',
      },
    };
  }),
  'diagonalOperator: apply and adjoint': combined((D) => D, 'w * (w * x)'),
  'adjointOf: apply and adjoint': combined(sparsight.adjointOf, 'w * (w * x)'),
  'scaleOperator: apply and adjoint': combined(
    (D) => sparsight.scaleOperator(D, 3),
    '3 * (w * (3 * (w * x)))',
  ),
  'compose: apply and adjoint': combined(
    (D) => sparsight.compose([D, D]),
    'w * (w * (w * (w * x)))',
  ),
  'stackVertically: apply and adjoint': combined(
    (D) => sparsight.stackVertically([D, D]),
    'y = np.concatenate([w * x, w * x]); w * y[: len(w)] + w * y[len(w) :]',
  ),
  'stackHorizontally: apply and adjoint': combined(
    (D) => sparsight.stackHorizontally([D, D]),
    'y = w * x[: len(w)] + w * x[len(w) :]; np.concatenate([w * y, w * y])',
  ),
  'selectionOperator: apply and adjoint': used(GRIDS, ({ width, height }) => {
    const i = someIndices(width * height);
    return {
      make: () => sparsight.selectionOperator(i, { length: width * height }),
      against: {
        peer: 'NumPy',
        data: { i },
        statement: 'z = np.zeros_like(x); np.add.at(z, i, x[i])',
      },
    };
  }),
  'maskedFourierOperator: apply and adjoint': used(GRIDS, (size) => {
    const i = someIndices(size.width * size.height);
    const statement = 'z = np.zeros(x.shape, np.result_type(x, 1j))';
    return {
      make: () => sparsight.maskedFourierOperator(i, size),
      against: {
        ...pictured(
          size,
          'SciPy',
          `${statement}; z.flat[i] = fft.fft2(x).flat[i]; fft.ifft2(z).real`,
        ),
        data: { i },
      },
    };
  }),
  'waveletOperator: apply and adjoint': used(GRIDS, (size) => ({
    make: () => sparsight.waveletOperator(size),
    against: pictured(
      size,
      'PyWavelets',
      `pywt.waverec2(pywt.wavedec2(x, ${PERIODIC}), ${PERIODIC}) if x.size > 300 else pywt.idwt2(pywt.dwt2(x, ${PERIODIC}), ${PERIODIC})`,
    ),
  })),
  'dctOperator: apply and adjoint': used(GRIDS, (size) => ({
    make: () => sparsight.dctOperator(size),
    against: pictured(size, 'SciPy', "fft.idctn(fft.dctn(x[0], norm='ortho'), norm='ortho')"),
  })),
  'fourierOperator: apply and adjoint': used(GRIDS, (size) => {
    const peer = pictured(size, 'SciPy', "fft.ifft2(fft.fft2(z, norm='ortho'), norm='ortho')");
    return {
      make: () => sparsight.fourierOperator(size),
      against: { ...peer, setup: `${peer.setup}\nz = x[0] + 1j * x[1]` },
    };
  }),
  'walshHadamardOperator: apply and adjoint': used(POWERS, (size, bytes) => ({
    make: () => sparsight.walshHadamardOperator(size),
    against: butterflies(size, bytes),
  })),
  'stoneOperator: apply and adjoint': used(POWERS, (size, bytes) => ({
    make: () => sparsight.stoneOperator(size),
    against: butterflies(size, bytes),
  })),
  leastSquares: solved('linalg.lsqr(a, y, atol=1e-6, btol=1e-6)', (A, y) => ({
    run: () => sparsight.leastSquares(A, y, LSQR),
    runAsync: () => sparsight.leastSquaresAsync(A, y, LSQR),
  })),
  // At this tolerance ARPACK's error on the blur is 7e-4, just within our default.
  operatorNorm: solved('linalg.svds(a, 1, tol=0.2, return_singular_vectors=False)', (A) => ({
    run: () => sparsight.operatorNorm(A),
  })),
  dotTest: solved(
    'for _ in range(4): u, v = map(np.random.default_rng(1).standard_normal, a.shape); (a @ v) @ u - v @ (a.T @ u)',
    (A) => ({ run: () => sparsight.dotTest(A) }),
  ),
} satisfies Area;
