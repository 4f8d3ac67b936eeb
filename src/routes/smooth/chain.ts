// Chooses circles for the turns of a path, by dynamic programming, so that arcs and their tangents make a clear path.
// A turn may be left out. The chain with the least tightness wins, and of those the cheapest that was tried.
//
// Tightness says how far a chain falls short of the radius that was asked for.
// Each circle adds `turnRadius / radius - 1`, which is 0 at the full radius.
import type { AgentMap } from '../../geometry/agent-map.ts';
import { pivotAt, tangent, type Tangent } from '../../geometry/disc/belt.ts';
import { discSweeps } from '../../geometry/disc/sweep.ts';
import { locate } from '../../geometry/free-space.ts';
import { distance, type Point, TOLERANCE } from '../../grid/point.ts';
import { movesStraight, onGrid } from '../../geometry/endpoint.ts';
import { arcPoints, type Bend, bendsAt, leadsOn, passesThrough } from './arcs.ts';

/** The radii that are tried, as shares of the one that was asked for. */
export const SHARES = [1, 0.85, 0.7, 0.55, 0.4, 0.25, 0.1, 0.02, 0.002];
/** The tightness of a kink, which is a turn on the spot. It is far above that of any radius in `SHARES`. */
const KINK = 1e5;
/**
 * In turn radii. Two turns are near if less path than this lies between them.
 * A circle may follow that of an earlier turn directly, if it leaves out only near turns.
 */
const REACH = 4;
/** Turns whose indices differ by less than this are always near. */
const FEWEST_TURNS = 3;
/** Turns whose indices differ by this much or more are never near. */
const MOST_TURNS = 12;

/** To guess its cost, an arc is drawn with chords of up to this many radians. */
const ROUGH_CHORD = 0.4;

/** Smoothing may make a path dearer by this share of its cost. */
const MOST_EXCESS = 0.05;

/** The path to be smoothed. */
interface Course {
  readonly map: AgentMap;
  readonly path: Point[];
  readonly stops: ReadonlySet<number>;
  readonly turnRadius: number;
  /** The path's length from the start to each turn. */
  readonly lengths: number[];
  /** The path's cost from the start to each turn. */
  readonly costs: number[];
  /**
   * For the leg to each turn: how far its replacement must stay from the walls, beyond the agent's radius.
   * That is half of the leg's own gap.
   */
  readonly spares: number[];
}

/** The best way that was found onto a circle. */
export interface Arrival {
  readonly bend: Bend;
  /** The index of its turn. */
  readonly turn: number;
  readonly before: Arrival | undefined;
  /** The arc on the circle before, from which a tangent leads to `entry`. */
  readonly arc: Point[];
  readonly entry: Point;
  readonly tightness: number;
  readonly cost: number;
}

const sharp = (turn: Point): Bend => ({ ...pivotAt(turn.x, turn.y, 0), through: turn });

/**
 * Returns the arrivals of the best chain, in order from the path's start to its end.
 * The path must be clear. The chain passes through the turns whose indices are in `stops`.
 */
export function chainOfBends(map: AgentMap, path: Point[], stops: ReadonlySet<number>, turnRadius: number): Arrival[] {
  const course: Course = { map, path, stops, turnRadius, lengths: [0], costs: [0], spares: [Infinity] };
  const { lengths, costs, spares } = course;
  for (let turn = 1; turn < path.length; turn++) {
    lengths.push(lengths[turn - 1] + distance(path[turn - 1], path[turn]));
    costs.push(costs[turn - 1] + map.price(path[turn - 1], path[turn]));
    spares.push(spareAlong(map, path[turn - 1], path[turn]) / 2);
  }
  const whole = costs[path.length - 1];
  const full = [turnRadius];
  const ownRadius = map.radius > 0 && map.radius < turnRadius ? [map.radius] : [];
  const all = [...SHARES.map((share) => share * turnRadius), ...ownRadius];
  // Most turns have room for the full radius, and trying only that is much quicker.
  // Tighter radii are tried only near the kinks that this leaves.
  let chain = chainWith(course, () => full, noLimit);
  const kinks = chain.slice(1, -1).flatMap(({ bend, turn }) => (bend.radius === 0 ? turn : []));
  const isNearKink = (turn: number): boolean =>
    kinks.some((kink) => Math.abs(turn - kink) <= MOST_TURNS / 2 || areNear(course, turn, kink));
  if (kinks.length > 0) chain = chainWith(course, (turn) => (isNearKink(turn) ? all : full), noLimit);
  if (chain[chain.length - 1].cost <= (1 + MOST_EXCESS) * whole) return chain;
  // The extra cost that is allowed is split equally among the turns. What one turn does not use, later turns may.
  const mostCost = (turn: number): number => costs[turn] + (MOST_EXCESS * whole * (turn + 1)) / path.length;
  return chainWith(course, () => all, mostCost);
}

const noLimit = (): number => Infinity;

function areNear({ lengths, turnRadius }: Course, turn: number, other: number): boolean {
  const apart = Math.abs(turn - other);
  return apart < FEWEST_TURNS || (apart < MOST_TURNS && Math.abs(lengths[turn] - lengths[other]) < REACH * turnRadius);
}

/**
 * The best chain with the radii that `radiiAt` offers.
 * The way from the start onto a turn's circle may cost `mostCost` at most.
 */
function chainWith(course: Course, radiiAt: (turn: number) => number[], mostCost: (turn: number) => number): Arrival[] {
  const { path, stops, turnRadius } = course;
  const start = { bend: sharp(path[0]), turn: 0, before: undefined, arc: [], entry: path[0], tightness: 0, cost: 0 };
  const arrivals: Arrival[][] = [[start]];
  for (let turn = 1; turn < path.length; turn++) {
    let first = turn - 1;
    while (first > 0 && !stops.has(first) && areNear(course, turn, first)) first--;
    const tiers = byTightness(arrivals.slice(first).flat());
    const own: Arrival[] = [];
    const arriveOn = (bend: Bend, tightness: number): void => {
      const target = { bend, turn, tightness, mostCost: mostCost(turn) };
      for (const tier of tiers) {
        const arrival = cheapestArrival(course, tier, target);
        if (!arrival) continue;
        own.push(arrival);
        return;
      }
    };
    const isEnd = turn === path.length - 1;
    for (const radius of isEnd ? [] : radiiAt(turn))
      for (const bend of bendsAt(path[turn - 1], path[turn], path[turn + 1], radius))
        arriveOn(bend, turnRadius / radius - 1);
    arriveOn(sharp(path[turn]), isEnd ? 0 : KINK);
    arrivals.push(own);
  }

  const chain: Arrival[] = [];
  for (let arrival = arrivals[path.length - 1].at(0); arrival; arrival = arrival.before) chain.push(arrival);
  return chain.reverse();
}

/** A circle to get onto, with the tightness that it adds. */
interface Target {
  readonly bend: Bend;
  readonly turn: number;
  readonly tightness: number;
  readonly mostCost: number;
}

/**
 * Gets onto the target from one of the `earlier` arrivals.
 * They are tried in order of their guessed cost, and the first whose way is clear and cheap enough is taken.
 */
function cheapestArrival(course: Course, earlier: Arrival[], target: Target): Arrival | undefined {
  const { map, stops, spares } = course;
  const { bend, turn, tightness, mostCost } = target;
  const ways: { from: Arrival; line: Tangent; guess: number }[] = [];
  for (const from of earlier) {
    const line = tangentFrom(from, bend, stops.has(from.turn));
    if (line) ways.push({ from, line, guess: from.cost + guessCost(course, from, line, target) });
  }
  if (ways.length > 1) ways.sort((a, b) => a.guess - b.guess);
  for (const { from, line } of ways) {
    // The path's own legs are known to be clear, so there is always a chain.
    const isOwnLeg = bend.radius === 0 && from.bend.radius === 0 && from.turn === turn - 1;
    // The arc and the line keep the least gap of all the legs that they may replace.
    let spare = Infinity;
    for (let leg = from.turn; leg <= turn + 1 && leg < spares.length; leg++) spare = Math.min(spare, spares[leg]);
    if (!isOwnLeg && !isClear(map, [line.from, line.to], spare)) continue;
    const arc = arcPoints(from.bend, from.entry, line.from);
    if (!isOwnLeg && !isClear(map, arc, spare)) continue;
    const cost = from.cost + map.pricePath(arc) + map.price(line.from, line.to);
    if (cost <= mostCost)
      return { bend, turn, before: from, arc, entry: line.to, tightness: from.tightness + tightness, cost };
  }
  return undefined;
}

/**
 * About what it costs to go round an arrival's circle and along a line from it.
 * For a target of the full radius this reads the ground's costs, or else paths would cut across the dear ground of a `margin`.
 * For the many tighter circles, the path's average cost will do.
 */
function guessCost({ map, costs, lengths }: Course, from: Arrival, line: Tangent, { turn, tightness }: Target): number {
  if (tightness === 0)
    return map.pricePath(arcPoints(from.bend, from.entry, line.from, ROUGH_CHORD)) + map.price(line.from, line.to);
  const length = distance(from.entry, line.from) + line.length;
  return (length * (costs[turn] - costs[from.turn])) / (lengths[turn] - lengths[from.turn]);
}

/** Sorts arrivals into groups of equal tightness, the least first. */
function byTightness(arrivals: Arrival[]): Arrival[][] {
  const tiers: Arrival[][] = [];
  for (const arrival of arrivals.sort((a, b) => a.tightness - b.tightness)) {
    if (tiers.at(-1)?.[0].tightness === arrival.tightness) tiers[tiers.length - 1].push(arrival);
    else tiers.push([arrival]);
  }
  return tiers;
}

/**
 * The tangent from an arrival's circle to the next.
 * The sign of a radius is the direction of its turn.
 * Circles that turn opposite ways have no tangent if they overlap, and others have none if one lies inside the other.
 * The tangent must leave the first circle after the path has joined it, and after its stop if it makes one there.
 */
function tangentFrom({ bend: from, entry }: Arrival, to: Bend, isStop: boolean): Tangent | undefined {
  const gap = distance(from, to);
  if (gap <= Math.abs(to.radius - from.radius) * (1 + 1e-9) + 1e-9 * Math.abs(to.radius)) return undefined;
  const line = tangent(from, to);
  const fits =
    from.radius === 0 || (leadsOn(from, entry, line.from) && (!isStop || passesThrough(from, entry, line.from)));
  return fits ? line : undefined;
}

export function isClear(map: AgentMap, points: Point[], spare: number): boolean {
  for (let index = 0; index < points.length; index++) {
    const point = points[index];
    if (map.radius === 0 && !locate(map.space, point.x, point.y)) return false;
    if (index === 0) continue;
    const before = points[index - 1];
    if (!(spare > 0 ? keepsOff(map, before, point, spare) : movesStraight(map, before, point))) return false;
  }
  return true;
}

function keepsOff(map: AgentMap, a: Point, b: Point, spare: number): boolean {
  return discSweeps(map.cells.walls, onGrid(map, a), onGrid(map, b), map.radius + spare);
}

/** How far the agent's body stays from the walls along a leg, rounded up. A gap below the tolerance counts as 0. */
function spareAlong(map: AgentMap, a: Point, b: Point): number {
  let kept = 0;
  let missed = TOLERANCE;
  for (; keepsOff(map, a, b, missed); missed *= 4) kept = missed;
  if (kept === 0) return 0;
  while (missed > 1.01 * kept) {
    const middle = (kept + missed) / 2;
    if (keepsOff(map, a, b, middle)) kept = middle;
    else missed = middle;
  }
  return missed;
}
