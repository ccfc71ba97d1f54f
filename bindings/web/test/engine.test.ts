import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  Binding,
  fabric,
  fabricPresets,
  grid,
  memoryBytes,
  Pattern,
  TwillError,
  World,
  type Cloth,
} from 'twill-physics';
import { allNear, DT, G, near, newWorld, range, run } from './support.js';

const sheet = (y = 0, side = 8) => grid({ columns: side, rows: side, corner: [0, y, 0] });
const heights = (cloth: Cloth) => cloth.positions().filter((_, i) => i % 3 === 1);

test('a call before init says what to do', () => {
  assert.throws(() => new World(), /await init\(\) first/);
});

test('free cloth falls at g', async (t) => {
  const world = await newWorld(t);
  const cloth = world.addCloth(sheet());
  run(world, 30);
  near(world.time, 0.5, 1e-6);
  assert.equal(world.stepCount, 30);
  near(cloth.velocities()[1], -G * 0.5, 0.02);
  allNear(heights(cloth), range(64).fill(-G * 0.125), 0.05);
});

test('a floor bears the weight of cloth that rests on it', async (t) => {
  const world = await newWorld(t);
  const floor = world.addCollider({ shape: 'plane' });
  const cloth = world.addCloth({ ...sheet(0.01), fabric: { density: 0.3 } });
  run(world, 60);
  near(floor.load().force[1], -0.3 * G, 0.03 * G);
  const contacts = world.clothContacts();
  assert.ok(
    contacts.length >= 32 && contacts.every((c) => c.cloth === cloth && c.collider === floor),
  );
  assert.deepEqual(cloth.health().warnings, []);
});

test('paint changes the weight, and a mask lets vertices through', async (t) => {
  const world = await newWorld(t);
  const floor = world.addCollider({ shape: 'plane' });
  const cloth = world.addCloth({ ...sheet(0.01), fabric: { density: 0.3 } });
  cloth.paint('density', 2);
  run(world, 60);
  near(floor.load().force[1], -0.6 * G, 0.06 * G);
  cloth.setVertexLayers(new Uint32Array(64));
  run(world, 20);
  assert.ok(heights(cloth).every((y) => y < -0.3));
});

test('a rope carries a sheet that is attached to it, and its pin bears both', async (t) => {
  const world = await newWorld(t);
  const positions = range(11).flatMap((i) => [0, 1 - i / 10, 0]);
  const rope = world.addRope({ positions, density: 0.1 }, { linearDamping: 5 });
  const cloth = world.addCloth(sheet(), { linearDamping: 5 });
  const spot = (v: number) => ({ vertices: [v, v, v], weights: [1, 0, 0] });
  rope.pin([0]);
  rope.attach(cloth, [{ spot: spot(10), otherSpot: spot(0) }]);
  run(world, 240);
  near(rope.pinForces([0])[1], -0.3 * G, 0.03 * G);
  near(heights(cloth)[0], 0, 0.03);
  assert.equal(rope.rotations().length, 44);
});

test('pins go where they are sent, and let go', async (t) => {
  const world = await newWorld(t);
  const cloth = world.addCloth(sheet());
  cloth.pin([0]);
  cloth.movePins([0], [0.01, 0.02, 0.03]);
  run(world, 5);
  allNear(cloth.positions().subarray(0, 3), [0.01, 0.02, 0.03], 1e-6);
  cloth.unpin([0]);
  run(world, 20);
  assert.ok((heights(cloth)[0] ?? 0) < -0.1);
});

test('a cast finds the point, and an impulse there gives its momentum', async (t) => {
  const world = await newWorld(t, { gravity: [0, 0, 0] });
  const cloth = world.addCloth(sheet(1));
  assert.equal(world.castCloth({ origin: [2, 3, 0.4], direction: [0, -1, 0] }), null);
  const hit = world.castCloth({ origin: [0.3, 3, 0.4], direction: [0, -1, 0] });
  assert.equal(hit?.cloth, cloth);
  near(hit.distance, 2, 1e-5);
  allNear(hit.point, [0.3, 1, 0.4], 1e-5);
  cloth.applyImpulse(hit.spot, [0, -0.01, 0]);
  // Each inner vertex of this grid carries about 1/49 of the sheet.
  const momentum = cloth.velocities().reduce((sum, v) => sum + (v * cloth.mass) / 49, 0);
  near(momentum, -0.01, 0.004);
  assert.equal(world.lines(['edge']).length, 2 * 8 * 7 + 7 * 7);
});

test('a snapshot replays to the bit, and a damaged one changes nothing', async (t) => {
  const world = await newWorld(t);
  world.addCloth({ ...sheet(), fabric: 'silk' }, { selfContact: true }).pin([0, 7]);
  run(world, 10);
  const snapshot = world.save();
  run(world, 10);
  const later = world.hash();
  assert.throws(() => world.restore(snapshot.subarray(0, 100)), { status: 'badData' });
  assert.equal(world.hash(), later);
  world.restore(snapshot);
  assert.notEqual(world.hash(), later);
  run(world, 10);
  assert.equal(world.hash(), later);
});

test('a saved pattern gives the same cloth, and outlives its handle', async (t) => {
  const [first, second] = [await newWorld(t), await newWorld(t)];
  const baked = Pattern.mesh({ ...sheet(), fabric: 'denim', clamped: range(16) });
  const loaded = Pattern.load(baked.save());
  first.addCloth(baked);
  second.addCloth(loaded);
  baked.free();
  loaded.free();
  run(first, 5);
  run(second, 5);
  assert.equal(first.hash(), second.hash());
});

test('a binding carries a finer mesh along', async (t) => {
  const world = await newWorld(t);
  const pattern = Pattern.mesh(sheet());
  const cloth = world.addCloth(pattern);
  const binding = new Binding(pattern, [0.33, 0.01, 0.47]);
  cloth.teleport({ translation: [1, 2, 3] });
  allNear(binding.apply(cloth), [1.33, 2.01, 3.47], 1e-5);
  binding.free();
  pattern.free();
});

test('settings and fabrics change only what is named', async (t) => {
  const cloth = (await newWorld(t)).addCloth(sheet(), { tethers: true });
  cloth.set({ quality: 'stiff' });
  assert.deepEqual([cloth.settings().quality, cloth.settings().tethers], ['stiff', true]);
  assert.ok(fabricPresets().includes('cotton'));
  assert.deepEqual(fabric({ preset: 'cotton', density: 0.5 }), {
    ...fabric('cotton'),
    density: 0.5,
  });
});

test('warnings come with their text', async (t) => {
  const world = await newWorld(t);
  const cloth = world.addCloth(sheet());
  world.step(5);
  assert.match(cloth.health().warnings.find(({ kind }) => kind === 'cutShort')?.text ?? '', /step/);
});

test('a refused call throws its cause, and changes nothing', async (t) => {
  const world = await newWorld(t);
  const cloth = world.addCloth(sheet());
  const before = world.save();
  const refusals: [() => unknown, RegExp][] = [
    [() => world.step(NaN), /dt|step/],
    [() => cloth.pin([0, 64]), /64/],
    [() => cloth.pin([-1]), /whole number/],
    [() => cloth.pin([0.5]), /whole number/],
    [() => cloth.pin(3 as never), /must be an array/],
    [() => cloth.setPositions(new Float32Array(3)), /positions has 3 items, and needs 192/],
    [() => cloth.positions(new Float32Array(3)), /needs 192/],
    [() => cloth.positions(new Float64Array(192) as never), /Float32Array/],
    [() => cloth.set({ quality: 'best' as never }), /one of fast, default/],
    [() => cloth.set({ selfContacts: true } as never), /selfContacts is not an option/],
    [() => world.addCloth({ ...sheet(), fabric: 'tinfoil' }), /tinfoil/],
    [() => world.addCloth({ positions: [0, 0, 0, 1], triangles: [] }), /not 3 for each/],
    [() => world.addCloth({ ...sheet(), triangles: [0, 1, 99] }), /99/],
    [() => world.addCollider({ shape: 'sphere', radius: -1 }), /radius/],
    [() => world.castCloth({ cloth: world }), /must be a cloth/],
  ];
  for (const [refused, cause] of refusals)
    assert.throws(
      refused,
      (error) => error instanceof TwillError && cause.test(error.message),
      String(refused),
    );
  assert.deepEqual(world.save(), before);
});

test('a freed handle throws, even when its address is used again', async (t) => {
  const world = await newWorld(t);
  const old = world.addCloth(sheet());
  old.free();
  const fresh = world.addCloth(sheet());
  const floor = world.addCollider({ shape: 'plane' });
  for (const use of [() => old.pin([0]), () => old.free(), () => world.castCloth({ cloth: old })])
    assert.throws(use, { status: 'freed', message: 'this cloth has been freed' });
  assert.equal(fresh.positions().length, 192);
  world.free();
  for (const use of [
    () => fresh.positions(),
    () => floor.load(),
    () => world.step(DT),
    () => world.free(),
  ])
    assert.throws(use, { status: 'freed' });
});

test('results are copies, which outlast growth of the memory', async (t) => {
  const world = await newWorld(t);
  const cloth = world.addCloth(sheet(2));
  const [positions, bytes] = [cloth.positions(), memoryBytes()];
  const large = await newWorld(t);
  const pattern = Pattern.mesh(sheet(0, 64));
  while (memoryBytes() === bytes) large.addCloth(pattern);
  pattern.free();
  allNear(positions, sheet(2).positions, 1e-6);
  assert.deepEqual(cloth.positions(), positions);
});
