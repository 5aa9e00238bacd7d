import { readFileSync, writeFileSync } from 'node:fs';
import { createCamera, reconstruct } from 'sparsight';
import { decodeMat, encodePng, visibleRange } from 'sparsight/io';

const W = decodeMat(readFileSync(process.argv[2])).W.data;
const order = [...W.keys()].filter((index) => index < 64 * 128 && index % 128 < 64);
// W is orthonormal, with details of second minus first. Our patterns are ±1, first minus second.
const readings = order.map((index) => {
  const [u, v] = [index >> 7, index % 128].map((place) => Math.floor(Math.log2(place)));
  const level = Math.max(u, v, 3);
  return W[index] * 2 ** (7 - level) * (u === level ? -1 : 1) * (v === level ? -1 : 1);
});
const camera = createCamera({ width: 128, height: 128, patterns: 'haar', levels: 4, order });
const { image } = reconstruct(camera, readings, { noise: 9000 }); // The finest details' spread.
writeFileSync(process.argv[3], encodePng(image, { range: visibleRange(image) }));
