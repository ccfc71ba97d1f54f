import type { Mesh, Object3D, SkinnedMesh, Vector3 } from 'three';
import type { Cloth } from '../engine/cloth.js';
import type { Collider, ColliderOptions } from '../engine/collider.js';
import { TwillError } from '../engine/layout.js';
import type { World } from '../engine/world.js';
import type { Command } from '../protocol/messages.js';
import type { AnyReport } from '../protocol/reports.js';
import { Simulation, type SimulationOptions } from '../protocol/simulation.js';
import { clothTie, type ClothOptions } from './cloth.js';
import { colliderTie } from './collider.js';
import { garmentTie, type GarmentOptions } from './garment.js';
import { Link, Remote, type Tie } from './link.js';

export type ClothLink = Link<Cloth, Mesh>;
export type ColliderLink = Link<Collider, Object3D>;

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

  private constructor(
    readonly simulation: Simulation,
    readonly timeStep: number,
  ) {
    this.world = new Remote(simulation, 0);
  }

  static async create({ timeStep = 1 / 60, ...options }: PhysicsOptions = {}): Promise<Physics> {
    if (!(timeStep > 0 && timeStep < Infinity))
      throw new TwillError('timeStep must be finite and above 0');
    const physics = new Physics(
      await Simulation.create(options),

      timeStep,
    );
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

  /** Makes a collider that follows an object, or a skinned mesh's bones. */
  collider(object: Object3D, options: Partial<ColliderOptions> = {}): ColliderLink {
    return this.#link(object, colliderTie(object, options));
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

  /** Takes hold of cloth or a body at a point of the world, until `release`. */
  async grab(link: ClothLink, point: Vector3): Promise<void> {
    await this.simulation.send({ cmd: 'grab', params: { id: link.id, point: point.toArray() } });
  }

  async drag(point: Vector3): Promise<void> {
    await this.simulation.send({ cmd: 'drag', params: { point: point.toArray() } });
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

  #link<T, Shown>(object: Shown, tie: Tie): Link<T, Shown> {
    return new Link(this.simulation, ++this.#lastId, object, tie, this.#links);
  }

  async #show(command: Command): Promise<void> {
    const { reports } = await this.simulation.send(command);
    for (const report of reports) this.#apply(report);
    this.simulation.recycle(reports);
  }

  #apply(report: AnyReport): void {
    this.#links.get(report.id)?.tie.showCloth?.(report);
  }
}
