/* What passes between a simulation and its handler. Every command gets one reply, in order. */
import type { BodyOptions } from '../engine/body.js';
import type { ColliderOptions } from '../engine/collider.js';
import type { JointOptions } from '../engine/joint.js';
import type { Numbers } from '../engine/layout.js';
import type { PatternOptions, RopeOptions } from '../engine/pattern.js';
import type { WorldOptions } from '../engine/world.js';
import type { ClothSettings } from '../generated/abi.js';

/** Stands for an object in the arguments or the result of a `call`. */
export interface Ref {
  ref: number;
}

interface NewCloth {
  id: number;
  settings?: Partial<ClothSettings>;
  pins?: Numbers;
}

/** The parameters of each command. The sender chooses ids, from 1 to 2^24. The world's is 0. */
export interface Params {
  /** Replaces any world before it. */
  createWorld: WorldOptions;
  freeWorld: object;
  addCloth: NewCloth & { mesh: PatternOptions };
  addRope: NewCloth & { rope: RopeOptions };
  addCollider: { id: number } & ColliderOptions;
  addBody: { id: number } & BodyOptions;
  addJoint: { id: number } & JointOptions<number>;
  remove: { id: number };
  /** Any other method of the engine's object. */
  call: { id: number; method: string; args?: unknown[] };
  /** Steps, and then reports. */
  step: { dt: number };
  report: object;
  /** What reports hold beside bodies and cloth. `slice` is the place on axis 3 of a 4D cut. */
  watch: { collisions?: boolean; surfaces?: boolean; slice?: number };
  /** Takes hold of a cloth or a body, at a point of the world. */
  grab: { id: number; point: Numbers };
  drag: { point: Numbers };
  release: object;
}

export type Command = { [Name in keyof Params]: { cmd: Name; params: Params[Name] } }[keyof Params];

export type WorldEvent =
  | { event: 'jointFailed'; id: number; message: string }
  | { event: 'jointBroke'; id: number; time: number }
  | { event: 'touchBegan' | 'touchEnded'; a: number; b: number; point: Numbers; speed: number };

export interface Reply {
  result?: unknown;
  /** Set if the command was refused. */
  error?: { message: string; status: string };
  events: WorldEvent[];
  reports: Float32Array[];
}

/** A command on its way, with the buffers of old reports to use again. */
export interface Envelope {
  command: Command;
  spare: ArrayBuffer[];
}

export const buffersOf = (reply: Reply) =>
  reply.reports.map((report) => report.buffer as ArrayBuffer);
