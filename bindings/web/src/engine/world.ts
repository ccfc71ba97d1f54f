import type {
  Cast,
  ClothSettings,
  Contact,
  Hit,
  Line,
  LineKind,
  Profile,
  WorldDef,
} from '../generated/abi.js';
import { call, filled, listed, saved, constants } from './call.js';
import { Cloth } from './cloth.js';
import { Collider, type ColliderOptions } from './collider.js';
import { Handle } from './handle.js';
import { groups, span, type Numbers } from './layout.js';
import { fromNumber, sizeOf, toNumber } from './memory.js';
import { Pattern, type PatternOptions } from './pattern.js';

export type WorldOptions = Partial<Omit<WorldDef, 'threads'>>;

export interface ClothHit extends Omit<Hit, 'cloth'> {
  cloth: Cloth;
}

export interface ClothContact extends Omit<Contact, 'cloth' | 'collider' | 'otherCloth'> {
  cloth: Cloth;
  collider: Collider | null;
  otherCloth: Cloth | null;
}

export interface StepProfile extends Omit<Profile, 'phaseSeconds' | 'phaseCalls'> {
  /** Seconds in each phase, by name. They are 0 unless the world has `timing`. */
  phases: Record<string, number>;
}

/** Things that step together. Freeing it frees them all. */
export class World extends Handle {
  constructor(options: WorldOptions = {}) {
    super('world', call('twill_world_create', options));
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

  addCollider(options: ColliderOptions): Collider {
    return new Collider(this, options);
  }

  step(dt: number): void {
    call('twill_world_step', this, dt);
  }

  setGravity(gravity: Numbers): void {
    call('twill_world_set_gravity', this, span('gravity', gravity, 3));
  }

  /** In m/s. Only a fabric with drag or lift feels it, as the presets do. */
  setWind(wind: Numbers): void {
    call('twill_world_set_wind', this, span('wind', wind, 3));
  }

  /** Where a ray, or a sphere that travels along one, first meets cloth or rope. */
  castCloth(cast: Partial<Cast>): ClothHit | null {
    const hit = filled<Hit>((out) => {
      call('twill_world_cast', this, cast, out);
    });
    return hit.cloth && (hit as ClothHit);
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

  #addOnce(pattern: Pattern, settings: Partial<ClothSettings>): Cloth {
    try {
      return new Cloth(this, pattern, settings);
    } finally {
      pattern.free();
    }
  }
}
