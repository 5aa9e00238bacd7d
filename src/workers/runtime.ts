/**
 * Threads as Node, Deno and Bun have them; undefined in a browser. Unlike a web worker, such a thread
 * says when it exits, and can let the process end. A bundler would stumble over an `import`.
 */
export function nodeThreads(): typeof import('node:worker_threads') | undefined {
  return (globalThis.process as Partial<NodeJS.Process> | undefined)?.getBuiltinModule?.(
    'node:worker_threads',
  );
}

export function coreCount(): number {
  return nodeThreads()
    ? process.getBuiltinModule('node:os').availableParallelism()
    : navigator.hardwareConcurrency;
}
