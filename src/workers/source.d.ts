/** worker.ts and all that it imports, as one script. scripts/build-worker.js writes it. */
export const SOURCE: string;
