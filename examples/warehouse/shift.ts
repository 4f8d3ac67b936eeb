// Runs a shift in a small warehouse with stations, chargers, one-way aisles and a breakdown. shift.svg plays its first minutes.
import { writeFileSync } from 'node:fs';
import { Grid, Planner, type Point } from 'anyangle';
import { Fleet, type Robot } from 'anyangle/fleet';
import { Film } from './film.ts';

const ROBOTS = 12;
/** In seconds. */
const SHIFT = 1800;
const TICK = 0.1;
const FILMED = 150;
const BREAKDOWN = { from: 40, until: 110 };
/** A robot charges after this many jobs. */
const JOBS_A_CHARGE = 5;

// Cells are 1 m. Racks of 8 × 2 have aisles of one cell between them, and there is a hall at each end.
const isRack = (col: number, row: number): boolean => col >= 6 && col < 32 && (col - 5) % 9 !== 0 && row % 3 !== 0;
const grid = Grid.fromCosts(38, 16, (col, row) => (isRack(col, row) ? Infinity : 1));
const aisles = [0, 3, 6, 9, 12, 15];
for (const row of aisles)
  grid.addZone({ rect: { x: 6, y: row, width: 26, height: 1 } }, { direction: { x: row % 2 ? -1 : 1, y: 0 } });

const shelves = aisles.flatMap((row) => [7, 11, 16, 20, 25, 29].map((col) => grid.center(col, row)));
const stations = [3, 8, 13].map((row) => grid.center(0, row));
const chargers = [5, 10].map((row) => grid.center(37, row));

const planner = new Planner(grid, { radius: 0.4 });
const fleet = new Fleet({ gap: 0.1 });
const jobsDone = new Map<Robot, number>();
let orders = 0;

function giveJob(robot: Robot): void {
  const done = jobsDone.get(robot) ?? 0;
  const shelf: Point = shelves[(11 * orders++) % shelves.length];
  const charging = done % JOBS_A_CHARGE === JOBS_A_CHARGE - 1 ? [{ at: chargers, dwell: 30 }] : [];
  robot.go([...charging, { at: shelf, dwell: 5 }, { at: stations, dwell: 8 }]);
}

for (let index = 0; index < ROBOTS; index++) {
  const robot = fleet.add(planner, grid.center(34, 2 + index), { speed: 1.5, acceleration: 1, turnRate: 2 });
  jobsDone.set(robot, index % JOBS_A_CHARGE);
  giveJob(robot);
}

const film = new Film(grid, planner.radius, { stations, chargers });
const [unlucky] = fleet.robots;
let jobs = 0;
for (let tick = 0; tick < SHIFT / TICK; tick++) {
  if (tick === BREAKDOWN.from / TICK) unlucky.halt();
  if (tick === BREAKDOWN.until / TICK) unlucky.resume();
  for (const robot of fleet.update(TICK)) {
    if (robot.state !== 'idle') continue;
    jobs++;
    jobsDone.set(robot, (jobsDone.get(robot) ?? 0) + 1);
    giveJob(robot);
  }
  if (tick < FILMED / TICK && tick % 5 === 0) film.shoot(fleet.robots);
}

writeFileSync('shift.svg', film.toSvg(FILMED / 4));
console.log(`${ROBOTS} robots did ${jobs} jobs in ${SHIFT / 60} minutes. shift.svg plays the first ${FILMED} seconds.`);
