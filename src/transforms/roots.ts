import type { Precision } from '../core/types.js';
import type { Scope } from '../wasm/scope.js';
import { allocateParts, type Parts } from './strips.js';

export type ComplexNumber = readonly [re: number, im: number];

/** e^(−2πi·k/n) for k ≥ 0. Whole quarter turns are taken out first, so they are exact. */
export function unitRoot(k: number, n: number): ComplexNumber {
  const quarters = Math.round((4 * k) / n);
  const rest = (4 * k - quarters * n) / n;
  const cos = Math.cos((Math.PI / 2) * rest);
  // Math.sin misses sin 30° = 1/2, without which the FFT of [1, 1, 1] has no exact zeros.
  const sin = Math.abs(rest) === 1 / 3 ? Math.sign(rest) / 2 : Math.sin((Math.PI / 2) * rest);
  if (quarters & 1) return quarters & 2 ? [sin, cos] : [-sin, -cos];
  return quarters & 2 ? [-cos, sin] : [cos, -sin];
}

/** A strip whose lines all hold valueAt(0), valueAt(1), ... */
export function complexTable(
  scope: Scope,
  precision: Precision,
  length: number,
  breadth: number,
  valueAt: (point: number) => ComplexNumber,
): Parts {
  const table = allocateParts(scope, precision, 2, length * breadth);
  const [re, im] = table.map((part) => part.view());
  for (let point = 0, at = 0; point < length; point++) {
    const value = valueAt(point);
    for (let line = 0; line < breadth; line++, at++) {
      re[at] = value[0];
      im[at] = value[1];
    }
  }
  return table;
}
