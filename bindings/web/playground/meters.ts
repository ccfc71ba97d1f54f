/* The time of each phase, and the cloth's health. */
import { byId, make } from './dom.js';
import type { Stage } from './stage.js';

const milliseconds = (seconds: number) => `${(1000 * seconds).toFixed(2)} ms`;
const counted = (count: number, one: string, many: string) =>
  count ? [`${count.toLocaleString('en')} ${count === 1 ? one : many}`] : [];

/** A browser's clock is coarse, so times are means over the steps since they were last shown. */
export class Meters {
  readonly #phases = new Map<string, number>();
  #total = 0;
  #samples = 0;
  #particles = 0;

  constructor(private readonly stage: Stage) {}

  get samples(): number {
    return this.#samples;
  }

  async sample(): Promise<void> {
    const { phases, stepSeconds, particles } = await this.stage.physics.world.call('profile');
    for (const [name, seconds] of Object.entries(phases))
      this.#phases.set(name, (this.#phases.get(name) ?? 0) + seconds);
    this.#total += stepSeconds;
    this.#particles = Number(particles);
    this.#samples++;
  }

  async show(): Promise<void> {
    const { cloths, bodies, notes } = this.stage;
    const healths = await Promise.all(cloths.map((cloth) => cloth.call('health')));
    const samples = Math.max(this.#samples, 1);
    byId('step-time').textContent = milliseconds(this.#total / samples);
    byId('phases').replaceChildren(
      ...[...this.#phases].flatMap(([name, seconds]) => {
        const bar = make('dd', {}, milliseconds(seconds / samples));
        bar.style.setProperty('--share', `${Math.min(1, seconds / (this.#total || 1))}`);
        this.#phases.set(name, 0);
        return [make('dt', {}, name), bar];
      }),
    );
    this.#total = this.#samples = 0;
    byId('counts').textContent = [
      ...counted(this.#particles, 'particle', 'particles'),
      ...counted(bodies.length, 'body', 'bodies'),
      'one thread',
    ].join(', ');

    const warnings = healths.flatMap((health, i) =>
      health.warnings.map(({ text }) => `${cloths[i]?.object.name ?? ''}: ${text}`),
    );
    const strain = Math.max(...healths.map((health) => health.meanStrain));
    const lines = [
      ...(cloths.length ? [`Mean strain is at most ${(100 * strain).toFixed(2)}%.`] : []),
      ...notes,
    ];
    byId('health').replaceChildren(
      ...[...lines, ...(warnings.length ? [] : ['No warnings.'])].map((text) =>
        make('li', {}, text),
      ),
      ...warnings.map((text) => make('li', { className: 'warning' }, text)),
    );
  }
}
