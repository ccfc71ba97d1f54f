import { TwillError } from '../engine/layout.js';
import type { WorldOptions } from '../engine/world.js';
import type { Command, Reply, WorldEvent } from './messages.js';
import { Report, type AnyReport } from './reports.js';
import { inWorker, onThisThread, type Transport } from './transport.js';

export interface SimulationOptions extends WorldOptions {
  /** Whether the world is in a worker [true]. The bits are the same either way. */
  worker?: boolean;
}

export interface Answer {
  result: unknown;
  events: WorldEvent[];
  reports: AnyReport[];
}

interface Waiter {
  resolve: (answer: Answer) => void;
  reject: (error: unknown) => void;
}

/** A world behind the protocol. Commands run in the order that they are sent. */
export class Simulation {
  #transport?: Transport;
  #stopped = 'the simulation has not started';
  #spare: ArrayBuffer[] = [];
  readonly #waiting: Waiter[] = [];
  readonly #listeners = new Set<(event: WorldEvent) => void>();

  static async create({ worker = true, ...params }: SimulationOptions = {}): Promise<Simulation> {
    const simulation = new Simulation();
    simulation.#transport = await (worker ? inWorker : onThisThread)({
      receive: (reply) => {
        simulation.#receive(reply);
      },
      fail: (cause) => {
        simulation.#stop(new TwillError(`the worker stopped: ${cause}`, 'failed'));
      },
    });
    try {
      await simulation.send({ cmd: 'createWorld', params });
    } catch (error) {
      simulation.free();
      throw error;
    }
    return simulation;
  }

  /** Rejects with the library's message if the command is refused. */
  send(command: Command): Promise<Answer> {
    return new Promise((resolve, reject) => {
      if (!this.#transport) throw new TwillError(this.#stopped, 'freed');
      this.#transport.post({ command, spare: this.#spare });
      this.#spare = [];
      this.#waiting.push({ resolve, reject });
    });
  }

  /** Hears every event, those of refused commands too. Returns a function that stops that. */
  onEvent(listener: (event: WorldEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Gives back the buffers of reports that have been read, for later reports to use. */
  recycle(reports: AnyReport[]): void {
    const buffers = reports.map((report) => report.data.buffer as ArrayBuffer);
    this.#spare = [...new Set([...this.#spare, ...buffers])].filter((buffer) => buffer.byteLength);
  }

  /** Frees the world and ends the worker. Commands that still wait are rejected. */
  free(): void {
    this.#stop(new TwillError('this simulation has been freed', 'freed'));
  }

  #stop(error: TwillError): void {
    this.#transport?.close();
    this.#transport = undefined;
    this.#stopped = error.message;
    for (const waiter of this.#waiting.splice(0)) waiter.reject(error);
  }

  #receive({ result, error, events, reports }: Reply): void {
    const waiter = this.#waiting.shift();
    if (!waiter) return;
    if (error) waiter.reject(new TwillError(error.message, error.status));
    else waiter.resolve({ result, events, reports: reports.map((data) => Report.read(data)) });
    for (const event of events) for (const listener of this.#listeners) listener(event);
  }
}
