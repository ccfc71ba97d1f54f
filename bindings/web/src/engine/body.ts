import type { BodyInfo, BodySettings, BodyState, Part, Slice } from '../generated/abi.js';
import { call, filled } from './call.js';
import { Handle } from './handle.js';
import { defined, groups, Span, type Numbers, type Options } from './layout.js';
import type { Quantities, Space } from './space.js';

export interface PartOptions extends Options<Part> {
  /** Of a hull, in m: n numbers each. */
  points?: Numbers;
}

export interface BodyOptions extends Partial<BodyState>, Partial<BodySettings> {
  /** A convex solid, or several for a compound. */
  parts: PartOptions | PartOptions[];
  /** kg; without it, `density` gives it. */
  mass?: number;
  /** kg for each m^n [1000]. */
  density?: number;
}

const inPart: Quantities<Part> = {
  halfSize: 'vector',
  a: 'vector',
  b: 'vector',
  position: 'vector',
  rotation: 'rotation',
};
const inState: Quantities<BodyState> = {
  position: 'vector',
  rotation: 'rotation',
  velocity: 'vector',
  spin: 'bivector',
};

function create(world: Handle, space: Space, options: BodyOptions): number {
  const { parts: given, mass, density, ...rest } = options;
  const { position, rotation, quaternion, velocity, spin, angularVelocity, ...settings } = rest;
  const state = { position, rotation, quaternion, velocity, spin, angularVelocity };
  const [parts, partCount] = groups(
    'parts',
    [given].flat().map((part) => {
      const [points, pointCount] = groups('points', part.points ?? [], space.dimensions);
      return { ...space.widen(part, inPart), points, pointCount };
    }),
  );
  return call('twill_body_create', world, {
    ...{ parts, partCount, mass, density },
    state: new Span([space.widen(state, inState)]),
    settings: new Span([settings]),
  });
}

/** A rigid body. A vector has n numbers, and a spin or a torque has one for each plane. */
export class Body extends Handle {
  readonly #space: Space;
  /** For as many triangles as it has ever shown. */
  #room = 0;

  /** @internal */
  constructor(world: Handle, space: Space, options: BodyOptions) {
    super('body', create(world, space, options), world);
    this.#space = space;
  }

  state(): BodyState {
    const state = filled<BodyState>((out) => {
      call('twill_body_get_state', this, out);
    });
    return this.#space.narrow(state, inState);
  }

  /** It is there at once, and sweeps nothing. What is left out is 0, or no rotation. */
  setState(state: Partial<BodyState>): void {
    call('twill_body_set_state', this, this.#space.widen(state, inState));
  }

  /** Either may be null, which leaves it as it is. */
  setVelocity(velocity: Numbers | null, spin?: Numbers | null): void {
    const linear = this.#space.optional('velocity', 'vector', velocity);
    call('twill_body_set_velocity', this, linear, this.#space.optional('spin', 'bivector', spin));
  }

  settings(): BodySettings {
    return filled((settings) => {
      call('twill_body_get_settings', this, settings);
    });
  }

  /** Changes these settings, and keeps the rest. */
  set(settings: Partial<BodySettings>): void {
    call('twill_body_set_settings', this, { ...this.settings(), ...defined(settings) });
  }

  info(): BodyInfo {
    const info = filled<BodyInfo>((out) => {
      call('twill_body_get_info', this, out);
    });
    this.#space.narrow(info, { center: 'vector', angularMomentum: 'bivector' });
    return {
      ...info,
      inertia: Array.from(info.inertia).slice(0, info.angularMomentum.length ** 2),
    };
  }

  /** N, all through the next step, at a point of the world or else at the centre of mass. */
  addForce(force: Numbers, point?: Numbers): void {
    call(
      'twill_body_add_force',
      this,
      this.#space.span('force', 'vector', force),
      this.#point(point),
    );
  }

  addTorque(torque: Numbers): void {
    call('twill_body_add_torque', this, this.#space.span('torque', 'bivector', torque));
  }

  /** N s, at once. */
  addImpulse(impulse: Numbers, point?: Numbers): void {
    call(
      'twill_body_add_impulse',
      this,
      this.#space.span('impulse', 'vector', impulse),
      this.#point(point),
    );
  }

  addAngularImpulse(impulse: Numbers): void {
    call('twill_body_add_angular_impulse', this, this.#space.span('impulse', 'bivector', impulse));
  }

  /** What to draw, in the world's axes 0 to 2, with nine numbers for each triangle. In 4D it is the
   * cut at `w`, and above that the shadow. */
  triangles(slice: Partial<Slice> = {}): { positions: Float32Array; normals: Float32Array } {
    const [positions, normals] = [
      new Float32Array(9 * this.#room),
      new Float32Array(9 * this.#room),
    ];
    const counted = new Uint32Array(1);
    call('twill_body_get_triangles', this, slice, positions, normals, this.#room, counted);
    const [count = 0] = counted;
    if (count <= this.#room)
      return {
        positions: positions.subarray(0, 9 * count),
        normals: normals.subarray(0, 9 * count),
      };
    this.#room = count;
    return this.triangles(slice);
  }

  wake(): void {
    call('twill_body_wake', this);
  }

  /** Its joints go with it. */
  protected destroy(): void {
    call('twill_body_destroy', this);
  }

  #point(point?: Numbers): Span | null {
    return this.#space.optional('point', 'vector', point);
  }
}
