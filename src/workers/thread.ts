// One interface over Node's worker threads and Web Workers.
import type * as NodeThreads from 'node:worker_threads';
import type { Reply, Request } from './messages.ts';
import { nodeThreads } from './node-threads.ts';

/**
 * The whole of worker.ts, bundled, which the build puts here as text.
 * Bundlers differ in how they find a worker's file, and some cannot. With a text there is no file to find.
 */
declare const WORKER_SOURCE: string;
const source = WORKER_SOURCE;

export interface Thread {
  send(request: Request): void;
  stop(): Promise<unknown>;
}

let sourceUrl: string | undefined;

/** The address of a copy of the worker's file. A `URL` fits the second type, and so does a `TrustedScriptURL`. */
type WorkerUrl = string | { toString(): string };

type Handlers = [onReply: (reply: Reply) => void, onDeath: (cause: unknown) => void];

/** `url` is for pages that may not run the worker from text. */
export function startThread(url: WorkerUrl | undefined, ...handlers: Handlers): Thread {
  const threads = nodeThreads();
  try {
    if (threads) return startNodeThread(threads, url?.toString(), ...handlers);
  } catch (error) {
    // Electron's renderers have Node's module, but can start only Web Workers.
    if (typeof Worker !== 'function') throw error;
  }
  return startWebWorker(url, ...handlers);
}

function startWebWorker(url: WorkerUrl | undefined, ...[onReply, onDeath]: Handlers): Thread {
  const worker = new Worker(
    (url as string | undefined) ?? (sourceUrl ??= URL.createObjectURL(new Blob([source], { type: 'text/javascript' }))),
  );
  worker.onmessage = (event: MessageEvent<Reply>): void => {
    onReply(event.data);
  };
  worker.onerror = worker.onmessageerror = onDeath;
  return {
    send(request) {
      worker.postMessage(request);
    },
    stop() {
      worker.terminate();
      return Promise.resolve();
    },
  };
}

function startNodeThread(
  threads: typeof NodeThreads,
  url: string | undefined,
  ...[onReply, onDeath]: Handlers
): Thread {
  // Node reads a string as a path, so a file: or data: address must be passed as a URL.
  const script = url !== undefined && /^(file|data):/i.test(url) ? new URL(url) : (url ?? source);
  // The parent's flags, such as --eval, are not meant for the worker.
  const worker = new threads.Worker(script, { eval: url === undefined, execArgv: [] });
  // An idle worker does not keep the process alive.
  worker.on('message', (reply: Reply) => {
    worker.unref();
    onReply(reply);
  });
  worker.on('error', onDeath).on('exit', onDeath);
  return {
    send(request) {
      worker.ref();
      worker.postMessage(request);
    },
    stop() {
      worker.removeAllListeners('message').ref();
      return worker.terminate();
    },
  };
}
