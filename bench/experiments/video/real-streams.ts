// The four moving captures of the STOne paper, with every tenth reading held out.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createCamera, reconstruct, reconstructStream, type Numbers, type Raster } from 'sparsight';
import { decodeArray, decodeReadings, encodePng, visibleRange } from 'sparsight/io';
import { dataPath } from '../../data.js';
import { atLeast, type Row } from '../../harness.js';

export const CAPTURES = ['windmill_turning_128', 'car_128', 'hand_128', 'car_256'];
const [WINDOW, HOP] = [1024, 512];

const read = (name: string): Uint8Array => readFileSync(dataPath('spc', 'rice-stone', name));

async function tablesFor(side: number): Promise<Numbers[]> {
  const table = async (file: string, variable?: string): Promise<Numbers> =>
    (await decodeArray(read(file), { variable })).data;
  if (side === 128)
    return [await table('order128_pixel_index.npy'), await table('order128_row_sequence.npy')];
  const fromOne = [
    await table('256_full.mat', 'order.matrix'),
    await table('256_full.mat', 'order.samplingOrder'),
  ];
  return fromOne.map((indices) => Int32Array.from(indices, (index) => index - 1));
}

/** Eight frames of each video, side by side, with one video below the other. */
function saveSheet(name: string, videos: Raster[][]): void {
  const side = videos[0][0].width;
  const width = 8 * side;
  const data = new Float32Array(width * side * videos.length).map((_, i) => {
    const [x, y] = [i % width, Math.floor(i / width)];
    const frames = videos[Math.floor(y / side)];
    return frames[Math.floor(((Math.floor(x / side) + 0.5) * frames.length) / 8)].data[
      (y % side) * side + (x % side)
    ];
  });
  const sheet = { width, height: side * videos.length, data };
  mkdirSync('out', { recursive: true });
  writeFileSync(`out/${name}.png`, encodePng(sheet, { range: visibleRange(sheet) }));
}

/**
 * A stream also frees its readings of drift. A stream of one window does only that, so it shows how
 * much of the gain comes from the other frames.
 */
export async function* realStream(name: string): AsyncGenerator<Row> {
  const side = Number(name.slice(-3));
  const [pixelIndex, rowIndex] = await tablesFor(side);
  const spec = {
    width: side,
    height: side,
    patterns: 'stone',
    readout: 'binary',
    pixelIndex,
  } as const;
  const readings = await decodeReadings(read(`${name}.mat`));
  const heldOut = (start: number, count: number): number[] =>
    [...Array(count).keys()].filter((k) => (start + k) % 10 === 9);

  const stream = createCamera({ ...spec, rowIndex });
  const { frames } = reconstructStream(stream, readings, {
    window: WINDOW,
    hop: HOP,
    missing: heldOut(0, readings.length),
  });

  const videos: Raster[][] = [[], [], []];
  const squares = [0, 0, 0];
  frames.forEach((frame, index) => {
    const start = index * HOP;
    const camera = createCamera({
      ...spec,
      rowIndex: new Int32Array(WINDOW).map((_, k) => rowIndex[(start + k) % rowIndex.length]),
    });
    const [own, missing] = [readings.slice(start, start + WINDOW), heldOut(start, WINDOW)];
    const alone = reconstruct(camera, own, { missing }).image;
    const [steadied] = reconstructStream(camera, own, { window: WINDOW, missing }).frames;
    [alone, steadied, frame].forEach((image, method) => {
      videos[method].push(image);
      const predicted = camera.measure(image);
      for (const k of missing) squares[method] += (predicted[k] - own[k]) ** 2;
    });
  });
  saveSheet(`video-${name}`, videos);
  const [overAlone, overSteadied] = [0, 1].map((other) => 100 * (1 - squares[2] / squares[other]));
  yield atLeast(`${name}: held-out squared error`, overAlone, 20, '% below frame by frame', 1);
  yield {
    job: 'The same against single frames freed of drift',
    measured: `${overSteadied.toFixed(1)} % below`,
  };
}
