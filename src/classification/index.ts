export type { BoltzmannMachine, VisibleUnits } from './boltzmann/machine.js';
export {
  trainDbm,
  trainRbm,
  type DbmOptions,
  type RbmOptions,
  type DeepOptions,
  type MachineOptions,
} from './boltzmann/train.js';
export { inferHidden, sampleVisible, type SampleOptions } from './boltzmann/use.js';
export {
  createClassifier,
  type Classification,
  type Classifier,
  type ClassifierOptions,
  type ClassifyOptions,
} from './classifier.js';
export { confusionMatrix, type Confusion } from './confusion.js';
export {
  classifyPictures,
  trainDbmClassifier,
  trainDbmClassifierAsync,
  type DbmClassifierOptions,
  type DbmModel,
} from './dbm/classifier.js';
export { designMasks, designMasksAsync, type Design, type DesignOptions } from './design/design.js';
export type { CheckpointOptions } from './training/checkpoints.js';
export type { Checkpoint } from './training/journal.js';
export type { ClassifierModel } from './model.js';
export type { Classifications } from './network/predict.js';
export { trainRbmPrior, type RbmPrior, type RbmPriorOptions } from './rbm-prior/prior.js';
export {
  reconstructWithRbm,
  reconstructWithRbmAsync,
  type RbmReconstruction,
  type RbmReconstructOptions,
} from './rbm-prior/reconstruct.js';
export type { ReadingBatch } from './inputs/readings.js';
export { classifyReconstructed } from './reconstruct-first.js';
export {
  createSparseClassifier,
  type SparseClassification,
  type SparseClassifications,
  type SparseClassifier,
  type SparseClassifierOptions,
} from './sparse/classifier.js';
export type { SparseExamples } from './sparse/gallery.js';
export { trainClassifier, trainClassifierAsync, type TrainingOptions } from './train.js';
export type { PicturePrior } from './convolutional/prior.js';
export type { Convolution } from './network/convolution.js';
export type { History as TrainingHistory } from './network/fit.js';
export type { Activation, Layer, Network } from './network/network.js';
export type { NetworkOptions } from './training/settings.js';
