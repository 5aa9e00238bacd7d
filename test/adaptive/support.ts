import { samplePatches } from '../../src/adaptive/learning/patches.js';
import { Random } from '../../src/linalg/random.js';
import { withScope } from '../../src/wasm/scope.js';

/** Smooth on the left, and textured on the right. */
export function halfTextured(width, height, seed) {
  const random = new Random(seed);
  const waves = Array.from({ length: 60 }, (_, i) => {
    const [frequency, angle] = [0.05 + i / 35, 7 * random.uniform()];
    return [
      frequency * Math.cos(angle),
      frequency * Math.sin(angle),
      7 * random.uniform(),
      0.3 / (4 + i),
    ];
  });
  const data = new Float32Array(width * height).map((_, i) => {
    const [x, y] = [i % width, Math.floor(i / width)];
    const shown = x < width / 2 ? waves.slice(0, 2) : waves;
    return shown.reduce(
      (sum, [u, v, phase, size]) => sum + size * Math.cos(u * x + v * y + phase),
      0.5,
    );
  });
  return { width, height, data };
}

export const TRAINING = [1, 2, 3].map((seed) => halfTextured(64, 48, seed));

export const scaled = (image, factor) => ({
  ...image,
  data: image.data.map((value) => factor * value),
});

export function atomOf({ width, height, atoms }, node) {
  return atoms.subarray(node * width * height, (node + 1) * width * height);
}

/** What a real detector would read. */
export function readingOf(sensor, { id, box }, scene) {
  const at = (i) => (box.y + Math.floor(i / box.width)) * scene.width + box.x + (i % box.width);
  return sensor.mask(id).data.reduce((sum, value, i) => sum + value * scene.data[at(i)], 0);
}

/** The nodes of the subtree of `root`. */
export function subtree(parents, root) {
  const nodes = [root];
  parents.forEach((parent, node) => nodes.includes(parent) && nodes.push(node));
  return nodes;
}

export function treeNorm(x, parents, norm = 'l2', weights = undefined) {
  return Array.from(parents).reduce((total, _, root) => {
    const sizes = subtree(parents, root).map((node) => Math.abs(x[node]));
    return (
      total + (weights?.[root] ?? 1) * (norm === 'l2' ? Math.hypot(...sizes) : Math.max(...sizes))
    );
  }, 0);
}

/** The proximal map by its definition for nested groups: one subtree at a time, leaves first. */
export function slowShrink(values, parents, lambda, norm = 'l2', weights = undefined) {
  const x = Float64Array.from(values);
  for (let root = x.length - 1; root >= 0; root--) {
    const [nodes, threshold] = [subtree(parents, root), lambda * (weights?.[root] ?? 1)];
    const sizes = nodes.map((node) => Math.abs(x[node])).sort((a, b) => b - a);
    const factor = Math.max(0, 1 - threshold / Math.hypot(...sizes)) || 0;
    let sum = 0;
    const level = Math.max(0, ...sizes.map((size, i) => ((sum += size) - threshold) / (i + 1)));
    for (const node of nodes)
      x[node] = norm === 'l2' ? factor * x[node] : Math.max(-level, Math.min(level, x[node]));
  }
  return x;
}

export function patchesOf(...args) {
  return withScope((scope) => {
    const patches = samplePatches(scope, ...args);
    return { ...patches, data: patches.data.read() };
  });
}
