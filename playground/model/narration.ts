import type { Point, Route } from 'anyangle';
import type { Event } from './recording.ts';
import { type Entrant, type Scenario, toWorld } from './scenario.ts';
import { counted, excess, length, place, REASONS } from './words.ts';

const same = (a: Point, b: Point): boolean => a.x === b.x && a.y === b.y;

/** One frame of a search, in a sentence or two. */
export function narrate(events: Event[], { grid }: Scenario, { algorithm }: Entrant): string {
  const name = (point: Point): string => place(toWorld(grid, point));
  const ofType = (type: Event['type']): Event[] => events.filter((event) => event.type === type);
  const smooth = ofType('smooth').at(0);
  if (smooth) {
    return smooth.yes
      ? `Smoothing: ${name(smooth.from)} sees ${name(smooth.at)}, so ${name(smooth.third)} is dropped.`
      : `Smoothing: ${name(smooth.from)} has no clear, cheaper line to ${name(smooth.at)}, so ${name(smooth.third)} stays as a turn.`;
  }
  const taken = ofType('expand').at(0) ?? ofType('interval').at(0);
  if (!taken) return 'The search has not begun. Step or play to watch it.';
  const what =
    taken.type === 'expand'
      ? name(taken.at)
      : `the interval ${name(taken.at)} to ${name(taken.third)}, seen from ${name(taken.from)}`;
  const sentences = [`Expanded ${what}: g ${length(taken.g)} + h ${length(taken.h)} = f ${length(taken.g + taken.h)}.`];
  const repair = ofType('repair').at(0);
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
  const shown = accepted.find((offer) => hidden.some((check) => same(check.at, offer.at))) ?? accepted.at(0);
  if (!shown)
    return `${sentences[0]} ${offers.length > 0 ? `None of its ${counted(offers.length, 'offer')} beat what the neighbours had.` : 'It made no offers.'}`;
  const before = shown.previous === Infinity ? '' : `, down from ${length(shown.previous)}`;
  const hasTwoPaths = ['theta', 'ap-theta'].includes(algorithm) && !same(taken.at, taken.from);
  if (hasTwoPaths && same(shown.from, taken.at)) {
    const isHidden = hidden.some((check) => same(check.at, shown.at));
    const cause = isHidden
      ? 'is hidden from'
      : algorithm === 'ap-theta'
        ? 'lies outside the window of'
        : 'is dearer straight from';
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

export function isLonger(route: Route, shortest: Route | undefined): boolean {
  return route.status !== 'no-path' && shortest !== undefined && route.length > shortest.length * (1 + 1e-7);
}

/** How a search ended. */
export function verdict(route: Route, shortest: Route | undefined): string {
  if (route.status === 'no-path') {
    const knewAtOnce = route.reason === 'unreachable' && route.stats.expansions === 0;
    return `No path. ${REASONS[route.reason]}${knewAtOnce ? ' Unless it is watched, the planner knows that with no search.' : ''}`;
  }
  const opening =
    route.status === 'partial' ? 'The goal is out of reach. This path goes as near as it can' : 'Found a path';
  if (!shortest) return `${opening}, at a cost of ${length(route.cost)}.`;
  const comparison = isLonger(route, shortest)
    ? `${excess(route.length, shortest.length)} longer than the shortest, ${length(shortest.length)}`
    : 'and none is shorter';
  return `${opening}, ${comparison}.`;
}
