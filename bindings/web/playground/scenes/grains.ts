import { MeshStandardMaterial, SphereGeometry } from 'three';
import { colour, painted, steel } from '../looks.js';
import type { SceneDef } from '../stage.js';

const [SIDE, LAYERS, RADIUS] = [4, 24, 0.04];
const LIFT = { at: 2.5, speed: 0.35, most: 1.2 }; // s, m/s and m

export const grains: SceneDef = {
  id: 'grains',
  name: 'Grains',
  title: 'A column of grains',
  blurb: 'The column lands and stands firm in its tube. Then the tube is lifted.',
  framing: { target: [0, 0.75, 0], from: [0.6, 0.35, 1], radius: 1.5 },
  build(stage) {
    stage.floor();
    const half = 1.12 * RADIUS * SIDE + 0.02;
    const glass = new MeshStandardMaterial({
      color: '#bcd4ff',
      transparent: true,
      opacity: 0.1,
      roughness: 0.1,
      depthWrite: false,
    });
    const rim = steel();
    const walls = [0, 1, 2, 3].map((i) => {
      const turn = (i * Math.PI) / 2;
      const [x, z] = [Math.sin(turn), Math.cos(turn)];
      stage.solid(stage.box([1.7, 0.14, 0.06], rim, [0.82 * x, 0.07, 0.82 * z]).rotateY(turn));
      const wall = stage
        .box([2 * half + 0.04, 2.2, 0.04], glass, [half * x, 1.1, half * z])
        .rotateY(turn);
      wall.castShadow = wall.receiveShadow = false;
      return stage.solid(wall, 0.1);
    });
    const ball = new SphereGeometry(RADIUS, 14, 10);
    const bands = [0, 1, 4, 2, 3, 5].map((i) => painted(colour(i), 0.4));
    for (let i = 0; i < SIDE * SIDE * LAYERS; i++) {
      const layer = Math.floor(i / SIDE ** 2);
      const place = (cell: number, phase: number) =>
        RADIUS * (2.2 * ((cell % SIDE) - (SIDE - 1) / 2) + 0.09 * Math.sin(phase * i));
      const material = bands[Math.floor((bands.length * layer) / LAYERS)] ?? rim;
      stage.body(
        stage.mesh(ball, material, [
          place(i, 12.9),
          0.1 + 2.05 * RADIUS * layer,
          place(Math.floor(i / SIDE), 78.2),
        ]),
        { friction: 0.6, angularDamping: 4 },
      );
    }
    stage.animate = () => {
      for (const wall of walls)
        wall.position.y = 1.1 + Math.min(Math.max(stage.time - LIFT.at, 0) * LIFT.speed, LIFT.most);
    };
  },
};
