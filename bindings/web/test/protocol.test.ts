import assert from 'node:assert/strict';
import { test } from 'node:test';
import { grid, Report, ReportType, Simulation } from 'twill-physics';
import { nativeGarment } from '../bench/native.js';
import { skirt } from '../bench/scenes.js';
import { allNear, call, newSimulation, range, step } from './support.js';

const mesh = grid({ columns: 6, rows: 6 });

for (const worker of [true, false]) {
  const where = worker ? 'in a worker' : 'on the main thread';

  test(`a skirt ${where} has the native library's bits`, async (t) => {
    const scene = skirt(24, 10, 70, true);
    const { positions, triangles, pins, leg } = scene;
    const simulation = await newSimulation(t, { worker });
    await simulation.send({
      cmd: 'addCloth',
      params: { id: 1, mesh: { positions, triangles }, pins, settings: { selfContact: true } },
    });
    const capsule = {
      shape: 'capsule',
      radius: leg.radius,
      a: [0, -leg.halfLength, 0],
      b: [0, leg.halfLength, 0],
    } as const;
    for (const [i, transform] of scene.start.legs.entries())
      await simulation.send({ cmd: 'addCollider', params: { id: 2 + i, ...capsule, transform } });
    // None of these waits for the one before.
    await Promise.all(
      scene.poses.flatMap((pose) => [
        call(simulation, 1, 'movePins', pins, pose.pins),
        ...pose.legs.map((place, i) => call(simulation, 2 + i, 'move', place)),
        step(simulation),
      ]),
    );
    assert.equal(await call(simulation, 0, 'hash'), nativeGarment(scene).hash);
    assert.notEqual(((await call(simulation, 0, 'clothContacts')) as unknown[]).length, 0);
  });

  test(`a report of cloth ${where} holds what the engine has`, async (t) => {
    const simulation = await newSimulation(t, { worker });
    await simulation.send({ cmd: 'addCloth', params: { id: 77, mesh, pins: [0] } });
    const report = (await step(simulation)).reports.find(({ name }) => name === 'cloth');
    assert.equal(report?.name, 'cloth');
    assert.deepEqual([...report.data.subarray(0, 4)], [ReportType.cloth, 36, 3, 77]);
    assert.equal(report.data.length, 4 + 36 * 6);
    for (const field of ['position', 'normal'] as const)
      allNear(
        range(36).flatMap((i) => [...report.get(i, field)]),
        (await call(simulation, 77, `${field}s`)) as Float32Array,
        0,
      );
  });

  test(`every refused command ${where} says why, and the next one runs`, async (t) => {
    const simulation = await newSimulation(t, { worker });
    await simulation.send({ cmd: 'addCloth', params: { id: 1, mesh } });
    const refusals: [unknown, RegExp][] = [
      [{ cmd: 'fly' }, /fly is not a command/],
      [null, /not a command/],
      [{ cmd: 'step' }, /dt must be a number/],
      [{ cmd: 'addCloth', params: { id: 1, mesh } }, /id 1 is taken/],
      [{ cmd: 'addCloth', params: { id: 2 ** 24 + 1, mesh } }, /id must be/],
      [{ cmd: 'addCloth', params: { id: 2, mesh, pins: [36] } }, /36/],
      [{ cmd: 'call', params: { id: 2, method: 'pin', args: [[0]] } }, /no object with id 2/],
      [{ cmd: 'call', params: { id: 1, method: 'explode' } }, /no method explode/],
      [{ cmd: 'drag', params: { point: [0, 0, 0] } }, /nothing is grabbed/],
      [{ cmd: 'remove', params: { id: 9 } }, /no object with id 9/],
    ];
    for (const [command, cause] of refusals)
      await assert.rejects(simulation.send(command as never), cause);
    assert.equal((await step(simulation)).reports.filter(({ name }) => name === 'cloth').length, 1);
  });

  test(`freeing a simulation ${where} rejects what waits, and what follows`, async () => {
    const simulation = await Simulation.create({ worker });
    const waiting = step(simulation);
    simulation.free();
    await assert.rejects(waiting, { status: 'freed' });
    await assert.rejects(step(simulation), { status: 'freed' });
    await assert.rejects(Simulation.create({ worker, gravity: [0, NaN, 0] }), /gravity/);
  });
}

test('buffers are transferred to the worker, and used again', async (t) => {
  const simulation = await newSimulation(t);
  await simulation.send({ cmd: 'addCloth', params: { id: 1, mesh } });
  await simulation.send({
    cmd: 'addCloth',
    params: { id: 2, mesh: grid({ columns: 9, rows: 9 }) },
  });
  const { reports } = await step(simulation);
  const large = reports.filter(({ id }) => id === 2);
  await simulation.send({ cmd: 'remove', params: { id: 2 } });
  simulation.recycle(large);
  const later = await step(simulation);
  assert.equal(large[0]?.data.buffer.byteLength, 0);
  assert.ok(later.reports.some(({ data }) => data.buffer.byteLength === 4 * (4 + 81 * 6)));
});

test('objects cross the protocol as references', async (t) => {
  const simulation = await newSimulation(t);
  await simulation.send({ cmd: 'addCloth', params: { id: 5, mesh } });
  const hit = await call(simulation, 0, 'castCloth', {
    cloth: { ref: 5 },
    origin: [0.5, 1, 0.5],
    direction: [0, -1, 0],
  });
  assert.deepEqual((hit as { cloth: unknown }).cloth, { ref: 5 });
});

test('a hand carries cloth, cannot tear it from its pins, and lets go', async (t) => {
  const simulation = await newSimulation(t);
  await simulation.send({ cmd: 'addCloth', params: { id: 1, mesh, pins: [0] } });
  await simulation.send({ cmd: 'grab', params: { id: 1, point: [1, 0, 1] } });
  const dragTo = async (point: number[]) => {
    await simulation.send({ cmd: 'drag', params: { point } });
    await Promise.all(range(90).map(() => step(simulation)));
    return ((await call(simulation, 1, 'positions')) as Float32Array).subarray(-3);
  };
  allNear(await dragTo([0.5, 0.5, 0.5]), [0.5, 0.5, 0.5], 1e-3);
  const reach = Math.hypot(...(await dragTo([30, 0, 30])));
  assert.ok(reach > 1.35 && reach < 1.1 * Math.SQRT2, `the far corner is ${reach} m from the pin`);
  await simulation.send({ cmd: 'release', params: {} });
  await Promise.all(range(30).map(() => step(simulation)));
  assert.ok((((await call(simulation, 1, 'positions')) as Float32Array).at(-2) ?? 0) < -0.5);
});

test('a report of an unknown type is refused', () => {
  assert.throws(() => Report.read(Float32Array.of(99, 0, 3, 0)), /99 is not the type of a report/);
});
