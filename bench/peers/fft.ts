// The FFT libraries of JavaScript, each with its plan and buffers made once, on interleaved values
// as it prefers them. Like ours, they start and end in JavaScript arrays, in natural order.
import createPffft from '@echogarden/pffft-wasm/simd';
import FFT from 'fft.js';

export interface PeerFft {
  name: string;
  /** Transforms the values that it was given, and returns the same array each time. */
  run: () => Float32Array | Float64Array;
}

const [FORWARD, COMPLEX] = [0, 1];
const TILE = 8;

const pffft = await createPffft();

/** Transposes a square of values, in tiles that stay in the cache. */
function transpose(out: Float64Array, x: Float64Array, side: number): void {
  for (let top = 0; top < side; top += TILE) {
    for (let col = 0; col < side; col++) {
      for (let row = top; row < top + TILE; row++) out[col * side + row] = x[row * side + col];
    }
  }
}

/** Of one signal of `length` points, or of a square of that side if there are more values. */
export function pffftPeer(values: Float32Array, length: number): PeerFft {
  const setup = pffft._pffft_new_setup(length, COMPLEX);
  const [a, b, work] = [0, 1, 2].map(() => pffft._pffft_aligned_malloc(values.byteLength));
  const { buffer } = pffft.HEAPF32;
  const floats = new Float32Array(buffer, a, values.length);
  // A Float64 moves a whole complex Float32 at once.
  const [pairsA, pairsB] = [a, b].map((at) => new Float64Array(buffer, at, values.length / 2));
  const out = new Float32Array(values.length);
  function transformRows(start: number): void {
    for (let row = start; row < start + values.byteLength; row += 8 * length) {
      pffft._pffft_transform_ordered(setup, row, row, work, FORWARD);
    }
  }
  return {
    name: 'pffft-wasm',
    run() {
      floats.set(values);
      transformRows(a);
      if (values.length > 2 * length) {
        transpose(pairsB, pairsA, length);
        transformRows(b);
        transpose(pairsA, pairsB, length);
      }
      out.set(floats);
      return out;
    },
  };
}

export function fftJsPeer(values: Float64Array): PeerFft {
  const plan = new FFT(values.length / 2);
  const out = new Float64Array(values.length);
  return {
    name: 'fft.js',
    run() {
      plan.transform(out, values);
      return out;
    },
  };
}
