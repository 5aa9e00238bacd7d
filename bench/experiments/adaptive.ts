// Haupt's slides on adaptive tree sensing: the theorem, aerial patches and whole faces.
import type { Row } from '../harness.js';
import { aerial } from './adaptive/aerial.js';
import { wholeFaces } from './adaptive/faces.js';
import { theorem } from './adaptive/theorem.js';

export default function* adaptive(): Generator<Row> {
  yield* theorem();
  yield* aerial();
  yield* wholeFaces();
}
