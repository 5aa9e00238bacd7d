export { createCamera, type Camera } from './camera.js';
export type { DetectorOptions } from './detector.js';
export type { CameraOptions, CameraSpec, OrderName, PatternFamily, Readout } from './spec.js';
