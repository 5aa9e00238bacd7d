// usage: run.ts TRIALS SEED. Reads damaged copies of each file, and prints a line of JSON for it.
import { Random } from '../../../src/linalg/random.js';
import { findNaN, outcomeOf } from '../../properties/outcome.js';
import { GROUPS } from './subjects.js';

/** The most that this process may ever hold. No file here has more than 20 kB. */
const RESIDENT_MIB = 400;

/** A refusal is there to be read. */
const LONGEST_MESSAGE = 2000;

const residentMiB = () => process.resourceUsage().maxRSS / 1024;

/** Whether the file was refused. A fault is thrown. */
async function attempt({ decode, use }, bytes) {
  const before = residentMiB();
  const { result, refusal } = await outcomeOf(() => decode(bytes));
  if (
    refusal &&
    (!['FORMAT', 'LIMIT'].includes(refusal.code) || refusal.message.length > LONGEST_MESSAGE)
  )
    throw refusal;
  const nan = use && !refusal && findNaN((await outcomeOf(() => use(result))).result);
  if (nan) throw new Error(`${nan} is not finite`);
  if (residentMiB() > Math.max(before, RESIDENT_MIB)) throw new Error(`took ${residentMiB()} MiB`);
  return Boolean(refusal);
}

const [trials, seed] = process.argv.slice(2).map(Number);

for (const [group, subjects] of Object.entries(GROUPS)) {
  for (const subject of subjects) {
    const report = { name: `${group} / ${subject.name}`, refused: 0, faults: [] };
    for (let trial = 0; trial < trials; trial++) {
      const random = new Random(seed, trial);
      const bytes = subject.mutations[trial % subject.mutations.length](subject.bytes, random);
      await attempt(subject, bytes).then(
        (refused) => (report.refused += Number(refused)),
        (error) => report.faults.push(`trial ${trial}: ${error.stack.slice(0, 400)}`),
      );
    }
    console.log(JSON.stringify(report));
  }
}
