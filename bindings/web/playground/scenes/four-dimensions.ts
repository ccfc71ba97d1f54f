import { BufferGeometry } from 'three';
import type { BodyOptions, PartOptions } from 'twill-physics';
import { complain, slider } from '../dom.js';
import { colour, painted } from '../looks.js';
import type { SceneDef, Stage } from '../stage.js';

/** The rotation that makes these turns in order, each from one axis toward another. */
function turned(...turns: [from: number, to: number, angle: number][]): number[] {
  const columns = [0, 1, 2, 3].map((axis) =>
    turns.reduce(
      (v, [i, j, angle]) => {
        const [a = 0, b = 0] = [v[i], v[j]];
        return v
          .with(i, a * Math.cos(angle) - b * Math.sin(angle))
          .with(j, a * Math.sin(angle) + b * Math.cos(angle));
      },
      [0, 0, 0, 0].with(axis, 1),
    ),
  );
  return [0, 1, 2, 3].flatMap((row) => columns.map((column) => column[row] ?? 0));
}

const SEGMENTS = 12;

/** A ring of capsules in the plane of axes 0 and 1. */
function ring(radius: number, thickness: number): PartOptions[] {
  const at = (i: number) => [
    radius * Math.cos((2 * Math.PI * i) / SEGMENTS),
    radius * Math.sin((2 * Math.PI * i) / SEGMENTS),
    0,
    0,
  ];
  return Array.from({ length: SEGMENTS }, (_, i) => ({
    shape: 'capsule',
    a: at(i),
    b: at(i + 1),
    radius: thickness,
  }));
}

/** A link of a chain, which reaches far along axis 3. */
function link(): PartOptions[] {
  const [x, y, bar, w] = [0.12, 0.19, 0.03, 0.45];
  return [-1, 1].flatMap((side): PartOptions[] => [
    { shape: 'box', halfSize: [x + bar, bar, bar, w], position: [0, side * y, 0, 0] },
    { shape: 'box', halfSize: [bar, y - bar, bar, w], position: [side * x, 0, 0, 0] },
  ]);
}

function add(stage: Stage, shade: number, options: BodyOptions) {
  return stage.body(stage.mesh(new BufferGeometry(), painted(colour(shade), 0.4)), {
    mass: 1,
    ...options,
  });
}

export const fourDimensions: SceneDef = {
  id: '4d',
  name: '4D',
  title: 'A slice of four dimensions',
  blurb:
    'These are cuts of tesseracts, balls and linked rings. Move the slice to see the rest of them.',
  dimensions: 4,
  framing: { target: [0, 0.7, 0], from: [0.35, 0.4, 1], radius: 1.42 },
  build(stage) {
    stage.floor();
    const links = [0, 1, 2, 3].map((i) =>
      add(stage, i % 2 ? 4 : 1, {
        parts: link(),
        position: [0.15, 1.62 - 0.315 * i, -0.4, 0],
        rotation: turned([0, 2, (i * Math.PI) / 2]),
        velocity: [0.25 * i, 0, 0, 0],
      }),
    );
    if (links[0])
      stage.track(
        stage.physics.joint({ type: 'fixed', a: links[0], anchor: [0.15, 1.8, -0.4, 0] }),
      );

    add(stage, 0, {
      parts: ring(0.22, 0.055),
      position: [-0.15, 0.5, 0.55, 0],
      rotation: turned([1, 2, 0.8]),
    });
    add(stage, 2, {
      parts: ring(0.22, 0.055),
      position: [0.1, 0.5, 0.55, 0],
      rotation: turned([1, 2, -0.8]),
    });

    const tesseract: PartOptions = { shape: 'box', halfSize: [0.19, 0.19, 0.19, 0.19] };
    add(stage, 3, {
      parts: tesseract,
      position: [-0.85, 0.9, 0.1, 0],
      rotation: turned([0, 3, 0.6], [1, 2, 0.5], [2, 3, 0.7]),
      spin: [0, 1, 1, 0, 0, 1],
    });
    add(stage, 5, {
      parts: tesseract,
      position: [0.95, 0.3, 0, 0],
      rotation: turned([0, 3, 0.8], [2, 3, 0.6]),
    });
    add(stage, 0, {
      parts: tesseract,
      position: [1, 1.1, -0.8, 0],
      gravityScale: 0,
      spin: [0.3, 0, 0.8, 0.5, 0.4, 0.2],
    });
    for (const [i, w] of [0, 0.15, -0.3].entries())
      add(stage, i + 1, {
        parts: { shape: 'sphere', radius: 0.18 },
        position: [0.65 + 0.3 * i, 0.4, 0.75 - 0.2 * i, w],
        angularDamping: 1,
      });

    stage.extras.push(
      slider('Slice', 'm', { min: -0.6, max: 0.6, step: 0.01, value: 0 }, (w) => {
        stage.physics.setSlice(w).then(stage.redraw, complain);
      }),
    );
  },
};
