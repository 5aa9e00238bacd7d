import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, inject, test } from 'vitest';
import { run, tool } from './programs.js';

const project = inject('project');
const tarball = inject('tarball');

test('publint finds nothing', async () => {
  const { stdout } = await run([tool('publint'), 'run', tarball, '--strict'], project);
  expect(stdout).toContain('All good!');
});

test('are-the-types-wrong finds nothing', async () => {
  // .attw.json passes over one rule, that require() cannot load ESM. Every supported Node can.
  const { stdout } = await run([tool('attw'), tarball, '--no-definitely-typed'], resolve());
  expect(stdout).toContain('No problems found');
});

test('the tarball holds the code and the manual, and no model, source or cache', async () => {
  const { stdout } = await run(['tar', '-tzf', tarball], project);
  const files = stdout
    .trim()
    .split('\n')
    .map((path) => path.replace('package/', ''));
  const expected = /^(dist\/.*\.(js|d\.ts)|docs\/.*\.(md|png|jpg))$/;
  expect(files.filter((file) => !expected.test(file)).sort()).toEqual([
    'CHANGELOG.md',
    'LICENSE',
    'README.md',
    'dist/cli/LICENSES.txt',
    'dist/cli/package.json',
    'dist/cli/parts.bin',
    'dist/kernels.wasm',
    'package.json',
  ]);
});

const STRICT = { strict: true, exactOptionalPropertyTypes: true, skipLibCheck: false };
const NODE = { module: 'nodenext', lib: ['es2022'], types: ['node'] };

test.each([
  ['a page', 'scenario.ts', { module: 'preserve', lib: ['es2022', 'dom'], types: [] }],
  ['Node, without the DOM', 'everything.mts', NODE],
  ['CommonJS', 'everything.cts', NODE],
])('strict TypeScript compiles for %s', async (_, file, settings) => {
  if (file !== 'scenario.ts') {
    const lines = ['', '/io', '/workers'].map((path) => `export * from 'sparsight${path}';\n`);
    writeFileSync(join(project, file), lines.join(''));
  }
  const typeRoots = [resolve('node_modules/@types')];
  const compilerOptions = { ...STRICT, ...settings, typeRoots, target: 'es2022', noEmit: true };
  const configuration = join(project, `${file}.json`);
  writeFileSync(configuration, JSON.stringify({ compilerOptions, files: [file] }));
  const tsc = resolve('node_modules/typescript/bin/tsc');
  const { stdout } = await run([process.execPath, tsc, '-p', configuration], project);
  expect(stdout).toBe('');
});
