// Moves a point away from the nearest walls for as long as that gives it more room (the retraction of Ó'Dúnlaing and
// Yap, 1985). The room never shrinks on the way, so a disc that fits at the start can follow.
//
//      ####                ####       With one wall nearest, the point moves straight away from it. With two, it
//      ####o  .         .  ####       keeps midway between them. It stops at a *summit*, where the nearest walls
//               . summit              surround it. In a corridor of even width, a *plateau*, it keeps going, and
//      ########################       turns back at a dead end.
import type { BitGrid } from '../../grid/bit-grid.ts';
import { norm, type Point } from '../../grid/point.ts';
import { cornersIn, isBeforeCorner, type WallCorner } from './wall-corners.ts';

export interface ClimbLimits {
  /** The climb ends once the point has this much room. */
  readonly room: number;
  /** It also ends in the middle of a plateau that is this long. */
  readonly plateau: number;
}

export interface Climb {
  /** The points of the climb, from its start on. */
  readonly points: Point[];
  /** Whether it ended at a summit, before it met either limit. */
  readonly isSummit: boolean;
}

/** Walls whose distances differ by less than this, in cells, are equally near. */
const TOUCHING = 1e-9;
/** The *slope* is the room gained for each cell moved. A slope below this counts as none. */
const FLAT = 1e-7;
/** Steps are at most a cell long, so that only the walls close by can matter. */
const LONGEST_STEP = 1;
/** The limit on steps, besides those allowed for a plateau. Steps shrink fast towards a summit. */
const MOST_STEPS = 200;
const AXES: Point[] = [
  { x: 1, y: 0 },
  { x: -1, y: 0 },
  { x: 0, y: 1 },
  { x: 0, y: -1 },
];

/** `heading` chooses between the two ways out of a narrow point. */
export function climb(walls: BitGrid, from: Point, heading: Point, limits: ClimbLimits): Climb {
  const points = [from];
  const reach = limits.room + 2 * LONGEST_STEP;
  let point = from;
  let way = heading;
  // On a plateau: how far the point has gone straight.
  let run = 0;
  // On a plateau: whether the point has met the end that lies towards -x or -y.
  let hasMetLowEnd = false;
  for (let steps = 0; steps < MOST_STEPS + 4 * limits.plateau; steps++) {
    const corners = cornersIn(walls, point.x - reach, point.y - reach, point.x + reach, point.y + reach);
    const { room, normals } = contactsAt(walls, corners, point, limits.room);
    if (room >= limits.room) return { points, isSummit: false };
    const ascent = steepestWay(normals, way);
    let { direction } = ascent;
    if (ascent.slope > FLAT) {
      run = 0;
      hasMetLowEnd = false;
    } else if (run >= limits.plateau) {
      points.push({ x: point.x - (run / 2) * way.x, y: point.y - (run / 2) * way.y });
      return { points, isSummit: false };
    } else if (!leadsAway(normals, direction)) {
      // A short plateau with two dead ends has its summit at the high one, whichever way it was entered.
      const isAtHighEnd = direction.x + direction.y > 0;
      if (isAtHighEnd && hasMetLowEnd) break;
      run = 0;
      hasMetLowEnd = !isAtHighEnd;
      direction = { x: -direction.x, y: -direction.y };
    }
    if (!leadsAway(normals, direction)) break;
    const step = stepToNextWall(walls, corners, point, direction, room, ascent.slope);
    if (ascent.slope <= FLAT) run += step;
    way = direction;
    points.push((point = { x: point.x + step * way.x, y: point.y + step * way.y }));
  }
  return { points, isSummit: true };
}

/**
 * `room` is the distance to the nearest wall, or `most` if that is less.
 * `normals` has the direction away from each wall at that distance.
 */
function contactsAt(
  walls: BitGrid,
  corners: WallCorner[],
  { x, y }: Point,
  most: number,
): { room: number; normals: Point[] } {
  let room = most;
  const contacts: (Point & { gap: number })[] = [];
  const add = (normalX: number, normalY: number, gap: number): void => {
    if (gap > room + TOUCHING) return;
    room = Math.min(room, gap);
    contacts.push({ x: normalX, y: normalY, gap });
  };
  for (const corner of corners) {
    const dx = x - corner.x;
    const dy = y - corner.y;
    if (!isBeforeCorner(corner, dx, dy)) continue;
    const gap = norm(dx, dy);
    add(dx / gap, dy / gap, gap);
  }
  for (const normal of AXES) {
    let gap = gapToLine(x, y, normal);
    while (gap <= room + TOUCHING && !isFace(walls, x, y, normal, gap)) gap++;
    add(normal.x, normal.y, gap);
  }
  return { room, normals: contacts.filter(({ gap }) => gap <= room + TOUCHING) };
}

/** The distance from a point to the first grid line behind it, in the direction opposite to `normal`. */
function gapToLine(x: number, y: number, normal: Point): number {
  const along = x * normal.x + y * normal.y;
  return along - Math.floor(along);
}

/** Is there wall behind the grid line that lies `gap` from a point, in the direction opposite to `normal`? */
function isFace(walls: BitGrid, x: number, y: number, normal: Point, gap: number): boolean {
  return walls.isWall(Math.floor(x - (gap + 0.5) * normal.x), Math.floor(y - (gap + 0.5) * normal.y));
}

/**
 * The direction that gains room fastest. It lies midway between the two normals that differ most.
 * If those are opposite, there are two such directions, and the one nearer to `heading` is taken.
 */
function steepestWay(normals: Point[], heading: Point): { direction: Point; slope: number } {
  let first = normals[0];
  let second = normals[0];
  for (const a of normals) {
    for (const b of normals) {
      if (dot(a, b) < dot(first, second)) {
        first = a;
        second = b;
      }
    }
  }
  const isWide = dot(first, second) < 0;
  // Whichever of the sum and the difference is the longer gives the direction more exactly.
  const x = isWide ? first.y - second.y : first.x + second.x;
  const y = isWide ? second.x - first.x : first.y + second.y;
  const length = norm(x, y);
  const slope = (x * first.x + y * first.y) / length;
  const alignment = Math.abs(slope) > FLAT ? slope : x * heading.x + y * heading.y;
  const sign = alignment < 0 ? -1 : 1;
  return { direction: { x: (sign * x) / length, y: (sign * y) / length }, slope: Math.abs(slope) };
}

function leadsAway(normals: Point[], direction: Point): boolean {
  return normals.every((normal) => dot(normal, direction) >= -FLAT);
}

/**
 * How far the point may move in `direction` before another wall may be the nearest.
 * After a step of t, the squared room is at most room² + 2 × room × slope × t + t². The step ends where another
 * wall is that near, which is never past the point at which that wall becomes the nearest.
 */
function stepToNextWall(
  walls: BitGrid,
  corners: WallCorner[],
  { x, y }: Point,
  direction: Point,
  room: number,
  slope: number,
): number {
  const touching = (room + TOUCHING) * (room + TOUCHING);
  let step = LONGEST_STEP;
  for (const corner of corners) {
    const dx = x - corner.x;
    const dy = y - corner.y;
    const closing = 2 * (room * slope - dx * direction.x - dy * direction.y);
    const t = (dx * dx + dy * dy - room * room) / closing;
    if (closing <= 0 || t >= step || dx * dx + dy * dy <= touching) continue;
    if (isBeforeCorner(corner, dx + t * direction.x, dy + t * direction.y)) step = t;
  }
  for (const normal of AXES) {
    const rate = dot(normal, direction);
    const first = gapToLine(x, y, normal);
    for (let gap = first + Math.max(0, Math.floor(room - first - step)); gap <= room + 2 * step; gap++) {
      // The step solves a t² + 2 b t + c = 0.
      const a = rate * rate - 1;
      const b = gap * rate - room * slope;
      const c = gap * gap - room * room;
      if (gap * gap <= touching && b <= FLAT) continue;
      const root = Math.sqrt(b * b - a * c);
      const t = b > 0 ? (b + root) / -a : c / (root - b);
      if (t > 0 && t < step && isFace(walls, x + t * direction.x, y + t * direction.y, normal, gap + t * rate))
        step = t;
    }
  }
  return step;
}

function dot(a: Point, b: Point): number {
  return a.x * b.x + a.y * b.y;
}
