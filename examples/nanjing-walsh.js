import { readFileSync, writeFileSync } from 'node:fs';
import { createCamera, reconstruct } from 'sparsight';
import { decodeArray, encodePng, visibleRange } from 'sparsight/io';

const [input, output] = process.argv.slice(2);
const { data } = await decodeArray(readFileSync(input));
// Of the 64x64 table of coefficients, only the top-left quarter was measured.
const order = [...data.keys()].filter((index) => index < 32 * 64 && index % 64 < 32);
const readings = order.map((index) => data[index]);
const camera = createCamera({ width: 64, height: 64, patterns: 'walsh', order });
const { image } = reconstruct(camera, readings);
writeFileSync(output, encodePng(image, { range: visibleRange(image) }));
