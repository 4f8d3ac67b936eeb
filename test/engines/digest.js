// Prints routes, fleets, vehicles' paths and the end of some crowd scenes, to the last bit. It runs on the built package, on any engine.
import { Crowd, loadCrowd, saveCrowd } from '../../dist/crowd.js';
import { planFleet } from '../../dist/fleet.js';
import * as core from '../../dist/index.js';
import { VehiclePlanner } from '../../dist/vehicle.js';
import { mixedFleet } from '../support/fleets.js';
import { seeded } from '../support/random.js';
import { savedScene } from '../support/scenes.js';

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

for (let seed = 0; seed < 100; seed++) {
  const { trips, obstacles, slack } = mixedFleet(seeded(seed), core, { cellSize: seed % 2 ? 1 : 0.05 });
  print(planFleet(trips, { obstacles, slack }));
}

for (let seed = 0; seed < 60; seed++) {
  const random = seeded(seed);
  const rows = random.rows(30, 30, 0.03, random.pick(['.', '....25']));
  const planner = new VehiclePlanner(core.Grid.fromRows(rows), {
    footprint: [
      { x: -0.4, y: -0.5 },
      { x: 1.3, y: 0 },
      { x: -0.4, y: 0.5 },
    ],
    turnRadius: random.length(3),
    reverse: random.pick([true, false]),
    margin: random.pick([undefined, { distance: 1, cost: 3 }]),
  });
  const pose = () => ({ ...random.point(rows), yaw: 7 * random.next() });
  for (let query = 0; query < 4; query++)
    print(planner.findPath(pose(), pose(), { escape: 3, within: random.pick([0, 2]) }));
}

const { crowd, planners } = savedScene({ ...core, Crowd });
const bytes = saveCrowd(crowd, planners);
const loaded = loadCrowd(bytes, planners);
print([...bytes]);
const tank = loaded.add(planners[1], { x: 2, y: 14 }, { speed: 3, team: 'red', turnRate: 3, yaw: 1 });
tank.moveTo(loaded.units[3]);
for (let frame = 0; frame < 3600; frame++) {
  if (frame % 400 === 0) tank.push({ x: 4, y: -2 });
  if (frame === 600) planners[0].grid.addZone({ circle: { x: 27, y: 6, radius: 1.5 } });
  if (frame % 900 === 800) {
    const teams = [0, 1].map((side) => loaded.units.filter((_, index) => index % 2 === side));
    for (const [side, team] of teams.entries())
      loaded.moveGroup(
        team,
        { x: (frame + 900 * side) % 1800 > 900 ? 5 : 30, y: 8 },
        { formation: side ? 'keep' : undefined },
      );
  }
  loaded.update(1 / 60, { expansions: 200 });
  if (frame % 60 === 0) print(loaded.units.map(({ position, state, yaw }) => [position, state, yaw]));
}
