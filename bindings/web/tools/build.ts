/* Builds the module, the package in dist/, and the playground as one file. */
import { build, type BuildOptions } from 'esbuild';
import { execFileSync } from 'node:child_process';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createHash } from 'node:crypto';
import { dirname } from 'node:path';
import { writeAbi } from './abi.js';
import { readHeaders } from './headers.js';
import { pagePath, root, wasmFolder, web } from './paths.js';

process.chdir(web);
// Debian's Emscripten keeps its modules where only Debian's own Node looks.
process.env.NODE_PATH = [process.env.NODE_PATH, '/usr/share/nodejs'].filter(Boolean).join(':');

const read = (path: string) => readFileSync(path, 'utf8');

/** Leaves a file alone if it is right already, so that nothing is built again for it. */
function update(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  if (!existsSync(path) || read(path) !== text) writeFileSync(path, text);
}

function run(program: string, ...args: string[]): void {
  try {
    execFileSync(program, args, { stdio: 'pipe' });
  } catch (error) {
    const { stdout, stderr } = error as { stdout?: Buffer; stderr?: Buffer };
    console.error(stdout ? `${String(stdout)}${String(stderr)}` : error);
    process.exit(1);
  }
}

function buildModule(): void {
  const headers = readHeaders(`${root}/include`);
  // Only the calls that the engine names are linked, with the defaults of their structs.
  const engine = readdirSync('src/engine')
    .map((file) => read(`src/engine/${file}`))
    .join('');
  const used = [...headers.functions.keys()].filter(
    (name) => engine.includes(`'${name}'`) || name.endsWith('_defaults'),
  );
  update('src/generated/abi.ts', writeAbi(headers, used));
  update(
    `${wasmFolder}/exports.json`,
    JSON.stringify(['malloc', 'free', ...used].map((name) => `_${name}`)),
  );
  if (!existsSync(`${wasmFolder}/build.ninja`))
    run(
      'emcmake',
      'cmake',
      '-S',
      'native',
      '-B',
      wasmFolder,
      '-G',
      'Ninja',
      '-DCMAKE_BUILD_TYPE=Release',
      `-DTWILL_WERROR=${process.env.TWILL_WERROR ?? 'OFF'}`,
    );
  run('cmake', '--build', wasmFolder, '--target', 'twill_wasm');
  const packed = execFileSync('zopfli', ['-c', '--i5', `${wasmFolder}/twill.wasm`]); // gzip, 5% smaller
  update(
    'src/generated/wasm.ts',
    `export const wasm = '${packed.toString('base64')}' as string;\n`,
  );
}

const common: BuildOptions = { bundle: true, target: 'es2022', logLevel: 'warning' };

/** A script that needs no other, as text. */
async function script(entry: string): Promise<string> {
  const { outputFiles } = await build({
    ...common,
    entryPoints: [entry],
    minify: true,
    write: false,
  });
  return outputFiles.map((file) => file.text).join('');
}

async function buildPackage(): Promise<void> {
  const worker = JSON.stringify(await script('src/protocol/worker.ts'));
  update('src/generated/worker.ts', `export const workerSource = ${worker} as string;\n`);
  rmSync('dist', { recursive: true, force: true });
  const entryPoints = { index: 'src/index.ts', three: 'src/three/index.ts' };
  await build({
    ...common,
    entryPoints,
    format: 'esm',
    splitting: true,
    minify: true,
    external: ['three'],
    outdir: 'dist',
  });
}

/** A page on disk can load no module or worker beside it, so all of it goes in the one file. */
async function buildPlayground(): Promise<void> {
  const code = (await script('playground/main.ts')).replaceAll('<!--', '\\x3C!--');
  const parts: Record<string, string> = {
    script: code,
    style: await script('playground/style.css'),
    hash: createHash('sha256').update(code).digest('base64'),
  };
  update(
    pagePath,
    read('playground/index.html').replace(/\/\*(\w+)\*\//g, (_, name: string) => parts[name] ?? ''),
  );
}

buildModule();
await buildPackage();
await buildPlayground();
copyFileSync(`${root}/LICENSE`, 'LICENSE');
