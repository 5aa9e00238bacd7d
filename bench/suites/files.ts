// Reading from disk, beside NumPy and SciPy, and writing masks, beside Pillow.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decodeMat, decodeNpy, decodeReadings, encodeNpy, encodePng } from 'sparsight/io';
import { time, versus, type Row } from '../harness.js';
import { python } from '../python.js';

async function timeAsync(job: () => Promise<unknown>, runs = 5): Promise<number> {
  let least = Infinity;
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await job();
    least = Math.min(least, performance.now() - start);
  }
  return least;
}

const reading = (i: number): number => 2 + Math.sin(i * i);

const CSV_LINES: Record<string, (i: number) => string> = {
  'one column': (i) => reading(i).toFixed(6),
  'time and value, CRLF': (i) => `${(i * 1e-5).toExponential(6)},${reading(i).toFixed(6)}\r`,
  '19 digits, as np.savetxt writes': (i) => reading(i).toExponential(18),
};

export default async function* files(): AsyncIterable<Row> {
  const folder = mkdtempSync(join(tmpdir(), 'sparsight-files-'));
  const path = join(folder, 'file.mat');
  try {
    for (const [form, line] of Object.entries(CSV_LINES)) {
      writeFileSync(path, `header\n${Array.from({ length: 1e6 }, (_, i) => line(i)).join('\n')}\n`);
      const ours = await timeAsync(() => decodeReadings(readFileSync(path)));
      yield versus(
        `A million-line CSV: ${form}`,
        ours,
        'np.loadtxt',
        python('files.loadtxt', { path }).ms,
        0.5,
      );
    }

    writeFileSync(path, encodeNpy(new Float64Array(12.5e6).fill(1)));
    const bytes = readFileSync(path);
    yield versus(
      'A 100 MB npy, from bytes in memory (a view, not a copy)',
      time(() => decodeNpy(bytes)),
      'np.load',
      python('files.load_bytes', { path }).ms,
      0.5,
    );
    // Nearly all of this is page faults in readFileSync. On Linux, NumPy asks for huge pages; Node cannot,
    // so this row has no target.
    yield versus(
      'A 100 MB npy, from disk',
      time(() => decodeNpy(readFileSync(path))),
      'np.load',
      python('files.load', { path }).ms,
    );

    const scipy = python('files.loadmat', { path }).ms;
    yield versus(
      'A compressed MATLAB file of 4290x4096 masks',
      time(() => decodeMat(readFileSync(path))),
      'loadmat',
      scipy,
    );
  } finally {
    rmSync(folder, { recursive: true });
  }

  const [width, height] = [1024, 768];
  const cell = (i: number): number => Math.floor(i / width / 8) * width + ((i % width) >> 3);
  const mask = Float32Array.from({ length: width * height }, (_, i) =>
    Number(reading(cell(i)) > 2),
  );
  for (const depth of [1, 8] as const) {
    const ours = time(() => encodePng({ width, height, data: mask }, { depth }));
    yield versus(
      `A 1024x768 mask as a ${depth}-bit PNG`,
      ours,
      'Pillow',
      python('files.save_png', { mask, width, depth }).ms,
    );
  }
}
