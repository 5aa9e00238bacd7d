// These tests trust only the exported files: another PNG decoder reads them, and the readings are
// plain sums.
import { decode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import { FAMILIES } from '../../src/camera/families/index.js';
import { READOUTS } from '../../src/camera/readout.js';
import { createCamera, psnr, testScene } from '../../src/index.js';
import { decodeCameraSpec, decodeNpy, encodeCameraSpec, encodeNpy } from '../../src/io/index.js';
import { workspace } from './support.js';

/** The folder's masks.json, and its pictures in the order of their names. */
function exported({ list, read }, folder = 'masks') {
  const names = list(folder).filter((name) => name.endsWith('.png'));
  return {
    ...JSON.parse(read(`${folder}/masks.json`)),
    pictures: names.map((name) => decode(read(`${folder}/${name}`))),
  };
}

describe('readings computed from the PNGs give the scene back', () => {
  const scene = testScene({ width: 8 });
  const own = Float32Array.from({ length: 64 * 64 }, (_, i) => Math.abs(Math.sin(i * i)));
  const FLAGS = {
    custom: '--masks own.npy',
    blocks: '--patterns bernoulli --block-size 4',
  };
  const OFFERED = { fourier: ['signed', 'binary'], 'k-space': ['signed'] };
  const cameras = [...Object.keys(FAMILIES), 'blocks'].flatMap((family) =>
    (OFFERED[family] ?? READOUTS).map((readout) => [family, readout]),
  );

  test.each(cameras)('%s, %s', (family, readout) => {
    const space = workspace({ 'own.npy': encodeNpy({ shape: [64, 64], data: own }) });
    space.report(
      `camera --size 8 --rate 1 ${FLAGS[family] ?? `--patterns ${family}`} --readout ${readout} -o camera.json`,
    );
    space.report('masks camera.json -o masks');
    const { pictures, black, white } = exported(space);
    const readings = pictures.map(({ data, depth }) =>
      scene.data.reduce(
        (sum, light, i) => sum + light * (black + ((white - black) * data[i]) / (2 ** depth - 1)),
        0,
      ),
    );
    if (readout !== 'signed') expect([black, white]).toEqual([0, 1]);
    const ideal = createCamera(decodeCameraSpec(space.read('camera.json'))).measure(scene);
    expect(readings).toEqual(Array.from(ideal, (reading) => expect.closeTo(reading, 2)));
    space.write('readings.csv', readings.join('\n'));
    space.report('reconstruct readings.csv --camera camera.json --noise 0 -o picture.npy');
    const { data } = decodeNpy(space.read('picture.npy'));
    // Dense masks spend one reading on the detector's unknown offset, so this is not exact.
    expect(psnr({ ...scene, data }, scene)).toBeGreaterThan(30);
  });
});

describe('masks', () => {
  const camera = createCamera({ width: 6, height: 4, count: 13, readout: 'paired', seed: 5 });
  const FILES = { 'camera.json': encodeCameraSpec(camera) };

  /** Mask k, three times the size, with its corner at (3, 0) on a panel of 25x13. */
  const onPanel = (k) => {
    const { data } = camera.mask(k);
    return Array.from({ length: 25 * 13 }, (_, i) => {
      const [row, column] = [Math.floor(Math.floor(i / 25) / 3), Math.floor(((i % 25) - 3) / 3)];
      return row < 4 && column >= 0 && column < 6 ? data[row * 6 + column] : 0;
    });
  };
  const all = Array.from({ length: 26 }, (_, k) => onPanel(k));

  test('camera saves what its flags say', () => {
    const { report, read } = workspace();
    expect(
      report('camera --size 6x4 --count 13 --readout paired --seed 5 -o c.json').readingCount,
    ).toBe(26);
    expect(decodeCameraSpec(read('c.json'))).toEqual(camera.spec);
    report('camera --size 8 --patterns walsh --order 5,0-2 --numbering natural -o c.json');
    expect(decodeCameraSpec(read('c.json'))).toMatchObject({
      order: Int32Array.of(5, 0, 1, 2),
      numbering: 'natural',
    });
  });

  test('are 0 and 255, enlarged and centred on a panel', () => {
    const space = workspace(FILES);
    space.report('masks camera.json --panel 25x13 -o masks');
    const { pictures, panel } = exported(space);
    expect(panel).toEqual({ width: 25, height: 13, scale: 3, x: 3, y: 0 });
    expect(pictures.map(({ data }) => Array.from(data, (level) => level / 255))).toEqual(all);
  });

  test.each([
    ['--pack', [0, 1, 2]],
    ['--pack-order grb', [1, 0, 2]],
  ])('go 24 to a frame with %s', (flag, channels) => {
    const space = workspace(FILES);
    space.report(`masks camera.json --panel 25x13 ${flag} -o masks`);
    const planes = exported(space).pictures.flatMap(({ data }) =>
      Array.from({ length: 24 }, (_, j) =>
        all[0].map((_, i) => (data[3 * i + channels[j >> 3]] >> (j % 8)) & 1),
      ),
    );
    expect(planes).toEqual([...all, ...Array(22).fill(all[0].map(() => 0))]);
  });

  test('make one array, of their own values', () => {
    const space = workspace(FILES);
    space.report('masks camera.json --panel 25x13 -o masks.npy');
    expect(decodeNpy(space.read('masks.npy'))).toEqual({
      shape: [26, 13, 25],
      data: Uint8Array.from(all.flat()),
    });
    for (const [patterns, Type] of [
      ['walsh', Int8Array],
      ['gaussian', Float32Array],
    ]) {
      const signed = createCamera({ width: 4, height: 4, count: 2, patterns });
      space.write('signed.json', encodeCameraSpec(signed));
      space.report('masks signed.json -o masks.npy');
      expect(decodeNpy(space.read('masks.npy')).data).toEqual(
        Type.of(...signed.mask(0).data, ...signed.mask(1).data),
      );
    }
  });

  test('are refused where they would be spoilt', () => {
    const grey = createCamera({
      width: 4,
      height: 4,
      count: 2,
      patterns: 'gaussian',
      readout: 'paired',
    });
    const { refusal } = workspace({ ...FILES, 'grey.json': encodeCameraSpec(grey) });
    expect(refusal('masks grey.json --pack -o masks')).toContain('grey');
    expect(refusal('masks grey.json --depth 1 -o masks')).toContain('grey');
    expect(refusal('masks camera.json --panel 5x5 -o masks')).toContain('do not fit');
    expect(refusal('masks camera.json --panel 99999x99999 -o masks')).toContain('at most');
    expect(refusal('masks camera.json --pack -o masks.npy')).toContain('for PNGs');
  });
});
