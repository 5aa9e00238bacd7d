// Drives a tree sensor as hardware would: show the mask that it asks for, and hand back the reading.
import { createTreeSensor, learnTreeDictionary, psnr, testScene } from 'sparsight';
import type { Box, Raster, SensingTree, TreeSensor } from 'sparsight';

export type Allocation = 'adaptive' | 'fixed';

export interface Sensed {
  image: Raster;
  psnr: number;
  count: number;
  rateMap: Raster;
  /** Where the last few masks were shown. */
  boxes: Box[];
}

const [PATCH, LAST_BOXES] = [16, 6];

let tree: SensingTree | undefined;
let sensor: TreeSensor;
let scene: Raster;

/** Its masks are learned from a picture that is not among the page's scenes. */
function learnTree(): SensingTree {
  const options = { patchSize: PATCH, atoms: 127, patches: 2000, maxIterations: 5 };
  return learnTreeDictionary([testScene(), testScene({ width: 128 })], options);
}

export function startSensing(input: {
  scene: Raster;
  count: number;
  allocation: Allocation;
}): void {
  const { count, allocation } = input;
  scene = input.scene;
  tree ??= learnTree();
  sensor = createTreeSensor(tree, { width: scene.width, height: scene.height, count, allocation });
}

function detect({ data }: Raster, { x, y, width, height }: Box): number {
  let sum = 0;
  for (let row = 0; row < height; row++)
    for (let col = 0; col < width; col++)
      sum += data[row * width + col] * scene.data[(y + row) * scene.width + x + col];
  return sum;
}

/** Reads on until the sensor has this many readings, or has spent its budget. */
export function senseUpTo(count: number): Sensed {
  const boxes = [];
  for (let request; sensor.count < count && (request = sensor.next());) {
    sensor.record(request.id, detect(sensor.mask(request.id), request.box));
    boxes.push(request.box);
  }
  return report(sensor.picture({ estimate: 'zeros' }), sensor.done ? [] : boxes.slice(-LAST_BOXES));
}

/** The picture with the masks that were not shown filled in. */
export function finishSensing(): Sensed {
  return report(sensor.picture(), []);
}

function report(image: Raster, boxes: Box[]): Sensed {
  return {
    image,
    psnr: psnr(image, scene),
    count: sensor.count,
    rateMap: sensor.rateMap(),
    boxes,
  };
}
