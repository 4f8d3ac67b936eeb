// A few units that are in each other's way are handed to the solver of knots, and then follow its moves (Dergachev and
// Yakovlev, "Distributed multi-agent navigation based on reciprocal collision avoidance and locally confined multi-agent
// path finding", 2021).
import { gapToWay } from '../../geometry/polyline.ts';
import { distance, type Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import { canWalk } from '../../planner/can-walk.ts';
import { MOST_STRANDS, solveKnot, type Strand } from '../../routes/knots.ts';
import type { SearchContext } from '../../search/best-first.ts';
import { afreshEachSlice, type Task } from '../../search/budget.ts';
import { listOf, stretchOf } from '../guidance/way.ts';
import type { KnotMove, Member, Order, Tie, World } from '../orders/model.ts';
import { explore, Ground, type Spot } from './ground.ts';
import { isStuck, isWallFor, mayAsk, sightingOf } from './obstacles.ts';

/** In cells: friends this near may be part of a knot, and it is solved up to this far along each one's way. */
const NEARBY = 9;
const HORIZON = 20;
/** A strand may use this many spots round its goal. */
const MOST_SPOTS = 2000;
/** The solver gives up after this many joint positions, which take some hundredths of a second. */
const MOST_POSITIONS = 30_000;
/** A move is done within this share of a radius of its end. */
const DONE = 0.2;

/** The moves that are left. They were found one at a time, but any that cross no earlier one are made together. */
export class Knot implements Tie {
  readonly world: World;
  moves: KnotMove[];
  /** Each is let go when its last move is done. */
  readonly members: readonly Member[];
  /** These have nowhere to go, and keep out of the way until the last of the others has passed. */
  readonly goalless: readonly Member[];

  constructor(world: World, members: readonly Member[], goalless: readonly Member[], moves: KnotMove[]) {
    this.world = world;
    this.members = members;
    this.goalless = goalless;
    this.moves = moves;
    world.knots.add(this);
  }

  /** Called after each step. */
  advance(): void {
    this.moves = this.moves.filter((move) => !this.isDone(move));
    const { moves } = this;
    if (moves.length === 0 || this.world.hasGivenUp || moves.some(hasFailed)) {
      this.dissolve();
      return;
    }
    for (const member of this.members.filter(({ knot }) => knot === this)) {
      const index = moves.findIndex((move) => move.member === member);
      const move = moves[index] as KnotMove | undefined;
      if (move?.hasBegun) continue;
      member.waitsFor = move ? moves.slice(0, index).find((earlier) => meet(earlier, move))?.member : moves[0].member;
      if (move && !member.waitsFor) begin(move);
      else if (!move && !this.goalless.includes(member)) letGo(member);
    }
    const [{ member: last }] = moves;
    if (moves.length === 1 && last.order && last.isOnItsWay && !this.goalless.includes(last))
      this.finishWith(last, last.order);
  }

  dissolve(): void {
    this.world.knots.delete(this);
    for (const member of this.members) if (member.knot === this) letGo(member);
  }

  /**
   * A unit's last move is as good as done once it has left the others behind.
   * Its own way is better than one by the lattice.
   */
  private isDone(move: KnotMove): boolean {
    const { member, hasBegun } = move;
    if (!hasBegun || member.remaining <= DONE * member.radius) return hasBegun;
    const end = move.way[move.way.length - 1];
    const isBehind = (other: Member): boolean => distance(other, end) > distance(member, end) + reachOf(member) / 2;
    const isLast = this.moves.every((other) => other === move || other.member !== member);
    return isLast && this.members.every((other) => other === member || isBehind(other));
  }

  /** The last to move goes its own way, round those who stand. So it takes a better one as soon as they have gone. */
  private finishWith(last: Member, order: Order): void {
    const { members, goalless } = this;
    this.dissolve();
    for (const member of goalless) member.makeWayFor(last);
    order.obstacles = members.filter((member) => member !== last && member.state !== 'moving').map(sightingOf);
  }
}

/** Friends within this distance may be part of a unit's knot. */
function reachOf({ planner, radius }: Member): number {
  return NEARBY * Math.max(planner.grid.cellSize, 2 * radius);
}

function letGo(member: Member): void {
  member.knot = undefined;
  member.release();
}

/** Others may have got in the way, or a wall may have been built across it. */
function hasFailed({ member, hasBegun }: KnotMove): boolean {
  if (!hasBegun) return false;
  const { way: next, planner } = member;
  const isCut = member.isOnCourse ? next?.next && !canWalk(planner, next, next.next) : !member.keepInSight();
  return isStuck(member, 3) || isCut === true;
}

function begin(move: KnotMove): void {
  const { member, way } = move;
  move.hasBegun = true;
  member.lead(way);
}

function meet(earlier: KnotMove, later: KnotMove): boolean {
  const { member, hasBegun } = earlier;
  const reach = 0.99 * (member.radius + later.member.radius);
  const left = hasBegun ? [member, ...listOf(member.way)] : earlier.way;
  return (
    left.some((point) => gapToWay(point, later.way) < reach) || later.way.some((point) => gapToWay(point, left) < reach)
  );
}

/** Two that are in each other's way, and the friends nearest to them, as many as a knot can have. */
export function fewRound(member: Member, blocker: Member): Member[] {
  const others = friendsWithin(reachOf(member), member, blocker).map((other) => ({
    other,
    gap: distance(other, member),
  }));
  others.sort((a, b) => a.gap - b.gap);
  return [member, blocker, ...others.map(({ other }) => other)].slice(0, MOST_STRANDS);
}

/** Are there more friends round two units than a knot can have? In a crowd, a look close by is enough to tell. */
export function areTooMany(member: Member, blocker: Member): boolean {
  const reach = reachOf(member);
  return [reach / 4, reach].some((within) => friendsWithin(within, member, blocker).length + 2 > MOST_STRANDS);
}

function friendsWithin(within: number, member: Member, blocker: Member): Member[] {
  return member.world.neighbours
    .meeting(member, member, within)
    .filter((other) => other !== blocker && mayAsk(member, other));
}

/**
 * Solves a knot, and sets it going.
 * The first of the units must get on.
 * Other friends count as not there, since they can be pushed.
 */
export function* tieUp(members: readonly Member[], context: SearchContext): Task<boolean> {
  const orders = members.map(({ order }) => order);
  const positions = members.map(({ position }) => position);
  for (const { planner } of members) {
    planner[STATE].map.useLattice();
    yield* afreshEachSlice(planner[STATE].keeper.beforeEachSlice(context));
  }
  const grounds = members.map(
    (member) => new Ground(member, (other) => !members.includes(other) && isWallFor(member, other)),
  );
  const starts = bestFit(members, positions, grounds);
  if (!starts) return false;

  const strands: Strand<Spot>[] = [];
  for (const [index, member] of members.entries()) {
    const isFree = (spot: Spot): boolean =>
      strands.every(({ goal, radius }) => !goal || distance(goal, spot) >= 0.99 * (radius + member.radius));
    const strand = yield* strandOf(member, grounds[index], starts[index], isFree, context);
    if (index === 0 && !strand.goal) return false;
    strands.push(strand);
  }
  const solved = yield* solveKnot(strands, 0.01 * members[0].radius, context, MOST_POSITIONS);
  if (!solved) return false;

  const { world } = members[0];
  const isAsItWas = (member: Member, index: number): boolean =>
    world.members.has(member) &&
    member.order === orders[index] &&
    !member.crossing &&
    (index === 0 || mayAsk(members[0], member));
  if (!members.every(isAsItWas)) return true;
  const settingOut = members.map((member, index) => ({
    member,
    way: [starts[index]],
    hasBegun: false,
  }));
  const moves = solved.map(({ strand, way }) => ({ member: members[strand], way: withoutLoops(way), hasBegun: false }));
  for (const member of members) member.release();
  settingOut.forEach(begin);
  const knot = new Knot(
    world,
    [...members],
    members.filter((_, index) => !strands[index].goal),
    [...settingOut, ...moves],
  );
  for (const member of members) member.knot = knot;
  return true;
}

/** The solver tries what is new first, and so may wander. */
function withoutLoops(way: readonly Point[]): Point[] {
  const kept: Point[] = [];
  for (const point of way) {
    const earlier = kept.findIndex((other) => distance(other, point) === 0);
    kept.splice(earlier < 0 ? kept.length : earlier, Infinity, point);
  }
  return kept;
}

/** A vertex near each position, so that no two bodies overlap there and all move least. */
function bestFit(
  members: readonly Member[],
  positions: readonly Point[],
  grounds: readonly Ground[],
): Spot[] | undefined {
  const choices = grounds.map((ground, index) => ground.verticesFrom(positions[index]));
  let best: Spot[] | undefined;
  let least = Infinity;
  const choose = (chosen: Spot[], sum: number): void => {
    const index = chosen.length;
    if (sum >= least) return;
    if (index === members.length) [best, least] = [chosen, sum];
    for (const spot of choices.at(index) ?? []) {
      const fits = chosen.every(
        (other, at) => distance(other, spot) >= 0.99 * (members[at].radius + members[index].radius),
      );
      if (fits) choose([...chosen, spot], sum + distance(spot, positions[index]) * distance(spot, positions[index]));
    }
  };
  choose([], 0);
  return best;
}

/** A strand whose goal another has taken, or which cannot get there, may end anywhere. */
function* strandOf(
  member: Member,
  ground: Ground,
  start: Spot,
  isFree: (spot: Spot) => boolean,
  context: SearchContext,
): Task<Strand<Spot>> {
  const { cellSize } = ground.map;
  const target = targetOf(member, cellSize);
  const candidates = target
    ? ground.verticesFrom(target).sort((a, b) => distance(a, target) - distance(b, target))
    : [];
  const nearest = candidates.at(0);
  const ranks = new Map<Spot, number>();
  if (nearest && isFree(nearest)) {
    const stepsFrom = (from: Spot): [Spot, number][] =>
      ground.verticesFrom(from).map((spot) => [spot, ground.price(spot, from)]);
    const isEnd = (spot: Spot, cost: number): boolean =>
      ranks.set(spot, cost).has(start) && cost > (ranks.get(start) ?? 0) + NEARBY;
    yield* explore({ starts: [nearest], stepsFrom, isEnd, most: MOST_SPOTS }, context);
  }
  const goal = ranks.has(start) ? nearest : undefined;
  return {
    radius: member.radius,
    start,
    goal,
    stepsFrom: (from) => ground.verticesFrom(from).map((to) => ({ to, byLink: false })),
    rank: (spot) => (goal ? (ranks.get(spot) ?? Infinity) : 0),
  };
}

/** Where it is to be when the knot is undone. */
function targetOf(member: Member, cellSize: number): Point | undefined {
  const { order, way, state, isLed } = member;
  if (!order || state === 'blocked') return undefined;
  if (way && !isLed) return stretchOf(member, way, HORIZON * cellSize).at(-1);
  const goal = order.restsAt ?? order.place ?? order.aim.goals.at(order.goalIndex ?? 0);
  return goal && !order.hasRange && distance(goal, member) < HORIZON * cellSize ? goal : undefined;
}
