/* Drives the built page in Chromium. Software drawing is slow, so the page is small and paused, and
 * no test waits on the clock. Each scene's picture is left in build-web/screenshots. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { after, afterEach, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import type { Browser, Page } from 'playwright-core';
import { pagePath, root, web } from '../tools/paths.js';
import { launch, PATIENCE } from './browser.js';
import { characterGlb, squareObj } from './files.js';

let browser: Browser;
let page: Page;
const faults: string[] = [];

/** The playground must need no network, so the page has none. */
before(async () => {
  browser = await launch();
  page = await browser.newPage({
    viewport: { width: 780, height: 480 },
    hasTouch: true,
    offline: true,
  });
  page.setDefaultTimeout(PATIENCE);
  page.on('pageerror', (error) => faults.push(String(error)));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on(
    'request',
    (request) => /^(file|blob|data):/.test(request.url()) || faults.push(request.url()),
  );
  await page.goto(`${pathToFileURL(pagePath).href}?paused`);
  await settled();
});
afterEach(() => assert.deepEqual(faults.splice(0), []));
after(() => browser.close());

const text = async (selector: string) => (await page.textContent(selector)) ?? '';
const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
const settled = () => page.waitForSelector('#stage[aria-busy=false]');
const clockShows = (steps: number) =>
  page.waitForSelector(`#clock:text-is("${(steps / 60).toFixed(2)} s")`);

async function open(scene: string): Promise<void> {
  await press(scene);
  await settled();
  await clockShows(0);
}

/** Steps that are asked for together are drawn once. */
async function advance(steps: number): Promise<void> {
  const taken = Math.round(60 * parseFloat(await text('#clock')));
  await page.$eval(
    '#step',
    (button: HTMLElement, count) => Array.from({ length: count }, () => button.click()).length,
    steps,
  );
  await clockShows(taken + steps);
}

/** The point of the page at a share of the canvas's width and height. */
async function at(across: number, down: number): Promise<[number, number]> {
  const box = (await page.locator('#view').boundingBox()) ?? assert.fail();
  return [box.x + across * box.width, box.y + down * box.height];
}

/** The share of a square about a point that shows more than the floor. */
async function look([x, y]: [number, number], size = 8, path?: string) {
  const picture = await page.screenshot({ path });
  const pixels = await page.evaluate(
    async ([base64, left, top, side]) => {
      const image = await createImageBitmap(
        new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]),
      );
      const context = new OffscreenCanvas(side, side).getContext('2d');
      context?.drawImage(image, -left, -top);
      return [...(context?.getImageData(0, 0, side, side).data ?? [])];
    },
    [picture.toString('base64'), Math.round(x - size / 2), Math.round(y - size / 2), size] as const,
  );
  // The floor and the sky are dark and blue, and all that is on show has more red.
  const reds = pixels.filter((_, i) => i % 4 === 0);
  return reds.filter((red) => red > 130).length / reds.length;
}

async function choose(name: string, contents: string | ArrayBuffer): Promise<void> {
  await page.setInputFiles('#file', {
    name,
    mimeType: '',
    buffer: typeof contents === 'string' ? Buffer.from(contents) : Buffer.from(contents),
  });
}

async function load(name: string, contents: string | ArrayBuffer): Promise<void> {
  await choose(name, contents);
  await page.getByRole('heading', { name, exact: true }).waitFor();
  await settled();
  await clockShows(0);
}

test('every scene opens from disk, steps, and is drawn', async () => {
  const names = await page.locator('#scenes button').allTextContents();
  assert.deepEqual(names, ['Runner', 'Towel', 'Fabrics', 'Hammock', 'Joints', 'Grains', '4D']);
  for (const name of names) {
    if (name !== 'Runner') await open(name);
    await advance(30);
    assert.ok(
      (await look(await at(0.5, 0.6), 200, `${root}/build-web/screenshots/${name}.png`)) > 0.01,
      name,
    );
    assert.ok(await page.isHidden('#message'), await text('#message'));
    assert.ok(parseFloat(await text('#step-time')) > 0);
    assert.match(await text('#phases'), /\d ms/);
  }
});

test('the slider moves the slice', async () => {
  await open('4D');
  const middle = await at(0.5, 0.5);
  const before = await look(middle, 240);
  await page.getByRole('slider', { name: 'Slice' }).fill('0.6');
  // The picture follows the worker's reply, which nothing on the page announces.
  await advance(1);
  assert.ok((await look(middle, 240)) < before / 2);
});

test('a mouse, a finger and the keyboard each carry cloth away', async () => {
  await load('square.obj', squareObj('square'));
  await page.selectOption('#tool', 'grab');
  const session = await page.context().newCDPSession(page);
  const touch = (type: 'touchStart' | 'touchMove' | 'touchEnd', ...points: [number, number][]) =>
    session.send('Input.dispatchTouchEvent', {
      type,
      touchPoints: points.map(([x, y]) => ({ x, y })),
    });
  const keys = async (...all: string[]) => {
    for (const key of all) await page.keyboard.press(key);
  };
  const [from, to] = [await at(0.5, 0.34), await at(0.8, 0.34)];
  const hands = {
    async mouse() {
      await page.mouse.move(...from);
      await page.mouse.down();
      await page.mouse.move(...to);
      return () => page.mouse.up();
    },
    async finger() {
      await touch('touchStart', from);
      await touch('touchMove', to);
      return () => touch('touchEnd');
    },
    async keyboard() {
      await page.focus('#view');
      await keys(
        ...Array<string>(15).fill('ArrowLeft'),
        'Enter',
        ...Array<string>(15).fill('ArrowRight'),
      );
      return () => keys('Escape');
    },
  };
  const below = await at(0.8, 0.42);
  await advance(45);
  assert.equal(await look(below), 0);
  for (const [name, take] of Object.entries(hands)) {
    await press('Reset');
    await settled();
    await clockShows(0);
    const letGo = await take();
    await advance(45);
    assert.ok((await look(below, 24, `${root}/build-web/screenshots/${name}.png`)) > 0.2, name);
    await letGo();
  }
});

test('a click pins cloth, and fabric, quality and wind change it', async () => {
  await load('pinned.obj', squareObj('square'));
  await page.mouse.click(...(await at(0.5, 0.34)));
  await advance(60);
  const under = await at(0.5, 0.45);
  assert.ok((await look(under)) > 0.5);

  const pictures = new Set<string>();
  const changes = [
    () => press('Reset'),
    () => page.selectOption('#fabric', 'leather'),
    () => page.selectOption('#quality', 'fast'),
    () => page.fill('#wind', '12'),
  ];
  for (const change of changes) {
    await change();
    await press('Reset');
    await settled();
    await clockShows(0);
    await advance(20);
    pictures.add(
      (
        await page.screenshot({
          clip: { x: under[0] - 80, y: under[1] - 40, width: 160, height: 80 },
        })
      ).toString('base64'),
    );
  }
  assert.equal(pictures.size, changes.length);
  await page.selectOption('#quality', 'default');
});

test('a GLB wears the part that is chosen, and its names stay text', async () => {
  const name = '<b id="bold">Röck</b> & co';
  await load('<i>figure.glb', await characterGlb(name));
  await page.getByRole('combobox', { name, exact: true }).selectOption('worn cloth');
  await page.waitForSelector('#counts:has-text("112 particles")');
  await advance(5);
  assert.equal(await page.locator('#bold, i').count(), 0);
});

test('a bad file gets a message, and the scene runs on', async () => {
  await open('Fabrics');
  const glb = await characterGlb();
  const files: [string, string | ArrayBuffer, RegExp][] = [
    ['notes.txt', 'hello', /only \.obj and \.glb/],
    ['empty.obj', '', /no faces/],
    ['comma.obj', 'v 0,5 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3', /line 1 has a coordinate/],
    ['missing.obj', 'v 0 0 0\nv 1 0 0\nf 1 2 9', /missing/],
    ['text.glb', 'this is no model', /does not start as a GLB/],
    ['cut.glb', glb.slice(0, 999), /cut short/],
  ];
  for (const [name, contents, cause] of files) {
    await choose(name, contents);
    await page.waitForSelector(`#message:has-text("${name}")`);
    assert.match(await text('#message'), cause);
  }
  assert.equal(await text('[aria-current=true]'), 'Fabrics');
  await page.focus('#view');
  await page.keyboard.press(' ');
  await page.waitForSelector('#clock:not(:text-is("0.00 s"))');
  await page.keyboard.press('.');
  assert.equal(await text('#pause'), 'Play');
});

test("it fits a phone's width", async () => {
  await page.setViewportSize({ width: 360, height: 640 });
  await open('Runner');
  await page.screenshot({ path: `${root}/build-web/screenshots/phone.png`, fullPage: true });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  for (const control of ['#view', '#reset', '#quality', '#wind', '#file']) {
    const { x, width } = (await page.locator(control).boundingBox()) ?? assert.fail(control);
    assert.ok(x >= 0 && x + width <= 360 && width > 40, control);
  }
});

test('the server gives the page, on loopback', async (t) => {
  const server = spawn(process.execPath, ['--import', 'tsx', 'tools/serve.ts', '--port', '0'], {
    cwd: web,
  });
  t.after(() => server.kill());
  const [address = ''] =
    /http:\/\/127\.0\.0\.1:\d+\//.exec(String(await once(server.stdout, 'data'))) ?? [];
  assert.match(await (await fetch(`${address}?paused`)).text(), /<title>Twill/);
  assert.equal((await fetch(`${address}package.json`)).status, 404);
});
