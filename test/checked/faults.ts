// Deliberately wrong accesses, which the checked build must catch.
import { describe, expect, test } from 'vitest';
import { sum } from '../../src/wasm/kernels.js';
import { loadPart } from '../../src/wasm/module.js';
import { withScope } from '../../src/wasm/scope.js';
import { byName } from './raw.js';

const raw = byName(loadPart(''));
const { probeRead, probeWrite, tableAddress, takeFaults } = raw;
const spare = raw.allocateBytes(128);

function expectFault(action, access) {
  expect(access).toThrow(`${action} outside every live buffer`);
  expect(takeFaults()).toBe(1);
}

// The bytes that each kind of probe touches.
describe.each([
  ['read', probeRead, [1, 2, 4, 8, 16, 16, 4, 8, 4, 8, 100]],
  ['write', probeWrite, [1, 2, 4, 8, 16, 16, 4, 100, 100]],
])('a %s', (action, probe, widths) => {
  test.each([...widths.entries()])(
    'of kind %i, %i bytes wide, is held to the byte',
    (kind, width) => {
      for (let size = 200; size < 217; size++) {
        const block = raw.allocateBytes(size);
        const access = (offset) => () => probe(kind, block + offset, spare);
        for (let offset = 0; offset <= size - width; offset++) access(offset)();
        for (const offset of [-1, size - width + 1, -200, size + 200])
          expectFault(action, access(offset));
        raw.freeBytes(block);
        // The next block of that size must not take its place.
        raw.allocateBytes(size);
        expectFault(action, access(0));
      }
    },
  );

  test('is held to static data, and kept from a null pointer', () => {
    for (const [table, size] of [
      [tableAddress(0), 32],
      [tableAddress(1), 16],
    ]) {
      probe(4, table + size - 16, spare);
      expectFault(action, () => probe(0, table + size, spare));
      expectFault(action, () => probe(0, table - 1, spare));
    }
    expectFault(action, () => probe(2, 0, spare));
  });
});

test("the library's kernels are checked", () => {
  const [short, long] = [raw.allocateBytes(28), raw.allocateBytes(32)];
  raw.exponential_f32(short, long, 7);
  expectFault('read', () => raw.exponential_f32(long, short, 8));
  expectFault('write', () => raw.exponential_f32(short, long, 8));
});

test('a handle is of no use once its scope has closed', () => {
  const leaked = withScope((scope) => scope.zeros('f32', 10));
  expectFault('read', () => sum(leaked));
  expectFault('read', () => leaked.read());
  expectFault('write', () => leaked.free());
});

test('values that were never written are NaN', () => {
  expect(withScope((scope) => sum(scope.allocate('f64', 3)))).toBeNaN();
});
