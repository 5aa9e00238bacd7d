import { checkFinite } from '../../core/check-arrays.js';
import { ArgumentRangeError } from '../../core/errors.js';
import type { Numbers } from '../../core/types.js';
import { checkArray, describeShape, type NdArray } from '../arrays/nd-array.js';
import { concatenate } from '../bytes.js';

/** Writes a vector as one column, or a matrix as rows. Every value reads back exactly. */
export function encodeCsv(array: NdArray<Numbers> | Numbers): Uint8Array<ArrayBuffer> {
  const { shape, data, im } = checkArray('array', array);
  if (shape.length > 2 || im) {
    throw new ArgumentRangeError(
      'array',
      'a real vector or matrix',
      `${im ? 'complex ' : ''}${describeShape(shape)}`,
    );
  }
  checkFinite('array', data);
  const cols = shape[1] ?? 1;
  // A space after the comma keeps "1, 5" from being taken for one and a half.
  const separator = cols === 2 && data.every(Number.isInteger) ? ', ' : ',';
  const parts: Uint8Array[] = [];
  for (let i = 0; i < data.length;) {
    let text = '';
    for (; i < data.length && text.length < 2 ** 16; i++)
      text += `${data[i]}${(i + 1) % cols ? separator : '\n'}`;
    parts.push(new TextEncoder().encode(text));
  }
  return concatenate(parts);
}
