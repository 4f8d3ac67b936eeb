// What avoidance leaves, or never tried to avoid, is undone by pushing bodies apart, as in position-based dynamics.
import { clamp, norm } from '../grid/point.ts';
import type { Body } from './body.ts';
import { shareOfPush, slips } from './right-of-way.ts';

/** Each round passes a push on by about one body. */
const ROUNDS = 3;
/** An overlap of up to this share of the summed radii is let be, so that a crowd comes to rest. */
const SLACK = 0.02;
/** In this many steps, a few hundred bodies that were added on one spot have parted. */
const RESTLESS_STEPS = 600;
/** No body moves further in one step than this many of its radii, so none passes through another. */
export const LONGEST_MOVE = 0.5;

/** Changes the `move` of these bodies and of their neighbours. */
export function separate(bodies: readonly Body[]): void {
  const pushed = new Set<Body>();
  for (let round = 0; round < ROUNDS; round++) {
    for (const body of bodies) {
      for (const other of body.neighbors) if (pushApart(body, other)) pushed.add(body).add(other);
    }
    if (pushed.size === 0) return;
    for (const body of pushed) {
      keepOutOfWalls(body);
      body.isDeflected = true;
    }
    pushed.clear();
  }
}

/** Where there is no room for all, pushes never end. So a body that has stood and been pushed for long gives way less and less. */
export function calm(body: Body): void {
  body.restlessSteps = body.isDeflected ? body.restlessSteps + 1 : Math.max(0, body.restlessSteps - 1);
  const give = clamp(2 - body.restlessSteps / RESTLESS_STEPS, 0, 1);
  body.move.x *= give;
  body.move.y *= give;
}

export function keepOutOfWalls(body: Body): void {
  const reach = LONGEST_MOVE * body.radius;
  body.walls(reach).constrain(body.move, reach);
}

function pushApart(a: Body, b: Body): boolean {
  let dx = b.x + b.move.x - a.x - a.move.x;
  let dy = b.y + b.move.y - a.y - a.move.y;
  const reach = a.radius + b.radius;
  if (dx * dx + dy * dy >= (1 - SLACK) * (1 - SLACK) * reach * reach || slips(a, b)) return false;
  if (a.isWalking || b.isWalking) a.restlessSteps = b.restlessSteps = 0;
  const overlap = reach - norm(dx, dy);
  // Bodies on one spot part in a direction that depends on who they are.
  if (dx === 0 && dy === 0) [dx, dy] = [((7 * a.id + 3 * b.id) % 11) - 5.5, ((5 * a.id + 2 * b.id) % 13) - 6.5];
  const scale = overlap / norm(dx, dy);
  const share = shareOfPush(a, b);
  a.move.x -= dx * scale * share;
  a.move.y -= dy * scale * share;
  b.move.x += dx * scale * (1 - share);
  b.move.y += dy * scale * (1 - share);
  return true;
}
