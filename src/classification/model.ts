// A trained classifier as plain data.
import type { CameraSpec } from '../camera/spec.js';
import type { PicturePrior } from './convolutional/prior.js';
import type { Fitted, History } from './network/fit.js';
import type { Network } from './network/network.js';

/** A trained classifier. Its network takes (readings − mean)/unit, or with a `prior` the picture that they suggest. */
export interface ClassifierModel extends Network {
  /** Tells a saved classifier from other models. */
  kind: 'classifier';
  /** The camera whose readings it takes. */
  camera: CameraSpec;
  /** Readings for each mask. */
  channels: number;
  /** What is subtracted from each reading. */
  mean: Float64Array;
  /** What the readings are then divided by. */
  unit: number;
  /** The root mean square of the readings that it was trained on. */
  readingSize: number;
  /** The convolutional method's statistics of pictures. */
  prior?: PicturePrior;
  /** The standard deviation of the noise that the convolutional method expects on a reading. */
  noise?: number;
  /** A name for each label, if they were given. */
  classNames?: string[];
  /** How the training went. */
  history: History;
}

/** What a model says of its readings. */
export type ReadingFacts = Pick<
  ClassifierModel,
  'camera' | 'channels' | 'mean' | 'unit' | 'readingSize' | 'prior' | 'noise'
>;

export function modelOf(
  facts: ReadingFacts,
  { network, history }: Fitted,
  classNames?: string[],
): ClassifierModel {
  return { kind: 'classifier', ...facts, ...network, ...(classNames && { classNames }), history };
}

export function classesOf({ layers }: Network): number {
  return layers[layers.length - 1].bias.length;
}
