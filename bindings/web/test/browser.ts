import { execFileSync } from 'node:child_process';
import { chromium, type Browser } from 'playwright-core';

/** For anything that a test waits on. A loaded machine draws in software very slowly. */
export const PATIENCE = 300_000; // ms

export function launch(): Promise<Browser> {
  return chromium.launch({
    executablePath:
      process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--disable-quic',
      '--no-first-run',
      '--enable-unsafe-swiftshader',
    ],
    timeout: PATIENCE,
  });
}
