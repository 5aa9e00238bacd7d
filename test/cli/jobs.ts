// A tiny job for every kind of output of every command, and the files that they read.
import { spawnSync } from 'node:child_process';
import {
  createCamera,
  learnTreeDictionary,
  roughTemplate,
  testScene,
  trainClassifier,
} from '../../src/index.js';
import {
  encodeCameraSpec,
  encodeCapture,
  encodeClip,
  encodeModel,
  encodeMot,
  encodeNpy,
  encodePng,
} from '../../src/io/index.js';

export const HAS_FFMPEG = spawnSync('ffmpeg', ['-version']).status === 0;

const size = { width: 17, height: 13 };
export const camera = createCamera({ ...size, count: 40, readout: 'binary' });
export const scene = testScene(size);
const boxes = [1, 3, 5, 7].map((x) => ({ x, y: 4, width: 6, height: 5 }));
export const frames = boxes.map(({ x, y, width, height }) => {
  const data = scene.data.map((value) => value / 4);
  for (let row = y; row < y + height; row++)
    data.fill(1, row * size.width + x, row * size.width + x + width);
  return { ...size, data };
});
export const labels = [0, 0, 1, 1];
const capture = encodeCapture({ camera, readings: camera.measure(scene) });

export const INPUTS = {
  'scene.png': encodePng(scene),
  'photos/0.png': encodePng(scene),
  'camera.json': encodeCameraSpec(camera),
  'a.npz': capture,
  'b.npz': capture,
  'readings.csv': camera.measure(scene).join('\n'),
  'clip.npz': encodeClip({ cameras: [camera], readings: frames.map((f) => camera.measure(f)) }),
  'frames.npy': encodeNpy({
    shape: [frames.length, size.height, size.width],
    data: Float32Array.from(frames.flatMap(({ data }) => [...data])),
  }),
  'boxes.csv': encodeMot(boxes.map((box, frame) => ({ frame, id: 1, box }))),
  'labels.csv': labels.join('\n'),
  'template.npz': encodeModel(roughTemplate(boxes[0])),
  'tree.npz': encodeModel(
    learnTreeDictionary([scene], { patchSize: 4, atoms: 3, maxIterations: 1 }),
  ),
  'model.npz': encodeModel(
    trainClassifier(camera, frames, labels, { hidden: [4], epochs: 1, validation: 0 }).model,
  ),
};

/** Each line, and the files that it writes; of a folder, the first. */
export const JOBS = [
  ['camera --camera camera.json --count 9 -o out.json', ['out.json']],
  ['simulate scene.png --rate 0.2 -o out.npz', ['out.npz']],
  ['simulate frames.npy --rate 0.2 -o out.npz', ['out.npz']],
  ['reconstruct readings.csv --camera camera.json --quality fast -o out.png', ['out.png']],
  ['reconstruct a.npz b.npz --quality fast --workers 1 -o out', ['out/a.png', 'out/b.png']],
  ['reconstruct clip.npz --quality fast -o out', ['out/frame-0000.png']],
  ['reconstruct clip.npz --quality fast -o out.npy', ['out.npy']],
  ['reconstruct clip.npz --quality fast -o out.gif', ['out.gif']],
  ...(HAS_FFMPEG ? [['reconstruct clip.npz --quality fast -o out.mkv', ['out.mkv']]] : []),
  ['masks camera.json -o out', ['out/mask-00000.png']],
  ['masks camera.json -o out.npy', ['out.npy']],
  ['template frames.npy boxes.csv -o out.npz', ['out.npz']],
  [
    'track clip.npz --template template.npz --box 1,4,6,5 --particles 50 --draw out.gif -o out.csv',
    ['out.csv', 'out.gif'],
  ],
  ['train frames.npy --labels labels.csv --count 9 --hidden 4 --epochs 2 -o out.npz', ['out.npz']],
  ['classify model.npz a.npz -o out.csv', ['out.csv']],
  [
    'dictionary photos --patch-size 4 --atoms 3 --max-iterations 1 --picture out.png -o out.npz',
    ['out.npz', 'out.png'],
  ],
  ['adapt scene.png --dictionary tree.npz --count 40 -o out.png', ['out.png', 'out-rates.png']],
  [
    'phase-transition --solver omp --cols 9 --grid 1 --trials 1 --data out.csv -o out.svg',
    ['out.svg', 'out.csv'],
  ],
];

/** The files among `INPUTS` that a line reads. */
export const inputsOf = (line) =>
  Object.keys(INPUTS).filter((name) => line.split(' ').includes(name.split('/')[0]));
