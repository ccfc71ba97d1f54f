/* Plays a scene on the native library, through native/twin.c. */
import { execFileSync } from 'node:child_process';
import { twinPath } from '../tools/paths.js';
import type { Garment, Pile, Place } from './scenes.js';

export interface NativeRun {
  kernel: string;
  /** Of each step. */
  seconds: number[];
  hash: string;
}

function play(numbers: number[]): NativeRun {
  const [kernel = '', ...words] = execFileSync(twinPath, {
    input: Float32Array.from(numbers),
    encoding: 'utf8',
  })
    .trim()
    .split(' ');
  return { kernel, hash: words.pop() ?? '', seconds: words.map(Number) };
}

const flat = ({ translation, rotation }: Place) => [...translation, ...rotation];

export function nativeGarment({
  positions,
  triangles,
  pins,
  quality,
  selfContact,
  leg,
  start,
  poses,
}: Garment): NativeRun {
  const cloth = [
    ['fast', 'default', 'stiff', 'accurate'].indexOf(quality),
    +selfContact,
    positions.length / 3,
    ...positions,
    triangles.length,
    ...triangles,
    pins.length,
    ...pins,
  ];
  const legs = start.legs.flatMap((place) => [leg.radius, leg.halfLength, ...flat(place)]);
  const moves = poses.flatMap((pose) => [...pose.pins, ...pose.legs.flatMap(flat)]);
  return play([3, 0, ...cloth, start.legs.length, ...legs, poses.length, ...moves]);
}

export function nativePile(
  { dimensions, halfSize, boxes, frames }: Pile,
  budget = [0, 0],
): NativeRun {
  const all = boxes.flatMap(({ position, spin }) => [...halfSize, ...position, ...spin]);
  return play([dimensions, boxes.length, ...budget, ...all, frames]);
}
