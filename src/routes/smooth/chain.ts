// Chooses circles for the turns of a path, by dynamic programming, so that arcs and their tangents make a clear path.
// A turn may be left out. The chain with the least tightness wins, and of those the cheapest that was tried.
import type { AgentMap } from '../../geometry/agent-map.ts';
import { pivotAt, tangent, type Tangent } from '../../geometry/disc/belt.ts';
import { discSweeps } from '../../geometry/disc/sweep.ts';
import { locate } from '../../geometry/free-space.ts';
import { distance, type Point, TOLERANCE } from '../../grid/point.ts';
import { movesStraight, onGrid } from '../../geometry/endpoint.ts';
import { arcPoints, type Bend, bendsAt, leadsOn, passesThrough } from './arcs.ts';

/** The radii that are tried, as shares of the one that was asked for. */
export const SHARES = [1, 0.85, 0.7, 0.55, 0.4, 0.25, 0.1, 0.02, 0.002];
/** What a turn on the spot counts as, where a circle counts as the times that it is too tight. */
const KINK = 1e5;
/** A circle may follow one of the turns within this many radii before it, or one of the last few, but no more than the most. */
const REACH = 4;
const [FEWEST_TURNS, MOST_TURNS] = [3, 12];
/** Of the clear ways onto a circle of the full radius, this many are priced. With fewer, paths cut across a margin. */
const MOST_PRICED = 12;

/** Smoothing may make a path this much dearer. */
const MOST_EXCESS = 0.05;

/** The path to be smoothed. */
interface Course {
  readonly map: AgentMap;
  readonly path: Point[];
  readonly stops: ReadonlySet<number>;
  /** From the start to each turn. */
  readonly lengths: number[];
  readonly costs: number[];
  /** For the leg to each turn: the distance from the walls that what replaces it must keep, beyond the agent's radius. */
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

/** The path must be clear, and the chain passes through its `stops`. Returns the arrivals in order, from its start to its end. */
export function chainOfBends(map: AgentMap, path: Point[], stops: ReadonlySet<number>, turnRadius: number): Arrival[] {
  const course: Course = { map, path, stops, lengths: [0], costs: [0], spares: [Infinity] };
  const { lengths, costs, spares } = course;
  for (let turn = 1; turn < path.length; turn++) {
    lengths.push(lengths[turn - 1] + distance(path[turn - 1], path[turn]));
    costs.push(costs[turn - 1] + map.price(path[turn - 1], path[turn]));
    spares.push(spareAlong(map, path[turn - 1], path[turn]) / 2);
  }
  const whole = costs[path.length - 1];
  const mostCost = (): number => (1 + MOST_EXCESS) * whole;
  // Most paths have room for the full radius throughout, which is much quicker to find.
  const roomy = chainWith(course, [turnRadius], mostCost);
  if (roomy.at(-1)?.tightness === 0) return roomy;
  const ownRadius = map.radius > 0 && map.radius < turnRadius ? [map.radius] : [];
  const radii = [...SHARES.map((share) => share * turnRadius), ...ownRadius];
  const chain = chainWith(course, radii, () => Infinity);
  if (chain[chain.length - 1].cost <= mostCost()) return chain;
  // Each turn gets an equal share of the excess, and what it leaves passes to the next.
  return chainWith(course, radii, (turn) => costs[turn] + (MOST_EXCESS * whole * (turn + 1)) / path.length);
}

/** The first of `radii` is the one that was asked for. No way onto a turn's circles may cost more than `mostCost` of it. */
function chainWith(course: Course, radii: number[], mostCost: (turn: number) => number): Arrival[] {
  const { map, path, stops, lengths, costs, spares } = course;
  const [turnRadius] = radii;
  const start = { bend: sharp(path[0]), turn: 0, before: undefined, arc: [], entry: path[0], tightness: 0, cost: 0 };
  const arrivals: Arrival[][] = [[start]];

  for (let turn = 1; turn < path.length; turn++) {
    let first = turn - 1;
    const isNear = (): boolean => turn - first < FEWEST_TURNS || lengths[turn] - lengths[first] < REACH * turnRadius;
    while (first > 0 && !stops.has(first) && turn - first < MOST_TURNS && isNear()) first--;
    const earlier = arrivals.slice(first).flat();
    const groundCost = (from: number): number => (costs[turn] - costs[from]) / (lengths[turn] - lengths[from]);

    const arrive = (bend: Bend, tightness: number): Arrival[] => {
      const ways: { from: Arrival; line: Tangent; guess: number }[] = [];
      for (const from of earlier) {
        const line = tangentFrom(from, bend, stops.has(from.turn));
        if (line)
          ways.push({
            from,
            line,
            guess: from.cost + groundCost(from.turn) * (distance(from.entry, line.from) + line.length),
          });
      }
      ways.sort((a, b) => a.from.tightness - b.from.tightness || a.guess - b.guess);
      const priced: Arrival[] = [];
      for (const { from, line } of ways) {
        if (
          priced.length === (tightness === 0 ? MOST_PRICED : 1) ||
          from.tightness + tightness > (priced.at(0)?.tightness ?? Infinity)
        )
          break;
        // The path's own legs are known to be clear, so there is always a chain.
        const isOwnLeg = bend.radius === 0 && from.bend.radius === 0 && from.turn === turn - 1;
        // The line and the arc before it may lie beside any leg from the one before that arc to the one after this turn.
        const spare = Math.min(...spares.slice(from.turn, turn + 2));
        if (!isOwnLeg && !isClear(map, [line.from, line.to], spare)) continue;
        const arc = arcPoints(from.bend, from.entry, line.from);
        if (!isOwnLeg && !isClear(map, arc, spare)) continue;
        const cost = from.cost + map.pricePath([...arc, line.to]);
        if (cost > mostCost(turn)) continue;
        priced.push({ bend, turn, before: from, arc, entry: line.to, tightness: from.tightness + tightness, cost });
      }
      return priced.sort((a, b) => a.cost - b.cost).slice(0, 1);
    };

    const isEnd = turn === path.length - 1;
    const round = (radius: number): Arrival[] =>
      bendsAt(path[turn - 1], path[turn], path[turn + 1], radius).flatMap((bend) =>
        arrive(bend, turnRadius / radius - 1),
      );
    arrivals.push([...(isEnd ? [] : radii.flatMap(round)), ...arrive(sharp(path[turn]), isEnd ? 0 : KINK)]);
  }

  const chain: Arrival[] = [];
  for (let arrival = arrivals[path.length - 1].at(0); arrival; arrival = arrival.before) chain.push(arrival);
  return chain.reverse();
}

/** Nothing if the circles overlap, or if the line would leave the first before the path has got there. */
function tangentFrom({ bend: from, entry }: Arrival, to: Bend, isStop: boolean): Tangent | undefined {
  const gap = distance(from, to);
  if (gap <= Math.abs(to.radius - from.radius) * (1 + 1e-9) + 1e-9 * Math.abs(to.radius)) return undefined;
  const line = tangent(from, to);
  const fits =
    from.radius === 0 || (leadsOn(from, entry, line.from) && (!isStop || passesThrough(from, entry, line.from)));
  return fits ? line : undefined;
}

export function isClear(map: AgentMap, points: Point[], spare: number): boolean {
  const canStand = ({ x, y }: Point): boolean => map.radius > 0 || locate(map.space, x, y) !== undefined;
  const canMove = (a: Point, b: Point): boolean => (spare > 0 ? keepsOff(map, a, b, spare) : movesStraight(map, a, b));
  return points.every((point, index) => canStand(point) && (index === 0 || canMove(points[index - 1], point)));
}

function keepsOff(map: AgentMap, a: Point, b: Point, spare: number): boolean {
  return discSweeps(map.cells.walls, onGrid(map, a), onGrid(map, b), map.radius + spare);
}

/** How far the agent's body stays from the walls along a leg. It is rounded up, or down to 0 if that is within the tolerance. */
function spareAlong(map: AgentMap, a: Point, b: Point): number {
  let [kept, missed] = [0, TOLERANCE];
  for (; keepsOff(map, a, b, missed); missed *= 4) kept = missed;
  if (kept === 0) return 0;
  while (missed > 1.01 * kept) {
    const middle = (kept + missed) / 2;
    if (keepsOff(map, a, b, middle)) kept = middle;
    else missed = middle;
  }
  return missed;
}
