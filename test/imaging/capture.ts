// The small capture that the tests of `reconstruct` share.
import { createCamera, testScene } from '../../src/index.js';

export const size = { width: 64, height: 64 };
export const scene = testScene(size);
export const camera = createCamera({ ...size, rate: 0.3 });
export const readings = camera.measure(scene);

export const METHODS = [{ method: 'tv' }, { quality: 'fast' }, { quality: 'balanced' }];
