/* Between three.js geometry and the engine's arrays. */
import {
  BufferAttribute,
  DynamicDrawUsage,
  Matrix3,
  Matrix4,
  Quaternion,
  Vector3,
  type BufferGeometry,
  type Mesh,
  type Object3D,
} from 'three';
import { TwillError } from '../engine/layout.js';
import type { Report } from '../protocol/reports.js';

/** Brings the matrices of an object, and of any bones that it has, up to date. */
export function refresh(object: Object3D): void {
  object.updateWorldMatrix(true, false);
  object.updateMatrixWorld(); // only this one renews a skinned mesh's bind matrix
  const { skeleton } = object as { skeleton?: { bones: Object3D[] } };
  for (const bone of skeleton?.bones ?? []) bone.updateWorldMatrix(true, false);
}

export function vertexCount(mesh: Mesh): number {
  if (!(mesh as Partial<Mesh>).geometry?.hasAttribute('position'))
    throw new TwillError(`"${mesh.name}" is not a mesh with positions`);
  return mesh.geometry.getAttribute('position').count;
}

/** The vertices as they are drawn now, with skinning and morphs, and then through `matrix`. */
export function positionsOf(mesh: Mesh, matrix: Matrix4): Float32Array {
  const positions = new Float32Array(3 * vertexCount(mesh));
  const point = new Vector3();
  for (let i = 0; 3 * i < positions.length; i++)
    mesh
      .getVertexPosition(i, point)
      .applyMatrix4(matrix)
      .toArray(positions, 3 * i);
  return positions;
}

export function trianglesOf({ index, attributes }: BufferGeometry): Uint32Array {
  const length = index?.count ?? attributes.position?.count ?? 0;
  return Uint32Array.from({ length }, (_, i) => index?.getX(i) ?? i);
}

/** An attribute as plain floats, however it is stored. */
export function floatsOf(geometry: BufferGeometry, name: string): Float32Array {
  const attribute = geometry.getAttribute(name);
  const size = attribute.itemSize;
  return Float32Array.from({ length: attribute.count * size }, (_, i) =>
    attribute.getComponent(Math.floor(i / size), i % size),
  );
}

/** An object's place in the world. The engine's transforms have no scale, so shapes take that. */
export function placeOf(object: Object3D) {
  const [position, quaternion, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  object.matrixWorld.decompose(position, quaternion, scale);
  const unscaled = new Matrix4().compose(position, quaternion, new Vector3(1, 1, 1));
  return {
    transform: { translation: position.toArray(), rotation: quaternion.toArray() },
    /** From the object's space to that of the transform. */
    stretch: unscaled.invert().multiply(object.matrixWorld),
  };
}

/** The position and the normal attribute, with room for `count` vertices. */
export function attributesFor(
  geometry: BufferGeometry,
  count: number,
): [Float32Array, Float32Array] {
  const [positions, normals] = ['position', 'normal'].map((name) => {
    let attribute = geometry.attributes[name];
    if (
      !attribute ||
      attribute.count < count ||
      (attribute as BufferAttribute).usage !== DynamicDrawUsage
    ) {
      geometry.dispose();
      attribute = new BufferAttribute(new Float32Array(3 * count), 3).setUsage(DynamicDrawUsage);
      geometry.setAttribute(name, attribute);
    }
    attribute.needsUpdate = true;
    return attribute.array;
  });
  // These are worked out again when they are next needed.
  geometry.boundingSphere = geometry.boundingBox = null;
  return [positions as Float32Array, normals as Float32Array];
}

export function worldToLocal(object: Object3D): Matrix4 {
  object.updateWorldMatrix(true, false);
  return object.matrixWorld.clone().invert();
}

/** Gives a mesh the vertices of a report, which are in the world's space. */
export function showVertices(
  mesh: Mesh,
  report: Report<'cloth'> | Report<'surfaces'>,
  first: number,
  count: number,
): void {
  const [positions, normals] = attributesFor(mesh.geometry, count);
  const toLocal = worldToLocal(mesh);
  const turn = new Matrix3()
    .getNormalMatrix(toLocal)
    .multiplyScalar(Math.sign(toLocal.determinant()));
  const vector = new Vector3();
  for (let i = 0; i < count; i++) {
    vector
      .fromArray(report.data, report.index(first + i, 'position'))
      .applyMatrix4(toLocal)
      .toArray(positions, 3 * i);
    vector
      .fromArray(report.data, report.index(first + i, 'normal'))
      .applyNormalMatrix(turn)
      .toArray(normals, 3 * i);
  }
}
