import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { dwt, dwt2, idwt, idwt2, waveletParents, waveletSubbands } from '../../src/index.js';
import { LOW_PASS } from '../../src/transforms/wavelet-filters.js';
import { expectClose, innerProduct, normals, PRECISIONS, PROPERTY } from '../support/arrays.js';
import PYWAVELETS from './fixtures/wavelets.json';

const WAVELETS = Object.keys(LOW_PASS);
const side = fc.integer({ min: 1, max: 70 });
const options = fc.record({ wavelet: fc.constantFrom(...WAVELETS), levels: fc.nat(8) });

/** Summed by halves, so that the sum's own rounding does not hide the transform's. */
function energyOf(values) {
  const half = values.length >> 1;
  return half === 0
    ? values[0] ** 2
    : energyOf(values.subarray(0, half)) + energyOf(values.subarray(half));
}

function indicesOf({ x, y, width, height }, pitch) {
  return Array.from(
    { length: width * height },
    (_, i) => (y + Math.floor(i / width)) * pitch + x + (i % width),
  );
}

describe('wavelet filters', () => {
  it.each(WAVELETS)('%s is orthonormal with all its vanishing moments, to rounding', (name) => {
    const low = LOW_PASS[name];
    for (let k = 0; k < low.length / 2; k++) {
      const overlap = innerProduct(low.slice(2 * k), low);
      expect(Math.abs(overlap - (k === 0 ? 1 : 0))).toBeLessThanOrEqual(2 * Number.EPSILON);
      const power = low.map((_, t) => (-1) ** t * (t / low.length) ** k);
      expect(Math.abs(innerProduct(power, low))).toBeLessThanOrEqual(2 * Number.EPSILON);
    }
  });
});

describe.each(PRECISIONS)('wavelets in $name', ({ Floats, epsilon }) => {
  it.each(PYWAVELETS)(
    'match PyWavelets for $wavelet on $width x $height',
    ({ wavelet, levels, width, height, values }) => {
      const data = Floats.from(values, (_, i) => ((i * i * 7 + 3) % 23) - 11);
      const actual =
        height === 1
          ? dwt(data, { wavelet, levels })
          : dwt2({ width, height, data }, { wavelet, levels }).data;
      // PyWavelets' own symlets are good to about 12 digits.
      expectClose(actual, values, Math.max(8 * epsilon, wavelet.startsWith('sym') ? 1e-10 : 1e-13));
    },
  );

  function expectOrthonormal(width, height, options) {
    const image = { width, height, data: normals(width * height, width + height, Floats) };
    const coefficients = dwt2(image, options);
    expect(coefficients).toEqual({ width, height, data: expect.any(Floats) });
    expectClose([energyOf(coefficients.data)], [energyOf(image.data)], 24 * epsilon);
    expectClose(idwt2(coefficients, options).data, image.data, 24 * epsilon);
  }

  it.each([
    [129, 255],
    [1, 7],
    [7, 1],
    [2, 2],
    [1, 1],
    [3, 5],
  ])('keep the shape, the energy and the values of %i x %i', (width, height) => {
    expectOrthonormal(width, height, { wavelet: 'db4', levels: 4 });
    expectOrthonormal(width, height, undefined);
  });

  it('do so for any size, wavelet and depth', () => {
    fc.assert(fc.property(side, side, options, expectOrthonormal), { ...PROPERTY, numRuns: 150 });
  });

  it('are the 1-D transform along rows and then columns, at one level', () => {
    fc.assert(
      fc.property(side, side, options, (width, height, { wavelet }) => {
        const data = normals(width * height, 1, Floats);
        const expected = data.slice();
        const lines = [
          ...Array.from({ length: height }, (_, y) => ({ x: 0, y, width, height: 1 })),
          ...Array.from({ length: width }, (_, x) => ({ x, y: 0, width: 1, height })),
        ];
        for (const indices of lines.map((line) => indicesOf(line, width))) {
          const line = dwt(
            Floats.from(indices, (at) => expected[at]),
            { wavelet, levels: 1 },
          );
          indices.forEach((at, i) => (expected[at] = line[i]));
        }
        expectClose(
          dwt2({ width, height, data }, { wavelet, levels: 1 }).data,
          expected,
          4 * epsilon,
        );
      }),
      PROPERTY,
    );
  });
});

describe('wavelet options', () => {
  it('keep the odd point after the averages', () => {
    const haar = { wavelet: 'haar', levels: 1 };
    expectClose(dwt([3, 1, 7], haar), [4 / Math.SQRT2, 7, 2 / Math.SQRT2], 1e-15);
    expectClose(idwt([4 / Math.SQRT2, 7, 2 / Math.SQRT2], haar), [3, 1, 7], 1e-15);
  });

  it('default to db4, as deep as PyWavelets goes', () => {
    const image = { width: 256, height: 64, data: normals(256 * 64, 1) };
    expectClose(dwt2(image).data, dwt2(image, { wavelet: 'db4', levels: 3 }).data, 0);
    expect(waveletSubbands({ length: 256 })[0].level).toBe(5);
    expect(waveletSubbands({ length: 256 }, { wavelet: 'haar' })[0].level).toBe(8);
  });

  it('are checked', () => {
    expect(() => dwt([1, 2], { wavelet: 'db11' })).toThrow(/wavelet: expected one of "haar"/);
    expect(() => dwt([1, 2], { levels: -1 })).toThrow(/levels: expected an integer/);
    expect(() => dwt([1, 2], { level: 1 })).toThrow(/got "level"/);
    expect(() => waveletSubbands({ width: 4 })).toThrow(/height: expected an integer/);
  });
});

describe('subbands', () => {
  it('are named after the edges that they hold', () => {
    const image = { width: 4, height: 2, data: [1, 1, 1, 1, 0, 0, 0, 0] };
    const haar = { wavelet: 'haar', levels: 1 };
    const { data } = dwt2(image, haar);
    const active = waveletSubbands(image, haar).filter((band) =>
      indicesOf(band, 4).some((at) => data[at] !== 0),
    );
    expect(active).toEqual([
      { level: 1, orientation: 'approximation', x: 0, y: 0, width: 2, height: 1 },
      { level: 1, orientation: 'horizontal', x: 0, y: 1, width: 2, height: 1 },
    ]);
  });

  it('form the binary tree of a signal and the quadtree of a picture', () => {
    expect([...waveletParents({ length: 8 }, { levels: 3 })]).toEqual([-1, 0, 1, 1, 2, 2, 3, 3]);
    expect([...waveletParents({ width: 4, height: 4 }, { levels: 2 })]).toEqual([
      -1, 0, 1, 1, 0, 0, 1, 1, 4, 4, 5, 5, 4, 4, 5, 5,
    ]);
  });

  it('tile any plane, with every parent in an earlier subband', () => {
    fc.assert(
      fc.property(side, side, options, (width, height, options) => {
        const bands = waveletSubbands({ width, height }, options).map((band) =>
          indicesOf(band, width),
        );
        expect(bands.flat().sort((a, b) => a - b)).toEqual([...Array(width * height).keys()]);
        const bandOf = new Map(bands.flatMap((indices, band) => indices.map((at) => [at, band])));
        const parents = waveletParents({ width, height }, options);
        expect(
          parents.every((parent, at) =>
            bandOf.get(at) === 0 ? parent === -1 : bandOf.get(parent) < bandOf.get(at),
          ),
        ).toBe(true);
      }),
      PROPERTY,
    );
  });
});
