// Random scenes of the kinds that single-pixel cameras look at. None is a picture that is scored.
import type { Raster } from 'sparsight';
import type { Random } from '../../src/linalg/random.js';
import { loadPicture } from '../data.js';

type Brightness = (x: number, y: number) => number;

const PHOTOGRAPHS = Array.from({ length: 400 }, (_, i) =>
  loadPicture('train', `train_${String(i + 1).padStart(3, '0')}.png`),
);

/** A part of a training picture, shrunk or, as by poor optics, enlarged. */
function photograph(random: Random, side: number): Brightness {
  const { width, data } = PHOTOGRAPHS[random.below(PHOTOGRAPHS.length)];
  const span = Math.min(width - 2, side * [0.4, 0.7, 1, 1, 1, 1, 2, 4][random.below(8)]);
  const [left, top] = [0, 1].map(() => random.below(width - 1 - span));
  return (x, y) => {
    const [u, v] = [left + x * span, top + y * span];
    const at = Math.floor(v) * width + Math.floor(u);
    const along = (i: number): number => data[i] + (u % 1) * (data[i + 1] - data[i]);
    return span === side ? data[at] : along(at) + (v % 1) * (along(at + width) - along(at));
  };
}

/** Boxes, discs, strokes or points, some of them striped. */
function drawing(random: Random): Brightness {
  const size = [0.01, 0.05, 0.3, 0.3][random.below(4)];
  const [striped, twoTone] = [random.below(4) === 0, random.below(2) === 0];
  const shapes = Array.from({ length: 2 + random.below(size < 0.1 ? 60 : 14) }, () => ({
    centre: [random.uniform(), random.uniform()],
    radii: [0, 1].map(() => 0.008 + size * random.uniform() ** 2),
    round: random.below(2) === 0,
    grey: twoTone ? 1 : random.uniform(),
    wave: [0, 1].map(() => (striped ? 60 * random.normal() : 0)),
  }));
  return (x, y) => {
    const shape = shapes.find(({ centre, radii, round }) => {
      const [u, v] = [(x - centre[0]) / radii[0], (y - centre[1]) / radii[1]];
      return round ? u * u + v * v < 1 : Math.abs(u) < 1 && Math.abs(v) < 1;
    });
    return shape ? shape.grey * (0.6 + 0.4 * Math.cos(shape.wave[0] * x + shape.wave[1] * y)) : 0;
  };
}

/** Detail as fine as the pixels, which looks most like noise: points, small print, or a grating. */
function finePattern(random: Random, side: number): Brightness {
  const plane = new Float32Array(side * side);
  const kind = random.below(5);
  if (kind < 2) {
    const [density, even] = [0.001 * 100 ** random.uniform(), random.below(2)];
    for (let i = 0; i <= density * plane.length; i++)
      plane[random.below(plane.length)] = even ? 1 : random.uniform();
  } else if (kind < 4) {
    const [width, height, ink] = [
      3 + random.below(4),
      5 + random.below(4),
      0.25 + 0.3 * random.uniform(),
    ];
    const glyphs = Array.from({ length: 4 + random.below(30) }, () =>
      Array.from({ length: width * height }, () => Number(random.uniform() < ink)),
    );
    for (let top = 0; top + height < side; top += height + 2) {
      for (let left = 0; left + width < side; left += width + 1) {
        glyphs[random.below(glyphs.length + 5)]?.forEach((value, i) => {
          plane[(top + Math.floor(i / width)) * side + left + (i % width)] = value;
        });
      }
    }
  } else {
    const [across, down] = [0, 1].map(() => [0, 1, 1, 2, 3, 5, 8][random.below(7)]);
    const cell = (place: number, size: number): number => (size ? Math.floor(place / size) : 0);
    plane.forEach(
      (_, i) => (plane[i] = (cell(i % side, across) + cell(Math.floor(i / side), down)) % 2),
    );
  }
  const backdrop = random.below(4) === 0 ? photograph(random, side) : () => 0;
  return (x, y) => plane[Math.floor(y * side) * side + Math.floor(x * side)] + 0.5 * backdrop(x, y);
}

function litBy(random: Random, scene: Brightness): Brightness {
  const [x0, y0, radius] = [
    0.3 + 0.4 * random.uniform(),
    0.3 + 0.4 * random.uniform(),
    0.15 + 0.3 * random.uniform(),
  ];
  return (x, y) => scene(x, y) * Math.exp(-((((x - x0) ** 2 + (y - y0) ** 2) / radius ** 2) ** 2));
}

export function randomScene(random: Random, side: number): Raster {
  const plain = [finePattern, drawing, photograph, photograph, photograph][random.below(5)](
    random,
    side,
  );
  const scene = random.below(5) === 0 ? litBy(random, plain) : plain;
  const offsets = random.below(2) === 0 ? [0.5] : [0.25, 0.75];
  const data = new Float32Array(side * side).map((_, pixel) => {
    let total = 0;
    for (const across of offsets) {
      for (const down of offsets)
        total += scene(((pixel % side) + across) / side, (Math.floor(pixel / side) + down) / side);
    }
    return total / offsets.length ** 2;
  });
  return { width: side, height: side, data };
}
