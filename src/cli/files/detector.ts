// The flags for what both a simulation and a reconstruction may be told of a detector.
import type { Command } from 'commander';
import type { DetectorOptions } from '../../index.js';
import { UsageError } from '../frame/failure.js';
import { parseCount, parseNumber, parseRange } from '../frame/flags.js';

export interface DetectorFlags extends Pick<
  DetectorOptions,
  'noise' | 'offset' | 'photons' | 'bits'
> {
  adcRange?: DetectorOptions['range'];
}

export function addDetectorFlags(command: Command): void {
  command
    .optionsGroup('Detector:')
    .option('--noise <std>', 'Gaussian noise on one reading', parseNumber)
    .option('--offset <value>', 'what it reads in the dark', parseNumber)
    .option(
      '--photons <n>',
      'photons that make a reading of 1; 1 if readings are counts',
      parseNumber,
    )
    .option('--bits <n>', 'of its converter', parseCount)
    .option(
      '--adc-range <low,high>',
      "of its converter; the readings' own if left out",
      parseRange,
    );
}

export function detectorOptions({
  noise,
  offset,
  photons,
  bits,
  adcRange,
}: DetectorFlags): DetectorOptions {
  if (adcRange && bits === undefined) throw new UsageError('--adc-range needs --bits');
  return { noise, offset, photons, bits, range: adcRange };
}
