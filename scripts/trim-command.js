// What a command's bundle leaves out, since even code that never runs is slow to load.
import { Buffer } from 'node:buffer';
import { writeFileSync } from 'node:fs';
import { basename } from 'node:path';

/** Packages that few runs need. Each is a bundle of its own, as the plots are. */
export const PACKAGES = ['cli-progress', 'jpeg-js', 'papaparse', 'utif2'];

/** Writes the kernels' parts as bytes, and gives a binary.ts that holds only their places. */
export async function writeParts() {
  const { DIGEST, ...texts } = await import('../dist/wasm/generated/binary.js');
  const { partBytes } = await import('../dist/wasm/part-bytes.js');
  const parts = Object.values(texts).map(partBytes);
  writeFileSync('dist/cli/parts.bin', Buffer.concat(parts));
  let end = 0;
  const places = Object.keys(texts).map(
    (name, k) => `${name} = '${end} ${(end += parts[k].length)}'`,
  );
  return `export const DIGEST = '${DIGEST}', ${places.join(', ')};`;
}

/** What a bundle holds in place of some imports: the name, who imports it, and the code. */
const standIns = (binary) => [
  [/\/binary\.js$/, /src.wasm/, binary],
  [
    /^\.\/part-bytes\.js$/,
    /src.wasm/,
    `let all;
    export const partBytes = (place) =>
      (all ??= require('node:fs').readFileSync(__dirname + '/parts.bin')).subarray(...place.split(' '));`,
  ],
  // The workers' script is in the package already.
  [
    /^\.\/source\.js$/,
    /src.workers/,
    "export const SOURCE = require('node:fs').readFileSync(__dirname + '/../worker.js', 'utf8');",
  ],
  // These are slow to load, for what we never use: other programs as commands, and style sheets.
  [/^node:child_process$/, /node_modules.commander/, ''],
  [/^cssomnom\/parse$/, /node_modules.linkedom/, 'export let parse;'],
];

/** Keeps the other bundles' code out of the bundle `own`, and puts the stand-ins in. */
export const trim = (own, binary) => ({
  name: 'trim',
  setup({ onResolve, onLoad }) {
    const apart = (name) => (name === own ? undefined : { path: `./${name}.js`, external: true });
    onResolve({ filter: /^\.\/commands\// }, ({ path }) => apart(basename(path, '.js')));
    onResolve({ filter: /^\..*\/plots\/phase-transition\.js$/ }, () => apart('plot'));
    onResolve({ filter: RegExp(`^(${PACKAGES.join('|')})$`) }, ({ path }) => apart(path));
    standIns(binary).forEach(([filter, user, contents], index) => {
      const place = { path: 'stand-in', namespace: String(index) };
      onResolve({ filter }, ({ importer }) => (user.test(importer) ? place : undefined));
      onLoad({ filter: /./, namespace: place.namespace }, () => ({ contents }));
    });
  },
});
