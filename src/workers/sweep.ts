import type { Sweep } from '../analysis/sweep.js';
import type { AsyncRunOptions } from '../core/iteration.js';
import type { Queue } from './queue.js';
import { spread } from './spread.js';

/** Trials differ widely in time, so each worker gets many parts, and none waits long at the end. */
const PARTS_PER_WORKER = 32;
const MOST_TRIALS_IN_PART = 32;

export async function runSweep<Result>(
  queue: Queue,
  { trials, summarise }: Sweep<Result>,
  options: AsyncRunOptions,
): Promise<Result> {
  const length = Math.min(
    MOST_TRIALS_IN_PART,
    Math.ceil(trials.length / (PARTS_PER_WORKER * queue.size)),
  );
  // Outcomes are matched to trials by their place, so a part that has begun must end.
  const parts = { count: Math.ceil(trials.length / length), stopParts: false };
  const outcomes = await spread(queue, parts, options, (index, own) =>
    queue.run('trials', { trials: trials.slice(index * length, (index + 1) * length) }, own),
  );
  return summarise(outcomes.flat());
}
