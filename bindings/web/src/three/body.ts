import { BufferGeometry, Quaternion, Vector3, type Matrix4, type Mesh } from 'three';
import type { BodyOptions, PartOptions } from '../engine/body.js';
import { TwillError, type Numbers } from '../engine/layout.js';
import {
  attributesFor,
  placeOf,
  positionsOf,
  refresh,
  showVertices,
  worldToLocal,
} from './geometry.js';
import type { Tie } from './link.js';
import { primitiveOf } from './shape.js';

/** A rotor of 3D is 1, (0 1), (0 2), (1 2), and one of 2D is the first two of those. */
export function rotorToQuaternion(rotor: Numbers, out = new Quaternion()): Quaternion {
  const [scalar = 1, xy = 0, xz = 0, yz = 0] = Array.from(rotor);
  return out.set(-yz, xz, -xy, scalar);
}

function partOf(mesh: Mesh, stretch: Matrix4): PartOptions {
  const primitive = primitiveOf(mesh, stretch);
  if (!primitive) return { shape: 'hull', points: positionsOf(mesh, stretch) };
  if (primitive.shape === 'capsule') return primitive;
  const { center, ...part } = primitive;
  return { ...part, position: center };
}

export function bodyTie(mesh: Mesh, dimensions: number, options: Partial<BodyOptions>): Tie {
  refresh(mesh);
  const { transform, stretch } = placeOf(mesh);
  if (dimensions !== 3 && !options.parts)
    throw new TwillError(`a body in ${dimensions} dimensions needs parts: a mesh has only 3`);
  const params: BodyOptions = {
    position: [...transform.translation, 0, 0, 0].slice(0, dimensions),
    ...(dimensions === 3 && !options.rotation && { quaternion: transform.rotation }),
    ...options,
    parts: options.parts ?? partOf(mesh, stretch),
  };
  const add: Tie['add'] = (id) => ({ cmd: 'addBody', params: { id, ...params } });
  if (dimensions > 3)
    return {
      add,
      enter() {
        mesh.geometry = new BufferGeometry();
        attributesFor(mesh.geometry, 0);
      },
      showSurface(report, first, count) {
        showVertices(mesh, report, first, count);
        // What is left of a larger cut would count in the bounds.
        const [positions] = attributesFor(mesh.geometry, count);
        for (let i = 3 * count; i < positions.length; i++) positions[i] = positions[i % 3] ?? 0;
        mesh.geometry.setDrawRange(0, count);
      },
    };
  const [scale, turn] = [new Vector3(), new Quaternion()];
  return {
    add,
    showBody(report, record) {
      const [x = 0, y = 0, z = transform.translation[2]] = report.get(record, 'position');
      mesh.position.set(x, y, z);
      rotorToQuaternion(report.get(record, 'rotor'), mesh.quaternion);
      if (!mesh.parent) return;
      const toParent = worldToLocal(mesh.parent);
      mesh.position.applyMatrix4(toParent);
      toParent.decompose(scale, turn, scale);
      mesh.quaternion.premultiply(turn);
    },
  };
}
