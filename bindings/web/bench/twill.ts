import { World } from 'twill-physics';
import type { Engine, GarmentRun, Run } from './engine.js';
import { STEP, type Garment, type Pile } from './scenes.js';

export function twillGarment({
  positions,
  triangles,
  pins,
  quality,
  leg,
  start,
}: Garment): GarmentRun {
  const world = new World();
  const cloth = world.addCloth({ positions, triangles, clamped: pins }, { quality });
  const [a, b] = [
    [0, -leg.halfLength, 0],
    [0, leg.halfLength, 0],
  ];
  const legs = start.legs.map((transform) =>
    world.addCollider({ shape: 'capsule', a, b, radius: leg.radius, transform }),
  );
  return {
    move(pose) {
      cloth.movePins(pins, pose.pins);
      for (const [i, place] of pose.legs.entries()) legs[i]?.move(place);
    },
    step: () => world.step(STEP),
    positions: () => cloth.positions(),
    free: () => world.free(),
  };
}

export function twillPile({ halfSize, boxes }: Pile, sweeps?: number): Run {
  const world = new World();
  if (sweeps) world.setBodyBudget(1, sweeps);
  world.addCollider({ shape: 'plane' });
  for (const box of boxes) world.addBody({ parts: { shape: 'box', halfSize }, ...box });
  return {
    step: () => world.step(STEP),
    positions: () => world.readBodies().positions,
    free: () => world.free(),
  };
}

export const tunedTwill: Engine = {
  name: 'Twill, set by hand',
  garment: [],
  pile: [{ name: (sweeps) => `1 x ${sweeps}`, start: twillPile }],
};
