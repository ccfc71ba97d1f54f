import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const web = fileURLToPath(new URL('..', import.meta.url));
export const root = resolve(web, '../..');
export const wasmFolder = `${root}/build-web/wasm`;
export const twinPath = `${root}/build/tests/web_twin`;
export const pagePath = `${root}/build-web/playground.html`;
