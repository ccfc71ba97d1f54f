/* A hand that drags cloth or a body. It has only so much strength, so that a pointer far out of
 * reach tears nothing apart. */
import type { Body } from '../engine/body.js';
import type { Cloth } from '../engine/cloth.js';
import { TwillError } from '../engine/layout.js';

const SPEED = 4; // m/s at most: under what the library takes for a pop
const EAGERNESS = 20; // 1/s: the speed for each metre that is left
const STRENGTH = 100; // N for each kg that is held
const LEAST_STRENGTH = 15; // N on cloth, which is light for what lies on it
const YIELD = 0.3; // m/s at which a hand gives way to twice its strength
const ARM_SHARE = 0.2; // of a body's mass: less than any point of a box or a ball resists with
const SPIN_DECAY = 8; // 1/s, of a held body

type Vector = number[];
const add = (a: Vector, scale: number, b: Vector) => a.map((x, i) => x + scale * (b[i] ?? 0));
const dot = (a: Vector, b: Vector) => a.reduce((sum, x, i) => sum + x * (b[i] ?? 0), 0);
const length = (a: Vector) => Math.sqrt(dot(a, a));
const scaled = (a: Vector, scale: number) => a.map((x) => x * scale);
const limited = (a: Vector, most: number) => (length(a) > most ? scaled(a, most / length(a)) : a);
const at = (vectors: Float32Array, i: number) => [...vectors.subarray(3 * i, 3 * i + 3)];

function velocityToward(from: Vector, to: Vector, dt: number): Vector {
  return limited(scaled(add(to, -1, from), Math.min(EAGERNESS, 1 / dt)), SPEED);
}

export interface Grab {
  readonly held: Cloth | Body;
  /** Acts for the step to come. */
  pull(target: Vector, dt: number): void;
  release(): void;
}

/** Only a pinned vertex can be moved, and moving it to where it is changes nothing. */
function isPinned(cloth: Cloth, vertex: number, place: Vector): boolean {
  try {
    cloth.movePins([vertex], place);
    return true;
  } catch (error) {
    if (error instanceof TwillError) return false;
    throw error;
  }
}

/** Pins the nearest vertex. One that was pinned before stays so. */
export function grabCloth(cloth: Cloth, point: Vector): Grab {
  const positions = cloth.positions();
  const distance = (i: number) => length(add(at(positions, i), -1, point));
  let vertex = 0;
  for (let i = 1; i < cloth.vertexCount; i++) if (distance(i) < distance(vertex)) vertex = i;
  const wasPinned = isPinned(cloth, vertex, at(positions, vertex));
  cloth.pin([vertex]);
  const strength = Math.max(LEAST_STRENGTH, STRENGTH * cloth.mass);
  return {
    held: cloth,
    pull(target, dt) {
      const place = at(cloth.positions(positions), vertex);
      let velocity = velocityToward(place, target, dt);
      const force = [...cloth.pinForces([vertex])];
      const load = length(force) / strength;
      if (load > 0) {
        const back = scaled(force, 1 / length(force));
        const against = Math.max(0, -dot(velocity, back));
        velocity = add(
          velocity,
          against * Math.min(load, 1) + YIELD * Math.min(Math.max(load - 1, 0), 2),
          back,
        );
      }
      cloth.pin([vertex]);
      cloth.movePins([vertex], add(place, dt, velocity));
    },
    release() {
      if (!wasPinned) cloth.unpin([vertex]);
    },
  };
}

/** Pulls on the point of the body that was taken. */
export function grabBody(body: Body, point: Vector): Grab {
  const n = point.length;
  const rows = (rotation: ArrayLike<number>) =>
    point.map((_, i) => Array.from(rotation).slice(i * n, i * n + n));
  const start = body.state();
  const offset = add(point, -1, Array.from(start.position));
  const arm = rows(start.rotation).reduce(
    (sum, row, i) => add(sum, offset[i] ?? 0, row),
    scaled(point, 0),
  );
  const { mass } = body.info();
  let last = point;
  return {
    held: body,
    pull(target, dt) {
      const { position, rotation, spin } = body.state();
      const place = add(
        Array.from(position),
        1,
        rows(rotation).map((row) => dot(row, arm)),
      );
      const lacking = add(velocityToward(place, target, dt), -1 / dt, add(place, -1, last));
      last = place;
      body.setVelocity(null, scaled(Array.from(spin), 1 / (1 + SPIN_DECAY * dt)));
      body.addForce(limited(scaled(lacking, (ARM_SHARE * mass) / dt), STRENGTH * mass), place);
    },
    release: () => undefined,
  };
}
