import { createCamera, testScene, trainTemplate } from '../../src/index.js';
import { withNoise } from '../support/arrays.js';

export const size = { width: 96, height: 64 };
export const ground = testScene(size).data.map((value) => 0.3 + 0.4 * value);

export const LOOKS = {
  // Dark, with a light band across it.
  car: (u, v) => (v > 0.25 && v < 0.5 ? 0.95 : 0.02),
  // Light on the left, dark on the right.
  flag: (u) => (u < 0.5 ? 1 : 0),
};

/** The ground with a target in each box. */
export function draw(boxes, look = LOOKS.car) {
  const data = ground.slice();
  for (const box of boxes) {
    data.forEach((_, i) => {
      const u = ((i % size.width) + 0.5 - box.x) / box.width;
      const v = (Math.floor(i / size.width) + 0.5 - box.y) / box.height;
      if (u >= 0 && u < 1 && v >= 0 && v < 1) data[i] = (box.look ?? look)(u, v);
    });
  }
  return { ...size, data };
}

export function path(count, x, y, vx, vy, growth = 1) {
  return Array.from({ length: count }, (_, t) => ({
    x: x + vx * t,
    y: y + vy * t,
    width: 16 * growth ** t,
    height: 12 * growth ** t,
  }));
}

export function train(options = {}, look = LOOKS.car) {
  const boxes = [...path(15, 4, 4, 2, 1, 1.02), ...path(15, 70, 40, -2, -1)].map((box) => [box]);
  return trainTemplate(
    boxes.map((list) => draw(list, look)),
    boxes,
    options,
  );
}

/** A camera, a function that senses boxes through it, and readings of the empty ground. */
export function rig(options = {}) {
  const camera = createCamera({ ...size, rate: 0.05, seed: 3, ...options });
  let seed = 0;
  const sense = (boxes) => withNoise(camera.measure(draw(boxes)), 0.05, seed++);
  return { camera, sense, background: [sense([]), sense([]), sense([])] };
}
