/* What the benchmark asks of each engine. */
import type { Garment, Pile, Pose } from './scenes.js';

/** Only `step` is timed. */
export interface Run {
  step(): void;
  /** x, y, z for each vertex or box. */
  positions(): ArrayLike<number>;
  free(): void;
}

export interface GarmentRun extends Run {
  move(pose: Pose): void;
}

/** One way to set an engine up. More `effort` costs more, and gives a better result. */
export interface Variant<Scene, Played> {
  name: (effort: number) => string;
  start: (scene: Scene, effort: number) => Played;
}

export interface Engine {
  name: string;
  garment: Variant<Garment, GarmentRun>[];
  pile: Variant<Pile, Run>[];
}

export const FRICTION = 0.4;
export const THICKNESS = 0.002; // m
const DENSITY = 0.2; // kg/m^2
const BEND = 1e-5; // N m

export function distance(points: ArrayLike<number>, a: number, b: number): number {
  const along = (axis: number) => (points[3 * a + axis] ?? NaN) - (points[3 * b + axis] ?? NaN);
  return Math.hypot(along(0), along(1), along(2));
}

type Pair = [number, number];

/** So that no spring waits on the one before it. */
function inColourOrder(pairs: Pair[]): Pair[] {
  const taken = new Set<number>();
  const [now, later]: [Pair[], Pair[]] = [[], []];
  for (const pair of pairs) {
    const isFree = !pair.some((vertex) => taken.has(vertex));
    (isFree ? now : later).push(pair);
    if (isFree) for (const vertex of pair) taken.add(vertex);
  }
  return later.length ? [...now, ...inColourOrder(later)] : now;
}

/** Twill's default fabric as masses and springs. A spring across each hinge has the fabric's energy
 * at a right angle. */
export function springs({ positions, triangles, pins }: Garment) {
  const masses = new Float32Array(positions.length / 3);
  const opposite = new Map<string, number>();
  const [edges, wings]: [Pair[], Pair[]] = [[], []];
  let area = 0;
  for (let t = 0; t < triangles.length; t += 3) {
    const [a = 0, b = 0, c = 0] = triangles.subarray(t, t + 3);
    const [x, y, z] = [
      distance(positions, a, b),
      distance(positions, b, c),
      distance(positions, c, a),
    ];
    const size = Math.sqrt((x + y + z) * (y + z - x) * (x + z - y) * (x + y - z)) / 4;
    area += size;
    for (const [from, to, wing] of [
      [a, b, c],
      [b, c, a],
      [c, a, b],
    ] as const) {
      masses[from] = (masses[from] ?? 0) + (DENSITY * size) / 3;
      const other = opposite.get(`${to} ${from}`);
      opposite.set(`${from} ${to}`, wing);
      if (other === undefined) edges.push([from, to]);
      else wings.push([wing, other]);
    }
  }
  const moving = (pairs: Pair[]) =>
    inColourOrder(pairs.filter((pair) => !pair.every((vertex) => pins.includes(vertex))));
  const shortening = (1 - Math.SQRT1_2) * Math.sqrt((6 * area) / triangles.length);
  return {
    masses,
    meanMass: (DENSITY * area) / masses.length,
    edges: moving(edges),
    wings: moving(wings),
    /** N/m */
    bendStiffness: BEND * (Math.PI / 2 / shortening) ** 2,
  };
}
