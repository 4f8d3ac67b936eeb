// A knot is a few bodies that must change their order where they cannot pass, so that none can simply go first.
//
//      # # . # #        A and B swap: B goes into the bay, A passes it, and B comes out.
//      A . . . B
//
// It is solved by a search of their joint positions, in which one body at a time makes one step.
// The search is greedy, but tries first the positions in which some two bodies stand as they never have.
// That leads out of a dead end quickly, where greed alone would try all that the other bodies can do meanwhile
// (Lipovetzky and Geffner, "Best-first width search", 2017).
// Every position is tried in the end, so within its limit it finds a way if there is one.
import { gapToSegment, gapToWay, type Waypoint } from '../geometry/polyline.ts';
import { distance, type Point } from '../grid/point.ts';
import type { Meter, Task } from '../search/budget.ts';
import { Frontier } from '../search/frontier.ts';

/** The most bodies that one knot may have. Each body is a strand of the knot. */
export const MOST_STRANDS = 4;
/** Each body may visit this many places, so that a joint position fits in one number. */
const MOST_PLACES = 2 ** 13;
/** The most joint positions that one search may reach. That many take some tenths of a second. */
const MOST_POSITIONS = 300_000;
/** Added to the rank of a position that has nothing new, which puts it after all that have. */
const NOTHING_NEW = 2 ** 20;

/** One body of a knot, and the places among which it moves. */
export interface Strand<P extends Point> {
  readonly radius: number;
  readonly start: P;
  /** Where it must end, or `undefined` if it may end anywhere. */
  readonly goal: P | undefined;
  /** Where it can go in one step, were the other strands not there. */
  stepsFrom(place: P): readonly { to: P; byLink: boolean }[];
  /** How bad it is to be at a place, in steps. */
  rank(place: P): number;
}

/** One body goes along a way, which begins where it is. The others stand. */
export interface Move {
  readonly strand: number;
  readonly way: Waypoint[];
}

/** A place that one strand has reached. */
interface Place<P> {
  readonly point: P;
  readonly number: number;
  readonly rank: number;
  steps?: { to: Place<P>; byLink: boolean }[];
}

/** A joint position: one place for each strand. */
interface Position<P> {
  readonly places: readonly Place<P>[];
  /** The position before. The first has none. */
  readonly parent?: Position<P>;
  /** The strand that moved to get here from `parent`. */
  readonly strand: number;
  /** Whether that step took a link. */
  readonly byLink: boolean;
}

/** Moves that bring every strand to its goal. Bodies may overlap by `tolerance`. */
export function* solveKnot<P extends Point>(
  strands: readonly Strand<P>[],
  tolerance: number,
  work: { expansions: number; readonly meter: Meter },
  mostPositions = MOST_POSITIONS,
): Task<Move[] | undefined> {
  const frontier = new Frontier(1024);
  const known = strands.map(() => new Map<P, Place<P>>());
  const placeOf = (strand: number, point: P): Place<P> => {
    const place = known[strand].get(point) ?? { point, number: known[strand].size, rank: strands[strand].rank(point) };
    known[strand].set(point, place);
    return place;
  };
  const positions: Position<P>[] = [];
  const seen = new Set<number>();
  const seenPairs = new Set<number>();

  function offer(position: Position<P>): void {
    const { places, strand } = position;
    const jointKey = places.reduce((key, { number }) => key * MOST_PLACES + number, 0);
    if (!addNew(seen, jointKey)) return;
    let isNew = false;
    for (let other = 0; other < places.length; other++)
      if (other !== strand && addNew(seenPairs, pairKey(places, Math.min(strand, other), Math.max(strand, other))))
        isNew = true;
    const rank = places.reduce((sum, place) => sum + place.rank, isNew ? 0 : NOTHING_NEW);
    const node = positions.push(position) - 1;
    frontier.reserve(node + 1);
    frontier.open(node, node, 0, rank);
  }

  frontier.reset('smaller-g');
  offer({ places: strands.map(({ start }, strand) => placeOf(strand, start)), strand: 0, byLink: false });
  const reach = (a: number, b: number): number => strands[a].radius + strands[b].radius - tolerance;
  while (frontier.size > 0 && positions.length < mostPositions) {
    work.expansions++;
    while (!work.meter.take()) yield;
    const parent = positions[frontier.pop()];
    const { places } = parent;
    if (strands.every(({ goal }, strand) => !goal || places[strand].point === goal))
      return joined(movesTo(parent), reach);
    for (const [strand, place] of places.entries()) {
      place.steps ??= strands[strand]
        .stepsFrom(place.point)
        .map(({ to, byLink }) => ({ to: placeOf(strand, to), byLink }));
      for (const { to, byLink } of place.steps) {
        if (to.number >= MOST_PLACES || to.rank === Infinity) continue;
        const from = byLink ? to.point : place.point;
        const isFree = places.every(
          ({ point }, other) => other === strand || gapToSegment(point, from, to.point) >= reach(strand, other),
        );
        if (isFree) offer({ places: places.map((each) => (each === place ? to : each)), parent, strand, byLink });
      }
    }
  }
  return undefined;
}

/** Adds a key to a set, and returns whether it was new. */
function addNew(set: Set<number>, key: number): boolean {
  return set.size < set.add(key).size;
}

function pairKey<P>(places: readonly Place<P>[], a: number, b: number): number {
  return ((a * MOST_STRANDS + b) * MOST_PLACES + places[a].number) * MOST_PLACES + places[b].number;
}

function movesTo<P extends Point>(last: Position<P>): Move[] {
  const moves: Move[] = [];
  for (let position = last; position.parent; position = position.parent) {
    const { strand, byLink } = position;
    const [from, to] = [position.parent, position].map(({ places }) => places[strand].point);
    moves.push({
      strand,
      way: [
        { x: from.x, y: from.y },
        { x: to.x, y: to.y, byLink },
      ],
    });
  }
  return moves.reverse();
}

/**
 * Joins single steps into longer moves.
 * A step joins its strand's previous move if either of the two can change places with all the moves between them.
 */
function joined(steps: readonly Move[], reach: (a: number, b: number) => number): Move[] {
  const commute = (a: Move, b: Move): boolean =>
    [endsOf(a).map((end) => gapToWay(end, b.way)), endsOf(b).map((end) => gapToWay(end, a.way))]
      .flat()
      .every((gap) => gap >= reach(a.strand, b.strand));
  const moves: Move[] = [];
  for (const step of steps) {
    const at = moves.map(({ strand }) => strand).lastIndexOf(step.strand);
    const earlier = at >= 0 ? moves[at] : undefined;
    const between = moves.slice(at + 1);
    const whole = { strand: step.strand, way: [...(earlier?.way ?? []), ...step.way.slice(1)] };
    if (earlier && between.every((move) => commute(move, step))) moves[at] = whole;
    else if (earlier && between.every((move) => commute(move, earlier))) moves.splice(at, Infinity, ...between, whole);
    else moves.push(step);
  }
  return moves.filter((move) => distance(...endsOf(move)) > 0);
}

function endsOf({ way }: Move): [Point, Point] {
  return [way[0], way[way.length - 1]];
}
