// Reads inputs, and writes outputs whole or not at all: each is made beside its place, under a
// hidden name, and then renamed.
import fs, { type BigIntStats } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { checkLimit, LIMITS } from '../../core/limits.js';
import { concerning, UsageError } from './failure.js';
import { pause, withCleanUp } from './interruption.js';

export type Content = Uint8Array | string;
type Stream<Item> = Iterable<Item> | AsyncIterable<Item>;

export interface OutputFile {
  readonly path: string;
  /** In lower case, with its dot. */
  readonly extension: string;
  /** Writes the file from its content, or from the parts of it in turn. */
  write(content: Content | Stream<Content>): Promise<void>;
  /** For another program: `make` writes the file at a temporary path with the same extension. */
  writeWith(make: (temporary: string) => Promise<void>): Promise<void>;
}

export interface OutputFolder {
  readonly path: string;
  write(files: Stream<readonly [name: string, content: Content]>): Promise<void>;
}

/** Files that a desktop leaves in any folder that it shows. */
const DESKTOP_LITTER = /^(\.DS_Store|Thumbs\.db|desktop\.ini)$/i;

function statOf(path: string): BigIntStats | undefined {
  return fs.statSync(path, { bigint: true, throwIfNoEntry: false });
}

export function exists(path: string): boolean {
  return fs.existsSync(path);
}

export function isFolder(path: string): boolean {
  return exists(path) && fs.statSync(path).isDirectory();
}

function sizeOfFile(path: string): number {
  const stats = fs.statSync(path);
  if (stats.isDirectory()) throw new UsageError('expected a file, got a folder');
  return stats.size;
}

/** Where `path` really is, after any links, and a check that something can be put there. */
function placeOf(path: string): string {
  const parent = dirname(path);
  if (!isFolder(parent)) throw new UsageError(`there is no folder ${parent}`);
  const place = exists(path)
    ? fs.realpathSync.native(path)
    : join(fs.realpathSync.native(parent), basename(path));
  fs.accessSync(dirname(place), fs.constants.W_OK);
  if (exists(place)) fs.accessSync(place, fs.constants.W_OK);
  return place;
}

function checkReplaceable(folder: string, ownFiles: RegExp): string[] {
  if (!exists(folder)) return [];
  if (!isFolder(folder)) throw new UsageError('expected a folder, got a file');
  if (folder === resolve() || statOf(folder)?.dev !== statOf(dirname(folder))?.dev) {
    throw new UsageError('this folder cannot be replaced. Name a new folder inside it.');
  }
  return fs.readdirSync(folder, { withFileTypes: true }).map((entry) => {
    const { name } = entry;
    if (entry.isFile() && (ownFiles.test(name) || DESKTOP_LITTER.test(name))) return name;
    throw new UsageError(`it holds other files, such as ${name}. Name a new or empty folder.`);
  });
}

/**
 * Puts the folder `made` in the place of an earlier one, which takes the name `made`. That needs
 * three renames, and a process that is killed between them leaves the earlier one in plain sight.
 */
function swapFolder(made: string, place: string): void {
  if (!exists(place)) return fs.renameSync(made, place);
  const earlier = `${place}.earlier-${process.pid}`;
  fs.renameSync(place, earlier);
  try {
    fs.renameSync(made, place);
  } catch (error) {
    fs.renameSync(earlier, place);
    throw error;
  }
  fs.renameSync(earlier, made);
}

/** Lets `make` write under a hidden name beside `place`, and then lets `commit` move that there. */
function stage(
  path: string,
  place: string,
  make: (temporary: string) => Promise<void>,
  commit: (made: string, place: string) => void,
): Promise<void> {
  const unique = `${process.pid}-${Math.random().toString(36).slice(2)}`;
  const temporary = join(dirname(place), `.sparsight-${unique}${extname(path)}`);
  const remove = (): void => {
    if (exists(temporary)) fs.rmSync(temporary, { recursive: true, force: true });
  };
  return concerning(path, () =>
    withCleanUp(remove, async () => {
      await make(temporary);
      await pause();
      if (exists(place)) fs.chmodSync(temporary, fs.statSync(place).mode);
      commit(temporary, place);
    }),
  );
}

export class Files {
  /** By device and inode, which all paths and links to one file share. */
  private readonly inputs = new Map<string, string>();
  private readonly outputs = new Map<string, string>();
  private readonly places = new Set<string>();

  /** Marks an input, which must exist, for later or for another program. `read` and `list` call it. */
  async protect(path: string): Promise<void> {
    await concerning(path, () => fs.accessSync(path));
    this.record(path, this.inputs);
  }

  async read(path: string): Promise<Uint8Array> {
    await this.protect(path);
    return concerning(path, () => {
      checkLimit('its size', sizeOfFile(path), LIMITS.fileBytes, 'bytes');
      return fs.readFileSync(path);
    });
  }

  /** Up to `most` bytes from the start of a file. */
  async readStart(path: string, most: number): Promise<Buffer> {
    await this.protect(path);
    return concerning(path, () => {
      const start = Buffer.alloc(Math.min(most, sizeOfFile(path)));
      const file = fs.openSync(path, 'r');
      try {
        return start.subarray(0, fs.readSync(file, start));
      } finally {
        fs.closeSync(file);
      }
    });
  }

  /** The paths in a folder, without hidden ones, in natural order: 2.png comes before 10.png. */
  async list(folder: string): Promise<string[]> {
    await this.protect(folder);
    const names = await concerning(folder, () => fs.readdirSync(folder));
    return names
      .filter((name) => !name.startsWith('.'))
      .sort(new Intl.Collator('en', { numeric: true }).compare)
      .map((name) => join(folder, name));
  }

  /** Claims a file, after checking that it can be written. */
  async outputFile(path: string, extensions: readonly string[]): Promise<OutputFile> {
    const extension = extname(path).toLowerCase();
    const place = await concerning(path, () => {
      if (/[\\/]$/.test(path) || (exists(path) && !fs.statSync(path).isFile())) {
        throw new UsageError('expected the name of a file, got a folder or a device');
      }
      if (!extensions.includes(extension)) {
        throw new UsageError(`expected a name that ends in ${extensions.join(', ')}`);
      }
      return this.claim(path);
    });
    this.record(path, this.outputs);

    const writeWith: OutputFile['writeWith'] = (make) => stage(path, place, make, fs.renameSync);
    return {
      path,
      extension,
      writeWith,
      write: (content) =>
        writeWith(async (temporary) => {
          const whole = typeof content === 'string' || content instanceof Uint8Array;
          const file = fs.openSync(temporary, 'wx');
          try {
            for await (const part of whole ? [content] : content) {
              fs.writeFileSync(file, part);
              await pause();
            }
            fs.fsyncSync(file);
          } finally {
            fs.closeSync(file);
          }
        }),
    };
  }

  /** Claims a folder. One that exists is replaced, but only if all its files match `ownFiles`. */
  async outputFolder(path: string, ownFiles: RegExp): Promise<OutputFolder> {
    const place = await concerning(path, () => this.claim(path));
    const earlier = await concerning(path, () => checkReplaceable(place, ownFiles));
    for (const name of ['', ...earlier]) this.record(join(path, name), this.outputs);
    return {
      path,
      write: (files) =>
        stage(
          path,
          place,
          async (temporary) => {
            fs.mkdirSync(temporary);
            for await (const [name, content] of files) {
              fs.writeFileSync(join(temporary, name), content);
              await pause();
            }
          },
          (made) => {
            checkReplaceable(place, ownFiles); // Something may have been put there meanwhile.
            swapFolder(made, place);
          },
        ),
    };
  }

  /** Makes a folder for outputs, unless it is there. */
  async makeFolder(path: string): Promise<void> {
    if (!exists(path)) await concerning(path, () => fs.mkdirSync(path));
  }

  private claim(path: string): string {
    const place = placeOf(path);
    if (this.places.has(place)) throw new UsageError('two outputs have this name');
    this.places.add(place);
    return place;
  }

  private record(path: string, role: Map<string, string>): void {
    const stats = exists(path) ? statOf(path) : undefined;
    if (!stats) return;
    const identity = `${stats.dev}:${stats.ino}`;
    role.set(identity, path);
    const [input, output] = [this.inputs.get(identity), this.outputs.get(identity)];
    if (input !== undefined && output !== undefined) {
      throw new UsageError(`the output ${output} would replace the input ${input}`);
    }
  }
}
