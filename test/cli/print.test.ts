import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, openSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { INPUTS } from './jobs.js';
import { BIN, workspace } from './support.js';

test('a long result waits for a slow reader of a pipe that does not block', async () => {
  // Node's stream is what stops the pipe from blocking.
  const { cwd } = workspace({ ...INPUTS, 'stream.cjs': 'process.stdout;' });
  const word = 'x'.repeat(100_000);
  const args = ['-r', './stream.cjs', BIN, '--json', 'camera', '-o', 'c.json', '--size'];
  const child = spawn(process.execPath, [...args, word.replaceAll('x', '\u0001')], { cwd });
  child.stderr.resume();
  await once(child.stdout, 'readable');
  await setTimeout(50);
  const printed = Buffer.concat(await child.stdout.toArray());
  expect(JSON.parse(printed).error.message).toContain('\u0001'.repeat(word.length));
});

test.runIf(existsSync('/dev/full'))('a result that cannot be printed is a failure', () => {
  const { status, stderr } = spawnSync(process.execPath, [BIN, '--version'], {
    stdio: ['ignore', openSync('/dev/full', 'w'), 'pipe'],
  });
  expect([status, String(stderr)]).toEqual([1, expect.stringMatching(/^error: .* not printed/)]);
});

test("a job off a terminal loads none of Node's slow modules", () => {
  const { cwd, read } = workspace({
    ...INPUTS,
    'list.cjs': `process.on('exit', () => require('fs').writeFileSync('list', process.moduleLoadList.join()));`,
  });
  const args = ['-r', './list.cjs', BIN, 'reconstruct', 'a.npz', '-o', 'a.png'];
  expect(spawnSync(process.execPath, args, { cwd }).status).toBe(0);
  expect(String(read('list'))).toContain('NativeModule fs,');
  expect(String(read('list'))).not.toMatch(
    /Module (net|child_process|worker_threads|perf_hooks)\b/,
  );
});

// util-linux's `script` runs a command on a terminal of its own.
const HAS_SCRIPT = /util-linux/.test(spawnSync('script', ['--version']).stdout);

test.runIf(HAS_SCRIPT)('a terminal gets a progress bar, and then the result', () => {
  const line = `"${process.execPath}" "${BIN}" reconstruct a.npz -o a.png`;
  const { status, stdout } = spawnSync('script', ['-qec', line, '/dev/null'], {
    cwd: workspace(INPUTS).cwd,
  });
  expect([status, String(stdout)]).toEqual([
    0,
    expect.stringMatching(/Reconstructing \[[^]*Wrote a\.png/),
  ]);
});
