// A warehouse whose aisles are one-way, beside the same with those aisles as plain costs.
import { join } from 'node:path';
import { Grid, Planner, type Point } from 'anyangle';
import { loadMap } from 'anyangle/node';
import { robotQueries } from '../maps.ts';
import { timed } from '../measure.ts';
import { figure, printTable } from '../report.ts';

const WAREHOUSE = 'warehouse-10-20-10-2-1.map';
const ROUNDS = 5;
/** The side of the map that a current covers. */
const CURRENT = 768;
/** Each stage is timed over this many trips that the planner has not seen. */
const STAGES = { 'first 10': 10, 'next 290': 290, warm: 1000 };

export async function lanes(folder: string | undefined): Promise<void> {
  againstCurrent();
  if (folder === undefined) {
    console.log(`\nFor the suite lanes, pass --fleet with a folder that holds ${WAREHOUSE}.`);
    return;
  }
  const { grid } = await loadMap(join(folder, WAREHOUSE));
  const rows = [0, 0.4].flatMap((radius) => {
    const [plain, oneWay] = timesOn([withAisles(grid, false), withAisles(grid, true)], radius);
    return Object.keys(STAGES).map((stage, at) => [
      `Radius ${radius}, ${stage}`,
      ...[plain[at], oneWay[at], oneWay[at] / plain[at]].map(figure),
    ]);
  });
  printTable('Microseconds a query in a warehouse', ['Query', 'aisles of cost 2', 'one-way aisles', 'times'], rows);
}

/** The worst case for lanes: one that covers the whole map, and trips that run against it. */
function againstCurrent(): void {
  const grid = new Grid(CURRENT, CURRENT);
  grid.addZone({ rect: { x: 0, y: 0, width: CURRENT, height: CURRENT } }, { direction: { x: 1, y: 0 } });
  for (let rock = 1; rock <= 40; rock++)
    grid.addZone({ rect: { x: 20 + ((137 * rock) % 700), y: (311 * rock) % 740, width: 12, height: 12 } });
  const planner = new Planner(grid);
  const times = [400, 100].map((y) => timed(() => planner.findPath({ x: CURRENT - 5, y }, { x: 5, y: 380 })).ms);
  printTable(`Milliseconds against a current over ${CURRENT}² cells`, ['first trip', 'next trip'], [times.map(figure)]);
}

/** An aisle is a cell between two racks. Neighbouring aisles run in opposite directions. */
function withAisles(walls: Grid, isOneWay: boolean): Grid {
  const grid = walls.clone();
  const lines = { level: [] as number[], upright: [] as number[] };
  const wayOf = (seen: number[], line: number): number => {
    if (!seen.includes(line)) seen.push(line);
    return seen.indexOf(line) % 2 === 0 ? 1 : -1;
  };
  const directionAt = (col: number, row: number): Point | undefined => {
    if (walls.isBlocked(col, row)) return undefined;
    if (walls.isBlocked(col, row - 1) && walls.isBlocked(col, row + 1)) return { x: wayOf(lines.level, row), y: 0 };
    if (walls.isBlocked(col - 1, row) && walls.isBlocked(col + 1, row)) return { x: 0, y: wayOf(lines.upright, col) };
    return undefined;
  };
  for (let row = 0; row < grid.height; row++) {
    for (let col = 0; col < grid.width; col++) {
      const direction = directionAt(col, row);
      if (direction)
        grid.addZone({ rect: { x: col, y: row, width: 1, height: 1 } }, isOneWay ? { direction } : { cost: 2 });
    }
  }
  return grid;
}

/** For each grid and stage, the best of some rounds. */
function timesOn(grids: Grid[], radius: number): number[][] {
  const counts = Object.values(STAGES);
  const trips = robotQueries(
    grids[0],
    radius,
    counts.reduce((sum, count) => sum + count),
  );
  const best = grids.map(() => counts.map(() => Infinity));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, grid] of grids.entries()) {
      const planner = new Planner(grid.clone(), { radius });
      const left = [...trips];
      for (const [stage, count] of counts.entries()) {
        const { ms } = timed(() => left.splice(0, count).map(({ start, goal }) => planner.findPath(start, goal).cost));
        best[index][stage] = Math.min(best[index][stage], (1000 * ms) / count);
      }
    }
  }
  return best;
}
