// One interface over Node's worker threads and Web Workers.
import type { Reply, Request } from './messages.ts';
import { nodeThreads } from './node-threads.ts';

/**
 * The whole of worker.ts, bundled, which the build puts here as text. Bundlers each have their own way to
 * find a worker's file, or none, and a text needs none.
 */
declare const WORKER_SOURCE: string;
const source = WORKER_SOURCE;

export interface Thread {
  send(request: Request): void;
  stop(): Promise<unknown>;
}

let sourceUrl: string | undefined;

/** `url` is that of a copy of the worker's file, for pages that may not run it from text. */
export function startThread(
  url: string | URL | undefined,
  onReply: (reply: Reply) => void,
  onDeath: (cause: unknown) => void,
): Thread {
  const threads = nodeThreads();
  if (!threads) {
    const worker = new Worker(
      url ?? (sourceUrl ??= URL.createObjectURL(new Blob([source], { type: 'text/javascript' }))),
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
  // The parent's flags, such as --eval, are not meant for the worker.
  const worker = new threads.Worker(url ?? source, { eval: url === undefined, execArgv: [] });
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
