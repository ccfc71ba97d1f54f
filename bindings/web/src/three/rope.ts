import { BufferGeometry, Vector3, type Mesh } from 'three';
import type { RopeOptions } from '../engine/pattern.js';
import type { ClothSettings } from '../generated/abi.js';
import { select, type Selection } from './cloth.js';
import { attributesFor, worldToLocal } from './geometry.js';
import type { Tie } from './link.js';

export interface RopeMeshOptions extends Omit<RopeOptions, 'positions' | 'lines'> {
  /** m. It is drawn as thick as it is. */
  radius: number;
  pins?: Selection;
  settings?: Partial<ClothSettings>;
}

const SIDES = 8;

function tube(points: number): BufferGeometry {
  const index = [];
  for (let ring = 0; ring < SIDES * (points - 1); ring += SIDES)
    for (let side = 0; side < SIDES; side++) {
      const [a, b] = [ring + side, ring + ((side + 1) % SIDES)];
      index.push(a, b, a + SIDES, b, b + SIDES, a + SIDES);
    }
  return new BufferGeometry().setIndex(index);
}

function draw(mesh: Mesh, line: Vector3[], radius: number): void {
  const [positions, normals] = attributesFor(mesh.geometry, SIDES * line.length);
  const toLocal = worldToLocal(mesh);
  const [along, across, vector] = [new Vector3(), new Vector3(0.36, 0.48, 0.8), new Vector3()];
  for (const [i, point] of line.entries()) {
    along.subVectors(line[i + 1] ?? point, line[i - 1] ?? point).normalize();
    across.projectOnPlane(along).normalize();
    for (let side = 0; side < SIDES; side++) {
      const at = 3 * (i * SIDES + side);
      const outward = across.clone().applyAxisAngle(along, (2 * Math.PI * side) / SIDES);
      vector
        .copy(point)
        .addScaledVector(outward, radius)
        .applyMatrix4(toLocal)
        .toArray(positions, at);
      outward.transformDirection(toLocal).toArray(normals, at);
    }
  }
}

/** A rope through points of the world, which `mesh` draws as a tube. */
export function ropeTie(
  mesh: Mesh,
  points: Vector3[],
  { pins, settings, ...rope }: RopeMeshOptions,
): Tie {
  const positions = Float32Array.from(points.flatMap((point) => point.toArray()));
  const params = { rope: { ...rope, positions }, settings, pins: select(pins, positions) };
  return {
    add: (id) => ({ cmd: 'addRope', params: { id, ...params } }),
    enter() {
      mesh.geometry = tube(points.length);
      draw(mesh, points, rope.radius);
    },
    showCloth(report) {
      draw(
        mesh,
        points.map((_, i) => new Vector3().fromArray(report.get(i, 'position'))),
        rope.radius,
      );
    },
  };
}
