// Chooses links for a planner that knows none, by lazy weighted A* (Cohen, Phillips and Likhachev, RSS 2014).
//
// A walk to a link or to the goal joins the queue priced as a straight line on the cheapest ground, which is never
// too much. It is planned only when it comes to the front, and then joins again at its true cost.
import type { AgentMap } from '../../geometry/agent-map.ts';
import type { Entry } from '../../geometry/free-space.ts';
import { lengthOf } from '../../geometry/polyline.ts';
import { distance, type Point } from '../../grid/point.ts';
import type { Task } from '../../search/budget.ts';
import { Frontier } from '../../search/frontier.ts';
import { ScratchPool } from '../../search/scratch-pool.ts';
import { whenBudgetAllows } from '../../search/set-up.ts';
import type { Job, Leg } from '../algorithm.ts';
import { GoalSet, roughLimit } from '../goal-set.ts';
import { boundAmong } from './bound.ts';
import { NO_LINKS, type Region } from './links.ts';

/** Plans a job that has no links. */
export type Walker = (job: Job) => Task<Point[] | undefined>;

/** A stretch on foot, from the start or a link to a goal or a link. */
interface Walk {
  /** The walk that led to the link at which this one begins. The walk from the start has none. */
  readonly before: Walk | undefined;
  /** The number of the hop that it leads to, or `GOAL`. */
  readonly hop: number;
  /** The cost up to its first point. */
  readonly g: number;
  points?: Point[];
}

const GOAL = -1;
const makeQueues = (): ScratchPool<Frontier> => new ScratchPool(() => new Frontier(64));

/**
 * Plans a job with links, and leaves each walk to `walker`.
 * Walks between two links are kept for later jobs, under `key`.
 */
export function* byLegs(map: AgentMap, job: Job, key: object, walker: Walker): Task<Leg[] | undefined> {
  const { start, goals, context, links, ground = 1 } = job;
  const { hops } = links;
  if (hops.length === 0) {
    const points = yield* walker(job);
    return points && [{ points }];
  }
  const [first, ...last] = yield* whenBudgetAllows(context, (setUp) =>
    [start, ...goals.entries].map((entry) => links.regionOf(entry, setUp)),
  );
  const kept = links.keep(key, () => new Map<number, Point[] | undefined>());
  const bound = boundAmong(hops, goals, ground);
  const queue = map.shared(makeQueues).take();
  const walks: Walk[] = [];
  const taken = new Set<number>();
  const entryAfter = (walk: Walk | undefined): Entry => (walk ? hops[walk.hop].to.entry : start);
  const enqueue = (walk: Walk, cost: number): void => {
    const { x, y } = hops[walk.hop]?.to.entry.endpoint ?? start;
    const g = walk.g + cost + (walk.hop === GOAL ? 0 : hops[walk.hop].cost / ground);
    queue.reserve(walks.push(walk));
    queue.open(walks.length - 1, 0, g, walk.hop === GOAL ? 0 : bound.lowerBound(x, y));
  };
  const setOut = (before: Walk | undefined, region: Region, g: number): void => {
    const from = entryAfter(before).endpoint;
    if (last.includes(region)) enqueue({ before, hop: GOAL, g }, goals.lowerBound(from.x, from.y));
    for (const hop of links.hopsAt('from', region))
      if (!taken.has(hop)) enqueue({ before, hop, g }, distance(from, hops[hop].from.entry.endpoint));
  };

  queue.reset('larger-g');
  setOut(undefined, first, 0);
  let found: Walk | undefined;
  while (!found && queue.size > 0 && queue.leastF <= roughLimit(map, goals)) {
    const number = queue.pop();
    const walk = walks[number];
    const { before, hop } = walk;
    if (taken.has(hop)) continue;
    if (!walk.points) {
      const pair = before && hop !== GOAL ? before.hop * hops.length + hop : NaN;
      const to = hop === GOAL ? goals : new GoalSet([hops[hop].from.entry], [], 0, goals.maxCost);
      const onFoot = { start: entryAfter(before), goals: to, context, links: NO_LINKS, index: job.index };
      walk.points = kept.has(pair) ? kept.get(pair) : yield* walker(onFoot);
      if (pair >= 0 && (walk.points || goals.maxCost === Infinity)) kept.set(pair, walk.points);
      if (walk.points) enqueue(walk, job.ground ? lengthOf(walk.points) : map.pricePath(walk.points));
      if (context.mustPauseAfter(1)) yield;
    } else if (hop === GOAL) found = walk;
    else {
      taken.add(hop);
      setOut(walk, hops[hop].to.region, queue.g[number]);
    }
  }
  map.shared(makeQueues).giveBack(queue);
  const legs: Leg[] = [];
  for (let walk = found; walk; walk = walk.before) legs.push({ points: [...(walk.points ?? [])], hop: hops[walk.hop] });
  return found && legs.reverse();
}
