import { readFileSync, writeFileSync } from 'node:fs';
import { createCamera, reconstruct } from 'sparsight';
import { decodeArray, encodePng, visibleRange } from 'sparsight/io';

const load = async (path) => (await decodeArray(readFileSync(path))).data;
const [blocks, phi, x, y] = await Promise.all(process.argv.slice(2, 6).map(load));
// The block that saw tile t of the 8x8 that show the scene. Each block is upside down.
const blockOf = (t) => x.findIndex((row, b) => row === 30 - (t >> 3) && y[b] === 15 - (t % 8));
const data = phi.map((_, i) => phi[i + 33 * (32 - 2 * Math.floor((i % 1089) / 33))]);
const masks = { rows: 109, cols: 1089, data };
const camera = createCamera({ width: 264, height: 264, blockSize: 33, masks });
// Readings go mask by mask, and for each mask tile by tile.
const readings = [...Array(109 * 64).keys()].map((k) => blocks[109 * blockOf(k % 64) + (k >> 6)]);
const { image } = reconstruct(camera, readings, { noise: 0.003 });
writeFileSync(process.argv[6], encodePng(image, { range: visibleRange(image) }));
