// Checks on single arguments. Each returns the value that it was given, with a narrower type.
import { ArgumentRangeError, ArgumentTypeError, describe } from './errors.js';
import { typeName } from './types.js';

/** `min` and `max` are allowed values; `above` and `below` are not. */
export interface Bounds {
  min?: number;
  max?: number;
  above?: number;
  below?: number;
}

function describeBounds({ min, max, above, below }: Bounds): string {
  const parts = Object.entries({ 'at least': min, above, 'at most': max, below })
    .filter(([, bound]) => bound !== undefined)
    .map(([words, bound]) => `${words} ${String(bound)}`);
  return parts.length === 0 ? '' : ` that is ${parts.join(' and ')}`;
}

function checkBounded(
  name: string,
  value: unknown,
  bounds: Bounds,
  noun: string,
  valid: boolean,
): number {
  const { min = -Infinity, max = Infinity, above = -Infinity, below = Infinity } = bounds;
  const isNumber = typeof value === 'number';
  if (isNumber && valid && value >= min && value <= max && value > above && value < below)
    return value;
  const Failure = isNumber ? ArgumentRangeError : ArgumentTypeError;
  throw new Failure(name, noun + describeBounds(bounds), describe(value));
}

export function checkNumber(name: string, value: unknown, bounds: Bounds = {}): number {
  return checkBounded(name, value, bounds, 'a finite number', Number.isFinite(value));
}

export function checkInteger(name: string, value: unknown, bounds: Bounds = {}): number {
  return checkBounded(name, value, bounds, 'an integer', Number.isSafeInteger(value));
}

export function checkBoolean(name: string, value: unknown): boolean {
  if (typeof value !== 'boolean')
    throw new ArgumentTypeError(name, 'true or false', describe(value));
  return value;
}

export function checkFunction<Value>(name: string, value: Value): Value {
  if (typeof value !== 'function') throw new ArgumentTypeError(name, 'a function', describe(value));
  return value;
}

export function checkChoice<Choice extends string | number>(
  name: string,
  value: unknown,
  choices: readonly Choice[],
): Choice {
  if (choices.includes(value as Choice)) return value as Choice;
  throw new ArgumentRangeError(name, `one of ${choices.map(describe).join(', ')}`, describe(value));
}

export function checkObject<Value>(
  name: string,
  value: Value,
  expected = 'an object',
): Value & object {
  if (typeName(value) !== 'Object') throw new ArgumentTypeError(name, expected, describe(value));
  return value as Value & object;
}

/** Refuses both of two options that are alternatives. */
export function checkNotBoth(pair: Record<string, unknown>): void {
  if (Object.values(pair).every((value) => value !== undefined))
    throw new ArgumentTypeError('options', Object.keys(pair).join(' or '), 'both');
}

/** Refuses both of two options that are alternatives, and neither. */
export function checkEither(pair: Record<string, unknown>): void {
  checkNotBoth(pair);
  if (Object.values(pair).every((value) => value === undefined))
    throw new ArgumentTypeError('options', Object.keys(pair).join(' or '), 'neither');
}

/** Refuses options that are not `known`, since a misspelt one would silently do nothing. */
export function checkOptions<Options extends object>(
  options: Options,
  known: readonly (keyof Options & string)[],
  name = 'options',
): Options {
  for (const key of Object.keys(checkObject(name, options)) as (keyof Options & string)[]) {
    if (!known.includes(key) && options[key] !== undefined) {
      throw new ArgumentTypeError(name, `only ${known.join(', ')}`, describe(key));
    }
  }
  return options;
}

export interface ListRule {
  least?: number;
  length?: number;
  /** A list with an item for each frame, as this one must have. */
  like?: readonly unknown[];
  /** In words, for a list whose items are arrays or objects: a flat array of numbers is then refused. */
  expected?: string;
}

/** Checks for an array, and returns a copy of it. */
export function checkList<Item>(
  name: string,
  list: readonly Item[],
  { least = 0, like, length = like?.length, expected }: ListRule = {},
): Item[] {
  const given: unknown = list;
  if (!Array.isArray(given) || (expected && typeof given[0] === 'number'))
    throw new ArgumentTypeError(name, expected ?? 'an array', describe(list));
  if (length === undefined ? list.length >= least : list.length === length) return [...list];
  const exact = like ? `one for each of the ${like.length} frames` : `a list of ${String(length)}`;
  const wanted = length === undefined ? `at least ${least} item` : exact;
  throw new ArgumentRangeError(name, wanted, String(list.length));
}
