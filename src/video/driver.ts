// Runs a sliding window on behalf of an object whose methods are called one after another.
import { ArgumentTypeError } from '../core/errors.js';
import { runSteps, runStepsAsync, type AsyncRunOptions, type Steps } from '../core/iteration.js';
import type { Raster } from '../core/types.js';
import type { SlidingWindow } from './sliding-window.js';

export interface Driver {
  /** Calls `add`, which queues frames, and gives those that could be finished. */
  run: (add: () => void) => Raster[];
  runAsync: (add: () => void) => Promise<Raster[]>;
  flush: () => Raster[];
  flushAsync: () => Promise<Raster[]>;
  cuts: number[];
  warnings: string[];
}

export function driverFor(window: SlidingWindow, options: AsyncRunOptions): Driver {
  const cuts: number[] = [];
  const warnings: string[] = [];
  let busy = false;

  /** With nothing to add, it flushes. */
  function* steps(add?: () => void): Steps<Raster[]> {
    if (busy)
      throw new ArgumentTypeError(
        'the reconstructor',
        'one call at a time',
        'a call before the last had ended',
      );
    busy = true;
    try {
      add?.();
      const video = yield* window.advance(!add);
      cuts.push(...video.cuts);
      warnings.push(...video.warnings);
      return video.frames;
    } finally {
      busy = false;
    }
  }

  return {
    run: (add) => runSteps(steps(add), options),
    runAsync: (add) => runStepsAsync(steps(add), options),
    flush: () => runSteps(steps(), options),
    flushAsync: () => runStepsAsync(steps(), options),
    cuts,
    warnings,
  };
}
