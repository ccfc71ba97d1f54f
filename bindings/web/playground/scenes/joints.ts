import type { Vector3Tuple } from 'three';
import type { BodyLink, JointLink } from 'twill-physics/three';
import { complain, slider } from '../dom.js';
import { colour, painted, steel, wood } from '../looks.js';
import type { SceneDef, Stage } from '../stage.js';

/** Planks on hinges, each of which breaks at a force. */
function bridge(stage: Stage): void {
  const [planks, pitch, height, z] = [10, 0.2, 0.6, 0.55];
  const [oak, stone] = [wood(), painted('#8d93a0', 0.8)];
  const at = (i: number): Vector3Tuple => [
    pitch * (i - planks / 2),
    height - 0.12 * Math.sin((Math.PI * i) / planks),
    z,
  ];
  for (const side of [-1, 1])
    stage.solid(
      stage.box([0.24, height, 0.5], stone, [side * (0.14 + (pitch * planks) / 2), height / 2, z]),
    );
  const hinge = (a: BodyLink, b: BodyLink | undefined, i: number) =>
    stage.track(
      stage.physics.joint({
        type: 'hinge',
        a,
        b,
        anchor: at(i),
        hingeAxis: [0, 0, 1],
        breakForce: 1500,
      }),
    );
  let last: BodyLink | undefined;
  for (let i = 0; i < planks; i++) {
    const mesh = stage.box([0.9 * pitch, 0.035, 0.44], oak, at(i + 0.5));
    const plank = stage.body(mesh.rotateZ(Math.atan2(at(i + 1)[1] - at(i)[1], pitch)), { mass: 1 });
    hinge(plank, last, i);
    last = plank;
  }
  if (last) hinge(last, undefined, planks);
  for (const x of [-0.45, 0.4])
    stage.body(stage.box([0.16, 0.16, 0.16], painted(colour(x < 0 ? 2 : 3)), [x, 0.66, z]), {
      mass: 1,
    });
  stage.body(stage.ball(0.17, painted('#2e333d', 0.3), [-1.14, height + 0.17, z]), { mass: 60 });
}

/** A paddle on a motor, under a chain that it strikes. */
function mill(stage: Stage, x: number, speed: number): JointLink {
  const [metal, z] = [steel(), -0.5];
  stage.rod([x, 0, z - 0.14], [x, 1.75, z - 0.14], 0.025, metal);
  stage.rod([x, 0.55, z - 0.14], [x, 0.55, z + 0.08], 0.025, metal);
  stage.rod([x, 1.75, z - 0.14], [x, 1.75, z], 0.025, metal);
  const paddle = stage.body(
    stage.box([0.9, 0.07, 0.16], painted(colour(x < 0 ? 0 : 1)), [x, 0.55, z]),
    { mass: 4 },
  );
  let last: BodyLink | undefined;
  for (let i = 0; i < 7; i++) {
    const y = 1.75 - 0.12 * i;
    const mesh =
      i < 6
        ? stage.rod([x, y - 0.025, z], [x, y - 0.095, z], 0.02, painted(colour(4)))
        : stage.ball(0.08, painted(colour(x < 0 ? 3 : 2), 0.3), [x, y - 0.08, z]);
    const link = stage.body(mesh, { mass: i < 6 ? 0.2 : 1 });
    stage.track(
      stage.physics.joint({ type: 'point', a: link, b: last, anchor: [x, y, z], breakForce: 900 }),
    );
    last = link;
  }
  return stage.track(
    stage.physics.joint({
      type: 'hinge',
      a: paddle,
      anchor: [x, 0.55, z],
      hingeAxis: [0, 0, Math.sign(x)],
      motorSpeed: speed,
      maxMotorTorque: 200,
    }),
  );
}

export const joints: SceneDef = {
  id: 'joints',
  name: 'Joints',
  title: 'Motors, and joints that break',
  blurb: 'Speed up the motors until a chain snaps, or drop the iron ball on the bridge.',
  framing: { target: [0, 0.8, 0], from: [0.3, 0.35, 1], radius: 1.55 },
  build(stage) {
    stage.floor();
    bridge(stage);
    const value = 2;
    const motors = [-0.6, 0.6].map((x) => mill(stage, x, value));
    stage.extras.push(
      slider('Motors', 'rad/s', { min: 0, max: 30, step: 1, value }, (motorSpeed) => {
        for (const motor of motors) motor.call('set', { motorSpeed }).catch(complain);
      }),
    );
    let broken = 0;
    stage.physics.onEvent(({ event }) => {
      if (event === 'jointBroke') stage.notes[0] = `Joints broken: ${++broken}.`;
    });
  },
};
