import { readdirSync, readFileSync } from 'node:fs';

const FIXTURES = new URL('fixtures/', import.meta.url);

export function fixture(name) {
  return readFileSync(new URL(name, FIXTURES));
}

export function fixtureNames(pattern) {
  return readdirSync(FIXTURES).filter((name) => pattern.test(name));
}

/** The values of the arrays that fixtures/make.py writes. */
export function ramp(length) {
  return Array.from({ length }, (_, i) => (i * 37 + 11) % 101);
}

/** The interleaved samples of its pictures. */
export function levels(depth, length) {
  return Array.from({ length }, (_, i) => (i * i * 31 + i * 7919 + Math.floor(i / 3)) % 2 ** depth);
}

/** An array with plain lists in place of typed ones, and 0 in place of -0. */
export function plain({ shape, data, im }) {
  const list = (values) => Array.from(values, (value) => value + 0);
  return { shape, data: list(data), ...(im && { im: list(im) }) };
}

export function utf8(text) {
  return new TextEncoder().encode(text);
}
