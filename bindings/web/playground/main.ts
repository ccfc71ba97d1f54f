/* Ties the page's controls to the player. `#towel` in the address chooses a scene, `?paused` starts
 * it paused, and `?at=2` starts it two seconds in. */
import { fabricPresets, init, type Quality } from 'twill-physics';
import { byId, complain, element, make, messageOf } from './dom.js';
import { readModel } from './model.js';
import { Player } from './player.js';
import { fabrics } from './scenes/fabrics.js';
import { fourDimensions } from './scenes/four-dimensions.js';
import { grains } from './scenes/grains.js';
import { hammock } from './scenes/hammock.js';
import { joints } from './scenes/joints.js';
import { ownScene } from './scenes/own.js';
import { runner } from './scenes/runner.js';
import { towel } from './scenes/towel.js';
import type { SceneDef } from './stage.js';

const scenes = [runner, towel, fabrics, hammock, joints, grains, fourDimensions];
const fabric = element('fabric', HTMLSelectElement);
const quality = element('quality', HTMLSelectElement);
const tool = element('tool', HTMLSelectElement);
const wind = element('wind', HTMLInputElement);
const file = element('file', HTMLInputElement);

const inAddress = () => scenes.find(({ id }) => `#${id}` === location.hash) ?? runner;
const showWind = () => (byId('wind-value').textContent = `${wind.value} m/s`);

/** Starts a scene. One that is running already keeps the user's choices. */
async function open(player: Player, def: SceneDef, skip = 0): Promise<void> {
  const isNew = def.id !== player.scene?.id;
  const choices = {
    fabric: isNew ? (def.fabric ?? '') : fabric.value,
    quality: quality.value as Quality,
  };
  const speed = isNew ? (def.wind ?? 0) : wind.valueAsNumber;
  const focused = document.activeElement?.closest('#extras > *');
  const focusIndex = [...byId('extras').children].findIndex((extra) => extra === focused);
  byId('stage').ariaBusy = 'true';
  try {
    if (!(await player.start(def, choices, speed, skip))) return;
  } catch (error) {
    byId('stage').ariaBusy = 'false';
    throw error;
  }
  byId('extras').children[focusIndex]?.querySelector<HTMLElement>('select, input')?.focus();
  fabric.value = choices.fabric;
  byId('fabric-choice').hidden = !def.fabric;
  wind.valueAsNumber = speed;
  showWind();
  if (isNew) tool.value = scenes.includes(def) ? 'grab' : 'pin';
  byId('cloth-controls').hidden = !player.hasCloth;
  byId('title').textContent = def.title;
  byId('blurb').textContent = def.blurb;
  for (const [i, button] of [...byId('scenes').children].entries())
    button.ariaCurrent = `${scenes[i] === def}`;
  complain(null);
  byId('stage').ariaBusy = 'false';
}

async function openFile(player: Player, chosen: File): Promise<void> {
  try {
    await open(
      player,
      ownScene(await readModel(chosen), (def) => open(player, def)),
    );
    player.paused = true;
  } catch (error) {
    complain(`Could not open ${chosen.name}: ${messageOf(error)}`);
  }
}

function listen(player: Player): void {
  const restart = () => void open(player, player.scene ?? runner).catch(complain);
  const toggle = () => (player.paused = !player.paused);
  const choose = (def: SceneDef) => {
    history.replaceState(null, '', `#${def.id}`);
    open(player, def).catch(complain);
  };
  byId('scenes').append(
    ...scenes.map((def) =>
      make('button', { type: 'button', onclick: () => choose(def) }, def.name),
    ),
  );
  window.onhashchange = () => choose(inAddress());
  byId('pause').onclick = toggle;
  byId('step').onclick = () => player.step();
  byId('reset').onclick = fabric.onchange = restart;
  byId('dismiss').onclick = () => complain(null);
  quality.onchange = () => player.setQuality(quality.value as Quality);
  wind.oninput = () => {
    showWind();
    player.setWind(wind.valueAsNumber);
  };
  const keys: Record<string, (() => unknown) | undefined> = {
    ' ': toggle,
    '.': () => player.step(),
    r: restart,
  };
  byId('view').addEventListener('keydown', (event) => {
    const action = keys[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });

  file.onchange = () => {
    const [chosen] = file.files ?? [];
    if (chosen) void openFile(player, chosen);
    file.value = '';
  };
  document.ondragover =
    document.ondragleave =
    document.ondrop =
      (event) => {
        event.preventDefault();
        byId('stage').classList.toggle('dropping', event.type === 'dragover');
        const files = event.type === 'drop' ? [...(event.dataTransfer?.files ?? [])] : [];
        // An OBJ often comes with its materials and pictures.
        const chosen = files.find(({ name }) => /\.(obj|glb)$/i.test(name)) ?? files[0];
        if (chosen) void openFile(player, chosen);
      };
}

async function main(): Promise<void> {
  await init();
  fabric.append(...fabricPresets().map((name) => make('option', {}, name)));
  const player = new Player();
  const query = new URLSearchParams(location.search);
  player.paused = query.has('paused') || matchMedia('(prefers-reduced-motion: reduce)').matches;
  listen(player);
  void player.loop();
  await open(player, inAddress(), Math.min(Number(query.get('at')) || 0, 60));
}

main().catch((error: unknown) => {
  byId('title').textContent = 'Twill could not start';
  byId('stage').ariaBusy = 'false';
  complain(`This page needs WebGL 2 and WebAssembly with SIMD. ${messageOf(error)}`);
});
