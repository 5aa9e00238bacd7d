// What every public transform promises, whatever it computes.
import { describe, expect, it } from 'vitest';
import * as sparsight from '../../src/index.js';
import { expectClose, normals, PRECISIONS } from '../support/arrays.js';

const { ArgumentRangeError, ArgumentTypeError, fft, fft2, LimitError, NumericalError } = sparsight;

const signal = (values) => values;
const complexSignal = (re) => ({ re, im: re.map((value) => value / 2) });
const picture = (data, channels = 1) => ({ width: 8, height: 8, channels, data });
const complexPicture = (re, channels = 1) => ({
  width: 8,
  height: 8,
  channels,
  ...complexSignal(re),
});

const CASES = [
  [signal, ['rfft', 'dct', 'idct', 'dwt', 'idwt']],
  [complexSignal, ['fft', 'ifft', 'irfft']],
  [picture, ['rfft2', 'dct2', 'idct2', 'dwt2', 'idwt2']],
  [complexPicture, ['fft2', 'ifft2', 'irfft2']],
].flatMap(([wrap, names]) => names.map((name) => ({ name, wrap, transform: sparsight[name] })));

const partsOf = (result) => (result.re ? [result.re, result.im] : [result.data ?? result]);
const valuesOf = (result) => partsOf(result).flatMap((part) => [...part]);

describe.each(CASES)('$name', ({ name, wrap, transform }) => {
  it.each(PRECISIONS)('follows $name, keeps its input, and fills `out`', ({ Floats }) => {
    const input = wrap(normals(64, 1, Floats));
    const result = transform(input);
    for (const part of partsOf(result)) expect(part).toBeInstanceOf(Floats);
    expect(input).toEqual(wrap(normals(64, 1, Floats)));

    const out = transform(wrap(normals(64, 2, Floats)));
    expect(partsOf(transform(input, { out }))[0]).toBe(partsOf(out)[0]);
    expect(out).toEqual(result);
  });

  it('computes in Float64 for plain and integer arrays', () => {
    const even = Int16Array.from(normals(64, 1), (value) => 2 * Math.round(9 * value));
    for (const values of [even, [...even]]) {
      expect(transform(wrap(values))).toEqual(transform(wrap(Float64Array.from(even))));
    }
  });

  it.each([2 ** -100, 2 ** 122])('works at a scale of %d in Float32', (scale) => {
    const values = normals(64, 1, Float32Array);
    const expected = valuesOf(transform(wrap(values))).map((value) => value * scale);
    expectClose(valuesOf(transform(wrap(values.map((value) => value * scale)))), expected, 1e-6);
  });

  it('names a value that is not finite, and leaves `out` alone', () => {
    const out = transform(wrap(normals(64, 1)));
    for (const [index, value] of [
      [0, NaN],
      [37, Infinity],
      [63, -Infinity],
    ]) {
      const values = normals(64, 2).fill(value, index, index + 1);
      expect(() => transform(wrap(values), { out })).toThrow(
        `[${index}]: expected a finite number, got ${value}`,
      );
    }
    expect(out).toEqual(transform(wrap(normals(64, 1))));
  });

  it('refuses other bad input', () => {
    const input = wrap(normals(64, 1));
    for (const bad of [undefined, null, 'text', 3, {}])
      expect(() => transform(bad)).toThrow(ArgumentTypeError);
    expect(() => transform(wrap([]))).toThrow(ArgumentRangeError);
    expect(() => transform(input, { output: [] })).toThrow(/got "output"/);
    expect(() => transform(input, { out: {} })).toThrow(ArgumentTypeError);
    const narrow = transform(wrap(normals(64, 1, Float32Array)));
    expect(() => transform(input, { out: narrow })).toThrow(/^out.*expected a Float64Array/);
    const longer = transform(wrap(normals(256, 1), 4));
    expect(() => transform(input, { out: longer })).toThrow(/^out.*expected \d+ values/);
  });

  if (!name.endsWith('2')) return;

  it('takes channels one by one', () => {
    const values = normals(3 * 64, 1);
    const result = transform(wrap(values, 3));
    const planes = [0, 1, 2].map((channel) =>
      partsOf(transform(wrap(values.slice(64 * channel, 64 * channel + 64)))),
    );
    expect(result.channels).toBe(3);
    partsOf(result).forEach((part, index) =>
      expect([...part]).toEqual(planes.flatMap((plane) => [...plane[index]])),
    );
  });

  it('refuses a size past the limit', () => {
    expect(() => transform({ ...wrap([1]), width: 1e5, height: 1e5 })).toThrow(LimitError);
  });
});

describe('complex arguments', () => {
  it('may be their own `out`', () => {
    const image = complexPicture(normals(64, 1));
    const expected = fft2(image);
    fft2(image, { out: image });
    expect(image).toEqual(expected);
  });

  it('need two parts of one length', () => {
    expect(() => fft({ re: [1, 2], im: [1] })).toThrow('signal.im: expected 2 values, got 1');
    const one = new Float64Array(2);
    expect(() => fft([1, 2], { out: { re: one, im: one } })).toThrow(/out: expected two arrays/);
  });
});

describe('overflow', () => {
  const large = new Float32Array(16).fill(2 ** 127);

  it('is an error in a result', () => {
    expect(() => fft(large)).toThrow(NumericalError);
  });

  it('is avoided on the way to a result that fits', () => {
    expect([...sparsight.ifft(large).re]).toEqual([2 ** 127, ...Array(15).fill(0)]);
  });
});
