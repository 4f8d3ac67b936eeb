// Prints routes and the end of some crowd scenes, to the last bit. It runs on the built package, on any engine.
import { Crowd } from '../../dist/crowd.js';
import * as core from '../../dist/index.js';
import { seeded } from '../support/random.js';
import { makeScene, SCENE_NAMES } from '../support/scenes.js';

const print = (value) => (globalThis.print ?? console.log)(JSON.stringify(value));

for (let seed = 0; seed < 300; seed++) {
  const random = seeded(seed);
  const rows = random.rows(random.integer(8, 48), random.integer(8, 48), 0.1, random.pick(['.', '....25']));
  const grid = core.Grid.fromRows(rows, { cellSize: random.pick([1, 0.05]) });
  const point = ({ x, y } = random.point(rows)) => ({ x: x * grid.cellSize, y: y * grid.cellSize });
  if (random.next() < 0.2) grid.addLink(point(), point(), { cost: 0 });
  const radius = grid.cellSize * random.length(1.2);
  const agent = random.pick([
    {},
    { rule: 'centers' },
    { radius },
    { radius, margin: { distance: 2 * grid.cellSize, cost: 3 } },
  ]);
  const algorithm = random.pick([undefined, undefined, core.thetaStar()]);
  const planner = new core.Planner(grid, { ...agent, algorithm });
  if (random.next() < 0.1 && !algorithm) planner.prepare();
  for (let query = 0; query < 10; query++)
    print(
      planner.findPath(point(), point(), { nearest: true, escape: 3, within: grid.cellSize * random.pick([0, 2]) }),
    );
}

for (const name of SCENE_NAMES) {
  const { crowd, step } = makeScene({ ...core, Crowd }, name, 0);
  for (let frame = 0; frame < 900; frame++) step();
  print(crowd.units.map(({ position, state }) => [position, state]));
}
