// npm run bench [-- suite ...]
import { report } from './report.js';

await report(new URL('suites/', import.meta.url), process.argv.slice(2));
