// Every command, as a process of its own. Help and a tiny job stand beside a bare `node`. A usual
// and a large job stand beside a bare `node` plus the same job through the API, with its files, in
// this process, where the code is already loaded and warm.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import * as api from 'sparsight';
import * as io from 'sparsight/io';
import { createPool } from 'sparsight/workers';
import type { Area, Case, Job } from '../entry.js';

const BIN = resolve('dist/cli/main.js');
const FOLDER = resolve('out/sweep-commands');

/** A new process starts in V8's slower tiers, which the warm API has left. */
const ALLOWANCE = 1.5;

function node(...args: string[]): void {
  // Variables such as NODE_EXTRA_CA_CERTS slow a bare `node`, and would flatter the ratio.
  execFileSync(process.execPath, args, { cwd: FOLDER, env: {}, stdio: 'pipe' });
}

const bareNode = (): void => node('empty.cjs');
const read = (name: string): Uint8Array => readFileSync(`${FOLDER}/${name}`);

function write(name: string, content: Uint8Array | string): void {
  mkdirSync(dirname(`${FOLDER}/${name}`), { recursive: true });
  writeFileSync(`${FOLDER}/${name}`, content);
}

/** The line to type, and the same through the API. Making it writes its inputs. */
type Work = [line: string, byApi?: () => unknown];

function jobOf(work: () => Work, against: (byApi: Work[1]) => Job['against']): Job {
  rmSync(FOLDER, { recursive: true, force: true });
  write('empty.cjs', '');
  const [line, byApi] = work();
  return { run: () => node(BIN, ...line.split(' ')), against: against(byApi) };
}

const BARE = { peer: 'a bare node', run: bareNode, allowance: 2 };

/** Help, and then a tiny, a usual and a large job. */
function command<Input>(
  name: string,
  inputs: [shape: string, input: Input][],
  work: (input: Input) => Work,
  ...more: Case[]
): Area {
  const help: Case = {
    scale: 'tiny',
    shape: '--help',
    prepare: () =>
      jobOf(
        () => [`${name} --help`],
        () => BARE,
      ),
  };
  const jobs = (['tiny', 'usual', 'large'] as const).map((scale, index): Case => {
    const [shape, input] = inputs[index];
    const against = (byApi: Work[1]): Job['against'] =>
      scale === 'tiny'
        ? BARE
        : {
            peer: 'node and the warm API',
            run: () => (bareNode(), byApi?.()),
            allowance: ALLOWANCE,
          };
    return { scale, shape, prepare: () => jobOf(() => work(input), against) };
  });
  return { [`sparsight ${name}`]: [help, ...jobs, ...more] };
}

interface Size {
  width: number;
  height: number;
}

const sized = (width: number, height: number): [string, Size] => [
  `${width}x${height}`,
  { width, height },
];
const PICTURES = [sized(17, 13), sized(251, 193), sized(797, 607)];

/** Frames in which a bright box crosses a still scene. */
function crossing(
  { width, height }: Size,
  count: number,
): { frames: api.Raster[]; boxes: api.Box[] } {
  const still = api.testScene({ width, height }).data.map((value) => value / 3);
  const side = Math.ceil(height / 4);
  const boxes = Array.from({ length: count }, (_, k) => {
    return { x: Math.floor((k * (width - side)) / count), y: side, width: side, height: side };
  });
  const frames = boxes.map(({ x, y }) => {
    const data = still.slice();
    for (let row = y; row < y + side; row++) data.fill(1, row * width + x, row * width + x + side);
    return { width, height, data };
  });
  return { frames, boxes };
}

function writeStack(frames: api.Raster[]): void {
  const [{ width, height }] = frames;
  const data = new Float32Array(frames.length * width * height);
  frames.forEach((frame, k) => data.set(frame.data, k * width * height));
  write('frames.npy', io.encodeNpy({ shape: [frames.length, height, width], data }));
}

function readStack(): api.Raster[] {
  const { shape, data } = io.decodeNpy(read('frames.npy'));
  const [count, height, width] = shape;
  return Array.from({ length: count }, (_, k) => ({
    width,
    height,
    data: data.subarray(k * width * height, (k + 1) * width * height) as Float32Array,
  }));
}

const CLIPS: [string, [Size, number]][] = [
  ['5 frames of 17x13', [{ width: 17, height: 13 }, 5]],
  ['31 frames of 157x113', [{ width: 157, height: 113 }, 31]],
  ['311 frames of 157x113', [{ width: 157, height: 113 }, 311]],
];

/** Pictures of 23x19 with the box on the left or on the right. */
function twoClasses(count: number): [api.Raster[], number[]] {
  const labels = Array.from({ length: count }, (_, k) => Number(2 * k >= count));
  return [crossing({ width: 23, height: 19 }, count).frames, labels];
}

/** Masks for a micromirror panel, beside Pillow, which is handed the masks and is already loaded. */
function besidePillow(scale: number, count: number): Case {
  const camera = api.createCamera({ width: 61, height: 47, count, readout: 'binary' });
  const work = (): Work => {
    write('camera.json', io.encodeCameraSpec(camera));
    return [`masks camera.json --scale ${scale} -o masks`];
  };
  const against = (): Job['against'] => ({
    peer: 'Pillow',
    data: {
      masks: Float32Array.from(
        Array.from({ length: count }, (_, k) => [...camera.mask(k).data]).flat(),
      ),
    },
    setup: 'import tempfile\nfrom PIL import Image\nfolder = tempfile.TemporaryDirectory()',
    statement: `for k, mask in enumerate(masks.reshape(-1, 47, 61)): Image.fromarray((255 * mask).astype('u1')).resize((${61 * scale}, ${47 * scale}), 0).save(f'{folder.name}/{k}.png', compress_level=1)`,
  });
  const shape = `${count} PNGs of 61x47 at --scale ${scale}`;
  return { scale: 'usual', shape, prepare: () => jobOf(work, against) };
}

export default {
  ...command('camera', PICTURES, (size) => [
    `camera --size ${size.width}x${size.height} --rate 0.2 --patterns walsh -o camera.json`,
    () =>
      write(
        'api.json',
        io.encodeCameraSpec(api.createCamera({ ...size, rate: 0.2, patterns: 'walsh' })),
      ),
  ]),

  ...command('simulate', PICTURES, (size) => {
    write('scene.png', io.encodePng(api.testScene(size)));
    return [
      'simulate scene.png --rate 0.2 -o capture.npz',
      () => {
        const camera = api.createCamera({ ...size, rate: 0.2 });
        const readings = camera.measure(io.decodePng(read('scene.png')));
        write('api.npz', io.encodeCapture({ camera, readings }));
      },
    ];
  }),

  ...command('reconstruct', PICTURES, (size) => {
    const camera = api.createCamera({ ...size, rate: 0.2 });
    const readings = camera.measure(api.testScene(size));
    write('capture.npz', io.encodeCapture({ camera, readings, range: [0, 1] }));
    return [
      'reconstruct capture.npz --quality fast -o picture.png',
      () => {
        const saved = io.decodeCapture(read('capture.npz'));
        const { image } = api.reconstruct(api.createCamera(saved.camera), saved.readings, {
          quality: 'fast',
        });
        write('api.png', io.encodePng(image));
      },
    ];
  }),

  ...command(
    'masks',
    [
      ['3 PNGs of 61x47', 3],
      ['101 PNGs of 61x47', 101],
      ['1009 PNGs of 61x47', 1009],
    ],
    (count) => {
      const options = { width: 61, height: 47, count, readout: 'binary' } as const;
      write('camera.json', io.encodeCameraSpec(api.createCamera(options)));
      return [
        'masks camera.json -o masks',
        () => {
          const camera = api.createCamera(io.decodeCameraSpec(read('camera.json')));
          rmSync(`${FOLDER}/api`, { recursive: true, force: true });
          for (let k = 0; k < count; k++) write(`api/${k}.png`, io.encodePng(camera.mask(k)));
        },
      ];
    },
    besidePillow(17, 101),
  ),

  ...command('template', CLIPS, ([size, count]) => {
    const { frames, boxes } = crossing(size, count);
    writeStack(frames);
    write('boxes.csv', io.encodeMot(boxes.map((box, frame) => ({ frame, id: 1, box }))));
    return [
      'template frames.npy boxes.csv -o template.npz',
      () => {
        const lists = io.decodeMot(read('boxes.csv')).map(({ box }) => [box]);
        write('api.npz', io.encodeModel(api.trainTemplate(readStack(), lists)));
      },
    ];
  }),

  ...command('track', CLIPS, ([size, count]) => {
    const { frames, boxes } = crossing(size, count);
    const [box] = boxes;
    writeStack(frames);
    return [
      `track frames.npy --rate 0.1 --box ${box.x},${box.y},${box.width},${box.height} -o tracks.csv`,
      () => {
        const camera = api.createCamera({ ...size, rate: 0.1 });
        const background = readStack().map((frame) => camera.measure(frame));
        const options = {
          template: api.roughTemplate(box),
          background,
          boxes: [box],
          maxTargets: 1,
        };
        const tracker = api.createMultiTracker(camera, options);
        const rows = background.flatMap((readings, frame) =>
          tracker.step(readings).targets.map(({ id, box }) => ({ frame, id, box })),
        );
        write('api.csv', io.encodeMot(rows));
      },
    ];
  }),

  ...command(
    'train',
    [
      ['11 pictures of 23x19, 2 epochs', 11],
      ['503 pictures', 503],
      ['5003 pictures', 5003],
    ],
    (count) => {
      const [images, labels] = twoClasses(count);
      writeStack(images);
      write('labels.npy', io.encodeNpy(Float32Array.from(labels)));
      return [
        'train frames.npy --labels labels.npy --count 43 --hidden 67 --epochs 2 -o model.npz',
        () => {
          const camera = api.createCamera({ width: 23, height: 19, count: 43 });
          const saved = io.decodeNpy(read('labels.npy')).data;
          const { model } = api.trainClassifier(camera, readStack(), saved, {
            hidden: [67],
            epochs: 2,
          });
          write('api.npz', io.encodeModel(model));
        },
      ];
    },
  ),

  ...command(
    'classify',
    [
      ['3 rows of 43 readings', 3],
      ['3001 rows', 3001],
      ['30011 rows', 30011],
    ],
    (count) => {
      const camera = api.createCamera({ width: 23, height: 19, count: 43 });
      const [images, labels] = twoClasses(40);
      const { model } = api.trainClassifier(camera, images, labels, { hidden: [67], epochs: 2 });
      write('model.npz', io.encodeModel(model));
      const data = new Float32Array(43 * count);
      for (let k = 0; k < count; k++) data.set(camera.measure(images[k % 40]), 43 * k);
      write('rows.npy', io.encodeNpy({ shape: [count, 43], data }));
      return [
        'classify model.npz rows.npy -o answers.csv',
        () => {
          const classifier = api.createClassifier(io.decodeModel(read('model.npz')));
          const table = io.decodeNpy(read('rows.npy')).data;
          const rows = Array.from({ length: count }, (_, k) => table.subarray(43 * k, 43 * k + 43));
          const { probabilities } = classifier.classify(rows);
          write('api.csv', io.encodeCsv({ shape: [count, 2], data: probabilities.data }));
        },
      ];
    },
  ),

  ...command(
    'dictionary',
    [
      ['31 patches of 7x7, 3 iterations', 31],
      ['1009 patches', 1009],
      ['10007 patches', 10007],
    ],
    (patches) => {
      write('photos/0.png', io.encodePng(api.testScene({ width: 151, height: 113 })));
      return [
        `dictionary photos --patch-size 7 --atoms 15 --max-iterations 3 --patches ${patches} -o tree.npz`,
        () => {
          const options = { patchSize: 7, atoms: 15, maxIterations: 3, patches };
          const images = [io.decodePng(read('photos/0.png'))];
          write('api.npz', io.encodeModel(api.learnTreeDictionary(images, options)));
        },
      ];
    },
  ),

  ...command('adapt', PICTURES, (size) => {
    write('scene.png', io.encodePng(api.testScene(size)));
    return [
      'adapt scene.png --rate 0.1 --estimate fast -o result.png',
      () => {
        const [tree, scene] = [
          { kind: 'wavelet-tree', width: 32, height: 32 } as const,
          read('scene.png'),
        ];
        const { image, rateMap } = api.senseAdaptively(tree, io.decodePng(scene), {
          rate: 0.1,
          estimate: 'fast',
        });
        write('api.png', io.encodePng(image));
        write('api-rates.png', io.encodePng(rateMap));
      },
    ];
  }),

  // The API draws no plot.
  ...command(
    'phase-transition',
    [
      ['4 trials of 13 unknowns', [13, 1]],
      ['200 trials of 211', [211, 50]],
      ['2000 trials of 211', [211, 500]],
    ],
    ([cols, trials]) => [
      `phase-transition --solver omp --cols ${cols} --grid 2 --trials ${trials} -o plot.svg`,
      () => {
        const [pool, axis] = [createPool(), [0.25, 0.75]];
        return pool
          .phaseTransition('omp', { cols, trials, deltas: axis, rhos: axis })
          .finally(pool.close);
      },
    ],
  ),
} satisfies Area;
