// npm run fit-noise-model: writes src/imaging/survey/noise-weights.ts. It takes a few minutes.
import { writeFileSync } from 'node:fs';
import { Random } from '../../src/linalg/random.js';
import { meanOf } from '../../src/core/statistics.js';
import {
  noiseShare,
  runNetwork,
  shareFrom,
  type NoiseNetwork,
} from '../../src/imaging/survey/noise-model.js';
import { runTrial, SHARES, type Trial } from './trials.js';

const [TRIALS, UNITS, EPOCHS] = [15_000, 16, 200];

/** Single fits differ widely where noise and detail are hard to tell apart, so several are averaged. */
const FITS = 4;

/** A dB lost on a clean capture counts this many times. */
const CLEAN_WEIGHT = 6;

/** The weight of the cross-entropy with the true share, which keeps the output an estimate of it. */
const TRUTH_WEIGHT = 0.5;

/** The dB lost by guessing `share`, and its slope, by linear interpolation. */
function lossAt({ losses }: Trial, share: number): [number, number] {
  const below = Math.min(
    SHARES.findLastIndex((tried) => tried <= share),
    SHARES.length - 2,
  );
  const slope = (losses[below + 1] - losses[below]) / (SHARES[below + 1] - SHARES[below]);
  return [losses[below] + slope * (share - SHARES[below]), slope];
}

function fit(trials: Trial[], seed: number): NoiseNetwork {
  const random = new Random(seed);
  const sorted = trials[0].cues.map((_, i) =>
    Float64Array.from(trials, ({ cues }) => cues[i]).sort(),
  );
  const [low, high] = [0.003, 0.997].map((part) =>
    sorted.map((values) => values[Math.floor(part * values.length)]),
  );
  const hidden = Array.from({ length: UNITS }, () =>
    Array.from({ length: low.length + 2 }, () => 0.4 * random.normal()),
  );
  const network = { low, high, hidden, bias: 0 };

  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const stepSize = 0.015 * (1 - epoch / EPOCHS);
    for (const index of random.sample(trials.length)) {
      const trial = trials[index];
      const { inputs, units, output } = runNetwork(trial.cues, network);
      const sigmoid = 1 / (1 + Math.exp(-output));
      const slope = sigmoid < 0.03 ? 0 : lossAt(trial, shareFrom(output))[1];
      const weight = trial.share === 0 ? CLEAN_WEIGHT : 1;
      const gradient =
        weight * slope * sigmoid * (1 - sigmoid) + TRUTH_WEIGHT * (sigmoid - trial.share);
      const step = stepSize * Math.max(-8, Math.min(4, gradient));
      network.bias -= step;
      hidden.forEach((weights, j) => {
        const back = step * weights[inputs.length + 1] * (1 - units[j] ** 2);
        for (let i = 0; i < inputs.length; i++) weights[i] -= back * inputs[i];
        weights[inputs.length] -= back;
        weights[inputs.length + 1] -= step * units[j];
      });
    }
  }
  return network;
}

/** The network whose output is the mean of theirs, rounded to three decimals. */
function averaged(networks: NoiseNetwork[]): NoiseNetwork {
  const hidden = networks.flatMap((network) =>
    network.hidden.map((weights) =>
      weights.with(-1, weights[weights.length - 1] / networks.length),
    ),
  );
  const mean = { ...networks[0], hidden, bias: meanOf(networks.map(({ bias }) => bias)) };
  return JSON.parse(
    JSON.stringify(mean, (_, value) =>
      typeof value === 'number' ? Number(value.toFixed(3)) : value,
    ),
  );
}

const trials = Array.from({ length: TRIALS }, (_, seed) => runTrial(seed)).filter(
  (trial) => trial !== undefined,
);
const [training, unseen] = [
  trials.filter((_, i) => i % 8 > 0),
  trials.filter((_, i) => i % 8 === 0),
];
const network = averaged(Array.from({ length: FITS }, (_, seed) => fit(training, seed)));

for (const [name, group] of Object.entries({
  clean: unseen.filter(({ share }) => share === 0),
  noisy: unseen.filter(({ share }) => share > 0),
})) {
  const lost = (guess: (trial: Trial) => number): string =>
    meanOf(group.map((trial) => lossAt(trial, guess(trial))[0])).toFixed(2);
  const fitted = lost(({ cues }) => noiseShare(cues, network));
  const [stated, ignored] = [lost(({ share }) => Math.min(share, 0.92)), lost(() => 0)];
  console.log(
    `${group.length} unseen ${name} captures lose ${fitted} dB; ${stated} with the noise stated, ${ignored} with it ignored`,
  );
}

writeFileSync(
  'src/imaging/survey/noise-weights.ts',
  `// Written by \`npm run fit-noise-model\`.
import type { NoiseNetwork } from './noise-model.js';

export const NOISE_NETWORK: NoiseNetwork = ${JSON.stringify(network)};
`,
);
