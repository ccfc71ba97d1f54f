import type { Matrix4, Object3D, SkinnedMesh } from 'three';
import { floatsOf, refresh } from './geometry.js';

export interface Skin {
  joints: Uint32Array;
  weights: Float32Array;
  jointCount: number;
}

export const isSkinned = (object: Object3D): object is SkinnedMesh => 'isSkinnedMesh' in object;

export const bindPositionsOf = (mesh: SkinnedMesh) => floatsOf(mesh.geometry, 'position');

export function skinOf({ geometry, skeleton }: SkinnedMesh): Skin {
  return {
    joints: Uint32Array.from(floatsOf(geometry, 'skinIndex')),
    weights: floatsOf(geometry, 'skinWeight'),
    jointCount: skeleton.bones.length,
  };
}

/** For each bone, the matrix from the geometry's own space to the world, as three.js draws it. */
export function jointMatrices(mesh: SkinnedMesh): Matrix4[] {
  refresh(mesh);
  const outer = mesh.matrixWorld.clone().multiply(mesh.bindMatrixInverse);
  return mesh.skeleton.bones.map((bone, i) => {
    const matrix = outer.clone().multiply(bone.matrixWorld);
    const inverse = mesh.skeleton.boneInverses[i];
    return (inverse ? matrix.multiply(inverse) : matrix).multiply(mesh.bindMatrix);
  });
}

export function packed(matrices: Matrix4[]): Float32Array {
  return Float32Array.from(matrices.flatMap((matrix) => matrix.elements));
}
