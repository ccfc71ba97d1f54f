/* The scenes that every engine plays, as plain numbers. */
import { grid, type Quality } from 'twill-physics';

export const STEP = 1 / 60;

export interface Place {
  translation: [number, number, number];
  rotation: [number, number, number, number];
}

export interface Pose {
  /** x, y, z for each pin. */
  pins: Float32Array;
  legs: Place[];
}

/** Cloth that hangs from moving pins, round two capsules that lie along their own y. */
export interface Garment {
  positions: Float32Array;
  triangles: Uint32Array;
  pins: number[];
  quality: Quality;
  selfContact: boolean;
  leg: { radius: number; halfLength: number };
  start: Pose;
  /** At the end of each step. */
  poses: Pose[];
}

/** A flared skirt on a figure that steps on the spot, and sways and turns its hips. */
export function skirt(around: number, rows: number, frames: number, selfContact = false): Garment {
  const ring = (v: number, turn: number, x: number) =>
    Array.from({ length: around }, (_, i) => {
      const [angle, radius] = [turn + (2 * Math.PI * i) / around, 0.17 + 0.2 * v];
      return [x + radius * Math.sin(angle), 1 - 0.55 * v, radius * Math.cos(angle)];
    }).flat();
  const leg = { radius: 0.07, halfLength: 0.35 };
  function pose(frame: number): Pose {
    const time = frame * STEP;
    const swing = Math.min(time * time, 1) * Math.sin(2 * Math.PI * time);
    const x = 0.04 * swing;
    const legs = [-1, 1].map((side): Place => {
      const angle = 0.35 * side * swing;
      return {
        translation: [
          x + 0.075 * side,
          0.9 - leg.halfLength * Math.cos(angle),
          -leg.halfLength * Math.sin(angle),
        ],
        rotation: [Math.sin(angle / 2), 0, 0, Math.cos(angle / 2)],
      };
    });
    return { pins: Float32Array.from(ring(0, 0.2 * swing, x)), legs };
  }
  // The grid has one more column, which is the first again.
  const wrap = (vertex: number) =>
    Math.floor(vertex / (around + 1)) * around + ((vertex % (around + 1)) % around);
  return {
    positions: Float32Array.from(
      Array.from({ length: rows }, (_, row) => ring(row / (rows - 1), 0, 0)).flat(),
    ),
    triangles: grid({ columns: around + 1, rows }).triangles.map(wrap),
    pins: Array.from({ length: around }, (_, i) => i),
    quality: 'default',
    selfContact,
    leg,
    start: pose(0),
    poses: Array.from({ length: frames }, (_, i) => pose(i + 1)),
  };
}

/** Boxes of one size on a floor. */
export interface Pile {
  dimensions: number;
  halfSize: number[];
  boxes: { position: number[]; spin: number[] }[];
  frames: number;
}

/** A square pyramid of cubes of 1 m, each on four below it. The top one is last. */
export function pyramid(layers: number, frames: number): Pile {
  const boxes = [];
  for (let layer = 0; layer < layers; layer++) {
    const side = layers - layer;
    const at = (i: number) => 1.1 * (i - (side - 1) / 2);
    for (let i = 0; i < side * side; i++)
      boxes.push({
        position: [at(i % side), layer + 0.5, at(Math.floor(i / side))],
        spin: [0, 0, 0],
      });
  }
  return { dimensions: 3, halfSize: [0.5, 0.5, 0.5], boxes, frames };
}
