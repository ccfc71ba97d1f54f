import type {
  BodyCast,
  BodyContact,
  BodyHit,
  Cast,
  ClothSettings,
  Contact,
  Hit,
  Line,
  LineKind,
  Profile,
  WorldDef,
} from '../generated/abi.js';
import { Body, type BodyOptions } from './body.js';
import { call, filled, listed, saved, constants } from './call.js';
import { Cloth } from './cloth.js';
import { Collider, type ColliderOptions } from './collider.js';
import { Handle } from './handle.js';
import { Joint, type JointOptions } from './joint.js';
import { checkLength, groups, span, Span, type Numbers } from './layout.js';
import { fromNumber, sizeOf, toNumber } from './memory.js';
import { Pattern, type PatternOptions, type RopeOptions } from './pattern.js';
import { padded, sizes, Space } from './space.js';

export interface WorldOptions extends Partial<Omit<WorldDef, 'threads' | 'higherGravity'>> {
  /** m/s^2, with a number for each dimension [9.81 down axis 1]. */
  gravity?: Numbers;
}

export interface BodyTouch extends Omit<BodyContact, 'body' | 'otherBody' | 'collider'> {
  body: Body;
  otherBody: Body | null;
  collider: Collider | null;
}

/** An item for each body, in the order of `bodies`. */
export interface BodyArrays {
  bodies: Body[];
  positions: Float32Array;
  rotors: Float32Array;
  velocities: Float32Array;
  spins: Float32Array;
}

export interface ClothHit extends Omit<Hit, 'cloth'> {
  cloth: Cloth;
}

export interface ClothContact extends Omit<Contact, 'cloth' | 'collider' | 'otherCloth' | 'body'> {
  cloth: Cloth;
  collider: Collider | null;
  otherCloth: Cloth | null;
  body: Body | null;
}

export interface StepProfile extends Omit<Profile, 'phaseSeconds' | 'phaseCalls'> {
  /** Seconds in each phase, by name. They are 0 unless the world has `timing`. */
  phases: Record<string, number>;
}

function create({ gravity, ...options }: WorldOptions): number {
  if (!gravity) return call('twill_world_create', options);
  checkLength('gravity', gravity, options.dimensions ?? 3);
  const all = padded('gravity', gravity, 6);
  return call('twill_world_create', {
    ...options,
    gravity: all.slice(0, 3),
    higherGravity: all.slice(3),
  });
}

/** Things that step together. Freeing it frees them all. */
export class World extends Handle {
  readonly #space: Space;

  constructor(options: WorldOptions = {}) {
    super('world', create(options));
    this.#space = new Space(options.dimensions ?? 3);
  }

  get dimensions(): number {
    return this.#space.dimensions;
  }

  /** Seconds stepped so far. */
  get time(): number {
    return call('twill_world_time', this);
  }

  get stepCount(): number {
    return Number(call('twill_world_step_count', this));
  }

  /** Adds an instance of a pattern, or of a mesh that is baked for this cloth alone. */
  addCloth(pattern: Pattern | PatternOptions, settings: Partial<ClothSettings> = {}): Cloth {
    if (pattern instanceof Pattern) return new Cloth(this, pattern, settings);
    return this.#addOnce(Pattern.mesh(pattern), settings);
  }

  /** A rope is a cloth with no triangles. */
  addRope(rope: RopeOptions, settings: Partial<ClothSettings> = {}): Cloth {
    return this.#addOnce(Pattern.rope(rope), settings);
  }

  addBody(options: BodyOptions): Body {
    return new Body(this, this.#space, options);
  }

  addJoint(options: JointOptions): Joint {
    return new Joint(this, this.#space, options);
  }

  addCollider(options: ColliderOptions): Collider {
    return new Collider(this, options);
  }

  step(dt: number): void {
    call('twill_world_step', this, dt);
  }

  setGravity(gravity: Numbers): void {
    call('twill_world_set_gravity_n', this, this.#space.span('gravity', 'vector', gravity));
  }

  /** In m/s. Only a fabric with drag or lift feels it, as the presets do. */
  setWind(wind: Numbers): void {
    call('twill_world_set_wind', this, span('wind', wind, 3));
  }

  /** Of bodies that touch no cloth. 0 gives the default. */
  setBodyBudget(substeps: number, iterations: number): void {
    call('twill_world_set_body_budget', this, substeps, iterations);
  }

  /** Where every body is, and how it moves. */
  readBodies(): BodyArrays {
    const count = call('twill_world_body_count', this);
    const { vector, rotor, bivector } = sizes(this.dimensions);
    const arrays = {
      positions: new Float32Array(count * vector),
      rotors: new Float32Array(count * rotor),
      velocities: new Float32Array(count * vector),
      spins: new Float32Array(count * bivector),
    };
    const outputs = Object.entries(arrays).map(([name, array]) => [name, new Span(array)] as const);
    call('twill_world_read_bodies', this, 0, count, Object.fromEntries(outputs));
    return {
      ...arrays,
      bodies: Array.from({ length: count }, (_, i) => call('twill_world_body', this, i) as Body),
    };
  }

  /** Every point where a body pressed in the last substep. */
  bodyContacts(): BodyTouch[] {
    return this.#touches('twill_world_get_body_contacts');
  }

  /** The pairs that began or ceased to touch in the last step, if a body of theirs has `events`. */
  bodyEvents(): BodyTouch[] {
    return this.#touches('twill_world_get_body_events');
  }

  /** Those that broke in the last step. */
  brokenJoints(): Joint[] {
    return listed((...list) => {
      call('twill_world_get_broken_joints', this, ...list);
    });
  }

  /** Where a ray, or a sphere that travels along one, first meets cloth or rope. */
  castCloth(cast: Partial<Cast>): ClothHit | null {
    const hit = filled<Hit>((out) => {
      call('twill_world_cast', this, cast, out);
    });
    return hit.cloth && (hit as ClothHit);
  }

  /** Where a ray, or a ball that travels along one, first meets a body. */
  castBodies(cast: Partial<BodyCast>): (Omit<BodyHit, 'body'> & { body: Body }) | null {
    const wide = this.#space.widen(cast, { origin: 'vector', direction: 'vector' });
    const hit = filled<BodyHit>((out) => {
      call('twill_world_cast_bodies', this, wide, out);
    });
    this.#space.narrow(hit, { point: 'vector', normal: 'vector' });
    return hit.body && { ...hit, body: hit.body as Body };
  }

  /** For debugging. */
  lines(kinds: LineKind[] = ['all']): (Omit<Line, 'kind'> & { kind: LineKind })[] {
    const bits = kinds.reduce((all, kind) => all | toNumber('kinds', 'twill_line_kind', kind), 0);
    const lines = listed<Line>((...list) => {
      call('twill_world_get_lines', this, bits, ...list);
    });
    return lines.map((line) => ({
      ...line,
      kind: fromNumber('twill_line_kind', line.kind) as LineKind,
    }));
  }

  /** Cloth's contacts that pressed in the last substep. */
  clothContacts(): ClothContact[] {
    return listed((records, ...room) => {
      call('twill_world_get_contacts', this, records, sizeOf('twill_contact'), ...room);
    });
  }

  profile(): StepProfile {
    const { phaseSeconds, phaseCalls, ...counts } = filled<Profile>((profile) => {
      call('twill_world_get_profile', this, profile);
    });
    const ran = constants('twill_phase').filter(([, phase]) => phaseCalls[phase]);
    return {
      ...counts,
      phases: Object.fromEntries(ran.map(([name, i]) => [name, phaseSeconds[i] ?? 0])),
    };
  }

  /** Of all motion, as 16 hexadecimal digits. The native library gives the same. */
  hash(): string {
    return BigInt.asUintN(64, call('twill_world_hash', this)).toString(16).padStart(16, '0');
  }

  /** A snapshot, in the native library's format. */
  save(): Uint8Array {
    return saved((...buffer) => {
      call('twill_world_save', this, ...buffer);
    });
  }

  /** The world must hold the same objects, made in the same order, unless they are matched by id. */
  restore(snapshot: Uint8Array, { byId = false } = {}): void {
    call(
      byId ? 'twill_world_restore_by_id' : 'twill_world_restore',
      this,
      ...groups('snapshot', snapshot),
    );
  }

  protected destroy(): void {
    call('twill_world_destroy', this);
  }

  #touches(name: `twill_world_get_body_${'contacts' | 'events'}`): BodyTouch[] {
    const touches = listed<BodyTouch>((records, ...room) => {
      call(name, this, records, sizeOf('twill_body_contact'), ...room);
    });
    return touches.map((touch) =>
      this.#space.narrow(touch, { position: 'vector', normal: 'vector', force: 'vector' }),
    );
  }

  #addOnce(pattern: Pattern, settings: Partial<ClothSettings>): Cloth {
    try {
      return new Cloth(this, pattern, settings);
    } finally {
      pattern.free();
    }
  }
}
