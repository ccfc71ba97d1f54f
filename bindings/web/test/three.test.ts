import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  Box3,
  BufferGeometry,
  Group,
  Mesh,
  PlaneGeometry,
  SphereGeometry,
  Vector3,
  type SkinnedMesh,
} from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { characterGlb } from './files.js';
import { allNear, DT, near, newPhysics, range, steps } from './support.js';

const boundsOf = (mesh: Mesh) => new Box3().setFromObject(mesh, true);
const pointsOf = (mesh: Mesh) =>
  range(mesh.geometry.getAttribute('position').count).map((i) =>
    mesh.localToWorld(mesh.getVertexPosition(i, new Vector3())),
  );
const level = () => new PlaneGeometry(1, 1, 10, 10).rotateX(-Math.PI / 2);

test('a mesh under a scaled parent hangs at its true size, and its geometry is left alone', async (t) => {
  const physics = await newPhysics(t);
  const geometry = level();
  const mesh = new Mesh(geometry);
  new Group().add(mesh).translateY(3).scale.setScalar(2);
  const cloth = physics.cloth(mesh, { pins: ({ z }) => z < -0.99, linearDamping: 4 });
  await steps(physics, 150);
  near(boundsOf(mesh).max.y, 3, 1e-4);
  near(boundsOf(mesh).min.y, 1, 0.03);
  allNear(
    pointsOf(mesh).flatMap((point) => point.toArray()),
    await cloth.call('positions'),
    1e-5,
  );
  assert.deepEqual(geometry.getAttribute('position').array, level().getAttribute('position').array);
});

test('a mesh with no index is welded, and a collider follows its object', async (t) => {
  const physics = await newPhysics(t);
  const [mesh, ball] = [
    new Mesh(level().toNonIndexed()).translateY(0.31),
    new Mesh(new SphereGeometry(0.3)),
  ];
  physics.cloth(mesh, { fabric: 'cotton' });
  physics.collider(ball, { friction: 1 });
  await steps(physics, 60, (time) => (ball.position.y = 0.2 * time * time));
  near(boundsOf(mesh).max.y, 0.5, 0.02);
  assert.ok(boundsOf(mesh).min.y > -0.25);
});

for (const skinned of [true, false])
  test(`a character from GLTFLoader wears a skirt that ${skinned ? 'has' : 'lacks'} a skin`, async (t) => {
    const physics = await newPhysics(t);
    const { scene } = await new GLTFLoader().parseAsync(await characterGlb(), '');
    const [body, given, hips] = ['body', 'skirt', 'hips'].map((name) =>
      scene.getObjectByName(name),
    ) as [SkinnedMesh, SkinnedMesh, Group];
    scene.updateMatrixWorld();
    const garment = skinned
      ? given
      : new Mesh(
          new BufferGeometry().setFromPoints(pointsOf(given)).setIndex(given.geometry.index),
        );
    physics.collider(body);
    const skirt = await physics.wear(body, garment, { fabric: 'cotton', linearDamping: 2 }).ready;
    await steps(
      physics,
      120,
      (time) => (hips.position.x = 50 * (1 - Math.cos(Math.PI * Math.min(time, 1)))),
    );
    const points = pointsOf(skirt.object);
    allNear(points[0]?.toArray() ?? [], [1, 0.95, 0.13], 1e-4);
    near(boundsOf(skirt.object).min.y, 0.53, 0.03);
    assert.ok(
      points.every(({ x, z }) => Math.hypot(x - 1, z) > 0.095 && Math.hypot(x - 1, z) < 0.35),
    );
  });

test('calls wait their turn behind the making, and a refusal reaches them', async (t) => {
  const physics = await newPhysics(t);
  const good = physics.cloth(new Mesh(level()));
  assert.equal(await good.call('vertexCount'), 121);
  const mesh = new Mesh(level());
  const { geometry } = mesh;
  const bad = physics.cloth(mesh, { fabric: 'tinfoil' });
  await Promise.all([
    assert.rejects(bad.ready, /tinfoil/),
    assert.rejects(bad.call('pin', [0]), /no object/),
  ]);
  assert.equal(mesh.geometry, geometry);
  await good.remove();
  await assert.rejects(good.call('pin', [0]), /no object/);
  await physics.step();
});

test('update takes whole steps, one batch at a time, and drops a long wait', async (t) => {
  const physics = await newPhysics(t);
  assert.equal(await physics.update(0.3 * DT), 0);
  assert.equal(await physics.update(0.7 * DT), 1);
  assert.deepEqual(await Promise.all([physics.update(100), physics.update(0)]), [2, 0]);
  assert.equal(await physics.world.call('stepCount'), 3);
});
