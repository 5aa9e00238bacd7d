// Timing and reporting for the suites. Every time is the least of several runs, in milliseconds.
import { Bench } from 'tinybench';

/** One line of the report. */
export interface Row {
  job: string;
  /** What was measured, in words and figures. */
  measured: string;
  target?: string;
  met?: boolean;
}

/** A file in bench/suites exports one of these as its default. */
export type Suite = () => Iterable<Row> | AsyncIterable<Row>;

/** The least time of `job`, over at least `runs` runs and a quarter of a second. */
export function time(job: () => unknown, runs = 5): number {
  const bench = new Bench({
    time: 250,
    iterations: runs,
    warmupTime: 150,
    warmupIterations: 1,
    throws: true,
  });
  const [{ result }] = bench.add('job', () => void job(), { async: false }).runSync();
  if (result.state !== 'completed') throw new Error(`a timed job ended as ${result.state}`);
  return result.latency.min;
}

export function formatTime(ms: number): string {
  const [value, unit] = ms < 1 ? [ms * 1000, 'µs'] : ms < 1000 ? [ms, 'ms'] : [ms / 1000, 's'];
  return `${Number(value.toPrecision(3))} ${unit}`;
}

export function atLeast(job: string, value: number, bound: number, unit: string, digits = 2): Row {
  return {
    job,
    measured: `${value.toFixed(digits)} ${unit}`,
    target: `≥ ${bound}`,
    met: value >= bound,
  };
}

export function atMost(job: string, value: number, bound: number, unit: string, digits = 2): Row {
  return { ...atLeast(job, value, bound, unit, digits), target: `≤ ${bound}`, met: value <= bound };
}

/** Our time beside a peer's. `speedUp` is the least ratio of the two that meets the target. */
export function versus(
  job: string,
  ours: number,
  peer: string,
  theirs: number,
  speedUp?: number,
): Row {
  const measured = `${(theirs / ours).toFixed(2)} x the speed of ${peer} (${formatTime(ours)}; ${formatTime(theirs)})`;
  return speedUp === undefined
    ? { job, measured }
    : { ...atLeast(job, theirs / ours, speedUp, ''), measured };
}
