import { Body } from '../engine/body.js';
import { Cloth } from '../engine/cloth.js';
import { checkLength, defined, TwillError, type Numbers } from '../engine/layout.js';
import type { PatternOptions } from '../engine/pattern.js';
import { World } from '../engine/world.js';
import { grabBody, grabCloth, type Grab } from './grab.js';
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

/** Cloth that is baked with its pins needs about half the sweeps. `pin` refuses any that are wrong. */
function hungFrom(pins: Numbers | undefined, mesh: PatternOptions): PatternOptions {
  const vertices = Array.from(pins ?? []).filter(
    (vertex) => Number.isInteger(vertex) && vertex >= 0 && 3 * vertex < mesh.positions.length,
  );
  return vertices.length && !mesh.clamped ? { ...mesh, clamped: vertices } : mesh;
}

function pointIn(world: World, point: Numbers): number[] {
  checkLength('point', point, world.dimensions);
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
    objects.add(id, () => pinned(world.addCloth(hungFrom(pins, mesh), settings), pins));
  },
  addRope({ world, objects }, { id, rope, settings, pins }) {
    objects.add(id, () => pinned(world.addRope(rope, settings), pins));
  },
  addCollider({ world, objects }, { id, ...options }) {
    objects.add(id, () => world.addCollider(options));
  },
  addBody({ world, objects }, { id, ...options }) {
    objects.add(id, () => world.addBody(options));
  },
  addJoint({ world, objects }, { id, a, b, ...options }) {
    objects.add(id, () =>
      world.addJoint({
        ...options,
        a: objects.get(a) as Body,
        b: b ? (objects.get(b) as Body) : null,
      }),
    );
  },
  remove({ objects }, { id }) {
    objects.remove(id);
  },
  call: ({ objects }, { id, method, args = [] }) => objects.call(id, method, args),
  step({ world, reporter, hand }, { dt }, reply) {
    if (hand && !hand.grab.held.freed && dt > 0 && dt < Infinity) hand.grab.pull(hand.target, dt);
    const before = world.stepCount;
    try {
      world.step(dt);
    } finally {
      // A step whose contacts do not fit is taken, and then throws.
      if (world.stepCount > before) reply.events = reporter.events();
      reply.reports = reporter.reports();
    }
  },
  report({ reporter }, _, reply) {
    reply.reports = reporter.reports();
  },
  watch({ reporter }, params) {
    if (params.slice !== undefined && !Number.isFinite(params.slice))
      throw new TwillError('slice is not finite');
    reporter.watching = { ...reporter.watching, ...defined(params) };
  },
  grab(stage, { id, point }) {
    const held = stage.objects.get(id);
    const target = pointIn(stage.world, point);
    if (!(held instanceof Cloth || held instanceof Body))
      throw new TwillError(`a ${held.kind} cannot be grabbed`);
    letGo(stage);
    stage.hand = {
      grab: held instanceof Cloth ? grabCloth(held, target) : grabBody(held, target),
      target,
    };
  },
  drag({ world, hand }, { point }) {
    if (!hand) throw new TwillError('nothing is grabbed');
    hand.target = pointIn(world, point);
  },
  release: letGo,
};

/** Runs commands on one world. The same code serves in a worker and on the main thread. */
export class Handler {
  #stage?: Stage;

  /** Never throws: a refusal is in the reply. */
  handle(command: Command, spare: ArrayBuffer[] = []): Reply {
    const reply: Reply = { events: [], reports: [] };
    const { cmd, params = {} } = Object(command) as { cmd: string; params?: object };
    try {
      if (this.#stage && spare.length) this.#stage.reporter.spare = spare;
      reply.result = this.#run(cmd, params, reply);
    } catch (error) {
      const message = error instanceof Error ? error.message : String(error);
      reply.error = { message, status: error instanceof TwillError ? error.status : 'failed' };
      if (cmd === 'addJoint')
        reply.events.push({
          event: 'jointFailed',
          id: (Object(params) as Params['addJoint']).id,
          message,
        });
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
