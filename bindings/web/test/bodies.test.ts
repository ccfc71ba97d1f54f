import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  Box3,
  BoxGeometry,
  Group,
  IcosahedronGeometry,
  Mesh,
  Object3D,
  Quaternion,
  Vector3,
} from 'three';
import { ReportType, type WorldEvent } from 'twill-physics';
import { nativePile } from '../bench/native.js';
import {
  allNear,
  call,
  DT,
  G,
  near,
  newPhysics,
  newSimulation,
  newWorld,
  range,
  run,
  step,
  steps,
} from './support.js';

const ball = { shape: 'sphere', radius: 0.1 } as const;
const on = (n: number, axis: number, value: number) =>
  range(n).map((i) => (i === axis ? value : 0));

test('a box takes its mass from its size, and an impulse gives it momentum', async (t) => {
  const world = await newWorld(t, { gravity: [0, 0, 0] });
  const body = world.addBody({ parts: { shape: 'box', halfSize: [0.1, 0.2, 0.3] }, density: 500 });
  near(body.info().mass, 24, 1e-4);
  body.addImpulse([48, 0, 0]);
  run(world, 60);
  allNear(body.state().position, [2, 0, 0], 1e-3);
  assert.throws(() => body.addForce([1, 2]), /force has 2 items, and needs 3/);
  assert.throws(() => world.addBody({ parts: { shape: 'sphere', radius: 0 } }), /radius/);
});

test('a joint bears its load, and is freed with its body', async (t) => {
  const world = await newWorld(t);
  const body = world.addBody({ parts: ball, mass: 2, position: [0, -1, 0] });
  const joint = world.addJoint({ type: 'point', a: body });
  run(world, 60);
  allNear(joint.state().force, [0, 2 * G, 0], 0.2);
  body.free();
  assert.throws(() => joint.state(), { status: 'freed' });
  run(world, 1);
});

test('a cast finds a body in 4D', async (t) => {
  const world = await newWorld(t, { dimensions: 4 });
  const body = world.addBody({ parts: ball, position: [0, 0, 0, 2] });
  assert.equal(world.castBodies({ direction: on(4, 0, 1) }), null);
  const hit = world.castBodies({ direction: on(4, 3, 1) });
  assert.equal(hit?.body, body);
  allNear([...Array.from(hit.point), ...Array.from(hit.normal)], [0, 0, 0, 1.9, 0, 0, 0, -1], 1e-3);
});

test('a body hangs from a rope that is pinned to it', async (t) => {
  const world = await newWorld(t);
  const body = world.addBody({ parts: ball, mass: 0.2, position: [0, -0.1, 0] });
  const rope = world.addRope({ positions: range(11).flatMap((i) => [0, 1 - i / 10, 0]) });
  rope.pin([0]);
  rope.pinToBody([10], body);
  run(world, 60);
  near(body.state().position[1], -0.1, 0.03);
  rope.pinToBody([10], null);
  run(world, 30);
  assert.ok((body.state().position[1] ?? 0) < -1);
});

test('a motor turns a hinge at the speed that it is given', async (t) => {
  const world = await newWorld(t, { dimensions: 4 });
  const body = world.addBody({ parts: ball, mass: 1 });
  const hinge = world.addJoint({
    type: 'hinge',
    a: body,
    axes: [on(4, 0, 1), on(4, 3, 1)],
    maxMotorTorque: 10,
  });
  hinge.set({ motorSpeed: 2 });
  run(world, 30);
  allNear(body.state().spin, on(6, 2, 2), 0.01);
});

// The strides are id + position + rotor + velocity + spin, and two ids + normal + point + depth.
for (const [n, bodyStride, collisionStride] of [
  [2, 8, 7],
  [3, 14, 9],
  [4, 23, 11],
  [5, 37, 13],
  [6, 60, 15],
] as const) {
  test(`reports in ${n} dimensions`, async (t) => {
    const simulation = await newSimulation(t, { dimensions: n, worker: n === 4 });
    await simulation.send({ cmd: 'watch', params: { collisions: true } });
    await simulation.send({ cmd: 'addCollider', params: { id: 3, shape: 'plane' } });
    await simulation.send({
      cmd: 'addBody',
      params: { id: 8, parts: ball, position: on(n, 1, 0.1) },
    });
    const spin = on((n * (n - 1)) / 2, 0, 3);
    await simulation.send({
      cmd: 'addBody',
      params: {
        id: 9,
        parts: ball,
        position: on(n, 1, 5),
        velocity: on(n, 0, 6),
        spin,
        gravityScale: 0,
      },
    });
    await Promise.all(range(9).map(() => step(simulation)));
    const [bodies, collisions] = (await step(simulation)).reports;
    assert.ok(bodies?.name === 'bodies' && collisions?.name === 'collisions');
    assert.deepEqual([bodies.data[0], bodies.data.length], [ReportType.bodies, 4 + 2 * bodyStride]);
    const rotor = [Math.cos(15 * DT), -Math.sin(15 * DT), ...range(2 ** (n - 1) - 2).fill(0)];
    allNear(
      bodies.data.subarray(4 + bodyStride),
      [9, ...on(n, 1, 5).with(0, 1), ...rotor, ...on(n, 0, 6), ...spin],
      2e-3,
    );
    allNear(
      collisions.data,
      [ReportType.collisions, 1, n, 0, 8, 3, ...on(n, 1, 1), ...range(n + 1).fill(0)],
      3e-3,
    );
    assert.equal(collisions.stride, collisionStride);
  });
}

for (const worker of [true, false])
  for (const n of [3, 4])
    test(`tumbling boxes in ${n}D ${worker ? 'in a worker' : 'on the main thread'} have the native library's bits`, async (t) => {
      const boxes = range(6).map((i) => ({
        position: on(n, 1, 0.3 + 0.5 * i).with(0, 0.05 * i),
        spin: range((n * (n - 1)) / 2).map((k) => Math.sin(i + k)),
      }));
      const pile = {
        dimensions: n,
        halfSize: range(n).map((i) => 0.1 + 0.02 * i),
        boxes,
        frames: 60,
      };
      const simulation = await newSimulation(t, { dimensions: n, worker });
      await simulation.send({ cmd: 'addCollider', params: { id: 99, shape: 'plane' } });
      for (const [i, box] of boxes.entries())
        await simulation.send({
          cmd: 'addBody',
          params: { id: i + 1, parts: { shape: 'box', halfSize: pile.halfSize }, ...box },
        });
      await Promise.all(range(pile.frames).map(() => step(simulation)));
      assert.equal(await call(simulation, 0, 'hash'), nativePile(pile).hash);
    });

test('a joint that cannot be built, one that breaks, and a touch each send an event', async (t) => {
  const simulation = await newSimulation(t);
  const events: WorldEvent[] = [];
  simulation.onEvent((event) => events.push(event));
  await simulation.send({ cmd: 'addCollider', params: { id: 9, shape: 'plane' } });
  await simulation.send({
    cmd: 'addBody',
    params: { id: 1, parts: ball, mass: 10, position: [0, 0.3, 0], events: true },
  });
  await assert.rejects(
    simulation.send({ cmd: 'addJoint', params: { id: 2, type: 'hinge', a: 1 } }),
    /ax[ie]s/,
  );
  await assert.rejects(
    simulation.send({ cmd: 'addJoint', params: { id: 3, type: 'point', a: 1, b: 7 } }),
    /no object with id 7/,
  );
  await simulation.send({
    cmd: 'addJoint',
    params: { id: 4, type: 'point', a: 1, anchor: [0, 1, 0], breakForce: 50 },
  });
  await Promise.all(range(30).map(() => step(simulation)));
  const told = events.map(
    (event) => `${event.event} ${'id' in event ? event.id : [event.a, event.b].join()}`,
  );
  assert.deepEqual(told.slice(0, 4), [
    'jointFailed 2',
    'jointFailed 3',
    'jointBroke 4',
    'touchBegan 1,9',
  ]);
});

test('a mesh turns as its body does, under a parent that is turned too', async (t) => {
  const physics = await newPhysics(t, { gravity: [0, 0, 0] });
  const mesh = new Mesh(new BoxGeometry());
  new Group().rotateX(1).translateY(2).add(mesh);
  const start = mesh.getWorldQuaternion(new Quaternion());
  const place = mesh.getWorldPosition(new Vector3());
  const axis = new Vector3(1, 2, 3).normalize();
  await physics.body(mesh, { angularVelocity: axis.toArray(), velocity: [1, 0, 0] }).ready;
  await steps(physics, 60);
  near(
    mesh
      .getWorldQuaternion(new Quaternion())
      .angleTo(new Quaternion().setFromAxisAngle(axis, 1).multiply(start)),
    0,
    2e-3,
  );
  allNear(mesh.getWorldPosition(new Vector3()).sub(place).toArray(), [1, 0, 0], 1e-3);
});

test('a scaled box and a hull rest on a floor, and a hand lifts one', async (t) => {
  const physics = await newPhysics(t);
  physics.collider(new Object3D(), { shape: 'plane' });
  const [box, hull] = [
    new Mesh(new BoxGeometry()).translateY(0.3),
    new Mesh(new IcosahedronGeometry(0.2)).translateX(2).translateY(0.3),
  ];
  box.scale.setScalar(0.4);
  const link = physics.body(box);
  physics.body(hull);
  await steps(physics, 60);
  near(box.position.y, 0.2, 0.005);
  near(hull.position.y, 0.165, 0.012); // between the radii to a face and to an edge
  await physics.grab(link, box.position);
  await physics.drag(new Vector3(0.5, 1, 0));
  await steps(physics, 120);
  allNear(box.position.toArray(), [0.5, 1, 0], 0.06);
});

test('above 4D a mesh shows the first three axes', async (t) => {
  const physics = await newPhysics(t, { dimensions: 5, gravity: [0, 0, 0, 0, 0] });
  const mesh = new Mesh();
  physics.body(mesh, {
    parts: { shape: 'box', halfSize: [0.1, 0.2, 0.3, 0.4, 0.5] },
    velocity: [1, 2, 3, 4, 5],
  });
  await steps(physics, 60);
  const { min, max } = new Box3().setFromObject(mesh, true);
  allNear([...min, ...max], [0.9, 1.8, 2.7, 1.1, 2.2, 3.3], 2e-3);
});

test('in 4D a mesh shows the slice', async (t) => {
  const physics = await newPhysics(t, { dimensions: 4 });
  const mesh = new Mesh();
  await physics.body(mesh, { parts: { shape: 'sphere', radius: 0.5 } }).ready;
  await physics.setSlice(0.3);
  near(new Box3().setFromObject(mesh, true).max.y, 0.4, 0.01);
  await physics.setSlice(0.6);
  assert.equal(mesh.geometry.drawRange.count, 0);
});
