// The file from which an interrupted training run goes on.
import fs from 'node:fs';
import type { Checkpoint, CheckpointOptions } from '../../index.js';
import { decodeModel, encodeModel } from '../../io/saved/model.js';
import { concerning, UsageError } from '../frame/failure.js';
import { exists } from '../frame/files.js';
import type { Task } from '../frame/task.js';

/** Short epochs are not all worth saving. */
const LEAST_GAP_MS = 2000;

export interface CheckpointFile {
  /** Runs training that saves checkpoints, and that starts from the last one if it was asked to. */
  during<Result>(train: (options: CheckpointOptions) => Promise<Result>): Promise<Result>;
  /** Deletes the file, once the result is safe. */
  discard(): void;
}

export async function claimCheckpoint(
  path: string,
  resuming: boolean,
  task: Task,
): Promise<CheckpointFile> {
  const file = await task.files.outputFile(path, ['.npz']);
  if (exists(path) && !resuming)
    throw new UsageError(
      `${path} is left from a run that did not end. Add --resume, or delete it.`,
    );
  task.names.resume = path;
  // It is read and replaced on purpose, which `task.files.read` would refuse.
  const resume = resuming
    ? await concerning(path, () =>
        decodeModel<Checkpoint>(fs.readFileSync(path), { kind: 'checkpoint' }),
      )
    : undefined;
  let writing = Promise.resolve();
  let nextAt = 0;

  function onCheckpoint(checkpoint: Checkpoint): void {
    if (performance.now() < nextAt) return;
    nextAt = Infinity;
    writing = file.write(encodeModel(checkpoint)).then(
      () => void (nextAt = performance.now() + LEAST_GAP_MS),
      (error: Error) => task.warn(`no more checkpoints: ${path}: ${error.message}`),
    );
  }

  return {
    during: (train) => train({ resume, onCheckpoint }).finally(() => writing),
    discard() {
      if (exists(path)) fs.unlinkSync(path);
    },
  };
}
