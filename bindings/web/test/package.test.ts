/* The tarball, as a user gets it. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import {
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { after, before, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { build, preview } from 'vite';
import { root, web } from '../tools/paths.js';
import { launch, PATIENCE } from './browser.js';
import { near } from './support.js';

const folder = mkdtempSync(`${tmpdir()}/twill-`);
const run = (program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd: folder, encoding: 'utf8' });

/** The example in the docs that starts with this comment. */
function example(comment: string): string {
  const blocks = readFileSync(`${root}/docs/web.md`, 'utf8').split(/```(?:js)?\n/);
  return (
    blocks.find((block) => block.startsWith(`// ${comment}`)) ??
    assert.fail(`the docs lack "${comment}"`)
  );
}

before(() => {
  const tarball = run('npm', 'pack', '--silent', web).trim();
  writeFileSync(`${folder}/package.json`, '{"type": "module"}');
  run('npm', 'install', '--offline', '--no-audit', '--no-fund', `./${tarball}`);
});
after(() => rmSync(folder, { recursive: true }));

test('it installs alone, and its example runs', () => {
  assert.deepEqual(
    readdirSync(`${folder}/node_modules`).filter((name) => !name.startsWith('.')),
    ['twill-physics'],
  );
  const lines = run('node', 'node_modules/twill-physics/examples/hello.mjs').trim().split('\n');
  const lowest = Math.min(...lines.map((line) => Number(/y = (\S+) m/.exec(line)?.[1])));
  assert.ok(lowest < -0.8 && lowest > -1.05, lines.join('\n'));
});

test('it is under 400 KB gzipped', (t) => {
  const dist = `${folder}/node_modules/twill-physics/dist`;
  const scripts = readdirSync(dist).filter((name) => name.endsWith('.js'));
  const bytes = scripts.reduce(
    (sum, name) => sum + gzipSync(readFileSync(`${dist}/${name}`)).length,
    0,
  );
  t.diagnostic(`${bytes} bytes`);
  assert.ok(bytes > 100_000 && bytes < 400_000);
});

test("the docs' examples run under Node", () => {
  assert.ok(readFileSync(`${web}/examples/hello.mjs`, 'utf8') === example('A sheet of cotton'));
  writeFileSync(`${folder}/protocol.js`, example('The same sheet, in a worker'));
  near(Number(run('node', 'protocol.js')), -9.81 / 3600, 0.002);
});

test("a Vite project builds, and its worker in Chromium has Node's bits", async (t) => {
  const program = `
    import { Mesh, PlaneGeometry } from 'three';
    import { Physics } from 'twill-physics/three';
    const physics = await Physics.create();
    physics.cloth(new Mesh(new PlaneGeometry(1, 1, 8, 8)), { fabric: 'silk', pins: [0] });
    for (let i = 0; i < 20; i++) await physics.step();
    console.log('hash ' + (await physics.world.call('hash')));
    physics.free();`;
  symlinkSync(`${web}/node_modules/three`, `${folder}/node_modules/three`);
  writeFileSync(`${folder}/main.js`, program);
  writeFileSync(
    `${folder}/index.html`,
    '<!doctype html><link rel="icon" href="data:,"><script type="module" src="main.js"></script>',
  );
  await build({ root: folder, logLevel: 'error' });
  const server = await preview({
    root: folder,
    logLevel: 'error',
    preview: { host: '127.0.0.1', port: 0 },
  });
  const browser = await launch();
  t.after(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE);
  const [message] = await Promise.all([
    page.waitForEvent('console'),
    page.waitForEvent('worker'),
    page.goto(server.resolvedUrls?.local[0] ?? ''),
  ]);
  assert.equal(message.text(), run('node', 'main.js').trim());
});
