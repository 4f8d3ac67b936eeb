// Where a vehicle's trip may begin and end.
import { NO_LINKS } from '../algorithms/links/links.ts';
import { directionOf, turnBetween } from '../geometry/angles.ts';
import { findEntry } from '../geometry/endpoint.ts';
import { carried, type Pose, type Stance, stanceAt } from '../geometry/moves.ts';
import { seesOutOfWall } from '../geometry/sight.ts';
import { norm, type Point, TOLERANCE } from '../grid/point.ts';
import { closestTo } from '../planner/goals.ts';
import { Reach } from '../planner/reach.ts';
import type { SearchContext } from '../search/best-first.ts';
import type { Task } from '../search/budget.ts';
import { whenBudgetAllows } from '../search/set-up.ts';
import type { Driver } from './driver.ts';
import type { Place } from './options.ts';
import { circleOfCore, samplesOf, type Target } from './targets.ts';
import type { Start } from './vehicle.ts';

/**
 * A goal is sampled at this many headings in a whole turn.
 * If the body fits at none of those, it is sampled at the finer number.
 */
const HEADINGS = 24;
const FINE_HEADINGS = 360;
/** A hop out of a wall is looked for on rings with this many points. */
const HOP_DIRECTIONS = 32;
/**
 * Hops that are this many cells longer than the shortest are tried too, since a body that lies against a wall may not
 * get away.
 */
const AS_GOOD = 1;
/** A hop counts as this many times its length, so that the shorter wins. */
const HOP_PRICE = 10;
/** Asking whether the core gets to one target takes about as long as this many visits to a cell. */
const TARGET_EFFORT = 1024;

/** From the world to the grid's cells. */
export function stanceOf({ grid: { transform } }: Driver, pose: Pose): Stance {
  // A yaw of many turns is first brought within one, so that it loses no digits.
  return stanceAt(transform.toCells(pose), turnBetween(transform.rotation, pose.yaw % (2 * Math.PI)));
}

export function isOutside({ map: { cells } }: Driver, { x, y }: Point, by = 0): boolean {
  return Math.max(-x, -y, x - cells.width, y - cells.height) > by + TOLERANCE;
}

/** No point of the map is further than this from a point. */
function acrossMapFrom({ map: { cells } }: Driver, { x, y }: Point): number {
  return norm(x, y) + cells.width + cells.height;
}

/**
 * The start itself if the body fits there.
 * Or else the nearest stances at which it does, and which no wall parts from it.
 */
export function* startsAt(driver: Driver, given: Stance, escape: number, context: SearchContext): Task<Start[]> {
  const { sweep, map, tariff, vehicle } = driver;
  if (sweep.fits(given)) return [{ stance: given, gear: 0, price: 0 }];
  const { core } = vehicle.body;
  const starts: Start[] = [];
  for (let hop = 0, limit = Math.min(escape, acrossMapFrom(driver, given)); hop < limit;) {
    // The rings are a quarter of a cell apart, and further out an eighth of their radius.
    hop = Math.min(limit, hop + Math.max(1 / 4, hop / 8));
    for (let index = 0; index < HOP_DIRECTIONS; index++) {
      const { x, y } = directionOf((2 * Math.PI * index) / HOP_DIRECTIONS);
      const stance = { ...given, x: given.x + hop * x, y: given.y + hop * y };
      if (!sweep.fits(stance) || !seesOutOfWall(map.space, carried(given, core), carried(stance, core))) continue;
      starts.push({ stance, gear: 0, price: HOP_PRICE * hop * tariff.leastRate });
      limit = Math.min(limit, hop + AS_GOOD);
    }
    if (context.mustPauseAfter(HOP_DIRECTIONS / 4)) yield;
  }
  return starts;
}

/** It has no samples if the body cannot stand there. One that has a range is left for the search to decide. */
export function* targetAt(
  driver: Driver,
  place: Place,
  within: number,
  yawWithin: number,
  context: SearchContext,
): Task<Target> {
  const { map, sweep, vehicle } = driver;
  const { x, y, yaw } = stanceOf(driver, { ...place, yaw: place.yaw ?? 0 });
  const takesAnyYaw = place.yaw === undefined || yawWithin >= Math.PI;
  // Both limits are made a hair less, so that rounding cannot leave an end outside them.
  const range = {
    x,
    y,
    // The samples then include the grid's own axes, along which most tight places lie.
    yaw: takesAnyYaw ? 0 : yaw,
    within: Math.max(0, Math.min(within / map.cellSize, acrossMapFrom(driver, { x, y })) - 4 * TOLERANCE),
    yawWithin: takesAnyYaw ? Math.PI : Math.max(0, yawWithin - 1e-8),
  };
  if (isOutside(driver, range, range.within + vehicle.body.reach)) return { ...range, samples: [] };
  if (range.within > 0) return { ...range, samples: samplesOf(range, HEADINGS) };
  const samples: Stance[] = [];
  for (const headings of [HEADINGS, FINE_HEADINGS]) {
    for (const stance of samples.length === 0 ? samplesOf(range, headings) : []) {
      if (sweep.fits(stance)) samples.push(stance);
      if (context.mustPauseAfter(1 / 2)) yield;
    }
  }
  return { ...range, samples };
}

/**
 * The targets that the vehicle's core could get to from any start, if it were a disc that turns as it likes and takes
 * no links.
 */
export function reachedByCore(
  driver: Driver,
  starts: readonly Start[],
  targets: readonly Target[],
  context: SearchContext,
): Task<Target[]> {
  const { core } = driver.vehicle.body;
  const { map, regions } = driver.coreKeeper;
  const inSpace = ({ x, y }: Point): Point => ({ x: x - map.space.shift, y: y - map.space.shift });
  return whenBudgetAllows(context, (setUp) =>
    setUp.flatMap('targets', targets, TARGET_EFFORT, (target) => {
      const circle = circleOfCore(target, core);
      const middle = findEntry(map, inSpace(circle));
      const isReached = starts.some(({ stance }) => {
        const entry = findEntry(map, inSpace(carried(stance, core)));
        const reach = entry && new Reach(entry, regions, NO_LINKS, setUp);
        return (
          reach && ((middle && reach.has(middle)) || closestTo(map, inSpace(circle), circle.radius, reach).length > 0)
        );
      });
      return isReached ? [target] : [];
    }),
  );
}
