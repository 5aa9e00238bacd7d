// Bundles the command line, as CommonJS, which Node loads sooner than a module. start.ts becomes the
// executable, and runs the bundles. A command's code still runs only when it is asked for.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';

/** Plots stand on large packages, which would slow the start of every command. */
const BUNDLES = { commands: 'src/cli/main.ts', plot: 'src/cli/plots/phase-transition.ts' };

const COMMON = { bundle: true, minify: true, format: 'cjs', platform: 'node' };

const leaveOutside = {
  name: 'leave-outside',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\..*\/plots\/phase-transition\.js$/ }, () => ({
      path: './plot.js',
      external: true,
    }));
    // The workers' script is in the package already.
    onResolve({ filter: /^\.\/source\.js$/ }, () => ({ path: 'source', namespace: 'worker' }));
    onLoad({ filter: /./, namespace: 'worker' }, () => ({
      contents:
        "export const SOURCE = require('node:fs').readFileSync(`${__dirname}/../worker.js`, 'utf8');",
    }));
  },
};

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

export async function buildCommand() {
  const { metafile, outputFiles } = await build({
    ...COMMON,
    entryPoints: BUNDLES,
    outdir: 'dist/cli',
    write: false,
    metafile: true,
    mainFields: ['module', 'main'],
    // Both are optional: one for MATLAB 7.3, and one that linkedom looks for.
    external: ['h5wasm', 'canvas'],
    // Its build for Node loads worker_threads, for functions that fast-png never calls.
    alias: { fflate: 'fflate/browser', 'fflate/browser': 'fflate/browser' },
    plugins: [leaveOutside],
    banner: { js: '(function (module, require, __dirname, $import) {' },
    footer: { js: '})' },
  });
  mkdirSync('dist/cli', { recursive: true });
  const hash = createHash('sha256');
  for (const { path, text } of outputFiles) {
    hash.update(text);
    // A script that comes from a cache has no import() of its own.
    const script = text.replace(/\bimport\("/g, '$$import("');
    writeFileSync(`dist/cli/${basename(path)}`, asAscii(script));
  }
  const inputs = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
  writeFileSync('dist/cli/LICENSES.txt', licences(inputs));

  const commands = readdirSync('src/cli/commands').map((file) => basename(file, '.ts'));
  await build({
    ...COMMON,
    entryPoints: ['src/cli/start.ts'],
    outfile: 'dist/cli/main.js',
    define: { BUILD: JSON.stringify({ digest: hash.digest('hex').slice(0, 12), commands }) },
  });
  writeFileSync('dist/cli/package.json', '{ "type": "commonjs" }\n');
}
