import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Files } from '../../src/cli/frame/files.js';

const { compare } = new Intl.Collator('en', { numeric: true });

/** The names as the command lists them, and as the system does. */
async function listed(names) {
  const folder = mkdtempSync(join(tmpdir(), 'sparsight-order-'));
  try {
    for (const name of names) writeFileSync(join(folder, name), '');
    const paths = await new Files().list(folder);
    return [paths.map((path) => basename(path)), readdirSync(folder)];
  } finally {
    rmSync(folder, { recursive: true });
  }
}

test('numbers in names count by their value, and hidden files are left out', async () => {
  const [ours] = await listed(['10.png', '.hidden', '2.png', '1.png']);
  expect(ours).toEqual(['1.png', '2.png', '10.png']);
});

test("names are in a collator's order, whether or not only their numbers differ", async () => {
  const digits = fc.stringMatching(/^\d{1,22}$/);
  const named = (stem) => fc.tuple(stem, digits, digits).map(([s, a, b]) => `${s}${a}_${b}.png`);
  const lists = [fc.constant('run-'), fc.constantFrom('a', 'B', 'é', '_', '')].map((stem) =>
    fc.array(named(stem)),
  );
  await fc.assert(
    fc.asyncProperty(fc.oneof(...lists), async (given) => {
      const [ours, names] = await listed(given);
      expect(ours).toEqual([...names].sort(compare));
    }),
    { seed: 1 },
  );
});
