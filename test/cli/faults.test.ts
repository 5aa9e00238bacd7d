// Seeded wrong flags and damaged files: a command succeeds, or refuses in one line of its own.
import { describe, expect, test } from 'vitest';
import { Random } from '../../src/linalg/random.js';
import { INPUTS, inputsOf, JOBS } from './jobs.js';
import { workspace } from './support.js';

const SEED = Number(process.env.FUZZ_SEED ?? 1);
const ROUNDS = 2 * Number(process.env.FUZZ_FACTOR ?? 1);

const VALUES = [
  '0',
  '-1',
  '1',
  '3',
  '0.5',
  '1e-300',
  '-1e300',
  '',
  'NaN',
  '1,2',
  '0,0',
  '3x5',
  '99999x99999',
  '2-1',
  '200%',
  'photos',
  '__proto__',
  ...Object.keys(INPUTS),
];

function expectOwnEnd({ list, run }, words) {
  const { status, stdout, stderr } = run(['--json', ...words]);
  const context = `${words.join(' ')}\n${stderr}`;
  expect([0, 1], context).toContain(status);
  expect(stderr, context).toMatch(/^(warning: .*\n)*(error: .*\n)?$/);
  const { error, ...facts } = JSON.parse(stdout);
  expect(error?.code, context).not.toBe('INTERNAL');
  expect(JSON.stringify(facts), context).not.toContain(':"NaN"');
  expect(list().filter((name) => name.startsWith('.'))).toEqual([]);
}

describe.each(JOBS.map(([line], index) => [line, index]))('%s', (line, index) => {
  const random = new Random(1000 * SEED + index);
  const pick = (items) => items[random.below(items.length)];

  test('takes any value for any flag', () => {
    const here = workspace(INPUTS);
    const help = here.run(`help ${line.split(' ')[0]}`).stdout;
    const flags = [...help.matchAll(/^ {2}(--[a-z-]+)( <)?/gm)].filter(([, f]) => f !== '--json');
    for (let round = 0; round < ROUNDS; round++) {
      const [, flag, takesValue] = pick(flags);
      const value = pick(random.uniform() < 0.5 ? VALUES.slice(0, 7) : VALUES);
      expectOwnEnd(workspace(INPUTS), [...line.split(' '), flag, ...(takesValue ? [value] : [])]);
    }
  });

  test.runIf(inputsOf(line).length > 0)('takes any file for any input', () => {
    for (let round = 0; round < ROUNDS; round++) {
      const name = pick(inputsOf(line));
      const bytes = Buffer.from(INPUTS[name]);
      const wrong = pick([
        () => INPUTS[pick(Object.keys(INPUTS))],
        () => INPUTS[pick(Object.keys(INPUTS))],
        () => bytes.subarray(0, pick([0, random.below(bytes.length)])),
        () => bytes.map((byte) => (random.below(bytes.length) < 2 ? random.below(256) : byte)),
      ])();
      expectOwnEnd(workspace({ ...INPUTS, [name]: wrong }), line.split(' '));
    }
  });
});
