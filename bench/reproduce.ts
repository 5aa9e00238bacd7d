// npm run reproduce [-- experiment ...]
import { report } from './report.js';

await report(new URL('experiments/', import.meta.url), process.argv.slice(2));
