/* Times Twill beside its peers. Twill is given only a quality. Each peer has its cheapest setting that
 * keeps within the scene's limit, and on the pile so has a second Twill. */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { init, type Quality } from 'twill-physics';
import { root } from '../tools/paths.js';
import {
  distance,
  springs,
  type Engine,
  type GarmentRun,
  type Run,
  type Variant,
} from './engine.js';
import { jolt } from './jolt.js';
import { nativeGarment, nativePile, type NativeRun } from './native.js';
import { rapier } from './rapier.js';
import { pyramid, skirt } from './scenes.js';
import { tunedTwill, twillGarment, twillPile } from './twill.js';

const { values: options } = parseArgs({
  options: {
    scene: { type: 'string' },
    repeats: { type: 'string', default: '3' },
    small: { type: 'boolean', default: false },
  },
});

/** The search is the slow part, and needs no quiet machine, so what it finds is kept. */
const cachePath = `${root}/build-web/peers-settings.json`;
const cache = (existsSync(cachePath) ? JSON.parse(readFileSync(cachePath, 'utf8')) : {}) as Record<
  string,
  number | undefined
>;
const MOST_EFFORT = 128;
const LONG_RUN = 2; // s: one that takes longer is not repeated

const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);

interface Contest<Scene, Played extends Run> {
  title: string;
  scene: Scene;
  frames: number;
  /** Twill's. */
  setting: string;
  /** The name and the limit of what `fault` measures after each step. */
  quality: [string, number];
  fault(positions: ArrayLike<number>): number;
  before?(run: Played, frame: number): void;
  twill: (scene: Scene) => Played;
  native: (scene: Scene) => NativeRun;
  variants(engine: Engine): Variant<Scene, Played>[];
}

function processorSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** Stops early once the fault passes `limit`. */
function play<Scene, Played extends Run>(
  contest: Contest<Scene, Played>,
  run: Played,
  limit = Infinity,
) {
  const seconds = [];
  let fault = 0;
  for (let frame = 0; frame < contest.frames && fault <= limit; frame++) {
    contest.before?.(run, frame);
    const [processor, clock] = [processorSeconds(), performance.now()];
    run.step();
    // One counts other programs, and the other the compiler's threads.
    seconds.push(Math.min((performance.now() - clock) / 1000, processorSeconds() - processor));
    fault = Math.max(fault, contest.fault(run.positions()));
  }
  run.free();
  return { seconds, fault };
}

/** The least effort that holds, to within 4%, or 0 if none does. */
function leastEffort(holds: (effort: number) => boolean): number {
  let [low, high] = [0, 1];
  for (; !holds(high); [low, high] = [high, 2 * high]) if (high >= MOST_EFFORT) return 0;
  while (high - low > Math.max(1, high / 25)) {
    const middle = Math.floor((low + high) / 2);
    if (holds(middle)) high = middle;
    else low = middle;
  }
  return high;
}

interface Entry {
  engine: string;
  setting: string;
  play(): { seconds: number[]; fault?: number };
}

function entries<Scene, Played extends Run>(contest: Contest<Scene, Played>): Entry[] {
  const { scene, setting } = contest;
  // Where Twill itself passes the limit, the peers may pass it as far.
  const own = play(contest, contest.twill(scene)).fault;
  const limit = Math.max(contest.quality[1], own);
  const all: Entry[] = [
    { engine: 'Twill', setting, play: () => play(contest, contest.twill(scene)) },
    {
      engine: 'Twill, native',
      setting: `${setting}, ${contest.native(scene).kernel}`,
      play: () => contest.native(scene),
    },
  ];
  for (const engine of [tunedTwill, rapier, jolt])
    for (const { name, start } of contest.variants(engine)) {
      const key = [contest.title, limit.toPrecision(2), engine.name, name(1)].join('; ');
      const effort = (cache[key] ??= leastEffort(
        (tried) => play(contest, start(scene, tried), limit).fault <= limit,
      ));
      writeFileSync(cachePath, JSON.stringify(cache, null, 1));
      if (effort)
        all.push({
          engine: engine.name,
          setting: name(effort),
          play: () => play(contest, start(scene, effort)),
        });
      else console.log(`${engine.name} does not hold at ${name(MOST_EFFORT)}.`);
    }
  return all;
}

/** Engines take turns, and each step counts at its least over the repeats. */
function hold<Scene, Played extends Run>(contest: Contest<Scene, Played>): void {
  const [faultName, limit] = contest.quality;
  console.log(`\n${contest.title}; ${faultName} under ${limit}`);
  const rows = entries(contest).map((entry) => ({ entry, ...entry.play() }));
  for (let repeat = 1; repeat < Number(options.repeats); repeat++)
    for (const row of rows.filter(({ seconds }) => sum(seconds) < LONG_RUN))
      row.seconds = row.entry
        .play()
        .seconds.map((seconds, i) => Math.min(seconds, row.seconds[i] ?? 0));
  const mean = (seconds: number[] = []) => sum(seconds) / seconds.length;
  const rounded = (value: number) => Number(value.toPrecision(3));
  console.table(
    rows.map(({ entry: { engine, setting }, seconds, fault }) => ({
      engine,
      setting,
      ...(fault !== undefined && { [faultName]: rounded(fault) }),
      'ms a step': rounded(1000 * mean(seconds)),
      'over Twill': rounded(mean(seconds) / mean(rows[0]?.seconds)),
    })),
  );
}

function garment(quality: Quality, strainLimit: number): void {
  const scene = { ...(options.small ? skirt(16, 6, 10) : skirt(56, 24, 100)), quality };
  const { edges } = springs(scene);
  const strain = (now: ArrayLike<number>, a: number, b: number) =>
    Math.max(distance(now, a, b) / distance(scene.positions, a, b) - 1, 0);
  hold({
    title: `A skirt of ${scene.positions.length / 3} vertices round two legs`,
    scene,
    frames: scene.poses.length,
    quality: ['mean strain, %', strainLimit],
    setting: quality,
    fault: (now) => (100 * sum(edges.map(([a, b]) => strain(now, a, b)))) / edges.length,
    before: (run: GarmentRun, frame) => run.move(scene.poses[frame] ?? scene.start),
    twill: twillGarment,
    native: nativeGarment,
    variants: (engine) => engine.garment,
  });
}

function pile(): void {
  const scene = options.small ? pyramid(2, 10) : pyramid(10, 90);
  const start = scene.boxes.flatMap(({ position }) => position);
  hold({
    title: `A pyramid of ${scene.boxes.length} boxes`,
    scene,
    frames: scene.frames,
    setting: 'default',
    quality: ['worst move, mm', 20],
    fault: (now) => 1000 * Math.max(...start.map((at, i) => Math.abs((now[i] ?? NaN) - at))),
    twill: twillPile,
    native: nativePile,
    variants: (engine) => engine.pile,
  });
}

await init();
console.log(`${cpus()[0]?.model ?? 'This processor'}, Node ${process.versions.node}, one thread`);
const scenes = Object.entries({
  garment: () => garment('default', 1),
  stiff: () => garment('stiff', 0.1),
  pile,
}).filter(([name]) => name === (options.scene ?? name));
if (!scenes.length) throw new Error('--scene is garment, stiff or pile');
for (const [, scene] of scenes) scene();
process.exit(); // Jolt's idle workers would keep Node running
