// The least Σ (x − measured)² + span⁴·Σ (second differences of x)², which is what a Kalman smoother
// of nearly constant velocity gives. It is solved by rotations, since the normal equations would
// lose a long span or a long gap to rounding.
import { checkList, checkNumber, checkOptions } from '../core/check.js';
import { ArgumentRangeError } from '../core/errors.js';
import type { Box } from '../core/types.js';
import { boxAround, checkBox, isBox, SIDES } from './boxes.js';

/** An equation has factors for three frames in a row, and then its value for the centre and the logs of the sides. */
const [BAND, WIDTH] = [3, 7];

/** The weight of a pull towards rest at the start, so that a lone box gets no velocity. */
const AT_REST = 1e-4;

/**
 * Rotates an equation that starts at `frame` into the upper triangular system, which has one for each
 * frame. The rotations are Gentleman's, without square roots: a row of the system starts with a 1, and
 * holds its weight in that place.
 */
function addEquation(system: Float64Array, frame: number, row: Float64Array): void {
  let weight = 1;
  for (let step = 0, at = WIDTH * frame; step < BAND; step++, at += WIDTH) {
    const lead = row[0];
    const total = system[at] + weight * lead * lead;
    if (weight * lead * lead > 0) {
      const cos = system[at] / total;
      const sin = (weight * lead) / total;
      system[at] = total;
      weight *= cos;
      for (let k = 1; k < WIDTH; k++) {
        const kept = system[at + k];
        system[at + k] = cos * kept + sin * row[k];
        row[k] -= lead * kept;
      }
    }
    row[0] = row[1];
    row[1] = row[2];
    row[2] = 0;
  }
}

/** A long gap at either end may let a steady growth run out of range. */
const sideFor = (log: number): number => Math.min(SIDES.max, Math.max(SIDES.min, Math.exp(log)));

/**
 * Smooths one target's boxes towards a steady velocity, and fills in frames whose box is undefined.
 * `span` is roughly the number of frames on each side that are averaged.
 */
export function smoothTrack(
  boxes: readonly (Box | undefined)[],
  options: { span?: number } = {},
): Box[] {
  const { span = 3 } = checkOptions(options, ['span']);
  const stiffness = checkNumber('span', span, { min: 0.1, max: 1000 }) ** 2;
  const { length } = checkList('boxes', boxes);
  if (length > 0 && boxes.every((box) => box === undefined))
    throw new ArgumentRangeError('boxes', 'at least 1 that is given', 'none');

  const system = new Float64Array(WIDTH * (length + BAND));
  const row = new Float64Array(WIDTH);
  function addRule(frame: number, a: number, b: number, c: number): void {
    row[0] = a;
    row[1] = b;
    row[2] = c;
    row[3] = row[4] = row[5] = row[6] = 0;
    addEquation(system, frame, row);
  }
  if (length > 1) addRule(0, -AT_REST, AT_REST, 0);
  for (let frame = 0; frame < length; frame++) {
    const box = boxes[frame];
    if (isBox(box)) {
      row[0] = 1;
      row[3] = box.x + box.width / 2;
      row[4] = box.y + box.height / 2;
      row[5] = Math.log(box.width);
      row[6] = Math.log(box.height);
      addEquation(system, frame, row);
    } else if (box !== undefined) checkBox(`boxes[${frame}]`, box);
    if (frame + 2 < length) addRule(frame, stiffness, -2 * stiffness, stiffness);
  }

  for (let at = WIDTH * (length - 1); at >= 0; at -= WIDTH) {
    for (let k = at + BAND; k < at + WIDTH; k++)
      system[k] -= system[at + 1] * system[k + WIDTH] + system[at + 2] * system[k + 2 * WIDTH];
  }
  const smooth: Box[] = [];
  for (let at = BAND; smooth.length < length; at += WIDTH)
    smooth.push(
      boxAround(system[at], system[at + 1], sideFor(system[at + 2]), sideFor(system[at + 3])),
    );
  return smooth;
}
