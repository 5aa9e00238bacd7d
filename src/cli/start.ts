#!/usr/bin/env node
// The executable. Compiling the commands takes as long as Node takes to start, so what V8 compiled
// in a command's first run is kept beside the bundle. Node's own compile cache needs Node 22, and
// leaves out the functions that are compiled only when they are called.
import { accessSync, constants, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

/** From the build: a digest of the bundles, of which V8 checks only the length, and the commands. */
declare const BUILD: { digest: string; commands: string[] };

/** It takes the arguments that scripts/build-command.js names in its banner. */
type Bundle = (...given: unknown[]) => void;

const args = process.argv.slice(2);
const command = args.find((word) => BUILD.commands.includes(word));
/** Help runs little of a command's code, so it has a cache of its own. */
const use = args.some((word) => ['help', '--help', '-h'].includes(word)) ? 'help' : 'run';

/** A cache may be missing, and its folder read-only. */
function optional<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** V8 refuses another version's cache, but crashes on a damaged one. So a checksum ends the file. */
function readCache(path: string): Buffer | undefined {
  const file = readFileSync(path);
  const code = file.subarray(0, -4);
  return crc32(code) === file.readUInt32LE(code.length) ? code : undefined;
}

function saveCache(path: string, script: Script): void {
  accessSync(__dirname, constants.W_OK);
  const code = script.createCachedData();
  const file = Buffer.concat([code], code.length + 4);
  file.writeUInt32LE(crc32(code), code.length);
  // Another command may be reading it, so it must appear whole.
  const temporary = `${__dirname}/${Math.random()}.cache`;
  try {
    writeFileSync(temporary, file);
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** The bundles' `performance`. Node's own loads nine modules. */
const clock = { now: (): number => 1000 * process.uptime() };

function runBundle(name: string): unknown {
  const filename = `${__dirname}/${name}`;
  const cache = `${filename}-${BUILD.digest}-${process.version}-${process.arch}-${command ?? 'none'}-${use}.cache`;
  const cachedData = optional(() => readCache(cache));
  const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });
  if (script.cachedDataRejected !== false)
    process.on('exit', (status) => status === 0 && optional(() => saveCache(cache, script)));
  const module = { exports: {} };
  (script.runInThisContext() as Bundle)(module, module.exports, need, __dirname, load, clock);
  return module.exports;
}

const bundles: Record<string, unknown> = {};

/** A bundle's `require`, of another bundle or of one of Node's modules. */
function need(name: string): unknown {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return name.startsWith('./') ? (bundles[name] ??= runBundle(name.slice(2))) : require(name);
}

/** A bundle's `import()`, of another bundle or of a package. */
async function load(name: string): Promise<unknown> {
  return name.startsWith('./') ? need(name) : await import(name);
}

runBundle(`${command ?? BUILD.commands[0]}.js`);
