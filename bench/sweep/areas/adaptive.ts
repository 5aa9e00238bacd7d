import {
  createTreeSensor,
  drawTreeDictionary,
  learnTreeDictionary,
  learnTreeDictionaryAsync,
  senseAdaptively,
  senseAdaptivelyAsync,
  testScene,
  treeLasso,
  type Raster,
  type TreeDictionary,
  type TreeSensor,
} from 'sparsight';
import { SPARE_DIRECTIONS } from '../../../src/adaptive/learning/learn.js';
import { cases, type Area, type Work } from '../entry.js';
import { gaussianMatrix, normals } from '../inputs.js';
import { patchesOf } from '../learning.js';

function sceneOf(width: number, height: number): Raster {
  const { data } = testScene({ width, height });
  const grain = normals(data.length);
  return { width, height, data: data.map((value, i) => value + 0.02 * grain[i]) };
}

const PATCH = { width: 19, height: 13 };
const [PIXELS, ATOMS, RATE] = [19 * 13, 61, 0.09];

const dictionaryOf = (patchSize = PATCH, atoms = ATOMS): TreeDictionary =>
  learnTreeDictionary([sceneOf(211, 149)], { patchSize, atoms, patches: 503, maxIterations: 3 });

const SCENES: [string, [number, number]][] = [
  ['23x17', [23, 17]],
  ['331x197', [331, 197]],
  ['1021x641', [1021, 641]],
];

/**
 * For each reading: its atom times the patch and back again, its children's promises from the
 * patch's earlier readings, and two replays of a tournament among the patches.
 */
function sensingWork(count: number, pixels: number): Work {
  const choice = 12 * RATE * PIXELS + 2 * 28 * Math.log2(pixels / PIXELS);
  return { flops: count * 4 * PIXELS, bytes: count * choice + 16 * pixels, fresh: 4 * pixels };
}

/** Drives a sensor with made-up readings that fall off down the tree. */
function drive(sensor: TreeSensor): TreeSensor {
  while (!sensor.done)
    for (const { id, node } of sensor.batch(24))
      sensor.record(id, (1 + (id % 7) + sensor.mask(id).data[0]) / (1 + node));
  return sensor;
}

export default {
  learnTreeDictionary: cases(
    [
      ['7 atoms from 53 patches of 5x3', [7, 53, 5, 3]],
      ['61 atoms from 1,009 patches of 19x13', [61, 1009, 19, 13]],
      ['101 atoms from 3,001 patches of 37x23', [101, 3001, 37, 23]],
    ],
    ([atoms, patches, width, height]) => {
      const [images, patchSize] = [[sceneOf(331, 197)], { width, height }];
      const options = { method: 'laser', atoms, patches, patchSize } as const;
      const { lambda = 0, objective = [] } = learnTreeDictionary(images, options).training ?? {};
      const span = atoms + Math.ceil(SPARE_DIRECTIONS * atoms);
      return {
        run: () => learnTreeDictionary(images, options),
        runAsync: () => learnTreeDictionaryAsync(images, options),
        // The peer is handed the patches and λ, and iterates in our subspace.
        against: {
          peer: 'NumPy + numba',
          data: { z: patchesOf(images, patchSize, patches, 1) },
          setup: `from adaptive import alternate, components\nz = z.reshape(${patches}, -1)`,
          statement: `d = components(z, ${span})
alternate(z @ d.T, np.eye(${atoms}, ${span}, dtype=z.dtype), ${lambda}, ${objective.length - 1}) @ d`,
        },
      };
    },
  ),
  drawTreeDictionary: cases(
    [
      ['7 atoms of 5x3', [7, 5, 3]],
      ['61 atoms of 19x13', [61, 19, 13]],
      ['181 atoms of 37x23', [181, 37, 23]],
    ],
    ([atoms, width, height]) => {
      const dictionary = dictionaryOf({ width, height }, atoms);
      const fresh = drawTreeDictionary(dictionary).data.byteLength;
      return {
        run: () => drawTreeDictionary(dictionary),
        // The atoms are checked, searched for their peaks, and drawn.
        against: { bytes: 20 * dictionary.atoms.length + 4 * atoms ** 2, fresh, steps: 2 },
      };
    },
  ),
  senseAdaptively: cases(SCENES, ([width, height]) => {
    const [dictionary, scene] = [dictionaryOf(), sceneOf(width, height)];
    const options = { rate: RATE, estimate: 'zeros', readout: 'paired', noise: 0.01 } as const;
    const { count } = senseAdaptively(dictionary, scene, options);
    return {
      run: () => senseAdaptively(dictionary, scene, options),
      runAsync: () => senseAdaptivelyAsync(dictionary, scene, options),
      against: { ...sensingWork(count, width * height), steps: 4 },
    };
  }),
  'senseAdaptively: wavelets, and a fast estimate': cases(SCENES, ([width, height]) => {
    const tree = { kind: 'wavelet-tree', ...PATCH, wavelet: 'db2', levels: 3 } as const;
    const scene = sceneOf(width, height);
    let steps = 0;
    const options = { rate: RATE, estimate: 'fast' } as const;
    senseAdaptively(tree, scene, {
      ...options,
      onProgress: (p) => (steps += +(p.stage !== 'sensing')),
    });
    // A step has the wavelets both ways, and 8x8 DCTs both ways that cover each pixel four times.
    const pixels = width * height;
    return {
      run: () => senseAdaptively(tree, scene, options),
      against: { flops: steps * (2 * 21 + 4 * 36) * pixels, bytes: steps * 80 * pixels, steps },
    };
  }),
  'createTreeSensor: every mask, and the picture': cases(SCENES, ([width, height]) => {
    const dictionary = dictionaryOf();
    const sense = (): TreeSensor =>
      drive(createTreeSensor(dictionary, { width, height, rate: RATE }));
    const { count } = sense();
    const work = sensingWork(count, width * height);
    return {
      run: () => sense().picture({ estimate: 'zeros' }),
      runAsync: () => sense().pictureAsync({ estimate: 'zeros' }),
      against: { ...work, fresh: 4 * (count * PIXELS + width * height), steps: count / 24 + 4 },
    };
  }),
  treeLasso: cases(
    [
      ['7x13', [7, 13]],
      ['211x631 in Float64', [211, 631]],
      ['661x2003 in Float64', [661, 2003]],
    ],
    ([rows, cols]) => {
      const [A, y] = [gaussianMatrix(rows, cols, 1, Float64Array), normals(rows, 2, Float64Array)];
      const parents = new Int32Array(cols).map((_, i) => Math.floor((i - 1) / 3));
      const options = { parents, lambda: 0.3 * Math.sqrt(rows) };
      const steps = treeLasso(A, y, options).iterations;
      // The matrix is copied in, and read twice for each step.
      const size = rows * cols;
      return {
        run: () => treeLasso(A, y, options),
        against: { flops: 4 * steps * size, double: true, bytes: 16 * (steps + 1) * size, steps },
      };
    },
  ),
} satisfies Area;
