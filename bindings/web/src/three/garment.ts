import { Mesh, type SkinnedMesh, type Vector3 } from 'three';
import type { Numbers } from '../engine/layout.js';
import { clothTie, pointsOf, type ClothOptions } from './cloth.js';
import { positionsOf, refresh } from './geometry.js';
import { callOf, type Tie } from './link.js';
import { isSkinned, jointMatrices, packed, skinOf, type Skin } from './skin.js';

export interface GarmentOptions extends Omit<ClothOptions, 'pins'> {
  /** How far in m each vertex may stray from where skinning puts it: 0 pins it, and Infinity frees
   * it. The default pins the top tenth of the garment's height, and frees the rest. */
  leash?: Numbers | ((point: Vector3, vertex: number) => number);
}

/** Gives each point the weights of the character's nearest vertex. */
function borrowedSkin(character: SkinnedMesh, points: Vector3[]): Skin {
  refresh(character);
  const skin = skinOf(character);
  const body = pointsOf(positionsOf(character, character.matrixWorld));
  const [joints, weights] = [
    new Uint32Array(4 * points.length),
    new Float32Array(4 * points.length),
  ];
  for (const [i, point] of points.entries()) {
    let [nearest, least] = [0, Infinity];
    body.forEach((vertex, j) => {
      const distance = vertex.distanceToSquared(point);
      if (distance < least) [nearest, least] = [j, distance];
    });
    joints.set(skin.joints.subarray(4 * nearest, 4 * nearest + 4), 4 * i);
    weights.set(skin.weights.subarray(4 * nearest, 4 * nearest + 4), 4 * i);
  }
  return { ...skin, joints, weights };
}

function hungFromTop(points: Vector3[]): (point: Vector3) => number {
  const top = points.reduce((most, { y }) => Math.max(most, y), -Infinity);
  const bottom = points.reduce((least, { y }) => Math.min(least, y), Infinity);
  return ({ y }) => (y >= top - (top - bottom) / 10 ? 0 : Infinity);
}

/** three.js would skin a SkinnedMesh's vertices again, so a plain child is drawn in its place. */
function standIn(garment: Mesh): Mesh {
  const { name, castShadow, receiveShadow } = garment;
  return Object.assign(new Mesh(undefined, garment.material), { name, castShadow, receiveShadow });
}

/** Cloth that hangs from a character's bones. Its rest shape is the one that it has now. */
export function garmentTie(
  character: SkinnedMesh,
  garment: Mesh,
  { leash, ...options }: GarmentOptions,
): [Mesh, Tie] {
  const shown = isSkinned(garment) ? standIn(garment) : garment;
  refresh(garment);
  const points = pointsOf(positionsOf(garment, garment.matrixWorld));
  const rule = leash ?? hungFromTop(points);
  const radii = typeof rule === 'function' ? points.map(rule) : rule;
  // It is baked with these pins, and then the leash takes them over.
  const pins = points.flatMap((_, vertex) => (radii[vertex] === 0 ? [vertex] : []));
  const cloth = clothTie(garment, shown, { contact: 'quick', ...options, pins });
  const rig = isSkinned(garment) ? garment : character;
  const { joints, weights, jointCount } = isSkinned(garment)
    ? skinOf(garment)
    : borrowedSkin(character, points);
  const undoStart = jointMatrices(rig).map((matrix) => matrix.invert());
  const layers = garment.layers.mask;
  const tie: Tie = {
    ...cloth,
    prepare: (id) => [
      callOf(id, 'unpin', pins),
      callOf(id, 'setLeash', { radii }),
      callOf(id, 'setSkin', joints, weights, jointCount),
    ],
    follow(id) {
      const sinceStart = jointMatrices(rig).map((matrix, i) =>
        matrix.multiply(undoStart[i] ?? matrix),
      );
      return [callOf(id, 'setJoints', packed(sinceStart))];
    },
    enter() {
      cloth.enter?.();
      if (shown === garment) return;
      shown.layers.mask = layers;
      garment.add(shown).layers.disableAll();
    },
    leave() {
      if (shown === garment) return;
      garment.remove(shown).layers.mask = layers;
      shown.geometry.dispose();
    },
  };
  return [shown, tie];
}
