// MATLAB 7.3 files are HDF5, with each array's axes reversed and its class in an attribute.
import type { Dataset, Entity, Group, Reference } from 'h5wasm';
import { FormatError } from '../../core/errors.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import { readElements } from '../arrays/elements.js';
import {
  checkedSize,
  readAll,
  type NdArray,
  type TypedNumbers,
  type Variable,
} from '../arrays/nd-array.js';
import { reverseAxes } from '../arrays/transpose.js';
import { bytesOf, checkBytes, damaged, parsing, tagAt, type Bytes } from '../bytes.js';
import { toDense } from './sparse.js';

const FILE = 'MATLAB 7.3 file';

/** HDF5's classes of types. */
const [INTEGER, FLOAT, COMPOUND, REFERENCE, ENUM] = [0, 1, 6, 7, 8];
const READABLE_CLASS = /^(double|single|u?int\d+|logical|struct|cell)$/;

type Library = typeof import('h5wasm');

/** Asked for once, since each `import()` takes as long as reading a small file. */
let loaded: Library | undefined;

async function loadLibrary(): Promise<Library> {
  try {
    return (loaded ??= await import('h5wasm'));
  } catch (cause) {
    const hint = "Run `npm install h5wasm`, or save the file in MATLAB with '-v7'.";
    throw Object.assign(
      new FormatError(FILE, 'the optional package h5wasm', 'no such package', hint),
      { cause },
    );
  }
}

function holdsNumbers({ metadata: { type, compound_type } }: Dataset): boolean {
  const parts = compound_type?.members.map(({ name }) => name).join();
  return type === COMPOUND
    ? parts === 'real,imag' || parts === 'r,i'
    : [INTEGER, FLOAT, ENUM].includes(type);
}

function readDataset(name: string, dataset: Dataset): NdArray {
  const shape = dataset.shape ?? [0];
  const size = checkedSize(name, shape);
  if (!holdsNumbers(dataset)) throw damaged(name, 'no numbers where they belong');
  const value = size === 0 ? [] : dataset.value;
  if (dataset.metadata.type === COMPOUND) {
    const pairs = (shape.length > 0 ? value : [value]) as number[][];
    const Floats =
      dataset.metadata.size === 8 && dataset.metadata.compound_type?.members[0].type === FLOAT
        ? Float32Array
        : Float64Array;
    return {
      shape,
      data: new Floats(pairs.map(([re]) => Number(re))),
      im: new Floats(pairs.map(([, im]) => Number(im))),
    };
  }
  if (value instanceof BigInt64Array || value instanceof BigUint64Array)
    return {
      shape,
      data: readElements(bytesOf(value), dataset.metadata.signed ? 'int64' : 'uint64'),
    };
  if (ArrayBuffer.isView(value)) return { shape, data: value as TypedNumbers };
  const values = (typeof value === 'object' ? value : [value]) as ArrayLike<number>;
  return { shape, data: Float64Array.from(values, Number) };
}

function sparseVariable(name: string, group: Group, rows: number): Variable {
  const part = (key: string): NdArray =>
    group.keys().includes(key)
      ? readDataset(name, group.get(key) as Dataset)
      : { shape: [0], data: new Float64Array(0) };
  const starts = part('jc').data;
  const shape = [rows, starts.length - 1];
  return {
    name,
    shape,
    read: () => toDense(name, { ...part('data'), shape, rowIndices: part('ir').data, starts }),
  };
}

/**
 * Makes a function that follows a reference. h5wasm searches the whole file for each, so those to
 * `#refs#`, where MATLAB keeps the members of cells and struct arrays, are listed once.
 */
function createFollower(root: Group): (reference: Reference) => Entity | null {
  let members: Map<string, Entity> | undefined;
  const listMembers = (): Map<string, Entity> => {
    const found = new Map<string, Entity>();
    const group = root.keys().includes('#refs#') ? root.get('#refs#') : null;
    if (!group || !('keys' in group)) return found;
    for (const member of group.keys().map((key) => group.get(key)))
      if (member && 'create_reference' in member)
        found.set(member.create_reference().ref_data.join(), member);
    return found;
  };
  return (reference) =>
    (members ??= listMembers()).get(reference.ref_data.join()) ??
    (root.dereference(reference) as unknown as Entity);
}

function listVariables(root: Group, matlab: boolean): Variable[] {
  const variables: Variable[] = [];
  const follow = createFollower(root);
  let visits = 0;
  const visit = (entity: Entity | null, name: string, depth: number): void => {
    // Links may form loops, so the walk is bounded in depth and in all.
    checkLimit(FILE, depth, LIMITS.nesting, 'levels of structs and cells');
    checkLimit(FILE, ++visits, LIMITS.variables, 'arrays');
    if (!entity || !('attrs' in entity)) return;
    const { attrs } = entity;
    const attribute = (key: string): unknown => attrs[`MATLAB_${key}`]?.value;
    const kind = attribute('class');
    if ((typeof kind === 'string' && !READABLE_CLASS.test(kind)) || attribute('empty')) return;
    if ('keys' in entity) {
      if (attribute('sparse') !== undefined)
        variables.push(sparseVariable(name, entity, Number(attribute('sparse'))));
      else
        for (const key of entity.keys().filter((key) => !key.startsWith('#')))
          visit(entity.get(key), name ? `${name}.${key}` : key, depth + 1);
    } else if ('shape' in entity && entity.metadata.type === REFERENCE) {
      checkLimit(FILE, entity.metadata.total_size, LIMITS.variables, 'arrays');
      // A field of a struct array is a list of references too, but has no class.
      const member = (i: number): string =>
        kind === 'cell' ? `${name}{${i}}` : name.replace(/(\.[^.]*)?$/, `(${i})$&`);
      (entity.value as Reference[]).forEach((reference, i) =>
        visit(follow(reference), member(i + 1), depth + 1),
      );
    } else if ('shape' in entity && entity.shape && holdsNumbers(entity)) {
      const read = (): NdArray =>
        matlab ? reverseAxes(readDataset(name, entity)) : readDataset(name, entity);
      variables.push({ name, shape: matlab ? entity.shape.toReversed() : entity.shape, read });
    }
  };
  visit(root, '', 0);
  return variables;
}

/** Hands the arrays of an HDF5 file to `use`, which must read what it needs before it returns. */
export async function withHdf5<Result>(
  bytes: Uint8Array,
  use: (variables: Variable[]) => Result,
): Promise<Result> {
  const library = await loadLibrary();
  const module = await library.ready.catch((cause: unknown) => {
    const hint = "Allow 'wasm-unsafe-eval', or save the file in MATLAB with '-v7'.";
    const error = new FormatError(FILE, "a host that compiles h5wasm's WASM", 'a refusal', hint);
    throw Object.assign(error, { cause });
  });
  // The library opens files by name, in a file system of its own in memory.
  const path = '/sparsight.h5';
  return parsing(FILE, () => {
    module.activate_throwing_error_handler();
    // With `canOwn`, the file is the bytes themselves and not a copy. It is only read.
    const stream = module.FS.open(path, 'w');
    module.FS.write(stream, bytes, 0, bytes.length, 0, true);
    module.FS.close(stream);
    let file: InstanceType<typeof library.File> | undefined;
    try {
      file = new library.File(path, 'r');
      return use(listVariables(file, tagAt(bytes, 0, 6) === 'MATLAB'));
    } finally {
      module.FS.unlink(path);
      file?.close();
    }
  });
}

/**
 * Reads every array of numbers in a MATLAB 7.3 file, named as by `decodeMat`, or in a plain HDF5
 * file. It loads the optional package h5wasm.
 */
export async function decodeMat73(bytes: Bytes): Promise<Record<string, NdArray>> {
  return withHdf5(checkBytes(bytes), readAll);
}
