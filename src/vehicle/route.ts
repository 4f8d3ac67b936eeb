// From the legs of a trip, in cells, to the route that the caller gets.
import { turnBetween } from '../geometry/angles.ts';
import { SAME_PLACE } from '../geometry/curves.ts';
import { after, bendsAndCuspsOf, partsIn, type Pose, type Stance, type VehiclePose } from '../geometry/moves.ts';
import { distance, type Point } from '../grid/point.ts';
import { noPath, type NoPathReason, type Route, type Stats, statsOf } from '../planner/route.ts';
import { outlineOf } from './body.ts';
import type { Driver } from './driver.ts';
import type { Place, Query } from './options.ts';
import { type Leg, WIDEST_ARC } from './vehicle.ts';

const ALGORITHM = 'hybrid-astar';
/**
 * In cells and in radians: poses that are nearer than this are one, since rounding hides which way leads from one to
 * the other.
 */
export const SAME_POSE = 1e-7;

/**
 * Between two poses of its `path`, the vehicle drives one line, or one arc of at most 5°. `length` and `cost` are measured
 * along those. `turns` counts the bends, however many poses each has.
 */
export type VehicleRoute = Route<VehiclePose> & {
  /** It is never `'partial'`. */
  status: 'found' | 'no-path';
  /** How often it changes between forwards and backwards. */
  cusps: number;
  /** The vehicle's outline, for pictures. */
  footprint: Point[];
};

/** A trip that has been found. */
export interface Drive {
  readonly legs: readonly Leg[];
  readonly goalIndex: number;
}

export function noRoute(driver: Driver, reason: NoPathReason, stats: Stats): VehicleRoute {
  return { ...noPath<VehiclePose>(reason, ALGORITHM, stats), cusps: 0, footprint: footprintOf(driver) };
}

export function routeOf(driver: Driver, { legs, goalIndex }: Drive, query: Query, stats: Stats): VehicleRoute {
  const { transform } = driver.grid;
  const { cellSize } = transform;
  const inWorld = ({ x, y, yaw }: Stance, reverse: boolean): VehiclePose => {
    const point = transform.toWorld(x, y);
    return { x: point.x, y: point.y, yaw: turnBetween(0, yaw + transform.rotation), reverse };
  };
  const isAt = (pose: Pose, place: Place): boolean => distance(pose, place) < 4 * SAME_PLACE * cellSize;
  const faces = (pose: Pose, { yaw }: Place): boolean =>
    yaw !== undefined && Math.abs(turnBetween(yaw % (2 * Math.PI), pose.yaw)) < SAME_POSE;
  /** Where only rounding parts a pose from the one that the caller gave, it takes that one's numbers. */
  const snap = (pose: Pose, place: Place): void => {
    if (isAt(pose, place)) Object.assign(pose, { x: place.x, y: place.y });
    if (faces(pose, place)) pose.yaw = place.yaw as number;
  };

  const path = [inWorld(legs[0].start.stance, false)];
  const ends: number[] = [];
  const totals = { length: 0, cost: 0 };
  for (const { start, moves } of legs) {
    let from = start.stance;
    for (const move of moves) {
      if (Math.abs(move.length) + Math.abs(move.turn) > SAME_POSE) {
        const parts = partsIn(move, Infinity, WIDEST_ARC);
        for (let part = 1; part <= parts; part++) path.push(inWorld(after(from, move, part / parts), move.length < 0));
      }
      totals.length += cellSize * Math.abs(move.length);
      totals.cost += cellSize * driver.tariff.costOf(from, move);
      from = after(from, move);
    }
    ends.push(path.length - 1);
  }
  // These are counted before any end is moved, so that a turn on the spot is still on one spot.
  const counts = bendsAndCuspsOf(path);
  const places = [...(query.via ?? []), query.goals[goalIndex]];
  for (const [index, place] of places.entries()) snap(path[ends[index]], place);
  snap(path[0], query.start);
  path[0].reverse = path.at(1)?.reverse ?? false;
  return {
    status: 'found',
    goalIndex,
    path,
    ...totals,
    ...counts,
    links: [],
    ...(query.via && { stops: ends.slice(0, -1) }),
    footprint: footprintOf(driver),
    algorithm: ALGORITHM,
    stats: statsOf(stats),
  };
}

function footprintOf({ vehicle, grid }: Driver): Point[] {
  const { cellSize } = grid.transform;
  return outlineOf(vehicle.body).map(({ x, y }) => ({ x: x * cellSize, y: y * cellSize }));
}
