// The option `sight`: a path ends in range of a goal only where it can see that goal.
//
//            . . . o o o              The places where it may end are sampled: the centres of the cells at the
//          .   goal      o            edge of what the goal sees, and points along each shadow's edge, so that a
//           o   ####o o o             narrow beam is not missed. The path is then cut where it first sees the goal.
//            o o shadow
import type { AgentMap } from '../geometry/agent-map.ts';
import { cornersIn } from '../geometry/disc/wall-corners.ts';
import { type Entry, EPSILON, type FreeSpace, locate } from '../geometry/free-space.ts';
import type { Reachable } from '../geometry/nearest.ts';
import { sees, seesIntoWall } from '../geometry/sight.ts';
import type { Grid } from '../grid/grid.ts';
import { distance, lerp, type Point, snap, TOLERANCE } from '../grid/point.ts';
import type { SetUp } from '../search/set-up.ts';
import { findEntry, isReachable } from '../geometry/endpoint.ts';
import { STATE } from '../grid/state.ts';
import type { Query } from './query.ts';

/** In cells: the distance between samples, along a shadow's edge or along a path. */
const STEP = 0.5;
/** In cells: how closely a path's first point in sight is found. */
const PRECISION = 1e-3;
/** What it takes to test one point, in cell visits. */
const POINT_EFFORT = 256;

/** The index of the first goal that a point of the free space has in range and in sight, or -1. */
export function goalInSight(map: AgentMap, query: Query, point: Point): number {
  return query.goals.findIndex((_, index) => hasInSight(map, query, index, point));
}

function hasInSight(map: AgentMap, { goals, given, within, sight }: Query, index: number, point: Point): boolean {
  if (!sight || distance(point, goals[index]) > within) return false;
  const bare: FreeSpace = { walls: sight[STATE].cells.walls, inflation: 0, shift: 0, squeeze: map.space.squeeze };
  const eye = sight[STATE].transform.toCells(map.toWorld(point));
  const goal = sight[STATE].transform.toCells(given[index]);
  if (distance(eye, goal) < EPSILON) return true;
  if (!locate(bare, eye.x, eye.y)) return false;
  // A goal on a wall's face, or a rounding error deep in it, is not held by that wall.
  const onFace = { x: snap(goal.x, TOLERANCE), y: snap(goal.y, TOLERANCE) };
  const target = locate(bare, goal.x, goal.y) ?? locate(bare, onFace.x, onFace.y);
  return target ? sees(bare, target.x, target.y, eye.x, eye.y) : seesIntoWall(bare, eye, goal);
}

/** The sampled places at which a path may end, for all goals. `ends` has each goal's own entry, if it has one. */
export function entriesInSight(
  map: AgentMap,
  query: Query,
  ends: (Entry | undefined)[],
  setUp: SetUp,
  reachable?: Reachable,
): Entry[] {
  const inReach = (entry: Entry | undefined): Entry[] => (entry && isReachable(reachable, entry) ? [entry] : []);
  const entriesAt = (points: Point[]): Entry[] => points.flatMap((point) => inReach(findEntry(map, point)));
  return setUp.flatMap('sight', ends, POINT_EFFORT, (end, index) => {
    if (query.tried?.[index] === false) return [];
    const outline = outerCentres(map, query, index, setUp, entriesAt);
    const edges =
      map.rule === 'centers' || !query.sight ? [] : shadowEdges(map, query, query.sight, index, setUp, entriesAt);
    return inReach(end).concat(outline, edges);
  });
}

type EntriesAt = (points: Point[]) => Entry[];

/** The entries at the edge of what a goal sees: cell centres that have it in sight, beside a centre that has not. */
function outerCentres(map: AgentMap, query: Query, index: number, setUp: SetUp, entriesAt: EntriesAt): Entry[] {
  const { x, y } = query.goals[index];
  const { walls } = map.space;
  const [left, top] = [x, y].map((middle) => Math.max(0, Math.floor(middle - query.within)));
  const right = Math.min(walls.width - 1, Math.floor(x + query.within));
  const bottom = Math.min(walls.height - 1, Math.floor(y + query.within));
  const across = Math.max(0, right - left + 1);
  const rows = Array.from({ length: Math.max(0, bottom - top + 1) }, (_, row) => top + row);
  const inSight = setUp.flatMap('rows', rows, across * POINT_EFFORT, (row) => [
    new Uint8Array(across).map(
      (_, at) => +(!walls.bit(left + at, row) && hasInSight(map, query, index, { x: left + at + 0.5, y: row + 0.5 })),
    ),
  ]);
  // A cell beside a wall counts too, since the free space may be in several parts.
  return setUp.flatMap('outline', inSight, 16 * across, (line, row) => {
    const centres: Point[] = [];
    for (let at = 0; at < across; at++) {
      if (!line[at]) continue;
      const isSurrounded = line[at - 1] && line[at + 1] && inSight[row - 1]?.[at] && inSight[row + 1]?.[at];
      if (!isSurrounded) centres.push({ x: left + at + 0.5, y: top + row + 0.5 });
    }
    return entriesAt(centres);
  });
}

/** The entries along the edge of each shadow, from the corner that casts it for as long as the goal stays in sight. */
function shadowEdges(
  map: AgentMap,
  query: Query,
  sight: Grid,
  index: number,
  setUp: SetUp,
  entriesAt: EntriesAt,
): Entry[] {
  const goal = query.goals[index];
  const { x, y } = sight[STATE].transform.toCells(query.given[index]);
  const reach = query.range / sight.cellSize;
  // Only a corner that the goal's line of sight grazes casts a shadow.
  const corners = cornersIn(sight[STATE].cells.walls, x - reach, y - reach, x + reach, y + reach).filter(
    (corner) => (corner.x - x) * corner.towardsX * (corner.y - y) * corner.towardsY <= 0,
  );
  return setUp.flatMap('shadows', corners, 16 * POINT_EFFORT, (corner) => {
    const from = map.toSpace(sight[STATE].transform.toWorld(corner.x, corner.y));
    const gap = distance(goal, from);
    const points: Point[] = [];
    for (let along = gap; gap > 0; along += STEP) {
      const point = lerp(goal, from, along / gap);
      if (!hasInSight(map, query, index, point)) break;
      points.push(point);
    }
    return entriesAt(points);
  });
}

/** Cuts a path, in place, where it first has a goal in range and in sight. */
export function cutInSight(map: AgentMap, query: Query, points: Point[]): void {
  for (let index = 1; index < points.length; index++) {
    const a = points[index - 1];
    const b = points[index];
    const length = distance(a, b);
    const isInSight = (along: number): boolean => goalInSight(map, query, lerp(a, b, along / length)) >= 0;
    let hidden = 0;
    let seen = STEP;
    while (seen < length && !isInSight(seen)) {
      hidden = seen;
      seen += STEP;
    }
    if (seen >= length && goalInSight(map, query, b) < 0) continue;
    for (seen = Math.min(seen, length); seen - hidden > PRECISION;) {
      const middle = (hidden + seen) / 2;
      if (isInSight(middle)) seen = middle;
      else hidden = middle;
    }
    points.splice(index, Infinity, seen < length ? lerp(a, b, seen / length) : b);
  }
}
