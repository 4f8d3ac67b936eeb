// Which way a unit wants to go. It follows its way exactly while nobody disturbs it, and finds back to it afterwards.
import { shareAlong } from '../../geometry/polyline.ts';
import { distance, lerp, norm, type Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import { canWalk } from '../../planner/can-walk.ts';
import type { Planner } from '../../planner/planner.ts';
import { Body } from '../motion/body.ts';
import * as R from '../motion/records.ts';
import type { Throng } from '../motion/throng.ts';
import { before, isFixed, type Waypoint } from './way.ts';

/** Off its way, a unit may skip a turn that is this many radii away, if it sees the next. */
const NEAR_TURN = 3;
/** Replaces `NEAR_TURN` on a way that leads between bodies. */
const NEAR_TIGHT_TURN = 0.5;
/** The search for the furthest point in sight on an old line makes this many tests. */
const HALVINGS = 5;

/** Sets the wish of a unit that follows a way. Returns false if it finds that a wall blocks the way. */
export function wishAlongWay({ records, bodies }: Throng<Walker>, at: number, seconds: number): boolean {
  const flags = records[at + R.FLAGS];
  const dx = records[at + R.TARGET_X] - records[at + R.X];
  const dy = records[at + R.TARGET_Y] - records[at + R.Y];
  const gap = norm(dx, dy);
  const agility = records[at + R.AGILITY];
  const isSolid = (flags & R.IS_SOLID) !== 0;
  const isOnCourse = (flags & R.IS_ON_COURSE) !== 0;
  let stride = (records[at + R.SPEED] / records[at + R.GROUND]) * seconds;
  if (isSolid) stride = Math.min(stride, R.LONGEST_MOVE * records[at + R.RADIUS]);
  const isAboutToReach = !(flags & R.IS_BENT) && gap <= 2 * stride;
  const isSmooth = isOnCourse || !isSolid || isAboutToReach;
  // It brakes for the end of its way, unless that is a quarry that runs on.
  if (records[at + R.QUARRY] < 0) {
    const speedToStop = Math.sqrt(2 * agility * (gap + records[at + R.REST]) || 0);
    stride = Math.min(stride, (speedToStop + (agility * seconds) / 2) * seconds);
  }
  if (isSmooth) {
    const vx = records[at + R.VELOCITY_X];
    const vy = records[at + R.VELOCITY_Y];
    const speed = isOnCourse ? norm(vx, vy) : Math.max(0, (vx * dx + vy * dy) / gap || 0);
    stride = Math.min(stride, (speed + agility * seconds) * seconds);
  }
  const share = gap > 0 ? Math.min(1, stride / gap) : 0;
  records[at + R.WISH_X] = share * dx;
  records[at + R.WISH_Y] = share * dy;
  records[at + R.FLAGS] = flags & ~(R.IS_EXACT | R.IS_TRACED);
  if (!isSmooth) return true;
  const isInOpen = isSolid && stride < gap && records[at + R.CLEAR_FOR] > 0;
  if (!isInOpen && !bodies[at / R.RECORD].trace(stride, gap)) return false;
  records[at + R.FLAGS] |= R.IS_EXACT;
  return true;
}

export class Walker extends Body {
  /** The next point of its way. */
  way: Waypoint | undefined = undefined;
  /** Its way leads between bodies, so that it may cut no corners. */
  isTight = false;
  /** Where it last saw the next point from. */
  seenFrom: Point | undefined = undefined;
  /** Where it will stand, if a wish that `trace` has set comes true. */
  private landsOn: Point | undefined = undefined;
  /** What the next point of its way will then be. */
  private wayAfter: Waypoint | undefined = undefined;

  /** How far it has to walk. */
  get remaining(): number {
    const { way } = this;
    return way ? norm(way.x - this.x, way.y - this.y) + way.rest : 0;
  }

  /** From this near, it may skip a turn of its way. */
  get nearTurn(): number {
    return (this.isTight ? NEAR_TIGHT_TURN : NEAR_TURN) * this.radius;
  }

  setWay(way: Waypoint | undefined, isTight = false): void {
    if (!way || !this.way || distance(way, this.way) > 0) this.mark(R.IS_ON_COURSE, false);
    this.isTight = isTight;
    this.headFor(way, this.position);
  }

  /** Call it after each step, to drop the points of the way that the unit has left behind. */
  advance(): void {
    const { landsOn, wayAfter } = this;
    if (!this.isOnCourse || !this.has(R.IS_EXACT)) this.cutCorners(false);
    else if (this.has(R.IS_TRACED) && landsOn) {
      // A sum of moves may miss the point by rounding.
      this.set(R.X, landsOn.x);
      this.set(R.Y, landsOn.y);
      if (wayAfter !== this.way) this.headFor(wayAfter, landsOn);
    }
  }

  /**
   * Skips turns while it can walk straight to the point after.
   * Without `all`, only turns that it is near or has passed.
   */
  cutCorners(all: boolean): void {
    const { position, planner } = this;
    for (let { way } = this; way?.next && !isFixed(way); way = way.next) {
      const { next } = way;
      const isPast = (position.x - way.x) * (next.x - way.x) + (position.y - way.y) * (next.y - way.y) > 0;
      const maySkip = all || distance(position, way) <= this.nearTurn || (isPast && !this.has(R.IS_LED));
      if (!maySkip || !canWalk(planner, position, next) || isDearShortCut(planner, position, way, next)) return;
      this.headFor(next, position);
    }
  }

  /**
   * One that has been pushed past a turn, and cannot see the next, steps sideways onto the line between them. In the mouth of
   * a door that it only just fits, those behind would never let it go back to the turn.
   */
  rejoin(): void {
    const { way, position, planner } = this;
    if (!way?.next || isFixed(way)) return;
    const share = shareAlong(position, way, way.next);
    const foot = lerp(way, way.next, share);
    if (share > 0 && canWalk(planner, position, foot) && canWalk(planner, foot, way.next))
      this.headFor(before(way.next, foot), position);
  }

  /**
   * If a push has taken the next point out of sight, a point is added on the old line, so that crowding seldom calls for a
   * search. Returns false if there is none.
   *
   *     was o- - - - - - -o- - - - - - -o next
   *         |        _.-'  #######
   *     now o-----'        #######
   */
  keepInSight(): boolean {
    const { way, seenFrom, planner, position } = this;
    if (!way || !seenFrom) return false;
    if (!canWalk(planner, position, way)) {
      if (!canWalk(planner, position, seenFrom)) return false;
      let seen = 0;
      let hidden = 1;
      for (let halving = 0; halving < HALVINGS; halving++) {
        const middle = (seen + hidden) / 2;
        if (canWalk(planner, position, lerp(seenFrom, way, middle))) seen = middle;
        else hidden = middle;
      }
      const point = lerp(seenFrom, way, seen);
      if (!canWalk(planner, point, way)) return false;
      const { remaining } = this;
      this.headFor(before(way, point), position);
      this.set(R.GAIN, this.get(R.GAIN) + remaining - this.remaining);
    }
    this.seenFrom = position;
    return true;
  }

  /**
   * Sets the wish to go a stride along the way, round its turns, but not past a point that `isFixed`.
   * Every piece is checked, so that no edit can lead the unit into a wall. Returns false if a piece is blocked.
   * `firstGap` is the distance to the next point. For a shorter stride, the wish is already right and is only checked.
   */
  trace(stride: number, firstGap: number): boolean {
    const { position, planner } = this;
    if (stride < firstGap)
      return canWalk(planner, position, { x: position.x + this.wishX, y: position.y + this.wishY });
    let from = position;
    let left = stride;
    let { way } = this;
    for (let to = way; to; to = way) {
      const gap = distance(from, to);
      const end = gap > left ? lerp(from, to, left / gap) : to;
      if (!canWalk(planner, from, end)) return false;
      from = end;
      left -= gap;
      if (end !== to || isFixed(to)) break;
      way = to.next;
    }
    this.setWish(from.x - position.x, from.y - position.y);
    this.landsOn = from;
    this.wayAfter = way;
    this.mark(R.IS_TRACED);
    return true;
  }

  private headFor(way: Waypoint | undefined, seenFrom: Point): void {
    this.way = way;
    this.seenFrom = seenFrom;
    this.mark(R.IS_STALE);
  }
}

/** Would cutting a corner be clearly dearer than going by it? A way among lanes may double back within a cell. */
function isDearShortCut(planner: Planner, from: Point, corner: Point, to: Point): boolean {
  const { map } = planner[STATE];
  if (!map.terrain) return false;
  const [a, b, c] = [from, corner, to].map((point) => map.toSpace(point));
  return map.price(a, c) > map.price(a, b) + map.price(b, c) + 1;
}
