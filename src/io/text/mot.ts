// The MOTChallenge text format: frame, id, left, top, width, height, confidence, and three unused
// cells. The file counts frames and pixels from 1; the library counts both from 0.
import { checkInteger, checkNumber, checkObject } from '../../core/check.js';
import { ArgumentTypeError, describe, FormatError } from '../../core/errors.js';
import type { Box } from '../../core/types.js';
import { checkBox } from '../../tracking/boxes.js';
import { checkBytes, type Bytes } from '../bytes.js';
import { readNumberTable } from './csv.js';

/** One target in one frame. */
export interface MotRow {
  /** Counted from 0. */
  frame: number;
  /** −1 if it is unknown. */
  id: number;
  /** In pixels, counted from 0. */
  box: Box;
  /** 1 if left out. In ground truth, 0 marks a box to ignore. */
  confidence?: number;
}

function rounded(value: number): number {
  if (Number.isInteger(value)) return value;
  return Math.abs(value) < 1 ? Number(value.toPrecision(3)) : Math.round(100 * value) / 100;
}

/** Writes a line for each row, to a hundredth of a pixel. */
export function encodeMot(rows: readonly MotRow[]): Uint8Array<ArrayBuffer> {
  const given: unknown = rows;
  if (!Array.isArray(given)) throw new ArgumentTypeError('rows', 'an array', describe(rows));
  const lines = Array.from(rows, (row, i) => {
    const name = `rows[${i}]`;
    const { frame, id, box, confidence = 1 } = checkObject(name, row);
    const { x, y, width, height } = checkBox(`${name}.box`, box);
    checkInteger(`${name}.frame`, frame, { min: 0 });
    checkInteger(`${name}.id`, id);
    checkNumber(`${name}.confidence`, confidence);
    const place = `${rounded(x + 1)},${rounded(y + 1)},${rounded(width)},${rounded(height)}`;
    return `${frame + 1},${id},${place},${rounded(confidence)},-1,-1,-1\n`;
  });
  return new TextEncoder().encode(lines.join(''));
}

/** Reads detections, tracks or ground truth. An empty file has no rows. */
export function decodeMot(contents: Bytes): Required<MotRow>[] {
  const bytes = checkBytes(contents);
  if (bytes.every((byte) => byte <= 32)) return [];
  const { shape, data } = readNumberTable(bytes, {});
  const [rows, cols] = shape;
  if (cols < 6)
    throw new FormatError('MOT file', 'the columns frame, id, left, top, width, height', `${cols}`);
  const found: Required<MotRow>[] = [];
  for (let row = 0, at = 0; row < rows; row++, at += cols) {
    const [frame, id, width, height] = [data[at], data[at + 1], data[at + 4], data[at + 5]];
    if (!(
      Number.isInteger(frame) &&
      frame >= 1 &&
      Number.isInteger(id) &&
      width > 0 &&
      height > 0
    )) {
      throw new FormatError(
        `MOT file, row ${row + 1}`,
        'a frame counted from 1, a whole id, and a width and height above 0',
        `frame ${frame}, id ${id}, ${width}x${height}`,
      );
    }
    const box = { x: data[at + 2] - 1, y: data[at + 3] - 1, width, height };
    found.push({ frame: frame - 1, id, box, confidence: cols > 6 ? data[at + 6] : 1 });
  }
  return found;
}
