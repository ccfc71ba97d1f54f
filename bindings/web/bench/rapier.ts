/* Rapier's SIMD build. */
import Rapier from '@dimforge/rapier3d-simd-compat';
import { FRICTION, springs, THICKNESS, type Engine, type GarmentRun, type Run } from './engine.js';
import { STEP, type Garment, type Pile } from './scenes.js';

await Rapier.init();

const vector = ([x = 0, y = 0, z = 0]: Iterable<number>) => ({ x, y, z });
const quaternion = ([x = 0, y = 0, z = 0, w = 1]: number[]) => ({ x, y, z, w });

function newWorld(substeps: number) {
  const world = new Rapier.World(vector([0, -9.81, 0]));
  return Object.assign(world, { timestep: STEP, numSolverIterations: substeps });
}

function garment(scene: Garment, substeps: number, sweeps: number): GarmentRun {
  const world = newWorld(substeps);
  const { masses, meanMass, edges, wings, bendStiffness } = springs(scene);
  const material = new Rapier.SoftBodyMaterial();
  material.edgeSoftness = { naturalFrequency: 1e5, dampingRatio: 1 };
  material.bendSoftness = {
    naturalFrequency: Math.sqrt((2 * bendStiffness) / meanMass) / (2 * Math.PI),
    dampingRatio: 0.1,
  };
  const cloth = world.createSoftBody(
    new Rapier.SoftBodyDesc(scene.positions)
      .setMaterial(material)
      .setMasses(masses)
      .setEdges(edges.flat())
      .setBendEdges(wings.flat())
      .setSurface(scene.triangles)
      .setSurfaceCollider(Rapier.ColliderDesc.ball(1).setFriction(FRICTION))
      .setParticleRadius(THICKNESS / 2)
      .setPinnedParticles(scene.pins)
      .setAdditionalPgsIterations(sweeps - 1)
      .setCanSleep(false),
  );
  const legs = scene.start.legs.map(({ translation, rotation }) => {
    const body = world.createRigidBody(
      Rapier.RigidBodyDesc.kinematicPositionBased()
        .setTranslation(...translation)
        .setRotation(quaternion(rotation)),
    );
    world.createCollider(
      Rapier.ColliderDesc.capsule(scene.leg.halfLength, scene.leg.radius).setFriction(FRICTION),
      body,
    );
    return body;
  });
  return {
    move(pose) {
      for (const [i, pin] of scene.pins.entries())
        cloth.setParticleKinematicTarget(pin, vector(pose.pins.subarray(3 * i)));
      for (const [i, { translation, rotation }] of pose.legs.entries()) {
        legs[i]?.setNextKinematicTranslation(vector(translation));
        legs[i]?.setNextKinematicRotation(quaternion(rotation));
      }
    },
    step: () => world.step(),
    positions: () => cloth.particlePositions(),
    free: () => world.free(),
  };
}

function pile({ halfSize, boxes }: Pile, substeps: number, stiffer: number): Run {
  const world = newWorld(substeps);
  if (stiffer) world.integrationParameters.contact_natural_frequency = stiffer * substeps;
  world.createCollider(
    Rapier.ColliderDesc.cuboid(100, 1, 100).setTranslation(0, -1, 0).setFriction(FRICTION),
  );
  const half = vector(halfSize);
  const bodies = boxes.map(({ position }) => {
    const { x, y, z } = vector(position);
    const body = world.createRigidBody(
      Rapier.RigidBodyDesc.dynamic().setTranslation(x, y, z).setCanSleep(false),
    );
    world.createCollider(
      Rapier.ColliderDesc.cuboid(half.x, half.y, half.z).setDensity(1000).setFriction(FRICTION),
      body,
    );
    return body;
  });
  return {
    step: () => world.step(),
    positions: () => bodies.map((body) => body.translation()).flatMap(({ x, y, z }) => [x, y, z]),
    free: () => world.free(),
  };
}

export const rapier: Engine = {
  name: `Rapier ${Rapier.version()}`,
  garment: [1, 4].map((sweeps) => ({
    name: (substeps) => `${substeps} x ${sweeps}`,
    start: (scene, substeps) => garment(scene, substeps, sweeps),
  })),
  pile: [0, 30].map((stiffer) => ({
    name: (substeps) =>
      `${substeps} substeps${stiffer ? `, contacts at ${stiffer * substeps} Hz` : ''}`,
    start: (scene, substeps) => pile(scene, substeps, stiffer),
  })),
};
