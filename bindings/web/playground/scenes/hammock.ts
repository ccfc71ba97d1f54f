import { BufferGeometry, IcosahedronGeometry, Vector3 } from 'three';
import { colour, painted, wood, woven } from '../looks.js';
import { sheet, type SceneDef } from '../stage.js';

const SHEET = { columns: 35, rows: 19 };
const [REACH, HEIGHT, BAR] = [0.85, 1, 0.3]; // m: half the length, of the ends, and half a bar

export const hammock: SceneDef = {
  id: 'hammock',
  name: 'Hammock',
  title: 'Cloth and bodies push each other',
  blurb:
    'They are solved in the same sweeps, so a load comes to rest. Lift a ball out, pull the hem, or swing the rope.',
  fabric: 'denim',
  framing: { target: [0, 0.75, 0], from: [0.35, 0.5, 1], radius: 1.05 },
  build(stage, choices) {
    stage.floor();
    const oak = wood();
    for (const x of [-REACH - 0.03, REACH + 0.03]) {
      stage.rod([x, HEIGHT, -BAR - 0.05], [x, HEIGHT, BAR + 0.05], 0.03, oak);
      for (const z of [-1, 1])
        stage.solid(
          stage.rod([1.25 * x, 0, z * (BAR + 0.2)], [x, HEIGHT, z * (BAR + 0.05)], 0.028, oak),
        );
    }
    const mesh = stage.mesh(
      sheet(SHEET, (u, v) => {
        const belly = Math.sin(Math.PI * u);
        const across = 2 * v - 1;
        return [
          REACH * (2 * u - 1),
          HEIGHT - belly * (0.46 - 0.24 * across ** 2),
          across * (BAR + 0.1 * belly),
        ];
      }),
      woven({
        base: '#ece5d6',
        repeat: [1, 3],
        stripes: [
          ['#d9533b', 0.1, 0.3],
          ['#f0b35a', 0.38, 0.46],
          ['#2f7f72', 0.54, 0.9],
        ],
      }),
    );
    mesh.name = 'Hammock';
    stage.cloth(mesh, { ...choices, pins: ({ x }) => Math.abs(x) > REACH - 1e-3 });

    for (let i = 0; i < 6; i++) {
      const at: [number, number, number] = [
        0.22 * (i - 2.5),
        1.1 + 0.12 * (i % 3),
        0.08 * Math.cos(2.4 * i),
      ];
      const material = painted(colour(i + 3), 0.35);
      const shapes = [
        () => stage.ball(0.1, material, at),
        () => stage.box([0.15, 0.15, 0.15], material, at),
        () => stage.mesh(new IcosahedronGeometry(0.1), material, at),
      ];
      const body = shapes[i % 3]?.();
      if (body) stage.body(body.rotateZ(i), { mass: 0.5 });
    }

    const rope = stage.mesh(new BufferGeometry(), painted('#e0cfa8', 0.9));
    rope.name = 'Rope';
    const points = Array.from(
      { length: 32 },
      (_, i) => new Vector3(REACH + 0.03, HEIGHT + 0.04, BAR + 0.1 + 0.04 * i),
    );
    stage.track(
      stage.physics.rope(rope, points, {
        radius: 0.012,
        density: 0.2,
        bend: 1e-4,
        drag: 1.2,
        pins: [0],
      }),
      stage.cloths,
    );
  },
};
