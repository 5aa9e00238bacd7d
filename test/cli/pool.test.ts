// The commands that run on workers.
import { expect, test } from 'vitest';
import { createCamera, phaseTransition, reconstruct, testScene } from '../../src/index.js';
import { encodeCapture } from '../../src/io/index.js';
import { decodeNpy, encodeNpy } from '../../src/io/numpy/npy.js';
import { workspace } from './support.js';

const camera = createCamera({ width: 24, height: 16, rate: 0.5 });
const scene = testScene({ width: 24, height: 16 });
const [a, b] = [20, 40].map((snr) => camera.measure(scene, { snr }));
const files = {
  'a.npz': encodeCapture({ camera, readings: a }),
  'b.npz': encodeCapture({ camera, readings: b }),
};

test('several inputs give the pictures of the API, each under its name', () => {
  const { report, read, list } = workspace(files);
  const { results } = report(
    'reconstruct a.npz b.npz -o out/{name}.npy --method omp --basis haar --basis-levels 2 --sparsity 30',
  );
  expect(results.map(({ input }) => input)).toEqual(['a.npz', 'b.npz']);
  const options = { method: 'omp', basis: 'haar', levels: 2, sparsity: 30 };
  for (const [name, readings] of Object.entries({ a, b }))
    expect(decodeNpy(read(`out/${name}.npy`)).data).toEqual(
      reconstruct(camera, readings, options).image.data,
    );
  report('reconstruct a.npz b.npz -o out --quality fast --workers 1');
  expect(list('out')).toEqual(['a.npy', 'a.png', 'b.npy', 'b.png']);
});

test('several inputs never share an output, or lose one of their own', () => {
  const { refusal } = workspace({ ...files, 'y.npy': encodeNpy(a), 'y2.npy': encodeNpy(b) });
  expect(refusal('reconstruct a.npz b.npz -o picture.png')).toMatch(/need a folder/);
  expect(refusal('reconstruct a.npz a.npz -o .')).toMatch(/two outputs/);
  expect(refusal('reconstruct a.npz absent.npz -o out')).toMatch(/^absent.npz: no such file/);
  expect(refusal('reconstruct y.npy y2.npy --camera a.npz -o {name}2.npy')).toMatch(
    /would replace/,
  );
  expect(refusal('reconstruct a.npz b.npz -o . --method l1 --basis db0')).toMatch(
    /^[ab].npz: --basis/,
  );
});

test.each(['', ' --workers 2'])(
  'phase-transition%s draws and writes what the API finds',
  (flag) => {
    const { report, read, refusal } = workspace();
    const { results } = report(
      `phase-transition --solver omp,amp --cols 30 --grid 2 --trials 3 -o map.svg --data cells.csv${flag}`,
    );
    const axis = [0.25, 0.75];
    const { cells, boundary } = phaseTransition('omp', {
      cols: 30,
      trials: 3,
      deltas: axis,
      rhos: axis,
    });
    expect(results[0].boundary).toEqual(boundary);
    const [header, ...rows] = String(read('cells.csv'))
      .trim()
      .split('\n')
      .map((line) => line.split(','));
    expect(rows.map(([solver]) => solver).join()).toBe('omp,omp,omp,omp,amp,amp,amp,amp');
    expect(rows.slice(0, 4).map((row) => Number(row[header.indexOf('mer')]))).toEqual(
      cells.map(({ mer }) => mer),
    );
    expect(String(read('map.svg'))).toMatch(/<svg[^]*Donoho-Tanner/);
    expect(refusal('phase-transition --solver magic -o map.svg')).toMatch(
      /^--solver: expected one of/,
    );
    expect(refusal('phase-transition --solver omp --deltas 2 -o map.svg')).toMatch(/^--deltas/);
  },
);
