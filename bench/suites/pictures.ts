// `reconstruct` on scrambled Hadamard readings, beside SigPy's total variation.
import { execFileSync } from 'node:child_process';
import { createCamera, reconstruct, type Raster, type ReconstructOptions } from 'sparsight';
import { loadPicture, set11Small } from '../data.js';
import { atLeast, atMost, formatTime, time, type Row } from '../harness.js';
import { python } from '../python.js';
import { average, meanPsnr } from '../scores.js';

/** PSNR targets at 10% and 25%, and the most time as a multiple of SigPy's. */
const METHODS: [string, ReconstructOptions, number[], number][] = [
  ['tv', { method: 'tv' }, [26.85, 31.7], 0.5],
  ['fast', { quality: 'fast' }, [28.9, 34.9], 0.5],
  ['balanced', { quality: 'balanced' }, [31.3, 37.1], 2.5],
  ['best', { quality: 'best' }, [31.4, 37.3], 20],
];

function meanTime(scenes: Raster[], options: ReconstructOptions): number {
  const camera = createCamera({ width: scenes[0].width, height: scenes[0].height, rate: 0.1 });
  return average(
    scenes.map((scene) => {
      const readings = camera.measure(scene);
      return time(() => reconstruct(camera, readings, options), 2);
    }),
  );
}

/** One more row and column, repeating the last. */
function padded({ width, height, data }: Raster): Raster {
  const at = (i: number): number =>
    Math.min(Math.floor(i / (width + 1)), height - 1) * width +
    Math.min(i % (width + 1), width - 1);
  return {
    width: width + 1,
    height: height + 1,
    data: new Float32Array((width + 1) * (height + 1)).map((_, i) => data[at(i)]),
  };
}

/** How far a new process's peak memory rises for one picture of 1024x1024, camera and scene included. */
function peakBytes(): number {
  const script = `
    import { createCamera, reconstruct, testScene } from 'sparsight';
    const run = (width) => {
      const camera = createCamera({ width, height: width, rate: 0.1 });
      reconstruct(camera, camera.measure(testScene({ width })));
      return 1024 * process.resourceUsage().maxRSS;
    };
    const before = run(32);
    console.log(run(1024) - before);`;
  // A process inherits its parent's peak, so a small one goes between.
  const relay =
    "child_process.execFileSync(process.execPath, process.argv.slice(1), { stdio: 'inherit' })";
  return Number(
    execFileSync(process.execPath, ['-e', relay, '--', '--input-type=module', '-e', script]),
  );
}

export default function* pictures(): Iterable<Row> {
  const scenes = set11Small();
  const pixels = Float32Array.from(scenes.flatMap(({ data }) => [...data]));
  const sigpy = python<{ ms: number; psnr: number }>('pictures.sigpy_tv', {
    pictures: pixels,
    side: 256,
    rate: 0.1,
  });
  yield { job: 'SigPy at 10%', measured: `${sigpy.psnr.toFixed(2)} dB in ${formatTime(sigpy.ms)}` };

  for (const [name, options, targets, mostTime] of METHODS) {
    const ms = meanTime(scenes, { ...options, noise: 0 });
    yield atMost(`${name}: time at 10%`, ms / sigpy.ms, mostTime, `x SigPy's (${formatTime(ms)})`);
    yield atMost(
      `${name}: time with the noise unstated`,
      meanTime(scenes, options) / ms,
      1.25,
      'x',
    );
    for (const [index, rate] of [0.1, 0.25].entries()) {
      const stated = meanPsnr(scenes, { rate }, { ...options, noise: 0 });
      yield atLeast(`${name}: PSNR at ${100 * rate}%`, stated, targets[index], 'dB');
      yield atMost(
        `${name}: its loss with the noise unstated`,
        stated - meanPsnr(scenes, { rate }, options),
        0.1,
        'dB',
      );
    }
  }
  yield atLeast(
    'balanced: PSNR at 10% with unstated noise of 20 dB',
    meanPsnr(scenes, { rate: 0.1 }, {}, { snr: 20 }),
    29.3,
    'dB',
  );

  for (const rate of [0.01, 0.1, 0.25, 0.5, 0.75]) {
    const loss = meanPsnr(scenes, { rate }) - meanPsnr(scenes.map(padded), { rate });
    yield atMost(`balanced: loss from 256² to 257² at ${100 * rate}%`, loss, 0.4, 'dB');
  }
  yield {
    job: 'balanced: PSNR of 257² at 100%',
    measured: `${meanPsnr(scenes.map(padded), { rate: 1 }).toFixed(1)} dB`,
  };

  const large = [loadPicture('aerial', '2.2.17.png')];
  for (const [name, options] of METHODS.slice(0, 3)) {
    const ms = meanTime(large, options);
    yield atMost(
      `${name}: time of 1024²`,
      ms / meanTime(scenes, options),
      20,
      `x that of 256² (${formatTime(ms)})`,
      1,
    );
  }
  yield atMost(
    'balanced: memory of 1024²',
    peakBytes() / (4 * 1024 * 1024),
    40,
    'Float32 pictures',
    1,
  );
}
