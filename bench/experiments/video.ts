// Video with unknown motion: the standard clips, scene cuts, memory and real captures.
import type { Row } from '../harness.js';
import { flatMemory, fourClips, sceneCuts } from './video/joint-clips.js';
import { CAPTURES, realStream } from './video/real-streams.js';

export default async function* video(): AsyncGenerator<Row> {
  yield flatMemory();
  yield* fourClips();
  yield sceneCuts();
  for (const name of CAPTURES) yield await realStream(name);
}
