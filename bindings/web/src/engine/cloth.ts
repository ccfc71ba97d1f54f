import type {
  Attachment,
  ClothSettings,
  Health,
  Paint,
  Spot,
  Transform,
  Warning,
} from '../generated/abi.js';
import type { Body } from './body.js';
import { call, constants, filled } from './call.js';
import { Handle } from './handle.js';
import { defined, groups, optional, output, span, type Numbers, type Span } from './layout.js';
import type { Binding, Pattern } from './pattern.js';
import { whole } from './transform.js';

/** Each array has a number for every vertex. */
export interface Leash {
  /** m from the pose; 0 pins a vertex to it, and Infinity leaves it free. */
  radii?: Numbers;
  /** m, of a sphere behind the pose that the vertex stays out of. */
  backstopRadii?: Numbers;
  /** m back along the normal to that sphere. */
  backstopDistances?: Numbers;
  /** Hz, of a spring that pulls the vertex to the pose. */
  frequencies?: Numbers;
}

export interface ClothHealth extends Omit<Health, 'warnings'> {
  warnings: { kind: Warning; text: string }[];
}

/** One moving instance of a pattern. Arrays of vectors have x, y, z for each vertex. */
export class Cloth extends Handle {
  readonly #count: number;
  /** kg of fabric, as it was baked. */
  readonly mass: number;

  /** @internal */
  constructor(world: Handle, pattern: Pattern, settings: Partial<ClothSettings>) {
    super('cloth', call('twill_cloth_create', world, pattern, settings), world);
    this.#count = pattern.info.vertexCount;
    this.mass = pattern.info.mass;
  }

  get vertexCount(): number {
    return this.#count;
  }

  /** Unique in its world. Snapshots know it by this. */
  get id(): number {
    return Number(call('twill_cloth_id', this));
  }

  get asleep(): boolean {
    return call('twill_cloth_asleep', this);
  }

  settings(): ClothSettings {
    return filled((settings) => {
      call('twill_cloth_get_settings', this, settings);
    });
  }

  /** Changes these settings, and keeps the rest. */
  set(settings: Partial<ClothSettings>): void {
    call('twill_cloth_set_settings', this, { ...this.settings(), ...defined(settings) });
  }

  positions(out?: Float32Array): Float32Array {
    return this.#read('twill_cloth_get_positions', out);
  }

  velocities(out?: Float32Array): Float32Array {
    return this.#read('twill_cloth_get_velocities', out);
  }

  normals(out?: Float32Array): Float32Array {
    return this.#read('twill_cloth_get_normals', out);
  }

  /** x, y, z, w for each vertex, as in glTF. The pattern needs UVs. */
  tangents(out?: Float32Array): Float32Array {
    const tangents = output(out, 4 * this.#count);
    call('twill_cloth_get_tangents', this, tangents);
    return tangents;
  }

  /** For a rope that drives bones: a quaternion for each vertex, from the pattern to the world. */
  rotations(root?: Numbers, out?: Float32Array): Float32Array {
    const rotations = output(out, 4 * this.#count);
    call('twill_cloth_get_rotations', this, optional('root', root, 4), rotations);
    return rotations;
  }

  bounds(): { low: Float32Array; high: Float32Array } {
    const box = { low: new Float32Array(3), high: new Float32Array(3) };
    call('twill_cloth_get_bounds', this, box.low, box.high);
    return box;
  }

  /** Walks the whole cloth, so ask only when you need it. */
  health(): ClothHealth {
    const health = filled<Health>((out) => {
      call('twill_cloth_get_health', this, out);
    });
    const raised = constants<Warning>('twill_warning').filter(([, bit]) => health.warnings & bit);
    return { ...health, warnings: raised.map(([kind]) => ({ kind, text: this.#explain(kind) })) };
  }

  setPositions(positions: Numbers): void {
    call('twill_cloth_set_positions', this, this.#vectors('positions', positions));
  }

  setVelocities(velocities: Numbers): void {
    call('twill_cloth_set_velocities', this, this.#vectors('velocities', velocities));
  }

  /** N on each vertex until the next call; null clears them. */
  setForces(forces: Numbers | null): void {
    call('twill_cloth_set_forces', this, optional('forces', forces, 3 * this.#count));
  }

  /** kg that each of `vertices` carries beside its share of the fabric. */
  setMasses(vertices: Numbers, masses: Numbers): void {
    const [list, count] = groups('vertices', vertices);
    call('twill_cloth_set_masses', this, list, span('masses', masses, count), count);
  }

  pin(vertices: Numbers): void {
    call('twill_cloth_pin', this, ...groups('vertices', vertices));
  }

  unpin(vertices: Numbers): void {
    call('twill_cloth_unpin', this, ...groups('vertices', vertices));
  }

  /** The pinned `vertices` travel to `positions` during the next step. */
  movePins(vertices: Numbers, positions: Numbers): void {
    const [list, count] = groups('vertices', vertices);
    call('twill_cloth_move_pins', this, list, span('positions', positions, 3 * count), count);
  }

  /** The body carries `vertices` where they are on it now, and they pull on it; null lets go. */
  pinToBody(vertices: Numbers, body: Body | null): void {
    call('twill_cloth_pin_to_body', this, ...groups('vertices', vertices), body);
  }

  /** The force in N on the pin of each of `vertices`, at the end of the last step. */
  pinForces(vertices: Numbers): Float32Array {
    const [list, count] = groups('vertices', vertices);
    const forces = new Float32Array(3 * count);
    call('twill_cloth_get_pin_forces', this, list, forces, count);
    return forces;
  }

  /** N s at a spot, such as a cast gives, shared by all that is within `radius`. */
  applyImpulse(spot: Spot, impulse: Numbers, radius = 0): void {
    call('twill_cloth_apply_impulse', this, spot, span('impulse', impulse, 3), radius);
  }

  /** Multiplies a figure of its fabrics, all over or at each vertex; null undoes that. */
  paint(kind: Paint, factors: number | Numbers | null): void {
    const list = typeof factors === 'number' ? [factors] : (factors ?? []);
    call('twill_cloth_paint', this, kind, ...groups('factors', list));
  }

  /** A mask for each vertex. It passes through colliders that share no bit with that. */
  setVertexLayers(layers: Numbers | null): void {
    call('twill_cloth_set_vertex_layers', this, optional('layers', layers, this.#count));
  }

  /** Takes the place and the speed of a finer or coarser mesh of the same garment. */
  takeMotion(from: Cloth, binding: Binding | null = null): void {
    call('twill_cloth_take_motion', this, from, binding);
  }

  /** Replaces the attachments from this cloth to `other`. They pull both ways. */
  attach(other: Cloth, attachments: Partial<Attachment>[]): void {
    call('twill_cloth_attach', this, other, ...groups('attachments', attachments));
  }

  /** Has it read as it was within the last step, from 0 to 1. It needs `interpolate`. */
  setMoment(moment: number): void {
    call('twill_cloth_set_moment', this, moment);
  }

  /** Puts it at once on its pose, as for a cut. It needs a leash. */
  reset(): void {
    call('twill_cloth_reset', this);
  }

  /** Keeps each vertex near its place in the pose; null removes the leash. */
  setLeash(leash: Leash | null): void {
    const arrays = Object.entries(leash ?? {}).map(
      ([name, values]) => [name, optional(name, values as Numbers, this.#count)] as const,
    );
    call('twill_cloth_set_leash', this, leash && Object.fromEntries(arrays));
  }

  /** Where the animation puts each vertex at the end of the next step. It needs a leash. */
  setPose(positions: Numbers, normals?: Numbers): void {
    const pose = this.#vectors('positions', positions);
    call('twill_cloth_set_pose', this, pose, optional('normals', normals, 3 * this.#count));
  }

  /** Four joints and four weights for each vertex. */
  setSkin(joints: Numbers, weights: Numbers, jointCount: number): void {
    const length = 4 * this.#count;
    call(
      'twill_cloth_set_skin',
      this,
      span('joints', joints, length),
      span('weights', weights, length),
      jointCount,
    );
  }

  /** Sets the pose by skinning: a column-major 4x4 matrix for each joint, from pattern to world. */
  setJoints(matrices: Numbers): void {
    call('twill_cloth_set_joints', this, ...groups('matrices', matrices, 16));
  }

  /** Where the character's root is at the end of the next step. */
  moveFrame(frame: Partial<Transform>): void {
    call('twill_cloth_move_frame', this, whole(frame));
  }

  /** Applies `change` at once to the cloth, its pins, its pose and its frame. */
  teleport(change: Partial<Transform>, keepMotion = false): void {
    call('twill_cloth_teleport', this, whole(change), keepMotion);
  }

  protected destroy(): void {
    call('twill_cloth_destroy', this);
  }

  #vectors(name: string, values: Numbers): Span {
    return span(name, values, 3 * this.#count);
  }

  #read(name: `twill_cloth_get_${'positions' | 'velocities' | 'normals'}`, out?: Float32Array) {
    const vectors = output(out, 3 * this.#count);
    call(name, this, vectors);
    return vectors;
  }

  #explain(warning: Warning): string {
    const text = new Uint8Array(256);
    call('twill_cloth_explain', this, warning, text, text.length);
    return new TextDecoder().decode(text.subarray(0, text.indexOf(0)));
  }
}
