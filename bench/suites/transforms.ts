import { dct2, dwt2, fft, fft2, idwt2, rfft2, type Complex, type FloatArray } from 'sparsight';
import { Random } from '../../src/linalg/random.js';
import { time, versus, type Row } from '../harness.js';
import { fftJsPeer, pffftPeer, type PeerFft } from '../peers/fft.js';
import { python } from '../python.js';

const random = new Random(1);
const singles = (length: number) => Float32Array.from({ length }, () => random.normal());

function split<Data extends FloatArray>(pairs: Data): Complex<Data> {
  const [re, im] = [0, 1].map((part) => pairs.filter((_, index) => index % 2 === part) as Data);
  return { re, im };
}

/** Times both sides, once they are seen to give the same spectrum. */
function race(job: string, ours: () => Complex<FloatArray>, peer: PeerFft, speedUp: number): Row {
  const [mine, theirs] = [ours(), split(peer.run())];
  for (const part of ['re', 'im'] as const) {
    if (!mine[part].every((value, index) => Math.abs(value - theirs[part][index]) < 0.01)) {
      throw new Error(`${job}: ${peer.name} gives another answer`);
    }
  }
  return versus(job, time(ours), peer.name, time(peer.run), speedUp);
}

function* besideJavaScript(): Iterable<Row> {
  const pairs = singles(2 * 4096);
  const doubles = Float64Array.from(pairs);
  for (const [type, values, peer, speedUp] of [
    ['Float32', pairs, pffftPeer(pairs, 4096), 1],
    ['Float64', doubles, fftJsPeer(doubles), 3],
  ] as const) {
    const signal = split(values);
    const out = fft(signal);
    yield race(`Complex FFT 4,096, ${type}`, () => fft(signal, { out }), peer, speedUp);
  }

  const square = singles(2 * 256 * 256);
  const image = { width: 256, height: 256, ...split(square) };
  const out = fft2(image);
  yield race('Complex FFT 256², Float32', () => fft2(image, { out }), pffftPeer(square, 256), 2);
}

/** These peers allocate their results, so we do too. */
function* besidePython(): Iterable<Row> {
  const square = { width: 256, height: 256, data: singles(256 * 256) };
  const db4 = { wavelet: 'db4', levels: 4 } as const;
  yield versus(
    'db4 256², 4 levels, there and back, Float32',
    time(() => idwt2(dwt2(square, db4), db4)),
    'PyWavelets',
    python('transforms.wavelet_round_trip', {
      values: square.data,
      width: 256,
      height: 256,
      ...db4,
    }).ms,
    5,
  );

  const frame = { width: 320, height: 240, data: singles(320 * 240) };
  for (const [name, transform, job] of [
    ['Real FFT', rfft2, 'real_fft2'],
    ['DCT', dct2, 'dct2'],
  ] as const) {
    const { ms } = python(`transforms.${job}`, { values: frame.data, width: 320, height: 240 });
    yield versus(
      `${name} 320 x 240, Float32`,
      time(() => transform(frame)),
      'SciPy',
      ms,
    );
  }

  for (const [name, length] of [
    ['1,000', 1000],
    ['10,007 (a prime)', 10007],
    ['2²⁰', 2 ** 20],
  ] as const) {
    const signal = split(singles(2 * length));
    const { ms } = python('transforms.complex_fft', { ...signal });
    yield versus(
      `Complex FFT ${name}, Float32`,
      time(() => fft(signal)),
      'SciPy',
      ms,
    );
  }
}

export default function* transforms(): Iterable<Row> {
  yield* besideJavaScript();
  yield* besidePython();
}
