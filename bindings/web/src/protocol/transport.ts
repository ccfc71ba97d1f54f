/* The two ways to reach a handler. */
import { compile, init } from '../engine/init.js';
import { workerSource } from '../generated/worker.js';
import { Handler } from './handler.js';
import type { Envelope, Reply } from './messages.js';
import { nodeThreads } from './node.js';

export interface Listener {
  receive: (reply: Reply) => void;
  fail: (cause: string) => void;
}

export interface Transport {
  post(envelope: Envelope): void;
  close(): void;
}

export async function onThisThread({ receive }: Listener): Promise<Transport> {
  await init();
  const handler = new Handler();
  return {
    post({ command, spare }) {
      const reply = handler.handle(command, spare);
      queueMicrotask(() => {
        receive(reply);
      });
    },
    close() {
      handler.handle({ cmd: 'freeWorld', params: {} });
    },
  };
}

/** The worker's program is a string in this module, so it needs no file and no bundler's help. */
function start({ receive, fail }: Listener) {
  const threads = nodeThreads();
  if (threads) {
    const worker = new threads.Worker(workerSource, { eval: true, execArgv: [] });
    return worker.on('message', receive).on('error', (error) => {
      fail(String(error));
    });
  }
  const address = URL.createObjectURL(new Blob([workerSource], { type: 'text/javascript' }));
  const worker = new Worker(address, { name: 'twill' });
  URL.revokeObjectURL(address);
  worker.onmessage = ({ data }: MessageEvent<Reply>) => {
    receive(data);
  };
  worker.onerror = (event) => {
    fail(event.message || 'it could not start; a content security policy must allow blob: workers');
  };
  return worker;
}

export async function inWorker(listener: Listener): Promise<Transport> {
  const module = await compile();
  const worker: {
    postMessage(data: unknown, transfer: ArrayBuffer[]): void;
    terminate(): unknown;
  } = start(listener);
  worker.postMessage(module, []);
  return {
    post(envelope) {
      worker.postMessage(envelope, envelope.spare);
    },
    close: () => worker.terminate(),
  };
}
