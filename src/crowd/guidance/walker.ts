// Which way a unit wants to go. It follows its way exactly while nobody disturbs it, and finds back to it afterwards.
import { distance, lerp, norm, type Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import type { Planner } from '../../planner/planner.ts';
import { Body } from '../motion/body.ts';
import { LONGEST_MOVE } from '../motion/throng.ts';
import { canWalk } from '../../planner/can-walk.ts';
import { before, isFixed, type Waypoint } from './way.ts';

/** Off its way, a unit may skip a turn that is this many radii away, if it sees the next. */
const NEAR_TURN = 3;
/** The search for the furthest point in sight on an old line makes this many tests. */
const HALVINGS = 5;

export class Walker extends Body {
  /** The next point of its way. */
  way: Waypoint | undefined = undefined;
  /** A point to head for first, which a chart has chosen. `way` need not be in sight from there. */
  lead: Point | undefined = undefined;
  /** How far it is from `lead` to the end. */
  restFromLead = 0;
  /** Where it last saw the next point from. */
  seenFrom: Point | undefined = undefined;
  /** How far it turns from its way to get round those who stand in it: 1 is a right angle, and the sign is the side. */
  veer = 0;
  /** If its wish comes true: the next point of its way, and the point that it stands on, if it is one of the way's. */
  wayAfter: Waypoint | undefined = undefined;
  landsOn: Point | undefined = undefined;

  /** How far it has to walk. */
  get remaining(): number {
    const { lead, way } = this;
    return lead ? distance(this, lead) + this.restFromLead : way ? distance(this, way) + way.rest : 0;
  }

  setWay(way: Waypoint | undefined, lead?: Point, restFromLead = 0): void {
    if (way !== this.way || lead || this.lead) this.isOnCourse = false;
    this.way = way;
    this.lead = lead;
    this.restFromLead = restFromLead;
    this.seenFrom = { x: this.x, y: this.y };
    this.endX = way?.end.x ?? this.x;
    this.endY = way?.end.y ?? this.y;
  }

  /** Sets its wish for a step. Returns false if that shows a wall in its way. */
  wishAlongWay(seconds: number, isSolid: boolean): boolean {
    const target = this.lead ?? this.way;
    this.wishX = this.wishY = 0;
    this.isExact = false;
    this.landsOn = undefined;
    this.wayAfter = this.way;
    if (!target) return true;
    const dx = target.x - this.x;
    const dy = target.y - this.y;
    const gap = norm(dx, dy);
    const { agility, isOnCourse, veer } = this;
    let stride = (this.topSpeed / this.ground) * seconds;
    if (isSolid) stride = Math.min(stride, LONGEST_MOVE * this.radius);
    const isSmooth = isOnCourse || !isSolid || (!this.isCrowded && !this.lead && gap <= 2 * stride);
    // It brakes for the end of its way, unless that is a quarry that runs on.
    if (!this.quarry)
      stride = Math.min(stride, (Math.sqrt(2 * agility * this.remaining || 0) + (agility * seconds) / 2) * seconds);
    if (isSmooth) {
      const speed = isOnCourse ? norm(this.vx, this.vy) : Math.max(0, (this.vx * dx + this.vy * dy) / gap || 0);
      stride = Math.min(stride, (speed + agility * seconds) * seconds);
      if (veer === 0 && this.wishExactly(stride)) return true;
    }
    // One that stands on its target has no direction to veer from.
    if (gap === 0) return !isSmooth || veer !== 0;
    const ahead = 1 - Math.abs(veer);
    const share = veer === 0 ? Math.min(1, stride / gap) : stride / (gap * norm(ahead, veer));
    this.wishX = share * (ahead * dx - veer * dy);
    this.wishY = share * (ahead * dy + veer * dx);
    return !isSmooth || veer !== 0;
  }

  /** After the step. */
  advance(): void {
    const { landsOn, way, lead } = this;
    if (this.isExact && this.isOnCourse) {
      // A sum of moves may miss the point by rounding.
      this.x = landsOn?.x ?? this.x;
      this.y = landsOn?.y ?? this.y;
      if (this.wayAfter !== way) this.seenFrom = landsOn;
      this.way = this.wayAfter;
    } else if (!lead && way?.next) this.cutCorners(false);
  }

  /** Drops the points that it sees past: those that it is near or has passed or, with `all`, any. */
  cutCorners(all: boolean): void {
    for (let { way } = this; way?.next && !isFixed(way); way = way.next) {
      const { next } = way;
      const isPast = (this.x - way.x) * (next.x - way.x) + (this.y - way.y) * (next.y - way.y) > 0;
      if (!(all || isPast || distance(this, way) <= NEAR_TURN * this.radius) || !canWalk(this.planner, this, next))
        return;
      if (isAgainstLane(this.planner, this, way, next)) return;
      this.way = next;
      this.seenFrom = { x: this.x, y: this.y };
    }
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
    const { way, seenFrom, planner } = this;
    if (!way || !seenFrom) return false;
    if (!canWalk(planner, this, way)) {
      if (!canWalk(planner, this, seenFrom)) return false;
      let [seen, hidden] = [0, 1];
      for (let halving = 0; halving < HALVINGS; halving++) {
        const middle = (seen + hidden) / 2;
        if (canWalk(planner, this, lerp(seenFrom, way, middle))) seen = middle;
        else hidden = middle;
      }
      const point = lerp(seenFrom, way, seen);
      if (!canWalk(planner, point, way)) return false;
      this.way = before(way, point);
    }
    this.seenFrom = { x: this.x, y: this.y };
    return true;
  }

  /** Goes a stride along the way, round its turns, and stops at one that is fixed. Every piece is checked, so no edit can lead it into a wall. */
  private wishExactly(stride: number): boolean {
    let from: Point = { x: this.x, y: this.y };
    let left = stride;
    let { way } = this;
    for (let to = this.lead ?? way; to; to = way) {
      const gap = distance(from, to);
      const end = gap > left ? lerp(from, to, left / gap) : to;
      if (!canWalk(this.planner, from, end)) return false;
      from = end;
      left -= gap;
      if (end !== to || this.lead || !way || isFixed(way)) break;
      way = way.next;
    }
    this.wishX = from.x - this.x;
    this.wishY = from.y - this.y;
    this.landsOn = from;
    this.wayAfter = way;
    return (this.isExact = true);
  }
}

/** Would cutting a corner be clearly dearer than going by it? A way among lanes may double back within a cell. */
function isAgainstLane(planner: Planner, from: Point, corner: Point, to: Point): boolean {
  const { map } = planner[STATE];
  if (!map.cells.lanes) return false;
  const [a, b, c] = [from, corner, to].map((point) => map.toSpace(point));
  return map.price(a, c) > map.price(a, b) + map.price(b, c) + 1;
}
