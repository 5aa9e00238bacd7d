// The fast way through a row of plain numbers, which makes no string for most of them.
import type { Dialect } from './dialect.js';

const [TAB, SPACE, PLUS, MINUS, ZERO, LOWER_E] = [9, 32, 43, 45, 48, 101];

/** The powers of ten that Float64 holds exactly. */
const TENS = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/**
 * Reads a line of exactly `width` numbers or empty cells (as NaN) into `out` from `offset`, and
 * returns how many were numbers. It gives up, with 0, on a line that holds anything else.
 */
export function scanNumbers(
  text: string,
  at: number,
  end: number,
  { delimiter, decimal }: Dialect,
  out: Float64Array,
  offset: number,
  width: number,
): number {
  const [separator, point] = [delimiter.charCodeAt(0), decimal.charCodeAt(0)];
  const padding = separator === TAB ? SPACE : TAB;
  let numbers = 0;
  for (let column = 0; column < width; column++) {
    let code = at < end ? text.charCodeAt(at) : 0;
    while (code === SPACE || code === padding) code = ++at < end ? text.charCodeAt(at) : 0;
    const start = at;
    if (code === separator) {
      out[offset + column] = NaN;
      at++;
      continue;
    }

    const sign = code === MINUS ? -1 : 1;
    if (code === MINUS || code === PLUS) at++;
    let [whole, digits, pointAfter] = [0, 0, -1];
    for (; (code = at < end ? text.charCodeAt(at) : 0) !== separator; at++) {
      if ((code - ZERO) >>> 0 < 10) {
        whole = whole * 10 + (code - ZERO);
        digits++;
      } else if (code === point && pointAfter < 0) pointAfter = digits;
      else break;
    }
    if (digits === 0) return 0;
    let power = pointAfter < 0 ? 0 : pointAfter - digits;
    if ((code | 32) === LOWER_E) {
      code = text.charCodeAt(++at);
      const direction = code === MINUS ? -1 : 1;
      if (code === MINUS || code === PLUS) at++;
      const first = at;
      let exponent = 0;
      for (; ((code = at < end ? text.charCodeAt(at) : 0) - ZERO) >>> 0 < 10; at++)
        exponent = exponent * 10 + (code - ZERO);
      if (at === first) return 0;
      power += direction * exponent;
    }

    // One operation on two exact numbers is rounded correctly. Longer ones need the full method.
    if (whole < 2 ** 53 && power >= -22 && power <= 22) {
      out[offset + column] = sign * (power < 0 ? whole / TENS[-power] : whole * TENS[power]);
    } else {
      const cell = text.slice(start, at);
      out[offset + column] = Number(decimal === '.' ? cell : cell.replace(',', '.'));
    }
    numbers++;

    const stop = at;
    while (code === SPACE || code === padding) code = ++at < end ? text.charCodeAt(at) : 0;
    if (code === separator) at++;
    else if (at < end && !(separator === SPACE && at > stop)) return 0;
  }
  while (at < end && text.charCodeAt(at) === separator) at++;
  return at === end ? numbers : 0;
}
