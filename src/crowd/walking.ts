// One step of a crowd: every body says what it would do, gives way, is pushed, and moves.
import { distance, lerp, norm, type Point } from '../grid/point.ts';
import type { Body } from './body.ts';
import type { NeighborFinder } from './neighbors.ts';
import { avoid, HORIZON } from './orca.ts';
import { updateDelay, updateRank } from './right-of-way.ts';
import { calm, keepOutOfWalls, LONGEST_MOVE, separate } from './separation.ts';
import { canWalk } from './walls.ts';

/** A body that stands is moved only by a push of this share of its radius, so that it does not tremble. */
const LEAST_PUSH = 0.005;
/** On uneven ground a unit in a crowd may cut a turn that is this many radii away. */
const NEAR_TURN = 3;

/** Without a finder, bodies pass through each other. */
export function walk(bodies: readonly Body[], seconds: number, finder: NeighborFinder | undefined): void {
  for (const body of bodies) prefer(body, seconds);
  const solid = finder ? bodies.filter(({ hasSize, isAway }) => hasSize && !isAway) : [];
  const active = solid.filter(({ isWalking, isAwake }) => isWalking || isAwake);
  if (finder && active.length > 0) {
    finder.load(solid);
    for (const body of active) finder.find(body, body.radius * (1 + (body.isWalking ? HORIZON : 2 * LONGEST_MOVE)));
    for (const body of active) if (body.isWalking) updateRank(body);
    for (const body of active) if (body.isWalking && body.neighbors.length > 0) avoid(body, seconds);
    separate(active);
  }
  for (const body of bodies) makeMove(body, seconds);
}

/** Where the course leads after `stride`. It stops short at a link. With `passes`, the waypoints on the way are dropped. */
function alongCourse(body: Body, stride: number, passes: boolean): Point {
  const { course } = body;
  let from: Point = body;
  for (let count = 0, left = stride, next = course.ahead(); next; next = course.ahead(count)) {
    const gap = distance(from, next);
    if (gap > left) return lerp(from, next, left / gap);
    if (next.stops > 0 || (course.ahead(count + 1)?.byLink ?? true)) return next;
    from = next;
    left -= gap;
    if (passes) course.pass();
    else count++;
  }
  return from;
}

function prefer(body: Body, seconds: number): void {
  const { x, y } = body.isWalking ? alongCourse(body, body.pace * seconds, false) : body;
  body.preferred.x = (body.move.x = x - body.x) / seconds;
  body.preferred.y = (body.move.y = y - body.y) / seconds;
  body.remaining = body.course.lengthFrom(body);
  body.wasDeflected = body.isDeflected;
  body.isDeflected = false;
  body.forgetWalls();
}

function movedAlongWalls(body: Body): Point {
  const target = (): Point => ({ x: body.x + body.move.x, y: body.y + body.move.y });
  if (canWalk(body.planner, body, target())) return target();
  keepOutOfWalls(body);
  return canWalk(body.planner, body, target()) ? target() : { x: body.x, y: body.y };
}

function makeMove(body: Body, seconds: number): void {
  const { course, move, planner, radius, isWalking } = body;
  const was = { x: body.x, y: body.y };
  if (!isWalking) calm(body);
  const isPushed = body.isDeflected && (isWalking || norm(move.x, move.y) > LEAST_PUSH * radius);
  let now = was;
  let isOffCourse = false;
  if (isPushed) {
    // How far it means to get on along its course.
    const headway = isWalking ? (move.x * body.preferred.x + move.y * body.preferred.y) / body.pace : 0;
    now = movedAlongWalls(body);
    // Only the course itself leads through a gap that is just as wide as the body.
    isOffCourse = !(headway > 0 && distance(was, now) < headway / 4);
    if (!isOffCourse) now = alongCourse(body, headway, true);
  } else if (isWalking) now = alongCourse(body, body.pace * seconds, true);
  body.x = now.x;
  body.y = now.y;
  body.velocity.x = (now.x - was.x) / seconds;
  body.velocity.y = (now.y - was.y) / seconds;
  body.isAwake = isPushed || isWalking;

  if (isPushed || (isWalking && body.hasSize && course.ahead()?.isLoose)) {
    const isEven = !planner.state.map.cells.costs && !planner.state.options.margin;
    if (!course.cutCorners(body, NEAR_TURN * radius, isEven) && isOffCourse) course.keepInSight(was, body);
  }
  if (isWalking && body.hasSize) updateDelay(body, body.pace * seconds);
}
