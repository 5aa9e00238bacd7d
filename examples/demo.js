// Senses a generated scene with one reading for every ten pixels, and gets it back.
import { mkdirSync, writeFileSync } from 'node:fs';
import { createCamera, psnr, reconstruct, testScene } from 'sparsight';
import { encodePng } from 'sparsight/io';

const scene = testScene();
const { width, height } = scene;
const camera = createCamera({ width, height, rate: 0.1, seed: 1 });
const readings = camera.measure(scene);

const start = performance.now();
const { image } = reconstruct(camera, readings);
const seconds = (performance.now() - start) / 1000;

const data = new Float32Array(2 * width * height);
for (let row = 0; row < height; row++) {
  data.set(scene.data.subarray(row * width, (row + 1) * width), 2 * row * width);
  data.set(image.data.subarray(row * width, (row + 1) * width), (2 * row + 1) * width);
}
mkdirSync('out', { recursive: true });
writeFileSync('out/demo.png', encodePng({ width: 2 * width, height, data }));

console.log(`${width}x${height} pixels from ${readings.length} readings`);
console.log(`PSNR ${psnr(image, scene).toFixed(2)} dB in ${seconds.toFixed(2)} s`);
console.log('Wrote out/demo.png: the scene on the left, its reconstruction on the right');
