import type * as Threads from 'node:worker_threads';

/** Node's threads, or nothing in a browser. An import would trouble bundlers. */
export function nodeThreads(): typeof Threads | undefined {
  const { process } = globalThis as { process?: Partial<NodeJS.Process> };
  return typeof Worker === 'undefined'
    ? process?.getBuiltinModule?.('node:worker_threads')
    : undefined;
}
