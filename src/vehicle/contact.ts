// Whether a body that is clear of the walls runs into one during a short move. The test is exact.
//
// Two shapes that come into contact first do so where a corner of one meets the side of the other. So the body's corners are
// traced across the walls, and the walls' corners are traced across the body, as the driver sees them pass.
import type { Move, Stance } from '../geometry/moves.ts';
import { directionOf } from '../geometry/angles.ts';
import { type BitGrid, lowestBit } from '../grid/bit-grid.ts';
import { type Box, clamp, norm, type Point } from '../grid/point.ts';
import type { Body } from './body.ts';
import type { Room } from './room.ts';

/** A crossing at the very end of a side or of a move must not be lost to rounding. */
const OVERLAP = 1e-9;
/** A disc first meets the face of a wall with one of these points of its rim. */
const RIM: readonly Point[] = [
  { x: 1, y: 0 },
  { x: 0, y: 1 },
  { x: -1, y: 0 },
  { x: 0, y: -1 },
];

/**
 * The track of a point that sets out at a velocity, and turns at a steady rate. It is a line or an arc. With J for a quarter
 * turn and k for half of the whole turn, the point has moved by
 *
 *     (u × velocity + u² × k × J velocity) / (1 + u² × k²)
 *
 * where u runs from 0 to tan(k) / k. So each crossing is the root of a quadratic, and a nearly straight arc is as exact as any.
 */
class Track {
  x = 0;
  y = 0;
  velocityX = 0;
  velocityY = 0;
  private halfTurn = 0;
  private end = 1;

  /** It must be well under half a turn. */
  setTurn(turn: number): void {
    const half = directionOf(turn / 2);
    this.halfTurn = turn / 2;
    this.end = (turn === 0 ? 1 : half.y / half.x / this.halfTurn) + OVERLAP;
  }

  /** What the driver sees turns the other way. */
  reverseTurn(): void {
    this.halfTurn = -this.halfTurn;
  }

  setOut(x: number, y: number, velocityX: number, velocityY: number): void {
    this.x = x;
    this.y = y;
    this.velocityX = velocityX;
    this.velocityY = velocityY;
  }

  crosses(fromX: number, fromY: number, toX: number, toY: number): boolean {
    const { velocityX, velocityY, halfTurn } = this;
    const sideX = toX - fromX;
    const sideY = toY - fromY;
    const x = this.x - fromX;
    const y = this.y - fromY;
    // The position and the velocity, along the side and across it. All are multiplied by the side's length.
    const along = x * sideX + y * sideY;
    const across = y * sideX - x * sideY;
    const speedAlong = velocityX * sideX + velocityY * sideY;
    const speedAcross = velocityY * sideX - velocityX * sideY;
    const a = halfTurn * (across * halfTurn + speedAlong);
    const q = pivotOf(a, speedAcross, across);
    const squaredLength = sideX * sideX + sideY * sideY;
    for (let root = 0; root < 2; root++) {
      const u = root === 0 ? across / q : q / a;
      if (!(u >= -OVERLAP && u <= this.end)) continue;
      const place = along + (u * (speedAlong - u * halfTurn * speedAcross)) / (1 + u * u * halfTurn * halfTurn);
      if (place >= -OVERLAP * squaredLength && place <= (1 + OVERLAP) * squaredLength) return true;
    }
    return false;
  }

  /** Does it come to this distance from (0, 0)? */
  crossesCircle(radius: number): boolean {
    const { x, y, velocityX, velocityY, halfTurn } = this;
    const c = x * x + y * y - radius * radius;
    const squaredSpeed = velocityX * velocityX + velocityY * velocityY;
    const a = squaredSpeed + halfTurn * (c * halfTurn + 2 * (y * velocityX - x * velocityY));
    const q = pivotOf(a, 2 * (x * velocityX + y * velocityY), c);
    return (c / q >= -OVERLAP && c / q <= this.end) || (q / a >= -OVERLAP && q / a <= this.end);
  }
}

/**
 * The roots of a × u² + b × u + c are c / q and q / a, for this q.
 * That holds even if a is 0.
 * It is NaN if there are none.
 */
function pivotOf(a: number, b: number, c: number): number {
  const root = Math.sqrt(b * b - 4 * a * c);
  return -(b < 0 ? b - root : b + root) / 2;
}

export class Contact {
  private readonly walls: BitGrid;
  private readonly room: Room;
  private readonly body: Body;
  private readonly track = new Track();

  constructor(walls: BitGrid, room: Room, body: Body) {
    this.walls = walls;
    this.room = room;
    this.body = body;
  }

  /** `doubtful` holds all the walls that the body could reach during this share of the move. */
  happens(from: Stance, move: Move, share: number, doubtful: Box): boolean {
    const { body, track } = this;
    const { x, y, cos, sin } = from;
    const length = share * move.length;
    const slip = share * (move.slip ?? 0);
    const turn = share * move.turn;
    const velocityX = cos * length - sin * slip;
    const velocityY = sin * length + cos * slip;
    track.setTurn(turn);
    for (const corner of body.sweptCorners) {
      const dx = cos * corner.x - sin * corner.y;
      const dy = sin * corner.x + cos * corner.y;
      track.setOut(x + dx, y + dy, velocityX - turn * dy, velocityY + turn * dx);
      if (this.entersWall()) return true;
    }
    for (const side of body.sweptRadius > 0 ? RIM : []) {
      track.setOut(x + body.sweptRadius * side.x, y + body.sweptRadius * side.y, velocityX, velocityY);
      if (this.entersWall()) return true;
    }
    track.reverseTurn();
    return this.meetsCornerIn(doubtful, from, length, slip, turn);
  }

  /** For the track of a point of the body. */
  private entersWall(): boolean {
    const { walls, track } = this;
    const { x, y } = track;
    const travel = norm(track.velocityX, track.velocityY);
    if (this.room.atLeast(x, y) > travel) return false;
    const first = Math.max(-1, Math.floor(x - travel));
    const end = Math.min(walls.width, Math.floor(x + travel)) + 1;
    for (let row = Math.max(-1, Math.floor(y - travel)); row <= Math.min(walls.height, y + travel); row++) {
      for (let left = walls.next(row, first, true, end); left < end;) {
        const right = walls.next(row, left, false, end);
        // The move is short, so the point can enter a run of walls only by a side that faces it, or that it is level with.
        if (y < row + 1 && track.crosses(left, row, right, row)) return true;
        if (y > row && track.crosses(left, row + 1, right, row + 1)) return true;
        if (x < right && track.crosses(left, row, left, row + 1)) return true;
        if (x > left && track.crosses(right, row, right, row + 1)) return true;
        left = walls.next(row, right, true, end);
      }
    }
    return false;
  }

  /** Goes through the walls' outer corners in a box, 32 at a time. */
  private meetsCornerIn(box: Box, from: Stance, length: number, slip: number, turn: number): boolean {
    const { walls } = this;
    const { words, stride } = walls;
    const left = Math.max(0, Math.ceil(box.left));
    const right = Math.min(walls.width, Math.floor(box.right));
    for (let y = Math.max(0, Math.ceil(box.top)); y <= Math.min(walls.height, box.bottom); y++) {
      for (let first = left; first <= right; first = (first | 31) + 1) {
        const at = walls.wordAt(first, y);
        const southEast = words[at];
        const northEast = words[at - stride];
        const southWest = (southEast << 1) | (words[at - 1] >>> 31);
        const northWest = (northEast << 1) | (words[at - stride - 1] >>> 31);
        // At an outer corner, one diagonal has a wall and the other has none.
        let corners = ((northWest | southEast) ^ (northEast | southWest)) & (-1 << first);
        for (; corners !== 0; corners &= corners - 1) {
          const x = (first & -32) + lowestBit(corners);
          if (x > right) break;
          const ahead = from.cos * (x - from.x) + from.sin * (y - from.y);
          const aside = from.cos * (y - from.y) - from.sin * (x - from.x);
          this.track.setOut(ahead, aside, turn * aside - length, -turn * ahead - slip);
          if (this.entersBody()) return true;
        }
      }
    }
    return false;
  }

  /** For the track of a wall's corner, as the driver sees it. */
  private entersBody(): boolean {
    const { track } = this;
    const { sweptCorners, sweptRadius, least, most } = this.body;
    const { x, y, velocityX, velocityY } = track;
    const dx = x - clamp(x, least.x, most.x);
    const dy = y - clamp(y, least.y, most.y);
    if (dx * dx + dy * dy > velocityX * velocityX + velocityY * velocityY) return false;
    if (sweptRadius > 0) return track.crossesCircle(sweptRadius);
    let from = sweptCorners[sweptCorners.length - 1];
    for (const to of sweptCorners) {
      if (track.crosses(from.x, from.y, to.x, to.y)) return true;
      from = to;
    }
    return false;
  }
}
