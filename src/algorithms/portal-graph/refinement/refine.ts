// From a rough path over portals to the one that the default planner returns.
import type { AgentMap } from '../../../geometry/agent-map.ts';
import { cutInRange } from '../../../geometry/circle.ts';
import { type Entry, EPSILON, locate } from '../../../geometry/free-space.ts';
import { lengthOf } from '../../../geometry/polyline.ts';
import { sees } from '../../../geometry/sight.ts';
import type { Terrain } from '../../../geometry/terrain.ts';
import { type Box, distance, type Point } from '../../../grid/point.ts';
import type { SearchContext } from '../../../search/best-first.ts';
import type { Task } from '../../../search/budget.ts';
import type { Step } from '../../../search/step.ts';
import type { Solution } from '../../algorithm.ts';
import type { GoalSet } from '../../goal-set.ts';
import { fineSearch } from './fine-search.ts';
import { insetPath } from './inset.ts';
import { Polisher } from './polish.ts';

/** A trip of up to this many cells is also searched by `fineSearch`. */
const SHORT_TRIP = 24;
/** That search stays in a window which reaches this many cells beyond the path. */
const WINDOW_MARGIN = 4;
/** A leg of this many cells over uneven ground may gain from a turn in its middle. */
const LONG_LEG = 12;

/**
 * Polishes a rough path, or finds a better one: a straight line or, on a short trip, the result of a fine search.
 * Even with no rough path there may be a straight one, since a cell that is shut in by four pinches has no vertex.
 */
export function* refine(
  map: AgentMap,
  terrain: Terrain,
  rough: Solution | undefined,
  [start, goals, context]: [Entry, GoalSet, SearchContext],
): Task<Solution | undefined> {
  let best = rough && polished(map, terrain, rough, goals, false, context.watch);
  if (context.meter.late) yield;
  // Polishing does not find the straight line to a goal if dear ground lies between that line and the rough path.
  const line = goals.directLine(start, best?.cost ?? Infinity, (to) =>
    locate(map.space, to.x, to.y) && sees(map.space, start.x, start.y, to.x, to.y) ? map.price(start, to) : Infinity,
  );
  if (line) best = polished(map, terrain, { points: [start, line.goal], goal: line.goal }, goals, false);
  if (!best) return undefined;
  const isShort = lengthOf(best.points) <= SHORT_TRIP;
  if (isShort && best.cost > goals.lowerBound(start.x, start.y) + EPSILON) {
    const fine = fineSearch(map, terrain, start, goals, windowRound(map, best.points), 1.03 * best.cost);
    const other = polished(map, terrain, fine ?? best, goals, true);
    if (other.cost < best.cost * (1 - 1e-4)) best = other;
  }
  return { points: insetPath(map, terrain, best.points), goal: best.goal };
}

function windowRound({ cells, space }: AgentMap, points: Point[]): Box {
  const xs = points.map(({ x }) => x + space.shift);
  const ys = points.map(({ y }) => y + space.shift);
  return {
    left: Math.max(0, Math.floor(Math.min(...xs)) - WINDOW_MARGIN),
    top: Math.max(0, Math.floor(Math.min(...ys)) - WINDOW_MARGIN),
    right: Math.min(cells.width - 1, Math.floor(Math.max(...xs)) + WINDOW_MARGIN),
    bottom: Math.min(cells.height - 1, Math.floor(Math.max(...ys)) + WINDOW_MARGIN),
  };
}

function polished(
  map: AgentMap,
  terrain: Terrain,
  { points, goal }: Solution,
  goals: GoalSet,
  finely: boolean,
  watch?: (step: Step) => void,
): Solution & { cost: number } {
  // A path that comes into range on the way may end anywhere on that circle.
  const isOnRim = (centre: Point): boolean =>
    !goal?.leadCost && Math.abs(distance(points[points.length - 1], centre) - goals.range) < 1e-7;
  const centre = cutInRange(points, goals.centres, goals.range) ?? goals.centres.find(isOnRim);
  const polisher = new Polisher(map, terrain, points, centre && { centre, radius: goals.range });
  const report = (stage: 'rough' | 'pulled' | 'nudged'): void =>
    watch?.({ type: 'polish', stage, path: polisher.points, g: polisher.cost / map.cells.cheapest });
  report('rough');
  polisher.pull();
  report('pulled');
  if (finely) {
    polisher.splitAtBorders();
    for (let round = 0; round < 2; round++) {
      polisher.nudge(1 / 8, 1 / 32, true);
      polisher.pull();
    }
  } else {
    polisher.split(LONG_LEG);
    polisher.nudge(1, 1, false);
    polisher.pull();
  }
  report('nudged');
  const end = centre ? undefined : goal;
  return { points: polisher.points, goal: end, cost: polisher.cost / map.cells.cheapest + (end?.leadCost ?? 0) };
}
