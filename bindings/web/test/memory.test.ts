/* Alone in its process, so that no other test has left room in the memory. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { grid, init, memoryBytes, World } from 'twill-physics';
import { DT } from './support.js';

/** Gives the address that the world had. Anything that an earlier one leaked would move it. */
function useWorld(): unknown {
  const world = new World();
  world.addCollider({ shape: 'plane' });
  const cloth = world.addCloth(grid({ columns: 6, rows: 6, corner: [0, 0.002, 0] }), {
    selfContact: true,
  });
  assert.throws(() => cloth.pin([99]));
  const body = world.addBody({
    parts: { shape: 'box', halfSize: [0.1, 0.1, 0.1] },
    position: [3, 0.1, 0],
  });
  world.addJoint({ type: 'point', a: body });
  world.step(DT);
  world.restore(world.save());
  const address: unknown = Reflect.get(world, 'address');
  world.free();
  return address;
}

test('making and freeing 1,000 worlds does not grow memory', async () => {
  await init();
  useWorld();
  const [address, bytes] = [useWorld(), memoryBytes()];
  for (let i = 0; i < 1000; i++) useWorld();
  assert.equal(memoryBytes(), bytes);
  assert.equal(typeof address, 'number');
  assert.equal(useWorld(), address);
});
