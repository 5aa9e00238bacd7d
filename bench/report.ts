import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import type { Suite } from './harness.js';

/** Runs the named suites of a folder, or all of them, and prints Markdown tables. A miss fails the process. */
export async function report(folder: URL, names: string[]): Promise<void> {
  const known = readdirSync(folder).flatMap((file) => /^(.+)\.ts$/.exec(file)?.[1] ?? []);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new Error(`There is no "${unknown}". Choose from: ${known.join(', ')}.`);

  console.log(`${cpus()[0].model}, Node ${process.version}`);
  for (const name of names.length > 0 ? names : known) {
    const suite: Suite = (await import(new URL(`${name}.ts`, folder).href)).default;
    console.log(`\n## ${name}\n\n| Job | Measured | Target |\n|---|---|---|`);
    for await (const { job, measured, target = '', met = true } of suite()) {
      console.log(`| ${job} | ${measured} | ${target}${met ? '' : ' MISSED'} |`);
      if (!met) process.exitCode = 1;
    }
  }
}
