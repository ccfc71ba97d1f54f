import { TwillError } from '../engine/layout.js';
import type { Command, Ref } from '../protocol/messages.js';
import type { Report } from '../protocol/reports.js';
import type { Simulation } from '../protocol/simulation.js';
import type { Handle } from '../engine/handle.js';

/** A value of the engine's, as it is on this side of the protocol. */
type Far<T> = T extends Handle
  ? Ref
  : T extends ArrayBufferView
    ? T
    : T extends object
      ? { [Key in keyof T]: Far<T[Key]> }
      : T;
type Args<Member> = Member extends (...args: infer List) => unknown ? Far<List> : [];
type Result<Member> = Far<Member extends (...args: never) => infer Value ? Value : Member>;

/** An object of the engine's, which may be in a worker. */
export class Remote<T> {
  constructor(
    protected readonly simulation: Simulation,
    readonly id: number,
  ) {}

  /** Stands for this object in another's arguments. */
  get ref(): Ref {
    return { ref: this.id };
  }

  /** Calls a method of the engine's object, after all that was sent before. */
  async call<Name extends Exclude<keyof T & string, keyof Handle>>(
    method: Name,
    ...args: Args<T[Name]> & unknown[]
  ): Promise<Result<T[Name]>> {
    const { result } = await this.simulation.send({
      cmd: 'call',
      params: { id: this.id, method, args },
    });
    return result as Result<T[Name]>;
  }
}

/** What ties an object of the engine's to a three.js scene. */
export interface Tie {
  add(id: number): Command;
  /** Sent once it is added. */
  prepare?(id: number): Command[];
  /** Sent before each step. */
  follow?(id: number): Command[];
  showCloth?(report: Report<'cloth'>): void;
  showBody?(report: Report<'bodies'>, record: number): void;
  showSurface?(report: Report<'surfaces'>, first: number, count: number): void;
  /** Called once it is in the world, and when it has left. */
  enter?(): void;
  leave?(): void;
}

export const callOf = (id: number, method: string, ...args: unknown[]): Command => ({
  cmd: 'call',
  params: { id, method, args },
});

/** An object in a `Physics`. It can be used at once: calls wait their turn behind its making. */
export class Link<T, Shown = undefined> extends Remote<T> {
  /** Rejects with the cause if the object could not be made. */
  readonly ready: Promise<this>;

  /** @internal */
  constructor(
    simulation: Simulation,
    id: number,
    /** What is drawn for it. */
    readonly object: Shown,
    /** @internal */
    readonly tie: Tie,
    private readonly links: Map<number, Link<unknown, unknown>>,
  ) {
    super(simulation, id);
    links.set(id, this);
    this.ready = this.#make();
  }

  /** Takes it out of the world. Its mesh stays in the scene, as it was last shown. */
  async remove(): Promise<void> {
    if (!this.links.delete(this.id))
      throw new TwillError('this object is not in the world', 'freed');
    await this.simulation.send({ cmd: 'remove', params: { id: this.id } });
    this.tie.leave?.();
  }

  async #make(): Promise<this> {
    const commands = [this.tie.add(this.id), ...(this.tie.prepare?.(this.id) ?? [])];
    const answers = await Promise.allSettled(
      commands.map((command) => this.simulation.send(command)),
    );
    const refusal = answers.find((answer) => answer.status === 'rejected');
    if (!refusal) {
      this.tie.enter?.();
      return this;
    }
    if (this.links.delete(this.id) && answers[0]?.status === 'fulfilled')
      await this.simulation.send({ cmd: 'remove', params: { id: this.id } });
    throw refusal.reason;
  }
}
