// What is printed. Names of files and classes are users' text, which a terminal must only show.
import fs from 'node:fs';

export const [STDOUT, STDERR] = [1, 2];

/** Node's stream for a terminal. Setting one up takes a fifth of Node's start, so nothing else gets one. */
export function terminalAt(descriptor: number): NodeJS.WriteStream | undefined {
  if (!fs.fstatSync(descriptor).isCharacterDevice()) return undefined;
  const stream = descriptor === STDOUT ? process.stdout : process.stderr;
  // A terminal that has been closed must not end the work.
  if (stream.listenerCount('error') === 0) stream.on('error', () => undefined);
  return stream.isTTY ? stream : undefined;
}

function writeAll(descriptor: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length;) {
    try {
      done += fs.writeSync(descriptor, bytes, done);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      // A full pipe that does not block. Its reader gets a millisecond.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** A reader that has seen enough, as `head` has, is no failure. A result that was lost is one. */
export function print(descriptor: number, text: string): void {
  try {
    // A console on Windows takes no UTF-8 but through its stream.
    const terminal = process.platform === 'win32' && terminalAt(descriptor);
    if (terminal) terminal.write(text);
    else writeAll(descriptor, Buffer.from(text));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (descriptor === STDERR || code === 'EPIPE' || code === 'EOF') return;
    printError(`error: the result was not printed: ${message}`);
    process.exitCode = 1;
  }
}

/** Control characters become JSON's escapes, so a line stays one line and JSON keeps its value. */
function printable(line: string): string {
  // eslint-disable-next-line no-control-regex
  return line.replace(/[\0-\x1f\x7f-\x9f]/g, (control) => {
    return `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

export function printLines(lines: string[]): void {
  print(STDOUT, `${lines.map(printable).join('\n')}\n`);
}

export function printError(line: string): void {
  print(STDERR, `${printable(line)}\n`);
}

/** JSON has no infinity, which is the PSNR of a perfect picture, so that becomes a string. */
export function printJson(value: object): void {
  const spelled = (_: string, item: unknown): unknown =>
    typeof item === 'number' && !Number.isFinite(item) ? String(item) : item;
  printLines([JSON.stringify(value, spelled)]);
}
