/* Grabbing and pinning, by a mouse, a finger or the keyboard. */
import { MathUtils, Raycaster, Vector2, Vector3, type Mesh } from 'three';
import { byId, complain, element } from './dom.js';
import type { Pins } from './pins.js';
import type { Stage } from './stage.js';
import type { View } from './view.js';

const ARROWS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};
const LOWEST = 0.01; // m: nothing is dragged under the floor

export class Hand {
  stage?: Stage;
  /** From -1 to 1 across the canvas. */
  readonly #cursor = new Vector2();
  readonly #raycaster = new Raycaster();
  /** `depth` is the held point's, in the camera's clip space. */
  #held?: { stage: Stage; depth: number; pointer?: number };

  constructor(
    private readonly view: View,
    private readonly pins: Pins,
  ) {
    const { canvas } = view;
    // On the way down, so that the orbit controls can be kept from a press on cloth.
    byId('stage').addEventListener(
      'pointerdown',
      (event) => {
        if (event.target !== canvas || event.button !== 0 || !event.isPrimary) return;
        this.#aim(event);
        if (!this.#press(event.pointerId)) return;
        event.stopPropagation();
        canvas.setPointerCapture(event.pointerId);
      },
      true,
    );
    canvas.addEventListener('pointermove', (event) => {
      if (event.pointerId === this.#held?.pointer) this.#aim(event);
    });
    canvas.addEventListener('lostpointercapture', (event) => {
      if (event.pointerId === this.#held?.pointer) this.#letGo();
    });
    canvas.addEventListener('keydown', (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.#key(event))
        event.preventDefault();
    });
    canvas.addEventListener('blur', () => {
      byId('cursor').hidden = true;
      this.#letGo();
    });
  }

  /** Called before each step, since the camera may have moved if the cursor has not. */
  drag(): void {
    if (!this.#held || this.#held.stage !== this.stage) return;
    const point = new Vector3(this.#cursor.x, this.#cursor.y, this.#held.depth).unproject(
      this.view.camera,
    );
    // Below the floor, it slides along the floor under the cursor.
    const eye = this.view.camera.position;
    if (point.y < LOWEST && eye.y > LOWEST) point.lerp(eye, (LOWEST - point.y) / (eye.y - point.y));
    this.stage.physics.drag(point).catch(complain);
  }

  #aim({ clientX, clientY }: PointerEvent): void {
    const { left, top, width, height } = this.view.canvas.getBoundingClientRect();
    this.#cursor.set((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height);
    byId('cursor').hidden = true;
  }

  /** Whether there was something under the cursor. */
  #press(pointer?: number): boolean {
    const { stage } = this;
    if (!stage) return false;
    this.#letGo();
    const isPinning = stage.cloths.length > 0 && element('tool', HTMLSelectElement).value === 'pin';
    const links = isPinning ? stage.cloths : [...stage.cloths, ...stage.bodies];
    this.#raycaster.setFromCamera(this.#cursor, this.view.camera);
    const [hit] = this.#raycaster.intersectObjects<Mesh>(
      links.map((link) => link.object),
      false,
    );
    const link = links.find(({ object }) => object === hit?.object);
    if (!hit?.face || !link) return false;

    const cloth = stage.cloths.find((each) => each === link);
    if (isPinning && cloth) {
      const local = hit.object.worldToLocal(hit.point.clone());
      const distance = (vertex: number) =>
        hit.object.getVertexPosition(vertex, new Vector3()).distanceTo(local);
      const nearest = [hit.face.a, hit.face.b, hit.face.c].reduce((a, b) =>
        distance(a) <= distance(b) ? a : b,
      );
      this.pins.toggle(cloth, nearest, hit.point).catch(complain);
      this.view.stale = true;
    } else {
      this.#held = { stage, pointer, depth: hit.point.clone().project(this.view.camera).z };
      this.view.canvas.style.cursor = 'grabbing';
      stage.physics.grab(link, hit.point).catch(complain);
    }
    return true;
  }

  #letGo(): void {
    this.#held?.stage.physics.release().catch(complain);
    this.#held = undefined;
    this.view.canvas.style.cursor = '';
  }

  /** Whether the key was one of the hand's or the camera's. */
  #key({ key, shiftKey }: KeyboardEvent): boolean {
    const [across, up] = ARROWS[key] ?? [0, 0];
    if (['+', '=', '-'].includes(key)) this.view.orbit(0, 0, key === '-' ? 1.1 : 1 / 1.1);
    else if (key === 'Escape' || (key === 'Enter' && this.#held)) this.#letGo();
    else if (key === 'Enter') this.#press();
    else if (!across && !up) return false;
    else if (shiftKey) this.view.orbit(0.1 * across, 0.1 * up, 1);
    else
      this.#cursor.set(
        MathUtils.clamp(this.#cursor.x + across / 25, -1, 1),
        MathUtils.clamp(this.#cursor.y + up / 25, -1, 1),
      );
    Object.assign(byId('cursor').style, {
      left: `${50 + 50 * this.#cursor.x}%`,
      top: `${50 - 50 * this.#cursor.y}%`,
    });
    byId('cursor').hidden = false;
    return true;
  }
}
