import { Random } from '../../src/linalg/random.js';

export function draw(width, height, value) {
  const data = new Float32Array(width * height);
  return { width, height, data: data.map((_, i) => value(i % width, Math.floor(i / width))) };
}

export function flowOf(width, height, vector) {
  const planes = [0, 1].flatMap((axis) => [
    ...draw(width, height, (x, y) => vector(x, y)[axis]).data,
  ]);
  return { width, height, channels: 2, data: Float32Array.from(planes) };
}

/** A sum of waves, stronger at low frequencies, which is known between the pixels too. */
export function texture(seed) {
  const random = new Random(seed);
  const waves = Array.from({ length: 24 }, (_, k) => {
    const [frequency, angle] = [0.05 * 1.13 ** k, 7 * random.uniform()];
    return [
      frequency * Math.cos(angle),
      frequency * Math.sin(angle),
      7 * random.uniform(),
      0.05 / 1.05 ** k,
    ];
  });
  return (x, y) =>
    waves.reduce((sum, [a, b, phase, size]) => sum + size * Math.sin(a * x + b * y + phase), 0.5);
}
