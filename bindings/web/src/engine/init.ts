import { wasm } from '../generated/wasm.js';
import { instantiate } from './call.js';

let compiled: Promise<WebAssembly.Module> | undefined;
let ready: Promise<void> | undefined;

async function unpack(): Promise<WebAssembly.Module> {
  const packed = new Blob([Uint8Array.from(atob(wasm), (letter) => letter.charCodeAt(0))]);
  const bytes = new Response(packed.stream().pipeThrough(new DecompressionStream('gzip')));
  return WebAssembly.compile(await bytes.arrayBuffer());
}

/** The module, which is compiled once and shared with workers. */
export function compile(): Promise<WebAssembly.Module> {
  return (compiled ??= unpack());
}

/** Loads the engine. It fetches nothing, and may be called any number of times. */
export function init(): Promise<void> {
  return (ready ??= compile().then(instantiate));
}
