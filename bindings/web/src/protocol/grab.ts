/* A hand that drags cloth. */
import type { Cloth } from '../engine/cloth.js';
import { TwillError } from '../engine/layout.js';

const SPEED = 4; // m/s at most: under what the library takes for a pop
const EAGERNESS = 20; // 1/s: the speed for each metre that is left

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
  readonly held: Cloth;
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
  return {
    held: cloth,
    pull(target, dt) {
      const place = at(cloth.positions(positions), vertex);
      const velocity = velocityToward(place, target, dt);
      cloth.pin([vertex]);
      cloth.movePins([vertex], add(place, dt, velocity));
    },
    release() {
      if (!wasPinned) cloth.unpin([vertex]);
    },
  };
}
