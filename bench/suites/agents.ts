import { type Grid, Planner, type Point } from 'anyangle';
import { type BenchMap, centred, freeCorner, type Query, spread } from '../maps.ts';
import { asking, type Contender, race, timed, warm } from '../measure.ts';
import { seeded } from '../random.ts';
import { byMap, column, printByMap } from '../report.ts';
import { pathfinding, toMatrix } from '../rivals.ts';
import { RIVAL_QUERIES } from './peers.ts';

const RADIUS = 0.4;

export function agents(maps: BenchMap[]): void {
  const results = byMap(maps, measure);
  printByMap(
    `A radius of ${RADIUS} cells, and goals that are walled in, in microseconds a query`,
    column(results, 'queries'),
  );
  printByMap('A 3 × 3 edit and then a query, in microseconds', column(results, 'edits'));
}

function measure({ grid, queries: all }: BenchMap): Record<'queries' | 'edits', Record<string, number>> {
  const queries = all.map(({ start, goal }) => ({ start: centred(start), goal: centred(goal) }));
  const plain = race(
    { point: warm(new Planner(grid), queries), disc: warm(new Planner(grid, { radius: RADIUS }), queries) },
    queries,
  );
  const walled = walledIn(grid, queries);
  const planner = new Planner(walled.grid);
  const cutOff = race(
    {
      unreachable: asking(planner),
      nearest: ({ start, goal }) => planner.findPath(start, goal, { nearest: true }).length,
    },
    walled.queries,
  );
  const edits = race(
    { point: editing(grid, 0), disc: editing(grid, RADIUS), rival: pathfinding(toMatrix(grid), 'astar') },
    spread(all, RIVAL_QUERIES),
  );
  return {
    queries: {
      'no radius': 1000 * plain.point.ms,
      radius: 1000 * plain.disc.ms,
      'radius ×': plain.disc.ms / plain.point.ms,
      'unreachable ×': cutOff.unreachable.ms / plain.point.ms,
      'with nearest ×': cutOff.nearest.ms / plain.point.ms,
    },
    edits: {
      'no radius': 1000 * edits.point.ms,
      radius: 1000 * edits.disc.ms,
      'faster than a pathfinding query ×': edits.rival.ms / edits.point.ms,
      'with the radius ×': edits.rival.ms / edits.disc.ms,
    },
  };
}

/** Sets the cells of a square that lie on the map, and returns the way to undo that. */
function build(grid: Grid, middle: Point, isWall: (ring: number) => boolean, reach: number): () => void {
  const before: [number, number, boolean][] = [];
  for (let row = Math.max(0, middle.y - reach); row <= Math.min(grid.height - 1, middle.y + reach); row++) {
    for (let col = Math.max(0, middle.x - reach); col <= Math.min(grid.width - 1, middle.x + reach); col++) {
      before.push([col, row, grid.isBlocked(col, row)]);
      if (isWall(Math.max(Math.abs(col - middle.x), Math.abs(row - middle.y)))) grid.setBlocked(col, row, true);
    }
  }
  return () => {
    for (const cell of before) grid.setBlocked(...cell);
  };
}

/** Rings some of the goals with wall. */
function walledIn(original: Grid, all: Query[]): { grid: Grid; queries: Query[] } {
  const grid = original.clone();
  const some = spread(all, RIVAL_QUERIES);
  for (const { goal } of some) build(grid, { x: Math.floor(goal.x), y: Math.floor(goal.y) }, (ring) => ring === 2, 2);
  const planner = new Planner(grid);
  const isCutOff = ({ start, goal }: Query): boolean => {
    const route = planner.findPath(start, goal);
    return route.status === 'no-path' && route.reason === 'unreachable';
  };
  return { grid, queries: some.filter(isCutOff) };
}

/** Before each query the last building is taken down, and a new one is put up on free ground. */
function editing(original: Grid, radius: number): Contender {
  const grid = original.clone();
  const planner = new Planner(grid, { radius });
  const random = seeded(6);
  let demolish = (): void => undefined;
  return ({ start, goal }) => {
    const site = freeCorner(grid, random);
    const { result, ms } = timed(() => {
      demolish();
      demolish = build(grid, site, () => true, 1);
      return planner.findPath(centred(start), centred(goal));
    });
    return { ms, length: result.length };
  };
}
