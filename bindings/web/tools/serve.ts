/* Serves the playground on loopback. */
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { parseArgs } from 'node:util';
import { pagePath } from './paths.js';

const { values } = parseArgs({ options: { port: { type: 'string', default: '8080' } } });

const server = createServer((request, response) => {
  if (request.url?.split('?')[0] !== '/') response.writeHead(404).end();
  else
    response
      .writeHead(200, { 'content-type': 'text/html; charset=utf-8' })
      .end(readFileSync(pagePath));
});
server.on('error', ({ message }) => {
  console.error(`${message}. Choose another port with --port N.`);
  process.exitCode = 1;
});
server.listen(Number(values.port), '127.0.0.1', () => {
  console.log(`The playground is at http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  console.log(`It also opens from disk: ${pagePath}`);
});
