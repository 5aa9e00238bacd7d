import { mkdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Random } from '../../src/linalg/random.js';
import { createCamera, psnr, reconstruct, ssim, testScene } from '../../src/index.js';
import {
  decodeCapture,
  decodeMat,
  decodeNpy,
  decodePng,
  decodeTiff,
  encodeCameraSpec,
  encodeCapture,
  encodeNpy,
  encodeNpz,
  encodePng,
} from '../../src/io/index.js';
import { workspace } from './support.js';

const [width, height] = [24, 16];
const pixels = width * height;
const photo = encodePng(testScene({ width, height }));
const scene = decodePng(photo);
const colour = {
  width,
  height,
  channels: 3,
  data: Float32Array.from([1, 0.6, 0.3].flatMap((gain) => [...scene.data].map((v) => gain * v))),
};

const camera = createCamera({ width, height, rate: 0.5, seed: 1 });
const readings = camera.measure(scene);
const lines = (values) => `${[...values].join('\n')}\n`;
const FILES = {
  'photo.png': photo,
  'camera.json': encodeCameraSpec(camera),
  'capture.npz': encodeCapture({ camera, readings, range: [0, 1] }),
  'readings.csv': lines(readings),
};

/** The array that a reconstruction writes. */
function floats({ report, read }, line) {
  report(`reconstruct ${line} -o out.npy`);
  return decodeNpy(read('out.npy'));
}

const grid = (rows, cols, at) =>
  Float32Array.from({ length: rows * cols }, (_, i) => at(Math.floor(i / cols), i % cols));

describe('simulate', () => {
  test('gives the readings of the API, with its detector options', () => {
    const { report, read } = workspace(FILES);
    const facts = report('simulate photo.png --rate 50% --seed 1 --snr 20 --offset -3 -o c.npz');
    expect(facts).toMatchObject({ width, height, count: pixels / 2, channels: 1 });
    const capture = decodeCapture(read('c.npz'));
    expect(capture.camera).toEqual(camera.spec);
    expect(capture.readings).toEqual(camera.measure(scene, { snr: 20, offset: -3, seed: 1 }));
  });

  test('counts photons and rounds readings, and reconstruct can be told so', () => {
    const space = workspace(FILES);
    const flags = '--photons 50 --bits 8 --adc-range 0,300';
    const detector = { photons: 50, bits: 8, range: [0, 300] };
    space.report(
      `simulate photo.png --patterns fourier --steps 3 --readout binary --count 60 ${flags} --noise-seed 4 -o c.npz`,
    );
    const fourier = createCamera({
      width,
      height,
      patterns: 'fourier',
      steps: 3,
      readout: 'binary',
      count: 60,
    });
    const y = fourier.measure(scene, { ...detector, seed: 4 });
    expect(decodeCapture(space.read('c.npz')).readings).toEqual(y);
    expect(floats(space, `c.npz ${flags}`).data).toEqual(
      reconstruct(fourier, y, detector).image.data,
    );
  });

  test('keeps grey levels, also with an offset, and scores them', () => {
    const dim = encodePng({ ...scene, data: scene.data.map((v) => 0.3 + 0.2 * v) });
    const { report, read } = workspace({ 'dim.png': dim });
    report('simulate dim.png --rate 0.6 --readout binary --offset 40 -o c.npz');
    const facts = report('reconstruct c.npz -o p.png --depth 16 --reference dim.png');
    const [picture, truth] = [decodePng(read('p.png')), decodePng(dim)];
    expect(read('p.png')[24]).toBe(16);
    expect(psnr(picture, truth)).toBeGreaterThan(35);
    expect(facts.psnr).toBeCloseTo(psnr(picture, truth), 1);
    expect(facts.ssim).toBeCloseTo(ssim(picture, truth), 3);
  });

  test('keeps colour, and the levels of an array of bytes', () => {
    const bytes = encodeNpy({
      shape: [height, width],
      data: Uint8Array.from(scene.data, (v) => Math.round(255 * v)),
    });
    const space = workspace({ 'colour.png': encodePng(colour), 'bytes.npy': bytes });
    for (const [input, truth] of [
      ['bytes.npy', scene],
      ['colour.png', colour],
    ]) {
      space.report(`simulate ${input} --rate 1 -o c.npz`);
      expect(
        space.report(`reconstruct c.npz --noise 0 -o p.png --reference ${input}`).psnr,
      ).toBeGreaterThan(60);
      expect(psnr(decodePng(space.read('p.png')), truth)).toBeGreaterThan(50);
    }
    const { shape, data } = floats(space, 'c.npz --noise 0');
    expect(shape).toEqual([height, width, 3]);
    expect(data[3 * 30 + 1]).toBeCloseTo(colour.data[pixels + 30], 2);
  });
});

describe('reconstruct', () => {
  test.each([
    ['', {}],
    [
      ' --quality fast --noise 0.2 --non-negative --offset 0.5',
      { quality: 'fast', noise: 0.2, nonNegative: true, offset: 0.5 },
    ],
    [' --method tv --missing 4,8-10 --from-one', { method: 'tv', missing: [3, 7, 8, 9] }],
  ])('gives the picture of the API with "%s"', (flags, options) => {
    expect(floats(workspace(FILES), `readings.csv --camera camera.json${flags}`)).toEqual({
      shape: [height, width],
      data: reconstruct(camera, readings, options).image.data,
    });
  });

  test('passes over gaps that --missing lists', () => {
    const gaps = [...readings].map((value, k) => `${k},${k === 5 ? 'NaN' : k === 9 ? '' : value}`);
    const space = workspace({ ...FILES, 'gaps.csv': lines(['index,volts', ...gaps]) });
    expect(
      space.refusal('reconstruct gaps.csv --camera camera.json --missing 5 -o p.png'),
    ).toContain('line 11');
    expect(floats(space, 'gaps.csv --camera camera.json --missing 5,9').data).toEqual(
      reconstruct(camera, readings, { missing: [5, 9] }).image.data,
    );
  });

  test('stretches readings of unknown units, and fits them to a reference', () => {
    const { report, read } = workspace({
      ...FILES,
      'volts.npy': encodeNpy(readings.map((v) => 1e-5 * v)),
    });
    const facts = report(
      'reconstruct volts.npy --camera camera.json -o p.png --reference photo.png',
    );
    const { data } = decodePng(read('p.png'));
    expect([Math.min(...data), Math.max(...data)]).toEqual([0, 1]);
    expect(facts.fitted).toBe(true);
    expect(Math.abs(facts.psnr - psnr(reconstruct(camera, readings).image, scene))).toBeLessThan(
      0.5,
    );
  });

  test('--count takes the first readings of each channel, from files and captures', () => {
    const all = camera.measure(colour);
    const rows = [...readings].map((_, k) =>
      [0, 1, 2].map((c) => all[c * camera.count + k]).join(';'),
    );
    const space = workspace({
      ...FILES,
      'rgb.csv': lines(['R;G;B', ...rows]),
      'rgb.npz': encodeCapture({ camera, readings: all }),
    });
    const first = camera.first(100);
    const { data } = reconstruct(first, first.measure(colour), { channels: 3, missing: [7] }).image;
    const expected = grid(pixels, 3, (pixel, channel) => data[channel * pixels + pixel]);
    for (const input of ['rgb.npz', 'rgb.csv --camera camera.json --channels 3']) {
      expect(floats(space, `${input} --count 100 --missing 7,150`).data).toEqual(expected);
    }
    expect(floats(space, 'rgb.csv --camera camera.json --column R,G,B').shape).toEqual([
      height,
      width,
      3,
    ]);
  });

  test('writes TIFF like PNG, and MATLAB like npy', () => {
    const space = workspace(FILES);
    for (const output of ['p.png', 'p.tif', 'p.mat'])
      space.report(`reconstruct capture.npz -o ${output}`);
    expect(psnr(decodeTiff(space.read('p.tif')), decodePng(space.read('p.png')))).toBeGreaterThan(
      70,
    );
    expect(decodeMat(space.read('p.mat')).picture).toEqual(floats(space, 'capture.npz'));
  });

  test('takes complex samples of k-space', () => {
    const mri = createCamera({ width, height, patterns: 'k-space', order: 'radial', count: 99 });
    const y = mri.measure(scene);
    const [data, im] = [0, 1].map((part) => y.filter((_, k) => k % 2 === part));
    const space = workspace({ 'y.npy': encodeNpy({ shape: [99], data, im }) });
    const line = 'y.npy --size 24x16 --patterns k-space --order radial --count 99';
    expect(floats(space, line).data).toEqual(reconstruct(mri, y).image.data);
  });

  test('turns the picture', () => {
    const space = workspace(FILES);
    const { data } = reconstruct(camera, readings).image;
    const at = (r, c) => data[r * width + c];
    for (const [flags, shape, from] of [
      ['--flip-vertical', [height, width], (r, c) => at(height - 1 - r, c)],
      ['--transpose --flip-horizontal', [width, height], (r, c) => at(height - 1 - c, r)],
      ['--rotate 270', [width, height], (r, c) => at(c, width - 1 - r)],
    ]) {
      expect(floats(space, `capture.npz ${flags}`)).toEqual({ shape, data: grid(...shape, from) });
    }
  });

  test("takes one's own masks in every layout", () => {
    const random = new Random(1);
    const count = 90;
    const data = grid(count, pixels, () => Number(random.uniform() < 0.5));
    const own = createCamera({ width, height, masks: { rows: count, cols: pixels, data } });
    const y = own.measure(scene);
    const transposed = grid(pixels, count, (i, k) => data[k * pixels + i]);
    const byColumns = grid(
      count,
      pixels,
      (k, i) => data[k * pixels + (i % height) * width + Math.floor(i / height)],
    );
    const space = workspace({
      'all.npz': encodeNpz({
        y,
        rows: { shape: [count, pixels], data },
        columns: { shape: [pixels, count], data: transposed },
        matlab: { shape: [count, pixels], data: byColumns },
        stack: { shape: [count, height, width], data },
        last: { shape: [height, width, count], data: transposed },
      }),
    });
    mkdirSync(space.path('shown'));
    for (let k = 0; k < count; k++) space.write(`shown/${k}.png`, encodePng(own.mask(k)));
    const expected = reconstruct(own, y, { quality: 'fast' }).image.data;
    for (const masks of [
      'all.npz:rows',
      'all.npz:columns',
      'all.npz:matlab --column-major',
      'all.npz:stack',
      'all.npz:last',
      'shown',
    ]) {
      expect(
        floats(space, `all.npz --variable y --masks ${masks} --size 24x16 --quality fast`).data,
      ).toEqual(expected);
    }
    expect(space.refusal('reconstruct all.npz:y --masks all.npz --size 24x16 -o p.png')).toContain(
      'file.mat:name',
    );
    expect(space.refusal('reconstruct all.npz:y --masks all.npz:rows -o p.png')).toContain(
      'needs --size',
    );
    expect(
      space.refusal('reconstruct all.npz:y --masks all.npz:rows --size 20 -o p.png'),
    ).toContain('a side of 400');
  });

  test('takes STOne tables that count from 1', () => {
    const [pixelIndex, rowIndex] = [37, 91].map((step) => grid(1, 256, (_, i) => (i * step) % 256));
    const stone = createCamera({ width: 16, height: 16, patterns: 'stone', pixelIndex, rowIndex });
    const y = stone.measure(testScene({ width: 16 }));
    const space = workspace({
      'y.npy': encodeNpy(y),
      'p.npy': encodeNpy({ shape: [16, 16], data: pixelIndex.map((i) => i + 1) }),
      'q.txt': lines(rowIndex.map((i) => i + 1)),
    });
    const line = 'y.npy --pixel-index p.npy --row-index q.txt';
    expect(space.refusal(`reconstruct ${line} -o p.png`)).toContain('Add --from-one');
    expect(floats(space, `${line} --from-one`).data).toEqual(reconstruct(stone, y).image.data);
  });

  test('warns on stderr of readings that do not belong to the masks', () => {
    const { status, stdout, stderr } = workspace(FILES).run(
      'reconstruct readings.csv --size 24x16 --rate 0.5 --seed 2 -o p.png --json',
    );
    expect([status, stderr]).toEqual([0, `warning: ${JSON.parse(stdout).warnings[0]}\n`]);
    expect(stderr).toContain('held-out');
  });
});

describe('bad input is refused in terms of flags and files', () => {
  const BAD = {
    ...FILES,
    'short.csv': lines(readings.subarray(0, 150)),
    'long.csv': lines([0, ...readings]),
    'twice.csv': lines([...readings, ...readings]),
    'two.csv': lines(['a,b', ...[...readings].map((v) => `${v},${-v}`)]),
    'nan.npy': encodeNpy(readings.with(7, NaN)),
    'cut.npz': FILES['capture.npz'].subarray(0, 700),
    'small.png': encodePng(testScene({ width: 8 })),
    'empty.csv': '',
  };
  const rest = '--camera camera.json -o p.png';
  test.each([
    [`reconstruct short.csv ${rest}`, /^short.csv: 150 readings, but 192 masks.*--count 150/],
    [`reconstruct short.csv ${rest} --count 160`, /^short.csv: 150 readings.*--count 150/],
    [`reconstruct long.csv ${rest}`, /^long.csv: 193 readings.*--skip-lines 1/],
    [`reconstruct twice.csv ${rest}`, /--readout paired.*2 frames.*--window 192.*--channels 2/],
    [`reconstruct twice.csv ${rest} --channels 2`, /^p.png: .*1 or 3 channels/],
    [`reconstruct two.csv ${rest} --column c`, /^two.csv: --column: .*\(a\).*\(b\)/],
    [`reconstruct nan.npy ${rest}`, /^nan.npy: .*7.*NaN/],
    [`reconstruct empty.csv ${rest}`, /^empty.csv: /],
    [`reconstruct readings.csv ${rest} --seed 1`, /^--seed cannot be used with --camera/],
    [`reconstruct readings.csv ${rest} --missing 192`, /^readings.csv: --missing.*191/],
    [`reconstruct capture.npz ${rest}`, /leave out --camera/],
    ['reconstruct readings.csv --camera photo.png -o p.png', /^photo.png: /],
    ['reconstruct readings.csv -o p.png', /^readings.csv: .*--camera/],
    ['reconstruct cut.npz -o p.png', /^cut.npz: /],
    ['reconstruct none.npz -o p.png', /^none.npz: no such file/],
    ['reconstruct capture.npz --count 500 -o p.png', /--count: .*192/],
    ['reconstruct capture.npz --method tv --quality best -o p.png', /^--quality: .*--method tv/],
    ['reconstruct capture.npz --reference small.png -o p.png', /^small.png is 8x8.*24x16/],
    ['simulate photo.png -o c.npz', /--rate or --count/],
    ['simulate photo.png --rate 10 -o c.npz', /^--rate: .*at most 1/],
    ['simulate photo.png --rate 0,1 -o c.npz', /--rate.*such as 0.25/],
    ['simulate small.png --camera camera.json -o c.npz', /^small.png: .*24x16.*8x8/],
    ['camera --size 8 --rate 1 --order zig-zag -o c.json', /^--order does not go/],
    ['camera --size 90000x90000 --rate 0.1 -o c.json', /^--size: .*at most/],
  ])('%s', (line, message) => {
    expect(workspace(BAD).refusal(line)).toMatch(message);
  });
});
