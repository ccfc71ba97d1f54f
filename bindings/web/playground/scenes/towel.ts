import { wood, woven } from '../looks.js';
import { sheet, type SceneDef } from '../stage.js';

export const towel: SceneDef = {
  id: 'towel',
  name: 'Towel',
  title: 'Fold the towel',
  blurb:
    'Take a corner and lay it over, or hang it on the rail. With exact contact, no ply passes through another.',
  fabric: 'terry',
  framing: { target: [0, 0.12, 0], from: [0.25, 0.75, 1], radius: 0.56 },
  build(stage, choices) {
    stage.floor(0.8);
    const oak = wood();
    stage.solid(stage.rod([-0.4, 0.3, -0.25], [0.4, 0.3, -0.25], 0.018, oak), 0.8);
    for (const x of [-0.4, 0.4]) stage.solid(stage.rod([x, 0, -0.25], [x, 0.3, -0.25], 0.018, oak));
    const mesh = stage.mesh(
      sheet({ columns: 22, rows: 34 }, (u, v) => {
        const [across, along] = [0.52 * (u - 0.5), 0.85 * v];
        return [across + 0.12 * along - 0.04, 0.37 - 0.06 * v, -0.5 + along - 0.12 * across];
      }),
      woven({
        base: '#ece5d6',
        stripes: [0.08, 0.78].flatMap(
          (at) =>
            [
              ['#3f73b8', at, at + 0.025],
              ['#3f73b8', at + 0.04, at + 0.1],
              ['#3f73b8', at + 0.115, at + 0.14],
            ] as [string, number, number][],
        ),
      }),
    );
    mesh.name = 'Towel';
    stage.cloth(mesh, { ...choices, selfContact: true });
  },
};
