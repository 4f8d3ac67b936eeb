// Optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha, 2011). The relative velocities that make
// two discs collide within the horizon form a cone with a rounded tip, the velocity obstacle. Each of the two takes a
// share of the least change that gets out of it, which leaves it a half-plane of velocities.
//
//                    \           /     legs
//                     \  cone   /
//                      '.     .'
//                        '---'         the tip: a circle round position / horizon
//                          o           zero
import { distance, norm } from '../grid/point.ts';
import type { Body } from './body.ts';
import { HalfPlanes } from './half-planes.ts';
import { pushes, slips } from './right-of-way.ts';

/** A unit looks ahead for as long as it takes to walk this many of its radii. */
export const HORIZON = 4;
/** And at walls for this many. Paths touch walls, so more would only make units shy of doors. */
const WALL_HORIZON = 1;
/** The paper optimises round the current velocity. Leaning this far towards the preferred one makes units go round each other, not stop. */
const LEAN = 0.3;

/** Among others a unit changes its velocity over this many radii, until it is within a share of its pace of what it prefers. */
const TURNING = 0.6;
const SETTLED = 0.2;

const planes = new HalfPlanes();
const wish = { x: 0, y: 0 };

/** Changes a walking body's `move`, if its neighbours are in the way. */
export function avoid(body: Body, seconds: number): void {
  const { preferred, radius, pace } = body;
  planes.count = 0;
  planes.addAsVelocities(body.walls(WALL_HORIZON * radius), (WALL_HORIZON * radius) / pace, preferred);
  for (const other of body.neighbors) {
    if (other === body.quarry || other.quarry === body || pushes(body, other) || slips(body, other)) continue;
    const isAlone = !other.isWalking || pushes(other, body);
    addHalfPlane(body, other, (HORIZON * radius) / pace, isAlone ? 1 : 0.5);
  }
  wish.x = preferred.x;
  wish.y = preferred.y;
  const isInTheWay = planes.constrain(wish, pace * (1 + 1e-9));
  const { velocity } = body;
  // One that is stuck goes back to its course at once, since only that leads through a gap just as wide as itself.
  const isRecovering = body.wasDeflected && body.standstill === 0 && distance(velocity, preferred) > SETTLED * pace;
  if (!isInTheWay && !isRecovering) return;
  const agility = Math.min(1, (pace * seconds) / (TURNING * radius));
  body.move.x = (velocity.x + agility * (wish.x - velocity.x)) * seconds;
  body.move.y = (velocity.y + agility * (wish.y - velocity.y)) * seconds;
  body.isDeflected = true;
}

function addHalfPlane(body: Body, other: Body, horizon: number, share: number): void {
  const ownX = (1 - LEAN) * body.velocity.x + LEAN * body.preferred.x;
  const ownY = (1 - LEAN) * body.velocity.y + LEAN * body.preferred.y;
  const velocityX = ownX - (1 - LEAN) * other.velocity.x - LEAN * other.preferred.x;
  const velocityY = ownY - (1 - LEAN) * other.velocity.y - LEAN * other.preferred.y;
  const x = other.x - body.x;
  const y = other.y - body.y;
  const squared = x * x + y * y;
  const reach = body.radius + other.radius;
  if (squared === 0) return;

  // The obstacle's outward normal at the edge nearest the relative velocity, and how deep inside that lies.
  let normalX: number, normalY: number, depth: number;
  const fromTipX = velocityX - x / horizon;
  const fromTipY = velocityY - y / horizon;
  const fromTip = norm(fromTipX, fromTipY);
  if (squared > reach * reach && -(fromTipX * x + fromTipY * y) > reach * fromTip) {
    normalX = fromTipX / fromTip;
    normalY = fromTipY / fromTip;
    depth = reach / horizon - fromTip;
  } else {
    // Discs that overlap already may not come closer. Head on, both keep to the same hand.
    const leg = Math.sqrt(Math.max(0, squared - reach * reach));
    const side = x * velocityY - y * velocityX >= 0 ? 1 : -1;
    const scale = 1 / Math.sqrt(squared * (leg * leg + reach * reach));
    normalX = -(x * reach + side * y * leg) * scale;
    normalY = -(y * reach - side * x * leg) * scale;
    depth = -(velocityX * normalX + velocityY * normalY);
  }
  planes.add(normalX, normalY, normalX * ownX + normalY * ownY + share * depth);
}
