// camera.json: a camera's spec, with a kind and a format version beside its fields.
import { createCamera, opticsOf, type Camera } from '../../camera/camera.js';
import type { CameraOptions, CameraSpec } from '../../camera/spec.js';
import { checkNumbers } from '../../core/check-arrays.js';
import { checkChoice, checkObject } from '../../core/check.js';
import { FormatError } from '../../core/errors.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import { ELEMENT_ARRAYS, ELEMENT_TYPES, elementTypeOf } from '../arrays/elements.js';
import type { TypedNumbers } from '../arrays/nd-array.js';
import { checkBytes, damaged, parsing, textOf, type Bytes } from '../bytes.js';
import { FORMAT_NAMES, requireFormat } from '../recognize.js';
import {
  checkingContents,
  checkSavedFormat,
  fromJsonValue,
  toJsonValue,
  type ArrayMark,
} from './plain-data.js';

const FORMAT = { kind: 'camera', version: 1 };
const FILE = 'camera file';

/** The camera itself, or the one that a spec describes. */
export function asCamera(camera: Camera | CameraOptions): Camera {
  const given = checkObject('camera', camera, 'a camera or its spec');
  if (!('spec' in given)) return createCamera(given);
  opticsOf(given);
  return given;
}

function writeArray(array: TypedNumbers, path: string): ArrayMark {
  const longest = { 1: 5, 2: 7 }[array.BYTES_PER_ELEMENT] ?? 24;
  checkLimit(path, array.length, Math.floor(LIMITS.textBytes / longest), 'values in a camera file');
  // `Array.from` takes ten times as long.
  const values = new Array<number>(array.length);
  for (let i = 0; i < array.length; i++) values[i] = array[i];
  return { $array: elementTypeOf(array), values };
}

function readArray({ $array, values }: ArrayMark): TypedNumbers {
  const numbers = checkNumbers('values', values);
  const array = new ELEMENT_ARRAYS[checkChoice('$array', $array, ELEMENT_TYPES)](numbers);
  if ($array.startsWith('float')) return array;
  for (let i = 0; i < array.length; i++)
    if (array[i] !== numbers[i]) throw damaged(FILE, `a value does not fit in ${$array}`);
  return array;
}

function parseJson(text: string): Record<string, unknown> {
  try {
    return JSON.parse(text) as Record<string, unknown>;
  } catch (cause) {
    throw new FormatError(
      FILE,
      'JSON',
      `other text (${(cause as Error).message.replace(/\s+/g, ' ')})`,
    );
  }
}

/** Writes a camera, or its spec, as JSON with one field to a line. */
export function encodeCameraSpec(camera: Camera | CameraOptions): Uint8Array<ArrayBuffer> {
  const fields = { ...FORMAT, ...(toJsonValue(asCamera(camera).spec, writeArray) as object) };
  const lines = Object.entries(fields).map(
    ([key, value]) => `  "${key}": ${JSON.stringify(value)}`,
  );
  return new TextEncoder().encode(`{\n${lines.join(',\n')}\n}\n`);
}

/** Reads a camera's spec. A file written by hand needs only the options of `createCamera`. */
export function decodeCameraSpec(contents: Bytes): CameraSpec {
  const bytes = checkBytes(contents);
  const format = requireFormat(bytes);
  if (format !== 'text') throw new FormatError(FILE, 'JSON', FORMAT_NAMES[format]);
  checkLimit(FILE, bytes.length, LIMITS.textBytes, 'bytes');
  return checkingContents(FORMAT, () => {
    const json = parseJson(textOf(bytes));
    const { kind = FORMAT.kind, version = 1, ...fields } = checkObject('the JSON', json);
    checkSavedFormat(FORMAT, kind, version);
    return createCamera(parsing(FILE, () => fromJsonValue(fields, readArray) as CameraOptions))
      .spec;
  });
}
