import { expect, test } from 'vitest';
import { firstState, portableLog, Random } from '../../src/linalg/random.js';
import { correlation, mean, std } from '../support/arrays.js';

const draw = (count, next) => Array.from({ length: count }, next);

test('follows xoshiro128**, written out in BigInt', () => {
  const random = new Random(7);
  const s = Array.from(firstState(7), (word) => BigInt.asUintN(32, BigInt(word)));
  const wrap = (value) => BigInt.asUintN(32, value);
  const rotate = (value, by) => wrap((value << by) | (value >> (32n - by)));
  for (let i = 0; i < 300; i++) {
    expect(BigInt(random.bits() >>> 0)).toBe(wrap(rotate(wrap(s[1] * 5n), 7n) * 9n));
    const [a, b, c, d] = s;
    s.splice(0, 4, a ^ d ^ b, b ^ c ^ a, c ^ a ^ wrap(b << 9n), rotate(d ^ b, 11n));
  }
});

test('seeds and streams are unrelated, seed 0 and seeds past 32 bits included', () => {
  const sources = [new Random(0), new Random(1), new Random(0, 1), new Random(2 ** 32)];
  const runs = sources.map((random) => draw(10_000, () => random.uniform()));
  for (const [i, a] of runs.entries()) {
    for (const b of runs.slice(i + 1)) expect(Math.abs(correlation(a, b))).toBeLessThan(0.04);
  }
});

test('normal draws have the moments of a Gaussian', () => {
  const random = new Random(3);
  const values = draw(200_000, () => random.normal());
  expect(Math.abs(mean(values))).toBeLessThan(0.01);
  expect(std(values)).toBeCloseTo(1, 2);
  expect(mean(values.map((value) => value ** 4))).toBeCloseTo(3, 1);
});

test('portableLog agrees with Math.log', () => {
  for (const x of [1, 0.999999, 0.71, 0.7, 0.5, 0.1, 1e-5, 1e-19]) {
    expect(Math.abs(portableLog(x) - Math.log(x))).toBeLessThanOrEqual(
      2 ** -50 * Math.abs(Math.log(x)),
    );
  }
});

test('a sample takes the steps of Fisher and Yates', () => {
  const [random, twin] = [new Random(9), new Random(9)];
  for (const [size, count] of [
    [0, 0],
    [1, 1],
    [7, 3],
    [300, 300],
  ]) {
    const pool = draw(size, (_, i) => i);
    for (let i = 0; i < count; i++) {
      const j = i + twin.below(size - i);
      [pool[i], pool[j]] = [pool[j], pool[i]];
    }
    expect([...random.sample(size, count)]).toEqual(pool.slice(0, count));
  }
});

test('a sample is a prefix of the whole shuffle', () => {
  const whole = new Random(5).sample(100);
  expect([...whole].sort((a, b) => a - b)).toEqual(draw(100, (_, i) => i));
  expect(new Random(5).sample(100, 30)).toEqual(whole.slice(0, 30));
});
