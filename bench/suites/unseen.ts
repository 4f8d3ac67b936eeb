// The README's table: queries that the planner has not been asked before, beside a rival, and what its first one costs.
import { type Grid, Planner } from 'anyangle';
import { init } from 'recast-navigation';
import { type BenchMap, centred, type Query, spread } from '../maps.ts';
import { asking, type Contender, firstTime, mean, race, timed } from '../measure.ts';
import { byMap, printByMap } from '../report.ts';
import { easyStarWithCosts, l1PathFinder, pathfinding, toMatrix, toWallArray } from '../rivals.ts';
import { roads } from '../terrains.ts';
import { detourOn, VOXEL } from './recast.ts';

/** This many queries are timed. The planner has first answered the other half of the map's list. */
const TIMED = 50;
/** The first query is the mean over this many planners, each with another trip. */
const FIRST_QUERIES = 10;

interface Row {
  radius?: number;
  isPrepared?: boolean;
  lay?: (grid: Grid) => Grid;
  rival: (grid: Grid) => Contender;
  /** The rival takes the ends as positions, as we do. The others take a cell's column and row. */
  takesPoints?: boolean;
}

const ROWS: Record<string, Row> = {
  'A point, beside A* in pathfinding': { rival: (grid) => pathfinding(toMatrix(grid), 'astar') },
  'A point after prepare(), beside l1-path-finder': {
    isPrepared: true,
    rival: (grid) => l1PathFinder(toWallArray(toMatrix(grid))),
  },
  'A radius of a third of a cell, beside recast-navigation': {
    radius: VOXEL,
    rival: (grid) => detourOn(grid).ask,
    takesPoints: true,
  },
  'Roads and forests, beside easystarjs': { lay: roads, rival: easyStarWithCosts },
};

export async function unseen(maps: BenchMap[]): Promise<void> {
  await init();
  for (const [title, row] of Object.entries(ROWS)) {
    const results = byMap(maps, (map) => measure(map, row));
    printByMap(title, results);
  }
}

function measure(map: BenchMap, { radius = 0, isPrepared, lay, rival, takesPoints }: Row): Record<string, number> {
  const grid = lay?.(map.grid) ?? map.grid;
  const onCentres = ({ start, goal }: Query): Query => ({ start: centred(start), goal: centred(goal) });
  const half = (parity: number): Query[] => map.queries.filter((_, index) => index % 2 === parity);
  const earlier = half(0).map(onCentres);
  const cells = spread(half(1), TIMED);
  const points = cells.map(onCentres);

  const plannerOn = (copy: Grid): Planner => {
    const planner = new Planner(copy, { radius });
    if (isPrepared) planner.prepare();
    return planner;
  };
  const used = (): Planner => {
    const planner = plannerOn(grid.clone());
    earlier.forEach(asking(planner));
    return planner;
  };
  const ours = firstTime(used, points);
  const theirs = rival(grid);
  const scores = race(
    {
      ours: (index: number) => ours(points[index]),
      theirs: (index: number) => theirs((takesPoints ? points : cells)[index]),
    },
    [...points.keys()],
  );
  const firstMs = (query: Query): number => {
    const copy = grid.clone();
    return timed(() => asking(plannerOn(copy))(query)).ms;
  };
  return {
    'query µs': 1000 * scores.ours.ms,
    'set-up and first query, ms': mean(spread(points, isPrepared ? 1 : FIRST_QUERIES).map(firstMs)),
    'rival µs': 1000 * scores.theirs.ms,
    'faster ×': scores.theirs.ms / scores.ours.ms,
  };
}
