import assert from 'node:assert/strict';
import type { TestContext } from 'node:test';
import { init, Simulation, World, type SimulationOptions, type WorldOptions } from 'twill-physics';
import { Physics, type PhysicsOptions } from 'twill-physics/three';

export const DT = 1 / 60;
export const G = 9.81;

export function near(actual: number | undefined, expected: number, tolerance: number): void {
  assert.ok(
    Math.abs((actual ?? NaN) - expected) <= tolerance,
    `${String(actual)} is not within ${tolerance} of ${expected}`,
  );
}

export function allNear(
  actual: ArrayLike<number>,
  expected: ArrayLike<number>,
  tolerance: number,
): void {
  assert.equal(actual.length, expected.length);
  Array.from(expected).forEach((value, i) => near(actual[i], value, tolerance));
}

export const range = (count: number) => Array.from({ length: count }, (_, i) => i);

export function run(world: World, steps: number): void {
  for (let i = 0; i < steps; i++) world.step(DT);
}

/** This, a simulation and a Physics are freed when the test ends. */
export async function newWorld(t: TestContext, options?: WorldOptions): Promise<World> {
  await init();
  const world = new World(options);
  t.after(() => world.freed || world.free());
  return world;
}

export async function newSimulation(
  t: TestContext,
  options?: SimulationOptions,
): Promise<Simulation> {
  const simulation = await Simulation.create(options);
  t.after(() => simulation.free());
  return simulation;
}

export async function call(
  simulation: Simulation,
  id: number,
  method: string,
  ...args: unknown[]
): Promise<unknown> {
  return (await simulation.send({ cmd: 'call', params: { id, method, args } })).result;
}

export const step = (simulation: Simulation) =>
  simulation.send({ cmd: 'step', params: { dt: DT } });

export async function newPhysics(t: TestContext, options?: PhysicsOptions): Promise<Physics> {
  const physics = await Physics.create(options);
  t.after(() => physics.free());
  return physics;
}

export async function steps(
  physics: Physics,
  count: number,
  animate?: (time: number) => void,
): Promise<void> {
  for (let i = 1; i <= count; i++) {
    animate?.(i * DT);
    await physics.step();
  }
}
