// Smoothing, and live updates, on the ROS maps that --ros names.
import { basename } from 'node:path';
import { type Grid, Planner, smooth } from 'anyangle';
import { fromOccupancyGrid, type MapReading, type OccupancyGrid, updateOccupancyGrid } from 'anyangle/formats';
import { loadMap } from 'anyangle/node';
import { type Query, robotQueries } from '../maps.ts';
import { mean, race, timed } from '../measure.ts';
import { printByMap } from '../report.ts';

const ROBOT = { radius: 0.2, margin: { distance: 0.4, cost: 3 } };
const TURN_RADIUS = 0.3;
/** An update's sides, in cells. */
const [ACROSS, UP] = [20, 15];

export async function driving(files: string[]): Promise<void> {
  const [smoothing, updating] = [0, 1].map(() => new Map<string, Record<string, number>>());
  for (const file of files) {
    const map = await loadMap(file);
    const queries = robotQueries(map.grid, ROBOT.radius, 200);
    smoothing.set(basename(file, '.yaml'), measureSmoothing(map.grid, queries));
    updating.set(basename(file, '.yaml'), measureUpdates(map, queries.slice(0, 10)));
  }
  if (files.length === 0) return;
  printByMap(`A radius of ${ROBOT.radius} m with a margin, smoothed with a turnRadius of ${TURN_RADIUS} m`, smoothing);
  printByMap(`A change of ${ACROSS * UP} cells beside the path, and a new plan, in milliseconds`, updating);
}

function measureSmoothing(grid: Grid, queries: Query[]): Record<string, number> {
  const planner = new Planner(grid, ROBOT);
  const routes = queries.map(({ start, goal }) => planner.findPath(start, goal));
  const { result, ms } = timed(() => routes.map((route) => smooth(planner, route, { turnRadius: TURN_RADIUS })));
  const gains = (key: 'length' | 'cost'): number[] =>
    result.map((route, index) => 100 * (route[key] / routes[index][key] - 1));
  return {
    'keep that radius, %': 100 * mean(result.map(({ tightestTurn }) => Number(tightestTurn >= TURN_RADIUS))),
    'longer, %': mean(gains('length')),
    'at worst, %': Math.max(...gains('length')),
    'dearer, %': mean(gains('cost')),
    'ms a path': ms / routes.length,
  };
}

function measureUpdates(map: MapReading, queries: Query[]): Record<string, number> {
  const message = messageOf(map);
  const { data, info } = message;
  /** Inverts a block of cells half way along the path, plans, and inverts it back. */
  const contender = (read: (update: object) => Planner, undo: (update: object) => unknown) => (query: Query) => {
    const { path } = scout.findPath(query.start, query.goal);
    const { col, row } = map.grid.cellAt(path[path.length >> 1]);
    const [x, y] = [Math.min(col + 8, info.width - ACROSS), Math.min(row + 8, info.height - UP)];
    const cells = Array.from(
      { length: ACROSS * UP },
      (_, at) => (y + Math.floor(at / ACROSS)) * info.width + x + (at % ACROSS),
    );
    const before = cells.map((cell) => data[cell]);
    const write = (values: number[]): object => {
      for (const [at, cell] of cells.entries()) data[cell] = values[at];
      return { x, y, width: ACROSS, height: UP, data: values };
    };
    const update = write(before.map((value) => (value === 0 ? 100 : 0)));
    const { result, ms } = timed(() => read(update).findPath(query.start, query.goal, { nearest: true, escape: 1 }));
    undo(write(before));
    return { ms, length: result.length };
  };
  const live = (isWhole: boolean): ReturnType<typeof contender> => {
    const reading = fromOccupancyGrid(message);
    const planner = new Planner(reading.grid, ROBOT);
    const apply = (update: object): Planner => {
      updateOccupancyGrid(reading, isWhole ? message : (update as OccupancyGrid));
      return planner;
    };
    return contender(apply, apply);
  };
  const scout = new Planner(map.grid, ROBOT);
  const afresh = contender(
    () => new Planner(fromOccupancyGrid(message).grid, ROBOT),
    () => undefined,
  );
  const scores = race({ afresh, update: live(false), whole: live(true) }, queries);
  return {
    'read afresh': scores.afresh.ms,
    'by an update': scores.update.ms,
    'by the whole message': scores.whole.ms,
    'update is faster ×': scores.afresh.ms / scores.update.ms,
    'whole is faster ×': scores.afresh.ms / scores.whole.ms,
  };
}

function messageOf({ grid, unknown }: MapReading): OccupancyGrid & { data: Int8Array } {
  const { width, height, cellSize: resolution, rotation } = grid;
  const orientation = { x: 0, y: 0, z: Math.sin(rotation / 2), w: Math.cos(rotation / 2) };
  const data = new Int8Array(width * height).map((_, cell) =>
    unknown?.[cell] ? -1 : 100 * Number(grid.isBlocked(cell % width, Math.floor(cell / width))),
  );
  return { info: { width, height, resolution, origin: { position: grid.origin, orientation } }, data };
}
