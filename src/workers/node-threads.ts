import type * as NodeThreads from 'node:worker_threads';

/**
 * Node's `worker_threads` module, or nothing on other platforms.
 * It is asked for by name at run time, so that bundlers for the browser never see a Node import.
 */
export function nodeThreads(): typeof NodeThreads | undefined {
  return (globalThis as { process?: Partial<NodeJS.Process> }).process?.getBuiltinModule?.('node:worker_threads');
}
