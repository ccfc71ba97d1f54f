import type { Mesh, Object3D, SkinnedMesh, Vector3 } from 'three';
import type { Body, BodyOptions } from '../engine/body.js';
import type { Cloth } from '../engine/cloth.js';
import type { Collider, ColliderOptions } from '../engine/collider.js';
import type { Joint, JointOptions } from '../engine/joint.js';
import { TwillError } from '../engine/layout.js';
import type { World } from '../engine/world.js';
import type { Command, WorldEvent } from '../protocol/messages.js';
import type { AnyReport, Report } from '../protocol/reports.js';
import { Simulation, type SimulationOptions } from '../protocol/simulation.js';
import { bodyTie } from './body.js';
import { clothTie, type ClothOptions } from './cloth.js';
import { colliderTie } from './collider.js';
import { garmentTie, type GarmentOptions } from './garment.js';
import { Link, Remote, type Tie } from './link.js';
import { ropeTie, type RopeMeshOptions } from './rope.js';

export type ClothLink = Link<Cloth, Mesh>;
export type BodyLink = Link<Body, Mesh>;
export type ColliderLink = Link<Collider, Object3D>;
export type JointLink = Link<Joint>;

export interface PhysicsOptions extends SimulationOptions {
  /** s: the step that `update` takes [1/60]. */
  timeStep?: number;
}

/** `update` takes no more steps than this at once, and so falls behind on a slow machine. */
const MOST_STEPS = 2;

/** Keeps a three.js scene and a world in step. It does no physics of its own. */
export class Physics {
  readonly world: Remote<World>;
  readonly #links = new Map<number, Link<unknown, unknown>>();
  #lastId = 0;
  #owed = 0;
  #updating = false;
  #slice = 0;
  #grabbedAt: number[] = [];

  private constructor(
    readonly simulation: Simulation,
    readonly dimensions: number,
    readonly timeStep: number,
  ) {
    this.world = new Remote(simulation, 0);
  }

  static async create({ timeStep = 1 / 60, ...options }: PhysicsOptions = {}): Promise<Physics> {
    if (!(timeStep > 0 && timeStep < Infinity))
      throw new TwillError('timeStep must be finite and above 0');
    const physics = new Physics(
      await Simulation.create(options),
      options.dimensions ?? 3,
      timeStep,
    );
    await physics.simulation.send({ cmd: 'watch', params: { surfaces: physics.dimensions > 3 } });
    return physics;
  }

  /** Makes a mesh cloth, in the shape and the place that it has now. */
  cloth(mesh: Mesh, options: ClothOptions = {}): ClothLink {
    return this.#link(mesh, clothTie(mesh, mesh, options));
  }

  /** Makes `garment` cloth that follows the character's bones. The character is not yet a collider. */
  wear(character: SkinnedMesh, garment: Mesh, options: GarmentOptions = {}): ClothLink {
    return this.#link(...garmentTie(character, garment, options));
  }

  /** Makes a rope through points of the world, and gives `mesh` the geometry of a tube along it. */
  rope(mesh: Mesh, points: Vector3[], options: RopeMeshOptions): ClothLink {
    return this.#link(mesh, ropeTie(mesh, points, options));
  }

  /** Makes a mesh a rigid body: a box, a sphere, a capsule, or else its convex hull. */
  body(mesh: Mesh, options: Partial<BodyOptions> = {}): BodyLink {
    return this.#link(mesh, bodyTie(mesh, this.dimensions, options));
  }

  /** Makes a collider that follows an object, or a skinned mesh's bones. */
  collider(object: Object3D, options: Partial<ColliderOptions> = {}): ColliderLink {
    return this.#link(object, colliderTie(object, options));
  }

  joint({ a, b, ...options }: JointOptions<BodyLink>): JointLink {
    return this.#link(undefined, {
      add: (id) => ({ cmd: 'addJoint', params: { id, a: a.id, b: b?.id, ...options } }),
    });
  }

  /** Hears joints that fail or break, and bodies that begin or cease to touch. */
  onEvent(listener: (event: WorldEvent) => void): () => void {
    return this.simulation.onEvent(listener);
  }

  /** Takes one step to where colliders and bones are now, and shows the result. */
  async step(dt = this.timeStep): Promise<void> {
    const moves = [...this.#links.values()].flatMap((link) => link.tie.follow?.(link.id) ?? []);
    await Promise.all([
      ...moves.map((move) => this.simulation.send(move)),
      this.#show({ cmd: 'step', params: { dt } }),
    ]);
  }

  /** Takes the steps that are due after `elapsed` seconds, and calls `animate` before each. Only one
   * update is ever in flight: a call during another just adds its time. Gives the number of steps. */
  async update(elapsed: number, animate?: (dt: number) => void): Promise<number> {
    if (!(elapsed >= 0)) throw new TwillError('elapsed must be a number of seconds from 0 up');
    this.#owed = Math.min(this.#owed + elapsed, MOST_STEPS * this.timeStep);
    if (this.#updating) return 0;
    this.#updating = true;
    try {
      // To the nearest step, so that frames of about one step each take one.
      const steps = Math.round(this.#owed / this.timeStep);
      this.#owed -= steps * this.timeStep;
      for (let i = 0; i < steps; i++) {
        animate?.(this.timeStep);
        await this.step();
      }
      return steps;
    } finally {
      this.#updating = false;
    }
  }

  /** Shows the world as it is, with no step: after a restore, say. */
  show(): Promise<void> {
    return this.#show({ cmd: 'report', params: {} });
  }

  /** In 4D, shows the cut at this place on axis 3. */
  async setSlice(slice: number): Promise<void> {
    await this.simulation.send({ cmd: 'watch', params: { slice } });
    this.#slice = slice;
    await this.show();
  }

  /** Takes hold of cloth or a body at a point of the world, until `release`. */
  async grab(link: ClothLink | BodyLink, point: Vector3): Promise<void> {
    this.#grabbedAt = [this.#slice, 0, 0];
    await this.simulation.send({ cmd: 'grab', params: { id: link.id, point: this.#lift(point) } });
  }

  async drag(point: Vector3): Promise<void> {
    await this.simulation.send({ cmd: 'drag', params: { point: this.#lift(point) } });
  }

  async release(): Promise<void> {
    await this.simulation.send({ cmd: 'release', params: {} });
  }

  /** Frees the world and ends the worker. */
  free(): void {
    this.simulation.free();
    for (const link of this.#links.values()) link.tie.leave?.();
    this.#links.clear();
  }

  #lift(point: Vector3): number[] {
    return [...point.toArray(), ...this.#grabbedAt].slice(0, this.dimensions);
  }

  #link<T, Shown>(object: Shown, tie: Tie): Link<T, Shown> {
    return new Link(this.simulation, ++this.#lastId, object, tie, this.#links);
  }

  async #show(command: Command): Promise<void> {
    const { reports } = await this.simulation.send(command);
    for (const report of reports) this.#apply(report);
    this.simulation.recycle(reports);
  }

  #apply(report: AnyReport): void {
    if (report.name === 'cloth') this.#links.get(report.id)?.tie.showCloth?.(report);
    if (report.name === 'surfaces') this.#applySurfaces(report);
    if (report.name === 'bodies')
      for (let i = 0; i < report.count; i++)
        this.#links.get(report.number(i, 'id'))?.tie.showBody?.(report, i);
  }

  #applySurfaces(report: Report<'surfaces'>): void {
    const runs = new Map<number, { first: number; count: number }>();
    for (let i = 0; i < report.count; i++) {
      const id = report.number(i, 'id');
      const run = runs.get(id);
      if (run) run.count++;
      else runs.set(id, { first: i, count: 1 });
    }
    for (const { id, tie } of this.#links.values()) {
      const { first, count } = runs.get(id) ?? { first: 0, count: 0 };
      tie.showSurface?.(report, first, count);
    }
  }
}
