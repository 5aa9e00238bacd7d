// Reads MATLAB level 5 files, which `save` writes by default and with -v6 or -v7.
import { FormatError } from '../../core/errors.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import { byteWidth, readElements } from '../arrays/elements.js';
import {
  checkedSize,
  readAll,
  sizeOf,
  type NdArray,
  type TypedNumbers,
  type Variable,
} from '../arrays/nd-array.js';
import { checkBytes, damaged, tagAt, take, textOf, viewOf, type Bytes } from '../bytes.js';
import { recognizeFormat } from '../recognize.js';
import { inflate, inflateStart } from '../zlib/inflate.js';
import * as MAT from './mat-format.js';
import { toDense } from './sparse.js';

const FILE = 'MATLAB file';

/** Enough of a compressed variable for its class, shape and name. */
const HEAD_BYTES = 4096;

/** Steps through elements, each of which is a type, a length and that many bytes. */
class Elements {
  #at = 0;

  constructor(
    readonly bytes: Uint8Array,
    readonly little: boolean,
  ) {}

  get done(): boolean {
    return this.#at >= this.bytes.length;
  }

  word(offset: number): number {
    return viewOf(take(FILE, this.bytes, this.#at + offset, 4)).getUint32(0, this.little);
  }

  next(): { type: number; body: Uint8Array } {
    // Up to 4 bytes may share 8 with their tag, whose upper half then holds the length.
    const [first, start] = [this.word(0), this.#at];
    const [type, small] = [first & 0xffff, first >>> 16];
    if (small > 4) throw damaged(FILE, 'an element has a wrong tag');
    const body = take(FILE, this.bytes, start + (small ? 4 : 8), small || this.word(4));
    const padding = type === MAT.COMPRESSED_ELEMENT ? 0 : -body.length & 7;
    this.#at += small ? 8 : 8 + body.length + padding;
    return { type, body };
  }

  /** With a `shape`, they are an array of that shape, and come back in row-major order. */
  numbers(shape?: number[], label = FILE): TypedNumbers {
    const { type, body } = this.next();
    const stored = MAT.NUMBER_ELEMENTS[type];
    if (!stored) throw damaged(FILE, `an element of type ${type} where numbers belong`);
    if (body.length % byteWidth(stored) !== 0) throw damaged(FILE, 'a number is cut short');
    const count = body.length / byteWidth(stored);
    if (shape && count !== sizeOf(shape))
      throw damaged(label, `${count} values for a shape of ${sizeOf(shape)}`);
    return readElements(body, stored, this.little, shape);
  }

  matrix(): Elements {
    const { type, body } = this.next();
    if (type !== MAT.MATRIX_ELEMENT)
      throw damaged(FILE, `an element of type ${type} where an array belongs`);
    return new Elements(body, this.little);
  }
}

interface Head {
  kind: number;
  flags: number;
  shape: number[];
  name: string;
}

function decodeName(bytes: Uint8Array): string {
  if (bytes.length > MAT.NAME_BYTES) throw damaged(FILE, `a name of ${bytes.length} bytes`);
  return textOf(bytes).split('\0', 1)[0];
}

/** Reads what comes before a matrix's values, unless it is of a class that holds no arrays. */
function readHead(matrix: Elements): Head | undefined {
  if (matrix.done) return undefined;
  const [flags] = matrix.numbers();
  const kind = flags & 255;
  if (MAT.SKIPPED_CLASSES.includes(kind)) return undefined;
  const lengths = matrix.numbers();
  if (
    !(kind >= 1 && kind <= 15) ||
    lengths.length > LIMITS.dimensions ||
    lengths.some((length) => length >>> 0 !== length)
  ) {
    throw damaged(FILE, 'an array has a wrong class or shape');
  }
  return { kind, flags, shape: Array.from(lengths), name: decodeName(matrix.next().body) };
}

function readValues(matrix: Elements, { kind, flags, shape, name }: Head): NdArray {
  const label = `${name} in ${FILE}`;
  checkedSize(label, shape);
  const sparse = kind === MAT.SPARSE_CLASS && {
    rowIndices: matrix.numbers(),
    starts: matrix.numbers(),
  };
  const values = (): TypedNumbers => matrix.numbers(sparse ? undefined : shape, label);
  // MATLAB stores a sparse logical matrix as bytes, though it may tag them as doubles.
  const data = sparse && flags & MAT.LOGICAL_FLAG ? matrix.next().body : values();
  const array: NdArray = { shape, data };
  if (flags & MAT.COMPLEX_FLAG) {
    const Floats = MAT.NUMBER_CLASSES[kind] === 'float32' ? Float32Array : Float64Array;
    const toFloats = (part: TypedNumbers): TypedNumbers =>
      part instanceof Floats ? part : new Floats(part);
    [array.data, array.im] = [toFloats(data), toFloats(values())];
  }
  if (!matrix.done) throw damaged(label, 'more follows its values');
  return sparse ? toDense(label, { ...array, ...sparse }) : array;
}

/** The suffix that names member i of a struct or cell array, as in MATLAB. */
function memberNames(
  matrix: Elements,
  { kind, shape }: Head,
): [count: number, (i: number) => string] {
  const size = sizeOf(shape);
  if (kind === MAT.CELL_CLASS) return [size, (i) => `{${i + 1}}`];
  const [width] = matrix.numbers();
  const names = matrix.next().body;
  const fields = names.length === 0 ? 0 : names.length / width;
  if (fields >>> 0 !== fields) throw damaged(FILE, 'a struct has wrong field names');
  return [
    size * fields,
    (i) => {
      const field = decodeName(take(FILE, names, (i % fields) * width, width));
      return size === 1 ? `.${field}` : `(${Math.floor(i / fields) + 1}).${field}`;
    },
  ];
}

/** The arrays in a matrix. `start` may hold its head alone, and `open` gives the whole of it. */
function* walk(
  start: Elements,
  open: () => Elements,
  path?: string,
  depth = 0,
): Generator<Variable> {
  const found = readHead(start);
  // The workings of MATLAB's objects are saved as one last array with no name.
  if (!found || (path ?? found.name) === '') return;
  const head = { ...found, name: path ?? found.name };
  const openValues = (): Elements => {
    const matrix = open();
    readHead(matrix);
    return matrix;
  };
  if (head.kind !== MAT.CELL_CLASS && head.kind !== MAT.STRUCT_CLASS) {
    yield { name: head.name, shape: head.shape, read: () => readValues(openValues(), head) };
    return;
  }
  checkLimit(FILE, depth, LIMITS.nesting, 'levels of structs and cells');
  const matrix = openValues();
  const [count, suffix] = memberNames(matrix, head);
  for (let i = 0; i < count; i++) {
    const member = matrix.matrix();
    yield* walk(
      member,
      () => new Elements(member.bytes, member.little),
      head.name + suffix(i),
      depth + 1,
    );
  }
}

export function listMat(bytes: Uint8Array): Variable[] {
  const format = recognizeFormat(bytes);
  if (format === 'hdf5') {
    throw new FormatError(
      FILE,
      'level 5',
      'version 7.3',
      'Read it with decodeMat73 or decodeArray.',
    );
  }
  if (format !== 'mat') throw new FormatError(FILE, 'a level 5 header', 'something else');
  const little = tagAt(bytes, 126, 2) === 'IM';
  const file = new Elements(bytes.subarray(MAT.HEADER_BYTES), little);
  const variables: Variable[] = [];
  let claimed = 0;
  while (!file.done) {
    let start: Elements;
    let open: () => Elements;
    if (file.word(0) === MAT.COMPRESSED_ELEMENT) {
      const { body } = file.next();
      const head = new Elements(inflateStart(FILE, body, 'zlib', HEAD_BYTES), little);
      const length = 8 + head.word(4);
      checkLimit(FILE, (claimed += length), LIMITS.fileBytes, 'bytes unpacked');
      open = () => new Elements(inflate(FILE, body, 'zlib', length), little).matrix();
      start = length <= HEAD_BYTES ? open() : new Elements(head.bytes.subarray(8), little);
    } else {
      const matrix = (start = file.matrix());
      open = () => new Elements(matrix.bytes, little);
    }
    for (const variable of walk(start, open)) {
      checkLimit(FILE, variables.push(variable), LIMITS.variables, 'arrays');
    }
  }
  return variables;
}

/**
 * Reads every array of numbers in a MATLAB level 5 file, under names such as `y`, `order.matrix`
 * and `runs{2}`. Each keeps the type that it was stored in, and a sparse one becomes dense. Text
 * and objects are skipped.
 */
export function decodeMat(bytes: Bytes): Record<string, NdArray> {
  return readAll(listMat(checkBytes(bytes)));
}
