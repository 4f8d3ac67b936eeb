import type { LinkData, Point, Route } from 'anyangle';
import { hasTightLink } from './footing.ts';
import type { Event, Recording } from './recording.ts';
import { type Entrant, isSame, type Scenario, toWorld } from './scenario.ts';
import { counted, excess, length, place, REASONS } from './words.ts';

/** The algorithms that take links within one search. The others plan each walk between two links by itself. */
const TAKE_LINKS_AS_EDGES = ['default', 'visibility-graph', 'portal-graph'];

const STAGES = {
  rough: 'Polishing begins with the rough path, which crosses each border at a portal.',
  pulled: 'Polishing drops each turn that a straight line does as well without, and pulls the rest taut.',
  nudged: 'Polishing nudges the turns on uneven ground for as long as that saves.',
};

/** One frame of a search, in a sentence or two. */
export function narrate(recording: Recording | undefined, frame: number, scenario: Scenario, runner: Entrant): string {
  const events = recording?.eventsOf(frame) ?? [];
  const isStrict = ['strict-theta', 'recursive-strict-theta'].includes(runner.algorithm);
  return (
    legBegun(events, scenario) + describe(events, scenario, runner, isStrict ? recording?.trailAt(frame) : undefined)
  );
}

/**
 * The penalty that Strict Theta* has added to a g for a turn that is not taut: g, less the length of the way there.
 * `trail` leads from the expanded vertex back to the start, by the event's parent.
 */
function penaltyIn({ at, from, g }: Event, trail: Point[], cellSize: number): number {
  const way = [
    at,
    ...trail.slice(
      Math.max(
        0,
        trail.findIndex((point) => isSame(point, from)),
      ),
    ),
  ];
  const walked = way.slice(1).reduce((sum, to, index) => sum + Math.hypot(to.x - way[index].x, to.y - way[index].y), 0);
  const rest = g - cellSize * walked;
  // A recording keeps fewer digits than a search, so a small rest is rounding.
  return rest > 0.1 * cellSize ? rest : 0;
}

/** Among links, most algorithms plan each walk by itself, in a search whose g counts from 0. */
function legBegun(events: Event[], { grid, start, links = [] }: Scenario): string {
  const root = events.find(({ type, at, from, g }) => type === 'expand' && g === 0 && isSame(at, from));
  if (!root || links.length === 0) return '';
  const at = toWorld(grid, root.at);
  const gap = ({ x, y }: Point): number => Math.hypot(x - at.x, y - at.y);
  const isAtLink = links.some(({ from, to }) => Math.min(gap(from), gap(to)) < gap(start));
  return isAtLink
    ? `A new leg begins where a link comes out, and its g counts from there. `
    : 'A leg begins at the start. ';
}

/** `strictTrail` is given for the algorithms that have penalties. */
function describe(
  events: Event[],
  { grid, links = [] }: Scenario,
  { algorithm }: Entrant,
  strictTrail: Point[] | undefined,
): string {
  const name = (point: Point): string => place(toWorld(grid, point));
  const ofType = (type: Event['type']): Event[] => events.filter((event) => event.type === type);
  const smooth = ofType('smooth').at(0);
  if (smooth) {
    return smooth.yes
      ? `Smoothing: ${name(smooth.from)} sees ${name(smooth.at)}, so ${name(smooth.third)} is dropped.`
      : `Smoothing: ${name(smooth.from)} has no clear, cheaper line to ${name(smooth.at)}, so ${name(smooth.third)} stays as a turn.`;
  }
  const polished = ofType('polish').at(0);
  if (polished?.polish)
    return `${STAGES[polished.polish.stage]} It costs ${length(polished.g)}, with ${counted(polished.polish.path.length - 2, 'turn')}.`;
  const taken = ofType('expand').at(0) ?? ofType('interval').at(0);
  if (!taken) return 'The search has not begun.';
  const what =
    taken.type === 'expand'
      ? name(taken.at)
      : `the interval ${name(taken.at)} to ${name(taken.third)}, seen from ${name(taken.from)}`;
  const sentences = [`Expanded ${what}: g ${length(taken.g)} + h ${length(taken.h)} = f ${length(taken.g + taken.h)}.`];
  const penaltyOf = (event: Event): number => (strictTrail ? penaltyIn(event, strictTrail, grid.cellSize) : 0);
  if (penaltyOf(taken) > 0)
    sentences.push(
      `Its way is not taut, and the penalty for that now comes off: g is ${length(taken.g - penaltyOf(taken))}.`,
    );
  // A plug-in may repair a vertex several times, each time with a better parent.
  const repair = ofType('repair').at(-1);
  const hidden = ofType('sight').filter((check) => !check.yes);
  if (repair) {
    const cause =
      hidden.length > 0
        ? `It does not see ${name(taken.from)} after all`
        : `The line from ${name(taken.from)} costs more than was assumed`;
    return `${sentences[0]} ${cause}, so its parent becomes ${name(repair.from)} and g becomes ${length(repair.g)}.`;
  }

  const offers = ofType('offer');
  const accepted = offers.filter((offer) => offer.yes);
  const shown = accepted.find((offer) => hidden.some((check) => isSame(check.at, offer.at))) ?? accepted.at(0);
  const queued = ofType('queue').length;
  if (!shown && queued > 0) return `${sentences[0]} It puts ${counted(queued, 'interval')} on the queue.`;
  if (!shown)
    return `${sentences.join(' ')} ${offers.length > 0 ? `None of its ${counted(offers.length, 'offer')} beat what the neighbours had.` : 'It made no offers.'}`;
  const before = shown.previous === Infinity ? '' : `, down from ${length(shown.previous)}`;
  const hasTwoPaths = ['theta', 'ap-theta'].includes(algorithm) && !isSame(taken.at, taken.from);
  const isNear = (end: Point, point: Point): boolean =>
    Math.hypot(end.x - toWorld(grid, point).x, end.y - toWorld(grid, point).y) < grid.cellSize;
  const isLink = ({ from, to }: LinkData): boolean =>
    (isNear(from, shown.from) && isNear(to, shown.at)) || (isNear(to, shown.from) && isNear(from, shown.at));
  if (TAKE_LINKS_AS_EDGES.includes(algorithm) && links.some(isLink)) {
    sentences.push(`The link at ${name(shown.from)} leads on to ${name(shown.at)}, for ${length(shown.g)}${before}.`);
  } else if (strictTrail) {
    const penalty = penaltyOf(shown);
    const way =
      penalty > 0
        ? `is not taut there, so it bears a penalty: ${length(shown.g - penalty)} + ${length(penalty)} = `
        : 'is taut, so it bears no penalty: ';
    sentences.push(
      `${name(shown.at)} takes ${name(shown.from)} as its parent. That way ${way}${length(shown.g)}${before}.`,
    );
  } else if (hasTwoPaths && isSame(shown.from, taken.at)) {
    const isHidden = hidden.some((check) => isSame(check.at, shown.at));
    const otherCause = algorithm === 'ap-theta' ? 'lies outside the window of' : 'is dearer straight from';
    const cause = isHidden ? 'is hidden from' : otherCause;
    sentences.push(
      `${name(shown.at)} ${cause} ${name(taken.from)}, so Path 1 wins: one step, for ${length(shown.g)}${before}.`,
    );
  } else if (hasTwoPaths) {
    sentences.push(
      `${name(shown.from)} sees ${name(shown.at)}, so Path 2 wins: one straight line, for ${length(shown.g)}${before}.`,
    );
  } else {
    sentences.push(`${name(shown.at)} takes ${name(shown.from)} as its parent, for ${length(shown.g)}${before}.`);
  }
  return `${sentences.join(' ')} Offers accepted: ${accepted.length} of ${offers.length}.`;
}

/**
 * Is the reference planner's path known to be the very shortest?
 * It is only near the shortest for an agent with a radius, and for a query with `within` under the rule 'centers'.
 */
export function isExact({ radius, rule, query }: Scenario): boolean {
  return radius === 0 && !(rule === 'centers' && query.within);
}

/** Costs are compared, since links count too. On even ground they are lengths. */
export function isLonger(route: Route, shortest: Route | undefined): boolean {
  return route.status !== 'no-path' && shortest !== undefined && route.cost > shortest.cost * (1 + 1e-7);
}

/** How a search ended. */
export function verdict(route: Route, shortest: Route | undefined, scenario: Scenario): string {
  if (route.status === 'no-path') {
    const knewAtOnce = route.reason === 'unreachable' && route.stats.expansions === 0;
    if (route.reason === 'unreachable' && hasTightLink(scenario))
      return 'No path. No way leads to the goal on foot, and the agent does not fit at the end of a link.';
    return `No path. ${REASONS[route.reason]}${knewAtOnce ? ' Unless it is watched, the planner knows that with no search.' : ''}`;
  }
  const opening =
    route.status === 'partial' ? 'The goal is out of reach. This path goes as near as it can' : 'Found a path';
  const links = route.links.length > 0 ? ` It takes ${counted(route.links.length, 'link')}.` : '';
  if (!shortest || (!isExact(scenario) && route.cost < 1.001 * shortest.cost))
    return `${opening}, at a cost of ${length(route.cost)}.${links}`;
  const comparesCosts = scenario.links?.length || shortest.cost !== shortest.length;
  const more = comparesCosts ? 'dearer' : 'longer';
  const best = comparesCosts ? 'cheaper' : 'shorter';
  const reference = isExact(scenario) ? `the ${best.slice(0, -1)}st` : `the visibility graph's`;
  const comparison = isLonger(route, shortest)
    ? `${excess(route.cost, shortest.cost)} ${more} than ${reference}, ${length(shortest.cost)}`
    : `and none is ${best}`;
  return `${opening}, ${comparison}.${links}`;
}
