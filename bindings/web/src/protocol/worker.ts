/* The worker's whole program. Its first message is the compiled module, and the rest are commands. */
import { instantiate } from '../engine/call.js';
import { Handler } from './handler.js';
import { buffersOf, type Envelope } from './messages.js';
import { nodeThreads } from './node.js';

const port = (nodeThreads()?.parentPort ?? globalThis) as unknown as MessagePort;
const handler = new Handler();
let loading: Promise<void> | undefined;

port.addEventListener('message', ({ data }: MessageEvent<WebAssembly.Module | Envelope>) => {
  if (data instanceof WebAssembly.Module) {
    loading = instantiate(data);
    return;
  }
  const { command, spare } = data;
  loading?.then(
    () => {
      const reply = handler.handle(command, spare);
      port.postMessage(reply, buffersOf(reply));
    },
    (error: unknown) => {
      port.postMessage({
        error: { message: String(error), status: 'failed' },
        events: [],
        reports: [],
      });
    },
  );
});
