// One interface over Node's worker threads and Web Workers.
import type { Reply, Request } from './messages.ts';
import { nodeThreads } from './node-threads.ts';

export interface Thread {
  send(request: Request): void;
  stop(): Promise<unknown>;
}

export function startThread(onReply: (reply: Reply) => void, onDeath: (cause: unknown) => void): Thread {
  const threads = nodeThreads();
  if (!threads) {
    // Bundlers look for exactly this expression.
    const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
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
  // Kept out of the call, where a bundler would take it for a second asset.
  const file = 'worker.js';
  // The parent's flags, such as --eval, are not meant for the worker.
  const worker = new threads.Worker(new URL(file, import.meta.url), { execArgv: [] });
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
