import { Vector3 } from 'three';
import { woven } from '../looks.js';
import { sheet, type SceneDef } from '../stage.js';
import { limbs, mannequin, run } from './figure.js';

const SKIRT = { columns: 49, rows: 17 };
const CAPE = { columns: 25, rows: 28 };

export const runner: SceneDef = {
  id: 'runner',
  name: 'Runner',
  title: 'Cloth that needs no tuning',
  blurb:
    'A skirt and a cape on a skinned figure, simulated as you watch. Catch the cape, or drag the floor to look around.',
  fabric: 'cotton',
  framing: { target: [0, 0.92, 0], from: [-1, 0.2, 0.3], radius: 1.15 },
  build(stage, choices) {
    const { physics } = stage;
    const figure = mannequin();
    stage.root.add(figure);
    for (const [i, bone] of figure.skeleton.bones.entries()) {
      const { a = [], b = [], radii = [] } = limbs[i] ?? {};
      const end = new Vector3().fromArray(b).sub(new Vector3().fromArray(a)).toArray();
      stage.track(
        physics.collider(bone, {
          shape: 'capsule',
          b: end,
          radius: radii[0],
          radiusB: radii[1],
          friction: 0.2,
        }),
      );
    }

    const skirt = stage.mesh(
      sheet(SKIRT, (u, v) => {
        const angle = 2 * Math.PI * (u % 1);
        const flare = 0.26 * v ** 0.8;
        return [
          (0.128 + flare) * Math.sin(angle),
          1.055 - 0.48 * v,
          (0.108 + flare) * Math.cos(angle),
        ];
      }),
      woven({
        base: '#1f6a5c',
        checked: true,
        repeat: [9, 3],
        stripes: [
          ['#10233f', 0, 0.4],
          ['#f0b35a', 0.68, 0.72],
          ['#e9e1d0', 0.19, 0.21],
        ],
      }),
    );
    const cape = stage.mesh(
      sheet(CAPE, (u, v) => {
        const angle = 2.3 * (u - 0.5);
        return [
          (0.15 + 0.36 * v ** 0.8) * Math.sin(angle),
          1.49 - 0.85 * v,
          -0.015 - (0.085 + 0.42 * v ** 0.9) * Math.cos(angle),
        ];
      }),
      woven({
        base: '#c23a2b',
        stripes: [
          ['#f0b35a', 0.03, 0.06],
          ['#f0b35a', 0.08, 0.09],
        ],
      }),
    );
    for (const [i, [name, mesh, { columns }]] of (
      [
        ['Skirt', skirt, SKIRT],
        ['Cape', cape, CAPE],
      ] as const
    ).entries()) {
      mesh.name = name;
      const leash = (_: Vector3, vertex: number) => (vertex < columns ? 0 : Infinity);
      stage.track(
        physics.wear(figure, mesh, { ...choices, leash, selfContact: true, layerOrder: i + 1 }),
        stage.cloths,
      );
    }
    stage.focus = figure.position;
    stage.animate = () => run(figure, stage.time);
  },
};
