import { Cloth } from '../engine/cloth.js';
import { checkLength, TwillError, type Numbers } from '../engine/layout.js';
import { World } from '../engine/world.js';
import { grabCloth, type Grab } from './grab.js';
import type { Command, Params, Reply } from './messages.js';
import { Objects } from './objects.js';
import { Reporter } from './reporter.js';

/** A world, with all that commands keep beside it. */
interface Stage {
  world: World;
  objects: Objects;
  reporter: Reporter;
  hand?: { grab: Grab; target: number[] };
}

function pinned(cloth: Cloth, pins: Numbers | undefined): Cloth {
  try {
    if (pins !== undefined) cloth.pin(pins);
    return cloth;
  } catch (error) {
    cloth.free();
    throw error;
  }
}

function pointIn(point: Numbers): number[] {
  checkLength('point', point, 3);
  if (!Array.from(point).every(Number.isFinite)) throw new TwillError('point is not finite');
  return Array.from(point);
}

function letGo(stage: Stage): void {
  if (stage.hand && !stage.hand.grab.held.freed) stage.hand.grab.release();
  stage.hand = undefined;
}

type InWorld = Exclude<keyof Params, 'createWorld' | 'freeWorld'>;

const commands: {
  [Name in InWorld]: (stage: Stage, params: Params[Name], reply: Reply) => unknown;
} = {
  addCloth({ world, objects }, { id, mesh, settings, pins }) {
    objects.add(id, () => pinned(world.addCloth(mesh, settings), pins));
  },
  addCollider({ world, objects }, { id, ...options }) {
    objects.add(id, () => world.addCollider(options));
  },
  remove({ objects }, { id }) {
    objects.remove(id);
  },
  call: ({ objects }, { id, method, args = [] }) => objects.call(id, method, args),
  step({ world, reporter, hand }, { dt }, reply) {
    if (hand && !hand.grab.held.freed && dt > 0 && dt < Infinity) hand.grab.pull(hand.target, dt);
    try {
      world.step(dt);
    } finally {
      reply.reports = reporter.reports();
    }
  },
  report({ reporter }, _, reply) {
    reply.reports = reporter.reports();
  },
  grab(stage, { id, point }) {
    const held = stage.objects.get(id);
    const target = pointIn(point);
    if (!(held instanceof Cloth)) throw new TwillError(`a ${held.kind} cannot be grabbed`);
    letGo(stage);
    stage.hand = {
      grab: grabCloth(held, target),
      target,
    };
  },
  drag({ hand }, { point }) {
    if (!hand) throw new TwillError('nothing is grabbed');
    hand.target = pointIn(point);
  },
  release: letGo,
};

/** Runs commands on one world. The same code serves in a worker and on the main thread. */
export class Handler {
  #stage?: Stage;

  /** Never throws: a refusal is in the reply. */
  handle(command: Command, spare: ArrayBuffer[] = []): Reply {
    const reply: Reply = { reports: [] };
    const { cmd, params = {} } = Object(command) as { cmd: string; params?: object };
    try {
      if (this.#stage && spare.length) this.#stage.reporter.spare = spare;
      reply.result = this.#run(cmd, params, reply);
    } catch (error) {
      const message = error instanceof Error ? error.message : String(error);
      reply.error = { message, status: error instanceof TwillError ? error.status : 'failed' };
    }
    return reply;
  }

  #run(cmd: string, params: object, reply: Reply): unknown {
    if (cmd === 'createWorld' || cmd === 'freeWorld') {
      const world = cmd === 'createWorld' ? new World(params) : undefined;
      this.#stage?.world.free();
      const objects = world && new Objects(world);
      this.#stage = objects && { world, objects, reporter: new Reporter(objects) };
      return undefined;
    }
    if (!Object.hasOwn(commands, cmd)) throw new TwillError(`${cmd} is not a command`);
    if (!this.#stage) throw new TwillError(`${cmd} needs a world: send createWorld first`);
    return commands[cmd as InWorld](this.#stage, params as never, reply);
  }
}
