// A short cut for `within`, for a circle that is open ground of one cost with no lane.
// The cheapest way into such a circle is the first part of the cheapest way to its middle.
// A way to one point is much quicker to find, so the search aims at the middle.
// The planner then cuts the path where it comes into range, as it cuts every path.
//
//                      .---.
//     start ----------x- o  )        x is where the path is cut.
//                      `---'
import type { AgentMap } from '../geometry/agent-map.ts';
import { forCellsInCircle } from '../geometry/circle.ts';
import { discSweeps } from '../geometry/disc/sweep.ts';
import { onGrid } from '../geometry/endpoint.ts';
import type { Point } from '../grid/point.ts';
import type { Job } from './algorithm.ts';
import { GoalSet } from './goal-set.ts';

/** The circle counts as of one cost if its differences can make the path dearer by at most this share. */
const NEGLIGIBLE = 0.005;

/** The same job with the middle of its circle for a goal, if that will do. Otherwise the job itself. */
export function aimedAtMiddle(map: AgentMap, job: Job): Job {
  const { start, goals, links } = job;
  const { centres, entries, range, maxCost } = goals;
  if (centres.length !== 1 || entries.length !== 1 || links.hops.length > 0) return job;
  const centre = onGrid(map, centres[0]);
  if (!discSweeps(map.cells.walls, centre, centre, range + Math.SQRT2 * map.radius)) return job;
  const { least, most } = costsRound(map, centre, range);
  if ((most - least) * range > NEGLIGIBLE * goals.lowerBound(start.x, start.y)) return job;
  return { ...job, goals: new GoalSet(entries, [], 0, maxCost + most * range) };
}

/**
 * The least and the greatest cost of the cells that a circle overlaps, as multiples of the map's cheapest.
 * If one of them is a lane, the greatest is Infinity.
 */
function costsRound({ terrain, cells }: AgentMap, centre: Point, radius: number): { least: number; most: number } {
  if (!terrain) return { least: 1, most: 1 };
  let least = Infinity;
  let most = 0;
  forCellsInCircle(cells, centre, radius, (col, row) => {
    least = Math.min(least, terrain.costOf(col, row));
    most = Math.max(most, terrain.isLane(col, row) ? Infinity : terrain.costOf(col, row));
  });
  return { least: least / cells.cheapest, most: most / cells.cheapest };
}
