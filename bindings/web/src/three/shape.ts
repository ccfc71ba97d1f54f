import { Box3, Vector3, type Matrix4, type Mesh } from 'three';
import { pointsOf } from './cloth.js';
import { positionsOf } from './geometry.js';

export type Primitive =
  | { shape: 'box'; center: number[]; halfSize: number[] }
  | { shape: 'sphere'; center: number[]; radius: number }
  | { shape: 'capsule'; a: number[]; b: number[]; radius: number };

/** The exact shape of a box, sphere or capsule geometry, if it is still one after `stretch` and
 * after whatever was done to its vertices. */
export function primitiveOf(mesh: Mesh, stretch: Matrix4): Primitive | undefined {
  const points = pointsOf(positionsOf(mesh, stretch));
  const bounds = new Box3().setFromPoints(points);
  const center = bounds.getCenter(new Vector3());
  const half = bounds.getSize(new Vector3()).multiplyScalar(0.5);
  const allAt = (distance: (point: Vector3) => number) =>
    points.every((point) => Math.abs(distance(point.clone().sub(center))) < 1e-3 * half.length());

  switch (mesh.geometry.type) {
    case 'BoxGeometry': {
      const isCorner = (point: Vector3) =>
        Math.abs(point.distanceTo(center) - half.length()) < 1e-3 * half.length();
      const corners = new Set(
        points.filter(isCorner).map((p) => [p.x > center.x, p.y > center.y, p.z > center.z].join()),
      );
      return corners.size === 8
        ? { shape: 'box', center: center.toArray(), halfSize: half.toArray() }
        : undefined;
    }
    case 'SphereGeometry':
      return allAt((p) => p.length() - half.y)
        ? { shape: 'sphere', center: center.toArray(), radius: half.y }
        : undefined;
    case 'CapsuleGeometry': {
      const radius = points.reduce(
        (most, p) => Math.max(most, Math.hypot(p.x - center.x, p.z - center.z)),
        0,
      );
      const end = half.y - radius;
      if (!allAt((p) => Math.hypot(p.x, Math.max(Math.abs(p.y) - end, 0), p.z) - radius))
        return undefined;
      const [a, b] = [
        [center.x, center.y - end, center.z],
        [center.x, center.y + end, center.z],
      ];
      return { shape: 'capsule', a, b, radius };
    }
    default:
      return undefined;
  }
}
