// A trip on a grid with links: legs on foot, which any algorithm can plan, and links between them.
import type { LinkChooser } from '../../algorithms/algorithm.ts';
import { GoalSet } from '../../algorithms/goal-set.ts';
import { type Entry, EPSILON } from '../../geometry/free-space.ts';
import { distance, type Point } from '../../grid/point.ts';
import type { SearchContext } from '../../search/best-first.ts';
import type { Meter, Task } from '../../search/budget.ts';
import { type SetUp, whenBudgetAllows } from '../../search/set-up.ts';
import { findEntry } from '../endpoint.ts';
import { escapesFrom } from '../escape.ts';
import { goalEntries, goalsInReach, nearestInReach, searchLimit } from '../goals.ts';
import { bySearch, planLeg, type Solve } from '../leg.ts';
import { type Query, queryTo, type Trip } from '../query.ts';
import { betterOf, joined, noPath, type Route } from '../route.ts';
import type { PlannerState } from '../state.ts';
import { ChainSearch } from './chains.ts';
import type { End, Hop, LinkNetwork } from './network.ts';

/** One place where the trip may begin, and where it may end from there. */
interface Departure {
  readonly network: LinkNetwork;
  readonly chooser: LinkChooser | undefined;
  readonly start: End;
  readonly goals: GoalSet;
  /** The regions that hold those ends, and how many cells short of a goal they lie. */
  readonly lastRegions: ReadonlySet<Entry>;
  readonly shortfall: number;
}

/** Plans the leg from an end to another, or to the goal, unless it has been planned. */
interface Legs {
  known(from: End, to: End | undefined): Route | undefined;
  plan(from: End, to: End | undefined): Task<Route>;
}

/** From a start to a goal, on foot and by the grid's links. */
export function* planTrip(trip: Trip, solve: Solve): Task<Route> {
  const { state, start, query, context } = trip;
  const departures =
    state.grid.cells.links.length > 0
      ? yield* whenBudgetAllows(context, (setUp) => departuresFrom(state, start, query, context.meter, setUp))
      : [];
  let best: Route | undefined;
  for (const departure of departures) {
    const { network, chooser, start: first, goals } = departure;
    const legs = legsFor(state, { ...query, escape: 0 }, context, solve);
    let chain: Hop[] | undefined = [];
    if (network.hasHopsFrom(first.region))
      chain = chooser
        ? (yield* chooser.choose(first.entry, goals, context))?.map((index) => network.hops[index])
        : yield* chainByLegs(state, departure, query, legs);
    if (!chain) context.failures++;
    const route = chain
      ? yield* followChain(first, chain, legs)
      : noPath<Point>(query.maxCost < Infinity ? 'too-far' : 'unreachable', state.algorithm.name, context);
    best = best ? betterOf(best, route, query.given, EPSILON * state.grid.cellSize) : route;
  }
  // Where the regions show that no link helps, the trip on foot gives the reason.
  return best ?? (yield* planLeg(trip, solve));
}

function departuresFrom(state: PlannerState, given: Point, query: Query, pacer: Meter, setUp: SetUp): Departure[] {
  const { map, keeper } = state;
  const { solver } = state.engine(pacer);
  const network = state.links(pacer);
  const point = map.toSpace(given);
  const legal = findEntry(map, point);
  const ends = goalEntries(map, query, setUp);
  const starts = legal ? [legal] : query.escape > 0 ? escapesFrom(map, point, query.escape, setUp) : [];
  return starts.flatMap((entry) => {
    const start = network.endAt(legal ? given : map.toWorld(entry.endpoint), entry, pacer);
    const reached = network.reachedFrom(start.region).map((from) => ({ from, regions: keeper.regions, pacer }));
    const sets = reached.map((reachable) => goalsInReach(map, query, ends, setUp, reachable));
    let entries = sets.map((set) => set.entries);
    let shortfall = query.within;
    if (query.nearest > 0 && entries.every(({ length }) => length === 0)) {
      const nearest = reached.map((reachable) => nearestInReach(map, query, setUp, reachable));
      shortfall = nearest.reduce((least, { gap }) => Math.min(least, gap), Infinity);
      entries = nearest.map((each) => (each.gap <= shortfall + EPSILON ? each.entries : []));
    }
    const lastRegions = new Set(reached.flatMap(({ from }, index) => (entries[index].length > 0 ? from : [])));
    const centres = [...new Set(sets.flatMap((set) => set.centres))];
    const goals = new GoalSet(entries.flat(), centres, centres.length > 0 ? query.within : 0, searchLimit(map, query));
    // No solver knows the pockets that have no way out on foot.
    const chooser = reached.some(({ from }) => from.isLone) ? undefined : network.chooserOf(solver);
    return lastRegions.size > 0 ? { network, chooser, start, goals, lastRegions, shortfall } : [];
  });
}

function legsFor(state: PlannerState, query: Query, context: SearchContext, solve: Solve): Legs {
  const lastLegs = new Map<End, Route>();
  const known: Legs['known'] = (from, to) => (to ? from.legs.get(to) : lastLegs.get(from));
  // Legs to a link are kept for later queries, so they are planned with no limit.
  const onFoot = { ...query, maxCost: Infinity };
  return {
    known,
    *plan(from, to) {
      const start = { x: from.x, y: from.y };
      const route =
        known(from, to) ??
        (yield* to
          ? planLeg(
              { state, start, query: queryTo(state, { x: to.x, y: to.y }, onFoot), context },
              bySearch(state, context),
            )
          : planLeg({ state, start, query, context }, solve));
      if (to) from.legs.set(to, route);
      else lastLegs.set(from, route);
      if (context.mustPauseAfter(1)) yield;
      return route;
    },
  };
}

function* followChain(start: End, chain: Hop[], legs: Legs): Task<Route> {
  let route = yield* legs.plan(start, chain.at(0)?.from);
  for (const [index, { to, link }] of chain.entries())
    route = joined(route, yield* legs.plan(to, chain.at(index + 1)?.from), link);
  return route;
}

/** For any algorithm: plans the legs of the chain that looks cheapest, until one is. */
function* chainByLegs(
  { map }: PlannerState,
  { network, start, lastRegions, shortfall }: Departure,
  query: Query,
  legs: Legs,
): Task<Hop[] | undefined> {
  const { cheapest } = map.cells;
  const spanOf = (from: End, to: End | undefined): number =>
    to
      ? distance(from, to)
      : query.given.reduce((least, goal) => Math.min(least, distance(from, goal)), Infinity) - shortfall * map.cellSize;
  const toGoal = (from: End): number =>
    lastRegions.has(from.region)
      ? (legs.known(from, undefined)?.cost ?? cheapest * Math.max(0, spanOf(from, undefined)))
      : Infinity;
  if (lastRegions.has(start.region)) yield* legs.plan(start, undefined);
  const limit = Math.min(toGoal(start), query.maxCost * (1 + 1e-6));
  const search = new ChainSearch(network.hops, { cheapest, unit: map.costUnit, toGoal }, limit);
  for (let chain = search.cheapestChain(start); chain; chain = search.cheapestChain(start)) {
    const ends = [...chain.map(({ from }) => from), undefined];
    const open = [start, ...chain.map(({ to }) => to)]
      .map((from, index) => [from, ends[index]] as const)
      .filter((leg) => !legs.known(...leg));
    if (open.length === 0) return chain;
    // The shortest leg is the quickest to plan, and may already rule the chain out.
    yield* legs.plan(...open.sort((a, b) => spanOf(...a) - spanOf(...b))[0]);
  }
  return undefined;
}
