import { Vector3 } from 'three';
import { steel, woven, type Weave } from '../looks.js';
import { sheet, type SceneDef } from '../stage.js';

const samples: [string, Weave][] = [
  ['silk', { base: '#e8a13c', roughness: 0.35 }],
  ['cotton', { base: '#efe9dc', checked: true, repeat: [7, 7], stripes: [['#cf4636', 0, 0.5]] }],
  ['denim', { base: '#35598f' }],
  ['leather', { base: '#80492b', roughness: 0.5 }],
];
const SIDE = 0.42; // m
const COUNT = 25;

export const fabrics: SceneDef = {
  id: 'fabrics',
  name: 'Fabrics',
  title: 'Four fabrics, one cut',
  blurb:
    'Each is given only its weight and stiffness, in the units of a textile lab. Turn up the wind.',
  framing: { target: [0, 0.28, 0], from: [0.08, 0.36, 1], radius: 0.7 },
  build(stage, { quality }) {
    stage.floor();
    const metal = steel();
    for (const [i, [fabric, weave]] of samples.entries()) {
      const x = 0.45 * (i - 1.5);
      stage.solid(stage.ball(0.07, metal, [x, 0.3, 0]), 0.8);
      stage.solid(stage.rod([x, 0, 0], [x, 0.25, 0], 0.01, metal));
      const mesh = stage.mesh(
        sheet({ columns: COUNT, rows: COUNT }, (u, v) => [
          x + SIDE * (u - 0.5),
          0.373,
          SIDE * (v - 0.5),
        ]),
        woven(weave),
      );
      mesh.name = fabric;
      stage.cloth(mesh, {
        fabric,
        quality,
        selfContact: true,
        contact: 'quick',
        pins: [(COUNT * COUNT - 1) / 2],
      });
      stage.labels.push({ text: fabric, at: new Vector3(x, 0, 0.16) });
    }
  },
};
