// Whether a body is clear of the walls, where it stands and all along a move.
import { discSweeps } from '../geometry/disc/sweep.ts';
import { after, carried, type Move, type Stance } from '../geometry/moves.ts';
import type { Cells } from '../grid/cells.ts';
import { Transform } from '../grid/frame.ts';
import { type Box, norm, TOLERANCE } from '../grid/point.ts';
import { Footprint } from '../grid/shape.ts';
import type { Body } from './body.ts';
import { Contact } from './contact.ts';
import type { Room } from './room.ts';

/** In one exact test, the body moves by at most this many cells, and turns by at most this many radians. */
const LONGEST_TRACE = 5;
const WIDEST_TRACE = 0.8;
/**
 * Far from walls, a part of a move can be skipped with no test. That is a leap.
 * It is worth making only if it covers at least this share of what one exact test does.
 */
const SHORTEST_LEAP = 0.4;
/** In cells: `Room.atLeast` underestimates the distance to a near wall by less than this. */
const ROOM_ERROR = 1.5;

/** A long move is first tried at these shares of its way, since one pose in a wall saves the whole test. */
const GLANCES = [0.5, 0.25, 0.75];

const IN_CELLS = new Transform({});

export class Sweep {
  private readonly cells: Cells;
  private readonly room: Room;
  private readonly body: Body;
  private readonly contact: Contact;
  /** Scratch memory: the box round the places where the body might hit a wall. */
  private readonly doubtful: Box = { left: 0, top: 0, right: 0, bottom: 0 };

  constructor(cells: Cells, room: Room, body: Body) {
    this.cells = cells;
    this.room = room;
    this.body = body;
    this.contact = new Contact(cells.walls, room, body);
  }

  /** No wall is nearer to the body than this. It is negative if that cannot be told. */
  leastGap({ x, y, cos, sin }: Stance): number {
    let least = Infinity;
    for (const circle of this.body.cover) {
      const room = this.room.atLeast(x + cos * circle.x - sin * circle.y, y + sin * circle.x + cos * circle.y);
      least = Math.min(least, room - circle.radius);
    }
    return least;
  }

  /** A quick test, which finds most stances that are deep in a wall. */
  isSurelyBlocked({ x, y, cos, sin }: Stance): boolean {
    const { core } = this.body;
    const room = this.room.atLeast(x + cos * core.x - sin * core.y, y + sin * core.x + cos * core.y);
    return room + ROOM_ERROR < Math.min(core.radius, this.room.limit);
  }

  /** The body may touch a wall, and overlap it by a rounding error. */
  fits(stance: Stance): boolean {
    const { walls, width, height, log } = this.cells;
    const { corners, core } = this.body;
    if (this.leastGap(stance) >= 0) return true;
    if (this.isSurelyBlocked(stance)) return false;
    if (corners.length === 0) return discSweeps(walls, stance, stance, core.radius - TOLERANCE);
    const polygon = corners.map((corner) => carried(stance, corner));
    if (polygon.some(({ x, y }) => Math.min(x, y, width - x, height - y) < -TOLERANCE)) return false;
    const { boxes } = new Footprint({ polygon }, IN_CELLS, log.whole);
    return boxes.every(({ top, left, right }) => !walls.anyWall(top, left, right));
  }

  /**
   * Is a whole move clear of the walls? The body must fit at its start.
   * With a `sign` of -1, the move ends at the given stance, and the body fits there.
   */
  isClear(given: Stance, move: Move, sign = 1): boolean {
    const furthestTravel = this.furthestTravelOf(move);
    const trace = Math.min(LONGEST_TRACE / furthestTravel, WIDEST_TRACE / Math.abs(move.turn));
    // `done` is the share of the move that is known to be clear. In the open it leaps by the gap round the body.
    for (let done = 0, stance = given; ; stance = after(given, move, sign * done)) {
      const leap = this.leastGap(stance) / furthestTravel;
      if (leap >= Math.min(1 - done, SHORTEST_LEAP * trace)) done += leap;
      else if (this.touches(stance, move, sign * Math.min(trace, 1 - done), furthestTravel)) return false;
      else done += trace;
      if (!(done < 1)) return true;
    }
  }

  /** Are all these moves clear, driven one after another? */
  canDrive(from: Stance, moves: readonly Move[]): boolean {
    const starts = [from];
    // Most curves that are not clear go deep into a wall, which a few glances find sooner than a sweep.
    for (const move of moves) {
      const start = starts[starts.length - 1];
      const end = after(start, move);
      if (this.isSurelyBlocked(end)) return false;
      if (Math.abs(move.length) > GLANCES.length * LONGEST_TRACE)
        for (const share of GLANCES) if (this.isSurelyBlocked(after(start, move, share))) return false;
      starts.push(end);
    }
    return moves.every((move, index) => this.isClear(starts[index], move));
  }

  /** No point of the box round the body moves further than this in the whole move. */
  private furthestTravelOf({ length, turn, slip = 0 }: Move): number {
    const { least, most } = this.body;
    const ahead = Math.max(Math.abs(length - turn * least.y), Math.abs(length - turn * most.y));
    const aside = Math.max(Math.abs(slip + turn * least.x), Math.abs(slip + turn * most.x));
    return norm(ahead, aside);
  }

  private touches(stance: Stance, move: Move, share: number, furthestTravel: number): boolean {
    const { doubtful } = this;
    const travel = Math.abs(share) * furthestTravel;
    doubtful.left = doubtful.top = Infinity;
    doubtful.right = doubtful.bottom = -Infinity;
    for (const circle of this.body.cover) {
      const x = stance.x + stance.cos * circle.x - stance.sin * circle.y;
      const y = stance.y + stance.sin * circle.x + stance.cos * circle.y;
      const reach = circle.radius + travel;
      if (this.room.atLeast(x, y) > reach) continue;
      doubtful.left = Math.min(doubtful.left, x - reach);
      doubtful.top = Math.min(doubtful.top, y - reach);
      doubtful.right = Math.max(doubtful.right, x + reach);
      doubtful.bottom = Math.max(doubtful.bottom, y + reach);
    }
    return doubtful.left < Infinity && this.contact.happens(stance, move, share, doubtful);
  }
}
