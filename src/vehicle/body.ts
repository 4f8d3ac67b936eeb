// A vehicle's shape, in the forms that the searches need. Lengths are in cells, and x is forwards.
//
//        ,-----,---,-----.
//       / +---/-----\---+ \        The cover is a row of circles that together hold the body. Where each has room to spare,
//      |  |  |  o    |  |  |       so has the body. The core is the largest circle inside it. Where that does not fit,
//       \ +---\-----/---+ /        neither does the body.
//        `-----`---'-----'
import { directionOf } from '../geometry/angles.ts';
import { distance, lerp, norm, type Point, TOLERANCE } from '../grid/point.ts';
import { boundsOf, type Circle, edgesOf, inset, largestCircleIn } from './footprint.ts';

/** More circles would follow a long, thin body more closely, and take longer to test than that saves. */
const MOST_CIRCLES = 8;
/**
 * A body may stand against a wall, so its sweep is tested with an outline that is this much smaller. It is more than the
 * overlap that a standing body is allowed, and so a sweep always begins clear.
 */
const SLACK = 3 * TOLERANCE;
/** A disc that is smaller than this would be lost in the slack. */
const LEAST_RADIUS = 10 * TOLERANCE;
const DISC_CORNERS = 32;

export interface Body {
  /** A disc has no corners. Its radius is that of its core. */
  readonly corners: readonly Point[];
  /** The same, less the slack. */
  readonly sweptCorners: readonly Point[];
  readonly sweptRadius: number;
  readonly cover: readonly Circle[];
  readonly core: Circle;
  /** The corners of the box round it. */
  readonly least: Point;
  readonly most: Point;
  /** How far it reaches from its origin. */
  readonly reach: number;
}

export function discBody(given: number): Body {
  const radius = Math.max(given, LEAST_RADIUS);
  const core = { x: 0, y: 0, radius };
  const least = { x: -radius, y: -radius };
  const most = { x: radius, y: radius };
  return {
    corners: [],
    sweptCorners: [],
    sweptRadius: radius - SLACK,
    cover: [core],
    core,
    least,
    most,
    reach: radius,
  };
}

export function polygonBody(corners: readonly Point[]): Body {
  const { least, most } = boundsOf(corners);
  return {
    corners,
    sweptCorners: inset(corners, SLACK),
    sweptRadius: 0,
    cover: coverOf(least, most),
    core: largestCircleIn(corners),
    least,
    most,
    reach: Math.max(...corners.map(({ x, y }) => norm(x, y))),
  };
}

/**
 * Cuts a box across its longer side, and puts a circle round each slice.
 * A slice is at most two thirds as long as it is wide, unless that would take too many.
 */
function coverOf(least: Point, most: Point): Circle[] {
  const length = most.x - least.x;
  const width = most.y - least.y;
  const [long, short] = length > width ? [length, width] : [width, length];
  const count = Math.min(MOST_CIRCLES, Math.ceil((1.5 * long) / short));
  const middle = lerp(least, most, 0.5);
  const radius = norm(long / count, short) / 2;
  return Array.from({ length: count }, (_, index) => {
    const { x, y } = lerp(least, most, (index + 0.5) / count);
    return length > width ? { x, y: middle.y, radius } : { x: middle.x, y, radius };
  });
}

/** Circles that touch the outline from inside, at most `spacing` apart along it. A polygon's have no radius. */
export function feelersOf({ corners, core }: Body, spacing: number): Circle[] {
  if (corners.length === 0) return [core];
  return edgesOf(corners).flatMap(([from, to]) => {
    const count = Math.ceil(distance(from, to) / spacing);
    return Array.from({ length: count }, (_, index) => {
      const { x, y } = lerp(from, to, index / count);
      return { x, y, radius: 0 };
    });
  });
}

/** For pictures. A disc becomes a polygon. */
export function outlineOf({ corners, core }: Body): readonly Point[] {
  if (corners.length > 0) return corners;
  return Array.from({ length: DISC_CORNERS }, (_, index) => {
    const { x, y } = directionOf((2 * Math.PI * index) / DISC_CORNERS);
    return { x: core.radius * x, y: core.radius * y };
  });
}
