// Checks on data that claims to be a trained model.
import { createCamera, type Camera } from '../camera/camera.js';
import { checkFinite, checkMatrix, checkNumbers } from '../core/check-arrays.js';
import { checkChoice, checkInteger, checkList, checkNumber, checkObject } from '../core/check.js';
import type { PicturePrior } from './convolutional/prior.js';
import { checkClassNames, checkKind, checkValues, checkWeights } from './inputs/check-parts.js';
import { valuesIn, type Shape } from './inputs/examples.js';
import { classesOf, modelOf, type ClassifierModel } from './model.js';
import { pooledShape, type Convolution } from './network/convolution.js';
import type { History } from './network/fit.js';
import type { Layer, Network } from './network/network.js';

function checkLayer(name: string, layer: Layer, inputs: number): Layer {
  const weights = checkWeights(`${name}.weights`, checkObject(name, layer).weights, inputs);
  return { weights, bias: checkValues(`${name}.bias`, layer.bias, weights.cols) };
}

/** A copy of a network that takes `inputs` values. */
export function checkNetwork(name: string, network: Network, inputs: number): Network {
  const { activation, layers } = checkObject(name, network);
  let size = inputs;
  return {
    activation: checkChoice(`${name}.activation`, activation, ['rectifier', 'logistic']),
    layers: checkList(`${name}.layers`, layers, { least: 1 }).map((given, i) => {
      const layer = checkLayer(`${name}.layers[${i}]`, given, size);
      size = layer.bias.length;
      return layer;
    }),
  };
}

/** A copy of a network that starts with convolutions, for pictures of this shape. */
function checkConvolutional(name: string, network: Network, picture: Shape): Network {
  let shape = picture;
  const list = checkList(`${name}.convolutions`, network.convolutions as Convolution[], {
    least: 1,
  });
  const convolutions = list.map((given, i): Convolution => {
    const label = `${name}.convolutions[${i}]`;
    const size = checkChoice(`${label}.size`, checkObject(label, given).size, [1, 3, 5, 7]);
    const layer = { ...shape, size, ...checkLayer(label, given, size ** 2 * shape.channels) };
    shape = pooledShape(shape, layer.bias.length);
    return layer;
  });
  return { convolutions, ...checkNetwork(name, network, valuesIn(shape)) };
}

function checkPrior(name: string, prior: PicturePrior, values: number): PicturePrior {
  const { rows, cols, data } = checkMatrix(
    `${name}.components`,
    checkObject(name, prior).components,
  );
  checkChoice(`${name}.components.cols`, cols, [values]);
  return {
    mean: checkValues(`${name}.mean`, prior.mean, values),
    components: { rows, cols, data: checkValues(`${name}.components.data`, data, rows * cols) },
    spread: checkNumber(`${name}.spread`, prior.spread, { above: 0 }),
    rest: checkNumber(`${name}.rest`, prior.rest, { above: 0 }),
  };
}

function checkHistory(name: string, history: History): History {
  const { bestEpoch } = checkObject(name, history);
  const list = (key: Exclude<keyof History, 'bestEpoch'>): number[] =>
    Array.from(checkNumbers(`${name}.${key}`, history[key]));
  return {
    trainingLoss: list('trainingLoss'),
    validationLoss: list('validationLoss'),
    validationError: list('validationError'),
    bestEpoch: checkInteger(`${name}.bestEpoch`, bestEpoch, { min: 0 }),
  };
}

/** A copy of a model, with its camera. */
export function checkModel(given: ClassifierModel): { model: ClassifierModel; camera: Camera } {
  const { channels, unit } = checkKind('model', given, 'classifier');
  const readingSize = checkNumber('model.readingSize', given.readingSize, { min: 0 });
  const history = checkHistory('model.history', given.history);
  const camera = createCamera(checkObject('model.camera', given.camera));
  const inputs = checkInteger('model.channels', channels, { min: 1 }) * camera.readingCount;
  const mean = new Float64Array(checkNumbers('model.mean', given.mean, inputs));
  checkFinite('model.mean', mean);
  checkNumber('model.unit', unit, { above: 0 });
  const shape = { width: camera.width, height: camera.height, channels };
  const estimating = given.prior && {
    prior: checkPrior('model.prior', given.prior, valuesIn(shape)),
    noise: checkNumber('model.noise', given.noise, { min: 0 }),
  };
  const network = estimating
    ? checkConvolutional('model', given, shape)
    : checkNetwork('model', given, inputs);
  const names = checkClassNames('model.classNames', given.classNames, classesOf(network));
  const facts = { camera: camera.spec, channels, mean, unit, readingSize, ...estimating };
  return { camera, model: modelOf(facts, { network, history }, names) };
}
