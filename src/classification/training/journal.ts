// What a training run has done so far, so that it can be taken up again. A run is a fixed series
// of stages. Each epoch draws from a generator of its own, so no random state needs saving.
import { checkChoice, checkList } from '../../core/check.js';
import type { Step, Steps } from '../../core/iteration.js';
import { Random } from '../../linalg/random.js';
import { typeName } from '../../core/types.js';
import type { Pixels } from '../../wasm/array.js';
import { checkValues } from '../inputs/check-parts.js';
import type { ClassifierModel } from '../model.js';

/** A training run after a whole epoch, as plain data. */
export interface Checkpoint {
  /** Tells a saved checkpoint from other models. */
  kind: 'checkpoint';
  /** Stands for the run's camera, pictures, labels and options. */
  fingerprint: string;
  /** The results of the stages that are over. */
  finished: unknown[];
  /** The epochs that the present stage has completed. */
  epochs: number;
  /** The arrays of that stage's state. */
  arrays: Float32Array[];
  /** The rest of its state. */
  notes: object;
  /** The best classifier so far, once the last stage has begun. */
  model?: ClassifierModel;
}

export interface Saving {
  fingerprint: string;
  onCheckpoint?: (checkpoint: Checkpoint) => unknown;
  resume?: Checkpoint;
}

export interface EpochLoop {
  stage: string;
  epochs: number;
  /** All that changes from one epoch to the next: arrays, and an object of plain data. */
  arrays: Pixels[];
  notes?: object;
  /** Runs one epoch. It yields its misfit and the share of it that is done, after each batch. */
  run(epoch: number, random: Random): Iterable<Omit<Step, 'stage'>>;
  /** Whether further epochs are pointless. */
  settled?(): boolean;
  model?(): ClassifierModel;
}

const STREAMS_FOR_STAGE = 2 ** 20;

export class Journal {
  /** Whether the caller has asked for the estimate so far. */
  stopped = false;
  private readonly finished: unknown[] = [];

  constructor(
    private readonly seed: number,
    private readonly saving?: Saving,
  ) {}

  /** The present stage's generator for its set-up, or for an epoch. */
  random(epoch = -1): Random {
    return new Random(this.seed, (this.finished.length + 1) * STREAMS_FOR_STAGE + epoch + 1);
  }

  /** Runs a stage whose result is plain data, unless the run that is resumed had finished it. */
  *stage<Result>(start: () => Steps<Result>): Steps<Result> {
    const earlier = this.saving?.resume?.finished[this.finished.length];
    const result = (earlier as Result | undefined) ?? (yield* start());
    this.finished.push(result);
    return result;
  }

  /** The same for a stage of one step. */
  step<Result>(stage: string, compute: () => Result): Steps<Result> {
    const pause = (): Steps<void> => this.pause(stage);
    return this.stage(function* () {
      yield* pause();
      return compute();
    });
  }

  /** Lets other work run during a stage's set-up. */
  pause(stage: string): Steps<void> {
    return this.report({ stage, fraction: 0, residual: 0 });
  }

  private *report(step: Step): Steps<void> {
    if (!this.stopped) this.stopped = yield step;
  }

  /** Runs the epochs of the present stage that are still to do. */
  *epochs(loop: EpochLoop): Steps<void> {
    const { stage, epochs, arrays, notes = {} } = loop;
    const { fingerprint = '', onCheckpoint, resume } = this.saving ?? {};
    let epoch = 0;
    if (resume?.finished.length === this.finished.length) {
      epoch = resume.epochs;
      checkList('resume.arrays', resume.arrays, { length: arrays.length }).forEach((values, i) =>
        arrays[i].set(checkValues(`resume.arrays[${i}]`, values, arrays[i].length)),
      );
      for (const key of Object.keys(notes))
        checkChoice(`the type of resume.notes.${key}`, typeName(Reflect.get(resume.notes, key)), [
          typeName(Reflect.get(notes, key)),
        ]);
      Object.assign(notes, structuredClone(resume.notes));
    }
    for (; epoch < epochs && !this.stopped && !loop.settled?.(); epoch++) {
      for (const { fraction, residual } of loop.run(epoch, this.random(epoch))) {
        yield* this.report({ stage, fraction: (epoch + fraction) / epochs, residual });
        if (this.stopped as boolean) return;
      }
      onCheckpoint?.({
        kind: 'checkpoint',
        fingerprint,
        ...structuredClone({ finished: this.finished, notes }),
        epochs: epoch + 1,
        arrays: arrays.map((array) => array.read()),
        ...(loop.model && { model: loop.model() }),
      });
    }
  }
}
