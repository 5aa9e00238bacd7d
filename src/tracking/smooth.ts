import { checkNumber, checkOptions } from '../core/check.js';
import type { Box, Matrix } from '../core/types.js';
import { boxAround, centreOf, checkBox, checkList } from './boxes.js';
import { createKalmanFilter, smoothMeans } from './kalman.js';

/** The centre and the logs of the sides. The state is those, and then their velocities. */
const MEASURED = 4;

/** Against a measurement's variance of 1: nothing is known before the first box. */
const UNKNOWN = 1e8;

function matrix(
  rows: number,
  cols: number,
  at: (row: number, col: number) => boolean | number,
): Matrix<Float64Array> {
  const data = new Float64Array(rows * cols).map((_, i) => +at(Math.floor(i / cols), i % cols));
  return { rows, cols, data };
}

/**
 * Smooths one target's boxes with a Kalman filter of nearly constant velocity, run forwards and
 * then backwards. It fills in frames whose box is undefined. `span` is roughly the number of frames
 * on each side that are averaged.
 */
export function smoothTrack(
  boxes: readonly (Box | undefined)[],
  options: { span?: number } = {},
): Box[] {
  const { span = 3 } = checkOptions(options, ['span']);
  checkNumber('span', span, { min: 0.1, max: 1000 });
  const measurements = checkList('boxes', boxes).map((box, i) => {
    if (box === undefined) return undefined;
    return [...centreOf(checkBox(`boxes[${i}]`, box)), Math.log(box.width), Math.log(box.height)];
  });
  if (boxes.length === 0) return [];
  const [first] = checkList(
    'boxes that are given',
    measurements.filter((values) => values !== undefined),
    { least: 1 },
  );

  const n = 2 * MEASURED;
  const transition = matrix(n, n, (row, col) => col === row || col === row + MEASURED);
  const filter = createKalmanFilter({
    transition,
    processNoise: matrix(n, n, (row, col) => col === row && row >= MEASURED && span ** -4),
    observation: matrix(MEASURED, n, (row, col) => col === row),
    observationNoise: matrix(MEASURED, MEASURED, (row, col) => col === row),
    mean: [...first, 0, 0, 0, 0],
    covariance: matrix(n, n, (row, col) => col === row && UNKNOWN),
  });
  const steps = measurements.map((values, i) => {
    // The first step stands still, so that a lone box gets no velocity.
    const predicted = filter.predict(
      i === 0 ? { transition: matrix(n, n, (r, c) => r === c) } : {},
    );
    return { predicted, filtered: values ? filter.update(values) : predicted };
  });
  return smoothMeans(transition, steps).map(([x, y, logWidth, logHeight]) =>
    boxAround(x, y, Math.exp(logWidth), Math.exp(logHeight)),
  );
}
