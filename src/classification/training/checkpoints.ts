// Ties a checkpoint to the run that made it.
import { checkFunction, checkInteger, checkObject } from '../../core/check.js';
import { ArgumentRangeError, ArgumentTypeError, describe } from '../../core/errors.js';
import type { AsyncRunOptions } from '../../core/iteration.js';
import { checkKind } from '../inputs/check-parts.js';
import type { Examples } from '../inputs/examples.js';
import { Journal, type Checkpoint } from './journal.js';

/** Lets an asynchronous training run be saved and taken up again. */
export interface CheckpointOptions extends AsyncRunOptions {
  /** Called after every epoch, with a copy of the run's state. It is not awaited. */
  onCheckpoint?: (checkpoint: Checkpoint) => unknown;
  /** A checkpoint of a run with the same arguments. The result is as if it had never stopped. */
  resume?: Checkpoint;
}

export const CHECKPOINT_OPTIONS = ['onCheckpoint', 'resume'] as const;

function hashWords(words: ArrayLike<number>): number {
  let hash = words.length;
  for (let i = 0; i < words.length; i++)
    hash = Math.imul(hash ^ (hash >>> 15) ^ words[i], 0x9e3779b1);
  return hash >>> 0;
}

/** A hash of plain data. The order of keys does not count. */
function hashOf(value: unknown): number {
  if (ArrayBuffer.isView(value)) {
    const { buffer, byteOffset, byteLength } = value;
    const whole = byteOffset % 4 === 0 && byteLength % 4 === 0;
    return hashWords(
      whole
        ? new Int32Array(buffer, byteOffset, byteLength / 4)
        : new Uint8Array(buffer, byteOffset, byteLength),
    );
  }
  if (typeof value !== 'object' || value === null)
    return hashWords(new TextEncoder().encode(String(value)));
  const entries = Object.entries(value).filter(([, each]) => each !== undefined);
  return hashWords(
    entries
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .flat()
      .map(hashOf),
  );
}

/** A copy of a checkpoint of this run. The stage that takes up its arrays checks them. */
function checkResume(resume: Checkpoint, fingerprint: string): Checkpoint {
  if (checkKind('resume', resume, 'checkpoint').fingerprint !== fingerprint) {
    const expected = 'a checkpoint of a run with the same camera, pictures, labels and options';
    throw new ArgumentRangeError('resume', expected, 'one of another run');
  }
  if (!Array.isArray(resume.finished))
    throw new ArgumentTypeError('resume.finished', 'an array', describe(resume.finished));
  checkInteger('resume.epochs', resume.epochs, { min: 1 });
  checkObject('resume.notes', resume.notes);
  return structuredClone(resume);
}

/** The journal of a run. `settings` is all else that its result depends on, as plain data. */
export function openJournal(
  examples: Examples,
  seed: number,
  settings: object,
  { onCheckpoint, resume }: CheckpointOptions,
): Journal {
  if (onCheckpoint === undefined && resume === undefined) return new Journal(seed);
  if (onCheckpoint !== undefined) checkFunction('onCheckpoint', onCheckpoint);
  const fingerprint = hashOf([
    { ...examples, pictures: examples.pictures.data.view() },
    seed,
    settings,
  ]).toString(16);
  return new Journal(seed, {
    fingerprint,
    onCheckpoint,
    resume: resume === undefined ? undefined : checkResume(resume, fingerprint),
  });
}
