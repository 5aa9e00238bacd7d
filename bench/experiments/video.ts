// Video: known motion, and with unknown motion the standard clips, cuts, memory and real captures.
import type { Row } from '../harness.js';
import { flatMemory, fourClips, sceneCuts } from './video/joint-clips.js';
import motion from './video/motion.js';
import { CAPTURES, realStream } from './video/real-streams.js';

export default async function* video(): AsyncGenerator<Row> {
  yield flatMemory();
  yield* motion();
  yield* fourClips();
  yield sceneCuts();
  for (const name of CAPTURES) yield* realStream(name);
}
