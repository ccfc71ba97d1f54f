/* What passes between a simulation and its handler. Every command gets one reply, in order. */
import type { ColliderOptions } from '../engine/collider.js';
import type { Numbers } from '../engine/layout.js';
import type { PatternOptions } from '../engine/pattern.js';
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
  addCollider: { id: number } & ColliderOptions;
  remove: { id: number };
  /** Any other method of the engine's object. */
  call: { id: number; method: string; args?: unknown[] };
  /** Steps, and then reports. */
  step: { dt: number };
  report: object;
  /** Takes hold of a cloth or a body, at a point of the world. */
  grab: { id: number; point: Numbers };
  drag: { point: Numbers };
  release: object;
}

export type Command = { [Name in keyof Params]: { cmd: Name; params: Params[Name] } }[keyof Params];

export interface Reply {
  result?: unknown;
  /** Set if the command was refused. */
  error?: { message: string; status: string };
  reports: Float32Array[];
}

/** A command on its way, with the buffers of old reports to use again. */
export interface Envelope {
  command: Command;
  spare: ArrayBuffer[];
}

export const buffersOf = (reply: Reply) =>
  reply.reports.map((report) => report.buffer as ArrayBuffer);
