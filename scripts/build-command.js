// Bundles the command line, as CommonJS, which Node loads sooner than a module. start.ts becomes the
// executable, and runs the bundles. Each command has its own.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';
import { PACKAGES, trim, writeParts } from './trim-command.js';

const COMMON = { bundle: true, minify: true, format: 'cjs', platform: 'node' };

/** esbuild leaves other characters in regular expressions. Without them, a file is read much sooner. */
function asAscii(script) {
  return script.replace(
    /[\x80-\uffff]/g,
    (other) => `\\u${other.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** The licence of each package that has code in the bundle. */
function licences(inputs) {
  const folders = new Set(
    inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
  );
  const texts = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    const bodies = files.map((file) => readFileSync(`${folder}/${file}`, 'utf8').trim());
    return [`${name} ${version} (${license})`, ...bodies].join('\n\n');
  });
  return `The command line includes these packages.\n\n${texts.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}

/** Writes dist/cli/`name`.js, and gives its text and its sources. */
async function bundle(name, entry, binary) {
  const { metafile, outputFiles } = await build({
    ...COMMON,
    entryPoints: [entry],
    write: false,
    metafile: true,
    mainFields: ['module', 'main'],
    // Both are optional: one for MATLAB 7.3, and one that linkedom looks for.
    external: ['h5wasm', 'canvas'],
    // Its build for Node loads worker_threads, for functions that fast-png never calls.
    alias: { fflate: 'fflate/browser', 'fflate/browser': 'fflate/browser' },
    plugins: [trim(name, binary)],
    banner: { js: '(function (module, exports, require, __dirname, $import, performance) {' },
    footer: { js: '})' },
  });
  // A script that comes from a cache has no import() of its own.
  const script = asAscii(outputFiles[0].text.replace(/\bimport\("/g, '$$import("'));
  writeFileSync(`dist/cli/${name}.js`, script);
  return { script, inputs: Object.keys(Object.values(metafile.outputs)[0].inputs) };
}

export async function buildCommand() {
  mkdirSync('dist/cli', { recursive: true });
  const commands = readdirSync('src/cli/commands').map((file) => basename(file, '.ts'));
  const binary = await writeParts();
  const bundles = await Promise.all([
    ...commands.map((name) => bundle(name, 'src/cli/main.ts', binary)),
    ...PACKAGES.map((name) => bundle(name, name, binary)),
    bundle('plot', 'src/cli/plots/phase-transition.ts', binary),
  ]);
  writeFileSync('dist/cli/LICENSES.txt', licences(bundles.flatMap(({ inputs }) => inputs)));
  const hash = createHash('sha256');
  for (const { script } of bundles) hash.update(script);
  await build({
    ...COMMON,
    entryPoints: ['src/cli/start.ts'],
    outfile: 'dist/cli/main.js',
    define: { BUILD: JSON.stringify({ digest: hash.digest('hex').slice(0, 12), commands }) },
  });
  writeFileSync('dist/cli/package.json', '{ "type": "commonjs" }\n');
}
