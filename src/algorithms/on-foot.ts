// Makes a router of a solver, which knows neither links nor a disc's true shape.
import type { AgentMap } from '../geometry/agent-map.ts';
import { findEntry, sharePocket, movesStraight, withLeads } from '../geometry/endpoint.ts';
import { type Entry, entryAt, EPSILON } from '../geometry/free-space.ts';
import type { Direction } from '../geometry/terrain.ts';
import type { Point } from '../grid/point.ts';
import type { Task } from '../search/budget.ts';
import type { Job, Leg, PathAlgorithm, Router, Solution, Solver } from './algorithm.ts';
import type { GoalSet } from './goal-set.ts';
import { byLegs } from './links/by-legs.ts';

/** A path that comes back past its start does so within this many points: the lead-in, a gate, and the passage. */
const LONGEST_BACKTRACK = 6;

type Solve = (start: Entry, goals: GoalSet) => Task<Solution | undefined>;

export function routerOf(map: AgentMap, solver: Solver, { paths }: PathAlgorithm): Router {
  const tidy = (points: Point[], start: Entry, goal: Entry | undefined): Point[] => {
    if (map.passages && start.leadCost > 0) cutBacktrack(map, points, 'forwards');
    return map.passages && goal?.leadCost ? cutBacktrack(map, points.reverse(), 'backwards').reverse() : points;
  };
  const route = (job: Job, solve: Solve): Task<Leg[] | undefined> =>
    byLegs(map, job, solver, (leg) => walk(map, leg, solve, paths === 'grid' ? undefined : tidy));
  return {
    route: (job) => route(job, (start, goals) => solver.solve(start, goals, job.context)),
    flood(job) {
      const flood = solver.flood?.(job.goals, job.context);
      if (!flood) throw new TypeError('This algorithm has no field().');
      // The flood serves the last leg.
      const solve: Solve = (start, goals) =>
        goals.centres === job.goals.centres ? flood.solveFrom(start) : solver.solve(start, goals, job.context);
      return { complete: () => flood.complete(), solveFrom: (start) => route({ ...job, start }, solve) };
    },
  };
}

/**
 * Solves one walk, and adds the lead-ins to the solver's path.
 *
 * Pass `tidy` if the solver's paths may leave the grid's steps.
 * A disc's path is then tidied, and gives way to a straight line that is no dearer, even one that the free space lacks.
 */
export function* walk(
  map: AgentMap,
  { start, goals: all }: Pick<Job, 'start' | 'goals'>,
  solve: Solve,
  tidy?: (points: Point[], start: Entry, goal: Entry | undefined) => Point[],
): Task<Point[] | undefined> {
  const hasPockets = start.isLone || all.entries.some(({ isLone }) => isLone);
  const goals = hasPockets ? all.by(all.entries.filter((goal) => sharePocket(start, goal))) : all;
  const solution = start.isLone ? overSummit(start, goals) : yield* solve(start, goals);
  // Inside a cell that is walled in on all sides, a lattice may have no vertex to step on.
  if (!solution) return orStraight(map, start.endpoint, goals);
  const points = withLeads(start, solution.points, solution.goal);
  return tidy && map.disc ? orStraight(map, start.endpoint, goals, tidy(points, start, solution.goal)) : points;
}

/** The path, or the agent's own straight line to a goal if that is no dearer. */
function orStraight(map: AgentMap, from: Point, goals: GoalSet, points?: Point[]): Point[] | undefined {
  const costTo = (to: Point): number =>
    (map.disc || findEntry(map, to)) && movesStraight(map, from, to) ? map.price(from, to) : Infinity;
  const ends = goals.entries.map(({ endpoint }) => entryAt(endpoint));
  const line = goals.directLine(from, points ? map.pricePath(points) + 3 * EPSILON : Infinity, costTo, ends);
  return line ? [from, line.goal] : points;
}

/**
 * The path inside a pocket with no way out.
 * The lead-ins of start and goal meet at its summit, which is their entry.
 */
function overSummit(start: Entry, { entries }: GoalSet): Solution {
  const goal = entries.reduce((best, entry) => (entry.leadCost < best.leadCost ? entry : best));
  return { points: [start, goal], goal };
}

/**
 * A lead-in may leave a passage at the wrong end, so that the path comes back past its own start.
 * This cuts that detour out of `points`, in place.
 */
function cutBacktrack(map: AgentMap, points: Point[], direction: Direction): Point[] {
  for (let next = Math.min(LONGEST_BACKTRACK, points.length - 1); next > 1; next--) {
    if (!movesStraight(map, points[0], points[next])) continue;
    const detour = points.slice(0, next + 1);
    if (direction === 'backwards') detour.reverse();
    if (map.priceIn(direction, points[0], points[next]) > map.pricePath(detour)) continue;
    points.splice(1, next - 1);
    break;
  }
  return points;
}
