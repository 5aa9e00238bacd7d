import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import * as binary from '../../src/wasm/generated/binary.js';
import { loadPart } from '../../src/wasm/module.js';

const parts = Object.entries(binary).filter(([name]) => name !== 'DIGEST');

test('the parts between them export what the whole module does', () => {
  const whole = new WebAssembly.Module(readFileSync('src/wasm/generated/kernels.wasm'));
  const names = new Set(parts.flatMap(([, text]) => Object.keys(loadPart(text))));
  for (const { name } of WebAssembly.Module.exports(whole)) expect(names).toContain(name);
});

test('a bundle carries the parts that it uses, and no others', async () => {
  const { outputFiles } = await build({
    stdin: { contents: "export { fft } from 'sparsight';", resolveDir: '.' },
    bundle: true,
    format: 'esm',
    write: false,
  });
  const kept = parts.map(([name]) => name).filter((name) => outputFiles[0].text.includes(name));
  expect(kept).toContain('TRANSFORMS_EVEN_RADICES');
  expect(kept.filter((name) => !/^(WASM|LINALG|TRANSFORMS)_/.test(name))).toEqual([]);
  expect(kept).not.toContain('TRANSFORMS_WAVELET');
});

test('a bundle of createCamera and reconstruct is within 100 KB gzipped', async () => {
  const { outputFiles } = await build({
    stdin: { contents: "export { createCamera, reconstruct } from 'sparsight';", resolveDir: '.' },
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
  });
  expect(gzipSync(outputFiles[0].contents).length).toBeLessThanOrEqual(100_000);
});

test('importing compiles nothing, and a part compiles once', () => {
  const script = `
    const counts = [0];
    WebAssembly.Module = new Proxy(WebAssembly.Module, {
      construct: (Module, [bytes]) => (counts[counts.length - 1]++, new Module(bytes)),
    });
    const { dwt2, testScene } = await import('sparsight');
    for (const call of [1, 2]) counts.push(0), dwt2(testScene({ width: 16, height: 16 }));
    process.stdout.write(JSON.stringify(counts));`;
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', script]);
  const [atImport, atFirstCall, atSecondCall] = JSON.parse(String(output));
  expect([atImport, atSecondCall]).toEqual([0, 0]);
  expect(atFirstCall).toBeGreaterThan(0);
  expect(atFirstCall).toBeLessThan(10);
});
