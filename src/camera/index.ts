export { createCamera, type Camera } from './camera.js';
export type { DetectorOptions } from './detector.js';
export type { CameraOptions, CameraSpec, PatternFamily, Readout } from './spec.js';
