// A slow check of a vehicle's path, which shares no code with the planner. It puts the body at many places along each arc,
// and looks at every wall near it.
import assert from 'node:assert/strict';
import { framing } from './random.js';

/** In cells: how far any point of the body moves between two looks, and how deep it may seem to be in a wall. */
const LOOK = 0.1;
const DEPTH = 1e-4;

export const box = (back, front, half) => [
  { x: back, y: -half },
  { x: front, y: -half },
  { x: front, y: half },
  { x: back, y: half },
];

export const FORKLIFT = { footprint: box(-0.4, 1.6, 0.45), turnRadius: 1.2, reverse: true };
export const CAR = { footprint: box(-0.15, 0.55, 0.22), turnRadius: 0.6, reverse: true };
export const CART = { footprint: box(-0.5, 0.5, 0.3), turnRadius: 0 };

export const turnOf = (from, to) => Math.atan2(Math.sin(to - from), Math.cos(to - from));
const gap = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** The pose that is a share of the way from one to another, if the body turns round one fixed centre. */
export function poseBetween(from, to, share) {
  const turn = turnOf(from.yaw, to.yaw);
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const scale = Math.abs(turn) < 1e-12 ? share : Math.sin((share * turn) / 2) / Math.sin(turn / 2);
  const [cos, sin] = [Math.cos(((share - 1) * turn) / 2), Math.sin(((share - 1) * turn) / 2)];
  return {
    x: from.x + scale * (cos * dx - sin * dy),
    y: from.y + scale * (sin * dx + cos * dy),
    yaw: from.yaw + share * turn,
  };
}

function arcLength(from, to) {
  const half = Math.abs(turnOf(from.yaw, to.yaw)) / 2;
  return gap(from, to) * (half < 1e-9 ? 1 : half / Math.sin(half));
}

/** Does a segment run through the square of a half side round (0, 0)? */
function cuts(a, b, half) {
  let [enters, leaves] = [0, 1];
  for (const axis of ['x', 'y']) {
    const span = b[axis] - a[axis];
    if (span === 0 && Math.abs(a[axis]) >= half) return false;
    if (span === 0) continue;
    const faces = [(-half - a[axis]) / span, (half - a[axis]) / span];
    enters = Math.max(enters, Math.min(...faces));
    leaves = Math.min(leaves, Math.max(...faces));
  }
  return enters < leaves;
}

/** Does a polygon overlap the square of a half side round (0, 0)? */
function overlaps(polygon, half) {
  let isInside = false;
  for (const [index, b] of polygon.entries()) {
    const a = polygon.at(index - 1);
    if (cuts(a, b, half)) return true;
    if (a.y > 0 !== b.y > 0 && a.x - (a.y * (b.x - a.x)) / (b.y - a.y) > 0) isInside = !isInside;
  }
  return isInside;
}

export class VehicleJudge {
  constructor(grid, vehicle) {
    this.grid = grid;
    this.vehicle = vehicle;
    this.reach = vehicle.radius ?? Math.max(...vehicle.footprint.map(({ x, y }) => Math.hypot(x, y)));
  }

  /** With a `depth` below 0, it tells whether the body comes that near to a wall. */
  hits(pose, depth = DEPTH) {
    const { grid, vehicle } = this;
    const { toCells, cellSize } = framing(grid);
    const centre = toCells(pose);
    const [cos, sin] = [Math.cos(pose.yaw - grid.rotation) / cellSize, Math.sin(pose.yaw - grid.rotation) / cellSize];
    const corners = vehicle.footprint?.map(({ x, y }) => ({
      x: centre.x + cos * x - sin * y,
      y: centre.y + sin * x + cos * y,
    }));
    const radius = (vehicle.radius ?? 0) / cellSize;
    const [xs, ys] = ['x', 'y'].map((axis) => (corners ?? [centre]).map((corner) => corner[axis]));
    const spare = radius + Math.abs(depth);
    for (let row = Math.floor(Math.min(...ys) - spare); row <= Math.max(...ys) + spare; row++) {
      for (let col = Math.floor(Math.min(...xs) - spare); col <= Math.max(...xs) + spare; col++) {
        if (!grid.isBlocked(col, row)) continue;
        const [dx, dy] = [Math.abs(centre.x - col - 0.5) - 0.5, Math.abs(centre.y - row - 0.5) - 0.5];
        const isHit = corners
          ? overlaps(
              corners.map(({ x, y }) => ({ x: x - col - 0.5, y: y - row - 0.5 })),
              0.5 - depth,
            )
          : Math.hypot(Math.max(0, dx), Math.max(0, dy)) + Math.min(0, Math.max(dx, dy)) < radius - depth;
        if (isHit) return true;
      }
    }
    return false;
  }

  /** Poses all along a path, so near each other that no point of the body moves more than `look` cells between two. */
  *posesAlong(path, look = LOOK) {
    yield* path.slice(0, 1);
    for (const [index, to] of path.slice(1).entries()) {
      const from = path[index];
      const travel = arcLength(from, to) + Math.abs(turnOf(from.yaw, to.yaw)) * this.reach;
      const count = Math.ceil(travel / this.grid.cellSize / look);
      for (let step = 1; step <= count; step++) yield poseBetween(from, to, step / count);
    }
  }

  sweepHits(path, depth, look) {
    for (const pose of this.posesAlong(path, look)) if (this.hits(pose, depth)) return true;
    return false;
  }

  /** Checks all that a route promises, but for what it costs. */
  check(route, start, goal, { within = 0, yawWithin = 0, via, escape = 0 } = {}) {
    const { path, length, cusps, stops } = route;
    assert.equal(route.status, 'found', route.reason);
    const meets = (pose, place, range, angle) =>
      gap(pose, place) <= range &&
      (place.yaw === undefined || pose.yaw === place.yaw || Math.abs(turnOf(pose.yaw, place.yaw)) <= angle);
    const stays = path.length === 1;
    assert.ok(
      meets(path[0], start, this.hits(start, 0) ? escape * (1 + 1e-9) : 0, 0),
      'it does not begin at the start',
    );
    const rounding = stays ? 1e-6 * this.grid.cellSize : 0;
    assert.ok(
      meets(path.at(-1), [goal].flat()[route.goalIndex], within + rounding, yawWithin + rounding),
      'it does not end at the goal',
    );
    assert.equal(stops?.length, via?.length);
    for (const [index, at] of (stops ?? []).entries())
      assert.ok(meets(path[at], via[index], 0, 0) && at >= (stops[index - 1] ?? 0), `it misses stop ${index}`);

    const steps = path.slice(1).map((to, index) => this.#checkStep(path[index], to, index));
    const gears = steps.flatMap((step) => (step === 0 ? [] : Math.sign(step)));
    assert.equal(cusps, gears.filter((gear, index) => index > 0 && gear !== gears[index - 1]).length);
    const driven = steps.reduce((sum, step) => sum + Math.abs(step), 0);
    assert.ok(Math.abs(driven - length) <= 1e-5 * (length + this.grid.cellSize), `it is ${driven} long, not ${length}`);
    for (const pose of this.posesAlong(path))
      if (this.hits(pose)) assert.fail(`it hits a wall at ${JSON.stringify(pose)}`);
  }

  /** Returns its length, which is negative backwards. */
  #checkStep(from, to, index) {
    const { turnRadius, reverse } = this.vehicle;
    const rounding = 2e-6 * this.grid.cellSize;
    const turn = turnOf(from.yaw, to.yaw);
    const heading = from.yaw + turn / 2;
    const ahead = (to.x - from.x) * Math.cos(heading) + (to.y - from.y) * Math.sin(heading);
    const aside = (to.y - from.y) * Math.cos(heading) - (to.x - from.x) * Math.sin(heading);
    assert.ok(Math.abs(turn) <= Math.PI / 36, `step ${index} turns by ${turn}`);
    assert.ok(Math.abs(aside) <= rounding, `step ${index} slips by ${aside}`);
    assert.ok(arcLength(from, to) >= Math.abs(turn) * turnRadius - rounding, `step ${index} turns too tightly`);
    if (Math.abs(ahead) <= rounding && turnRadius === 0) return 0;
    assert.equal(to.reverse, ahead < 0, `step ${index} is in the wrong gear`);
    assert.ok(reverse || ahead > 0, `step ${index} goes backwards`);
    return Math.sign(ahead) * arcLength(from, to);
  }
}

/** The length of the shortest curve forwards, by the six formulas of Shkel and Lumelsky (2001). */
export function dubinsLength(from, to, radius) {
  const wrap = (angle) => angle - 2 * Math.PI * Math.floor(angle / (2 * Math.PI) + 1e-10);
  const d = gap(from, to) / radius;
  const bearing = Math.atan2(to.y - from.y, to.x - from.x);
  const lengths = [1, -1].flatMap((side) => {
    const [a, b] = [side * (from.yaw - bearing), side * (to.yaw - bearing)];
    const [sa, sb, ca, cb, cab] = [Math.sin(a), Math.sin(b), Math.cos(a), Math.cos(b), Math.cos(a - b)];
    const alike = Math.atan2(cb - ca, d + sa - sb);
    const line = Math.sqrt(-2 + d * d + 2 * cab + 2 * d * (sa + sb));
    const unlike = Math.atan2(-ca - cb, d + sa + sb) - Math.atan2(-2, line);
    const middle = wrap(2 * Math.PI - Math.acos((6 - d * d + 2 * cab + 2 * d * (sb - sa)) / 8));
    const first = wrap(-a + alike + middle / 2);
    return [
      wrap(alike - a) + Math.hypot(cb - ca, d + sa - sb) + wrap(b - alike),
      wrap(unlike - a) + line + wrap(unlike - b),
      first + middle + wrap(b - a - first + middle),
    ];
  });
  return radius * Math.min(...lengths.filter(Number.isFinite));
}
