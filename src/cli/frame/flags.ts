// The values of flags. Their ranges are the library's to check.
import { InvalidArgumentError } from 'commander';
import type { Size } from '../../core/types.js';

export function parseNumber(text: string): number {
  const value = text.trim() === '' ? NaN : Number(text);
  if (!Number.isFinite(value)) throw new InvalidArgumentError('Expected a number, such as 0.25.');
  return value;
}

/** A number, or a percentage such as `10%`. */
export function parseShare(text: string): number {
  return text.endsWith('%') ? parseNumber(text.slice(0, -1)) / 100 : parseNumber(text);
}

export function parseNumbers(text: string): number[] {
  return text.split(',').map(parseNumber);
}

export function parseRange(text: string): [low: number, high: number] {
  const [low, high, ...more] = parseNumbers(text);
  if (low < high && more.length === 0) return [low, high];
  throw new InvalidArgumentError('Expected a low and a high number, such as 0,255.');
}

export function parseCount(text: string): number {
  if (!/^0*[1-9]\d*$/.test(text))
    throw new InvalidArgumentError('Expected a whole number above 0.');
  return Number(text);
}

/** `640x480`, or `64` for a square. */
export function parseSize(text: string): Size {
  const match = /^([1-9]\d*)(?:[x×]([1-9]\d*))?$/i.exec(text);
  if (!match) throw new InvalidArgumentError('Expected width x height, such as 64x64.');
  return { width: Number(match[1]), height: Number(match[2] ?? match[1]) };
}

export function formatSize({ width, height }: Size): string {
  return `${width}x${height}`;
}

/** The flag behind a property of the parsed flags: `pixelIndex` gives `--pixel-index`. */
export function flagName(property: string): string {
  return `--${property.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

/** The flags that go to the library as they are, as its options. */
export function pick<Flags, Name extends keyof Flags>(
  flags: Flags,
  names: readonly Name[],
): Pick<Flags, Name> {
  return Object.fromEntries(names.map((name) => [name, flags[name]])) as Pick<Flags, Name>;
}
