// What a caller may ask of a vehicle planner, and the checks on it.
import { checkPose, type Pose } from '../geometry/moves.ts';
import type { Margin } from '../geometry/wall-margin.ts';
import { checkArray, checkAtLeast, checkLimit, checkOptions, checkPoint, refuse } from '../grid/check.ts';
import type { Point } from '../grid/point.ts';
import { checkMargin } from '../planner/state.ts';
import { type Body, discBody, polygonBody } from './body.ts';
import { checkFootprint } from './footprint.ts';
import type { Vehicle } from './vehicle.ts';

/** In cells. Beyond these, rounding spoils the sweep. */
const LARGEST = 1e6;
const THINNEST = 1e-3;
const DEAREST_REVERSE = 1e6;
/** A stride is the larger of these shares of the turning radius and of the body's size, and at least a cell. */
const STRIDE_OF_RADIUS = 0.4;
const STRIDE_OF_SIZE = 0.25;
/** A goal with one of these is surely meant to have a heading, and must not be reached at any. */
const OTHER_NAMES_OF_YAW = ['theta', 'heading', 'orientation'];

export interface VehicleOptions {
  /**
   * The corners of the body, in world units, in order round it. It may be concave. As in Nav2, x is forwards, and the
   * origin is the point that never slips sideways, such as the middle of a car's rear axle.
   */
  footprint?: readonly Point[];
  /** In place of a footprint: the body is a disc round the origin. */
  radius?: number;
  /** The origin turns no tighter than this. With 0, the vehicle turns on the spot. */
  turnRadius: number;
  /** What a unit of length costs backwards, from 1 up. `true` means 2. By default it drives only forwards. */
  reverse?: boolean | number;
  /** Keeps the body off the walls, by making it dearer to drive where any part of it is within `distance` of one. */
  margin?: Margin;
}

/** A goal with no `yaw` is reached at any. Of several, the one that seems cheapest to reach wins. */
export type VehicleGoal = Pose | Point | readonly (Pose | Point)[];

export interface VehicleQueryOptions {
  /** The origin may end this far from the goal. Default 0. */
  within?: number;
  /** The heading may end this many radians from the goal's. Default 0. */
  yawWithin?: number;
  /** Poses or points to pass exactly on the way, in this order. The route's `stops` gives their indices in `path`. */
  via?: readonly (Pose | Point)[];
  /** If the body overlaps a wall at the start, begin up to this far away, at the same heading. */
  escape?: number;
  /** If the route that is found costs more, there is none, and the reason is `'too-far'`. */
  maxCost?: number;
}

/** A goal or a stop. */
export type Place = Point & { yaw?: number };

/** A query, checked and copied. It is in world units. */
export interface Query extends Required<Omit<VehicleQueryOptions, 'via'>> {
  readonly start: Pose;
  readonly goals: readonly Place[];
  /** Whether the goals were given as a list. */
  readonly isList: boolean;
  readonly via: readonly Place[] | undefined;
}

export function readVehicle(options: VehicleOptions, cellSize: number): Vehicle {
  checkOptions('VehiclePlanner', options, ['footprint', 'radius', 'turnRadius', 'reverse', 'margin']);
  const body = readBody(options, cellSize);
  const turnRadius = checkLength('turnRadius', options.turnRadius, cellSize);
  const margin = options.margin === undefined ? undefined : checkMargin(options.margin);
  const size = Math.max(body.most.x - body.least.x, body.most.y - body.least.y);
  return {
    body,
    turnRadius: turnRadius > 0 ? Math.max(turnRadius, THINNEST) : 0,
    stride: Math.max(STRIDE_OF_RADIUS * turnRadius, STRIDE_OF_SIZE * size, 1),
    reverse: readReverse(options.reverse),
    margin: margin && margin.cost > 1 ? { distance: margin.distance / cellSize, cost: margin.cost } : undefined,
  };
}

function readBody({ footprint, radius }: VehicleOptions, cellSize: number): Body {
  if ((footprint === undefined) === (radius === undefined))
    throw new TypeError('A vehicle needs either a footprint or a radius, and not both.');
  if (footprint === undefined) return discBody(checkLength('radius', radius as number, cellSize));
  const corners = checkFootprint(footprint).map(({ x, y }) => ({ x: x / cellSize, y: y / cellSize }));
  if (corners.some(({ x, y }) => Math.max(Math.abs(x), Math.abs(y)) > LARGEST))
    throw new RangeError(`The footprint must lie within ${LARGEST} cells of its origin.`);
  const body = polygonBody(corners);
  if (2 * body.core.radius < THINNEST)
    throw new RangeError(
      `The footprint has almost no area: it is nowhere ${THINNEST} of a cell wide. Is it in world units?`,
    );
  return body;
}

/** Returns it in cells. */
function checkLength(name: string, length: number, cellSize: number): number {
  const cells = checkAtLeast(name, length, 0) / cellSize;
  return cells <= LARGEST ? cells : refuse(name, `at most ${LARGEST} cells`, length);
}

function readReverse(reverse: boolean | number = false): number {
  if (typeof reverse === 'boolean') return reverse ? 2 : Infinity;
  const isFactor = typeof reverse === 'number' && reverse >= 1 && reverse <= DEAREST_REVERSE;
  return isFactor ? reverse : refuse('reverse', `true, false or a cost from 1 to ${DEAREST_REVERSE}`, reverse);
}

export function readQuery(start: Pose, goal: VehicleGoal, options: VehicleQueryOptions): Query {
  checkOptions(`A vehicle's query`, options, ['within', 'yawWithin', 'via', 'escape', 'maxCost']);
  const { within = 0, yawWithin = 0, via, escape = 0, maxCost = Infinity } = options;
  if (via !== undefined) checkArray('via', via, 'an array of poses or points');
  return {
    start: checkPose('start', start),
    goals: Array.isArray(goal) ? checkPlaces('goal', goal as Place[]) : [checkPlace('goal', goal as Place)],
    isList: Array.isArray(goal),
    via: via && checkPlaces('via', via),
    within: checkLimit('within', within),
    yawWithin: checkLimit('yawWithin', yawWithin),
    escape: checkLimit('escape', escape),
    maxCost: checkLimit('maxCost', maxCost),
  };
}

function checkPlace(name: string, place: Place): Place {
  const point = checkPoint(name, place);
  if (place.yaw !== undefined) return checkPose(name, place as Pose);
  const stray = OTHER_NAMES_OF_YAW.find((key) => key in place);
  if (stray)
    throw new TypeError(
      `${name} has ${stray} but no yaw. Give its heading as yaw, or leave ${stray} out if any will do.`,
    );
  return point;
}

function checkPlaces(name: string, places: readonly Place[]): Place[] {
  return Array.from(places, (place, index) => checkPlace(`${name}[${index}]`, place));
}
