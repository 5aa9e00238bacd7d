import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inNaturalOrder } from '../../src/cli/frame/natural-order.js';

const { compare } = new Intl.Collator('en', { numeric: true });

test("names are in a collator's order, whether or not only their numbers differ", () => {
  const digits = fc.stringMatching(/^\d{1,22}$/);
  const named = (stem) => fc.tuple(stem, digits, digits).map(([s, a, b]) => `${s}${a}_${b}.png`);
  const lists = [fc.constant('run-'), fc.constantFrom('a', 'B', 'é', '_', '')].map((stem) =>
    fc.array(named(stem)),
  );
  fc.assert(
    fc.property(fc.oneof(...lists), (names) => {
      expect(inNaturalOrder(names)).toEqual([...names].sort(compare));
    }),
    { seed: 1 },
  );
});
