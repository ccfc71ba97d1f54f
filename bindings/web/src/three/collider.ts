import type { Matrix4, Mesh, Object3D, SkinnedMesh } from 'three';
import type { ColliderOptions } from '../engine/collider.js';
import { placeOf, positionsOf, refresh, trianglesOf } from './geometry.js';
import { callOf, type Tie } from './link.js';
import { primitiveOf } from './shape.js';
import { bindPositionsOf, isSkinned, jointMatrices, packed, skinOf } from './skin.js';

function shapeOf(
  mesh: Mesh,
  stretch: Matrix4,
  { shape }: Partial<ColliderOptions>,
): ColliderOptions {
  return (
    (shape ? undefined : primitiveOf(mesh, stretch)) ?? {
      shape: 'mesh',
      positions: positionsOf(mesh, stretch),
      triangles: trianglesOf(mesh.geometry),
    }
  );
}

function skinnedTie(mesh: SkinnedMesh, options: Partial<ColliderOptions>): Tie {
  const params: ColliderOptions = {
    shape: 'mesh',
    positions: positionsOf(mesh, mesh.matrixWorld),
    bindPositions: bindPositionsOf(mesh),
    triangles: trianglesOf(mesh.geometry),
    ...skinOf(mesh),
    ...options,
  };
  return {
    add: (id) => ({ cmd: 'addCollider', params: { id, ...params } }),
    follow: (id) => [callOf(id, 'setJoints', packed(jointMatrices(mesh)))],
  };
}

/** A collider that follows `object`. Unless the options give its shape, the object's mesh does. */
export function colliderTie(object: Object3D, options: Partial<ColliderOptions>): Tie {
  refresh(object);
  const { shape } = options;
  const isGiven = shape && (options.positions ?? (shape !== 'mesh' && shape !== 'hull'));
  if (!isGiven && shape !== 'hull' && isSkinned(object)) return skinnedTie(object, options);
  const { transform, stretch } = placeOf(object);
  const params = {
    ...(isGiven ? { shape } : shapeOf(object as Mesh, stretch, options)),
    transform,
    ...options,
  };
  const last = object.matrixWorld.clone();
  return {
    add: (id) => ({ cmd: 'addCollider', params: { id, ...params } }),
    follow(id) {
      object.updateWorldMatrix(true, false);
      if (last.equals(object.matrixWorld)) return [];
      last.copy(object.matrixWorld);
      return [callOf(id, 'move', placeOf(object).transform)];
    },
  };
}
