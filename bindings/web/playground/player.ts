/* Starts scenes, steps them, and draws them. */
import type { Quality } from 'twill-physics';
import { Physics } from 'twill-physics/three';
import { byId, complain, element, make } from './dom.js';
import { Hand } from './hand.js';
import { Meters } from './meters.js';
import { Pins } from './pins.js';
import { Stage, type Choices, type SceneDef } from './stage.js';
import { View } from './view.js';

/** Substeps and sweeps of bodies, at each quality. */
const BODY_BUDGETS: Record<Quality, [number, number]> = {
  fast: [1, 4],
  default: [0, 0],
  stiff: [4, 4],
  accurate: [8, 6],
};
const SAMPLES = 20; // of steps, between showings of the meters

export class Player {
  readonly #view = new View(element('view', HTMLCanvasElement));
  readonly #pins = new Pins();
  readonly #hand = new Hand(this.#view, this.#pins);
  #run?: { def: SceneDef; stage: Stage; meters: Meters };
  #starts = 0;
  #paused = false;
  #stepsAsked = 0;

  get scene(): SceneDef | undefined {
    return this.#run?.def;
  }

  get hasCloth(): boolean {
    return Boolean(this.#run?.stage.cloths.length);
  }

  get paused(): boolean {
    return this.#paused;
  }

  set paused(paused: boolean) {
    this.#paused = paused;
    byId('pause').textContent = paused ? 'Play' : 'Pause';
  }

  /** Builds a scene beside the one that runs, and swaps only if all of it was accepted. Gives false
   * if a later start has overtaken this one. `skip` seconds pass before it is shown. */
  async start(def: SceneDef, choices: Choices, wind: number, skip = 0): Promise<boolean> {
    const start = ++this.#starts;
    const stage = new Stage(await Physics.create({ dimensions: def.dimensions, timing: true }));
    const meters = new Meters(stage);
    try {
      def.build(stage, choices);
      await stage.ready();
      await Promise.all([
        setWind(stage, wind),
        setQuality(stage, choices.quality),
        stage.physics.show(),
      ]);
      while (stage.time < skip - 1e-6 && start === this.#starts) {
        advance(stage, stage.physics.timeStep);
        await stage.physics.step();
      }
      await meters.sample();
    } catch (error) {
      stage.free();
      throw error;
    }
    if (start !== this.#starts) {
      stage.free();
      return false;
    }

    if (def.id !== this.scene?.id || def.framing !== this.scene.framing)
      this.#view.frame(def.framing);
    if (def.id !== this.scene?.id) this.#pins.clear();
    this.#run?.stage.free();
    this.#run = { def, stage, meters };
    this.#hand.stage = stage;
    stage.redraw = () => (this.#view.stale = true);
    this.#view.show(stage.root.add(this.#pins.markers));
    byId('extras').replaceChildren(...stage.extras);
    byId('labels').replaceChildren(...stage.labels.map(({ text }) => make('span', {}, text)));
    await Promise.all([this.#pins.apply(stage.cloths, def.framing.radius / 80), meters.show()]);
    return start === this.#starts;
  }

  /** Pauses, and takes one step. */
  step(): void {
    this.paused = true;
    this.#stepsAsked++;
  }

  setWind(speed: number): void {
    if (this.#run) setWind(this.#run.stage, speed).catch(complain);
  }

  setQuality(quality: Quality): void {
    if (this.#run) setQuality(this.#run.stage, quality).catch(complain);
  }

  /** The worker takes a step while the browser paints the one before. Bones and cloth are then
   * drawn at the same moment. */
  async loop(): Promise<never> {
    let last = performance.now();
    for (;;) {
      const now = await new Promise(requestAnimationFrame);
      if (this.#view.stale) this.#draw();
      await this.#advance(Math.max(now - last, 0) / 1000).catch((error: unknown) => {
        if ((error as { status?: string }).status !== 'freed') this.paused = true;
        complain(error);
      });
      last = now;
    }
  }

  async #advance(elapsed: number): Promise<void> {
    if (!this.#run) return;
    const { stage, meters } = this.#run;
    const before = (dt: number) => {
      this.#hand.drag();
      advance(stage, dt);
    };
    let steps = this.#paused ? this.#stepsAsked : await stage.physics.update(elapsed, before);
    for (; this.#stepsAsked > 0; this.#stepsAsked--, steps++) {
      before(stage.physics.timeStep);
      await stage.physics.step();
    }
    if (!steps) return;
    await meters.sample();
    if (this.#paused || meters.samples >= SAMPLES) await meters.show();
    this.#view.stale = true;
  }

  #draw(): void {
    const stage = this.#run?.stage;
    if (!stage) return;
    if (stage.focus) this.#view.follow(stage.focus);
    this.#pins.draw();
    this.#view.render();
    byId('clock').textContent = `${stage.time.toFixed(2)} s`;
    for (const [i, label] of [...byId('labels').querySelectorAll('span')].entries()) {
      const { x = 0, y = 0 } = stage.labels[i]?.at.clone().project(this.#view.camera) ?? {};
      Object.assign(label.style, { left: `${50 + 50 * x}%`, top: `${50 - 50 * y}%` });
    }
  }
}

function advance(stage: Stage, dt: number): void {
  stage.time += dt;
  stage.animate?.(dt);
}

function setWind({ physics }: Stage, speed: number): Promise<unknown> {
  return physics.world.call('setWind', [0.8 * speed, 0, -0.6 * speed]);
}

function setQuality({ physics, cloths }: Stage, quality: Quality): Promise<unknown> {
  return Promise.all([
    physics.world.call('setBodyBudget', ...BODY_BUDGETS[quality]),
    ...cloths.map((cloth) => cloth.call('set', { quality })),
  ]);
}
