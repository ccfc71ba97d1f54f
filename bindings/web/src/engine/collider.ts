import type { ColliderDef, Shape, Transform } from '../generated/abi.js';
import { call } from './call.js';
import { Handle } from './handle.js';
import { groups, optional, span, type Numbers, type Options } from './layout.js';
import { whole } from './transform.js';

export interface ColliderOptions extends Omit<Options<ColliderDef>, 'transform'> {
  shape: Shape;
  transform?: Partial<Transform>;
  /** Of a hull or a mesh, in m. */
  positions?: Numbers;
  triangles?: Numbers;
  /** A skinned mesh has four joints and four weights for each vertex, and follows `setJoints`. */
  joints?: Numbers;
  weights?: Numbers;
  jointCount?: number;
  /** If `positions` is not the bind pose. */
  bindPositions?: Numbers;
}

/** A shape that nothing can enter, and that only the host moves. */
export class Collider extends Handle {
  readonly #count: number;

  /** @internal */
  constructor(world: Handle, options: ColliderOptions) {
    const [positions, vertexCount] = groups('positions', options.positions ?? [], 3);
    const [triangles, triangleCount] = groups('triangles', options.triangles ?? [], 3);
    const address = call('twill_collider_create', world, {
      ...options,
      ...{ positions, vertexCount, triangles, triangleCount },
      transform: whole(options.transform),
      joints: optional('joints', options.joints, 4 * vertexCount),
      weights: optional('weights', options.weights, 4 * vertexCount),
      bindPositions: optional('bindPositions', options.bindPositions, 3 * vertexCount),
    });
    super('collider', address, world);
    this.#count = vertexCount;
  }

  get id(): number {
    return Number(call('twill_collider_id', this));
  }

  /** It travels there during the next step. */
  move(transform: Partial<Transform>): void {
    call('twill_collider_move', this, whole(transform));
  }

  /** It is there at once, and sweeps nothing. */
  teleport(transform: Partial<Transform>): void {
    call('twill_collider_teleport', this, whole(transform));
  }

  /** A mesh's vertices, in its own space, travel to `positions` during the next step. */
  deform(positions: Numbers): void {
    call('twill_collider_deform', this, span('positions', positions, 3 * this.#count));
  }

  /** A column-major 4x4 matrix for each joint, from the bind pose to the collider's space. */
  setJoints(matrices: Numbers): void {
    call('twill_collider_set_joints', this, ...groups('matrices', matrices, 16));
  }

  /** Teleports it to the transform, positions or joints that it was last given. */
  snap(): void {
    call('twill_collider_snap', this);
  }

  setLayers(layers: number): void {
    call('twill_collider_set_layers', this, layers);
  }

  /** What was put on it over the last step: N, and N m about the origin of its space. */
  load(): { force: Float32Array; torque: Float32Array } {
    const load = { force: new Float32Array(3), torque: new Float32Array(3) };
    call('twill_collider_get_force', this, load.force, load.torque);
    return load;
  }

  protected destroy(): void {
    call('twill_collider_destroy', this);
  }
}
