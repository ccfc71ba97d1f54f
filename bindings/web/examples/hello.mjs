// A sheet of cotton, 1 m square, swings down from one edge.
import { grid, init, World } from 'twill-physics';

await init();
const world = new World();
const clamped = Array.from({ length: 16 }, (_, vertex) => vertex);
const cloth = world.addCloth({ ...grid({ columns: 16, rows: 16 }), fabric: 'cotton', clamped });

for (let frame = 1; frame <= 60; frame++) {
  world.step(1 / 60);
  const [, y = 0] = cloth.positions().subarray(-3);
  if (frame % 10 === 0) console.log(`frame ${frame}: a corner is at y = ${y.toFixed(2)} m`);
}
world.free();
