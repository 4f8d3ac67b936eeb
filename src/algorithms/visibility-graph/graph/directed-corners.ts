// A path can wrap round a corner in two ways. Each is a *directed corner*, numbered 2 × corner + way.
//
//        way 0: it leaves along the wall's level face        way 1: it leaves along the upright face
//
//                    .-' out                                    in ..__
//                 .-'                                                  ''--..
//               c#########                                       #########c
//              / #########                                       ######### \
//          in /                                                  #########  \ out
//
// A line's *slope* is the tangent of its angle with that face. The path is taut, and so can be part of a
// shortest one, only if it goes out with a smaller slope than it came in with.
import { cornerLine, wallSideX, wallSideY } from '../../../geometry/corner-keys.ts';
import type { ConeWatcher, Scan } from '../../../geometry/scan.ts';
import { type Point, TOLERANCE } from '../../../grid/point.ts';
import type { Corners } from './corners.ts';

/** Slopes within this factor differ only by rounding. */
export const ALL_BUT = 1 - 2 ** -46;

export function slopeAt(directed: number, dx: number, dy: number): number {
  return Math.abs(directed & 1 ? dx / dy : dy / dx);
}

/** The slope with which the line from a point comes in. */
export function slopeFrom(corners: Corners, directed: number, { x, y }: Point): number {
  return slopeAt(directed, corners.positions[directed & ~1] - x, corners.positions[directed | 1] - y);
}

/** The slope with which the edge to `target` goes out. */
export function slopeOut({ positions }: Corners, directed: number, target: number): number {
  const dx = positions[target & ~1] - positions[directed & ~1];
  return slopeAt(directed, dx, positions[target | 1] - positions[directed | 1]);
}

/** The sign of x in which a path leaves. */
export function leavesTowardsX({ keys }: Corners, directed: number): number {
  return wallSideX(keys[directed >> 1]) * (directed & 1 ? -1 : 1);
}

/** The sign of y in which a path leaves. */
export function leavesTowardsY({ keys }: Corners, directed: number): number {
  return wallSideY(keys[directed >> 1]) * (directed & 1 ? 1 : -1);
}

/** Does a point lie where a path that comes in with this slope could go next? The way there may be blocked. */
export function canTurnTo(corners: Corners, directed: number, slope: number, { x, y }: Point): boolean {
  const dx = x - corners.positions[directed & ~1];
  const dy = y - corners.positions[directed | 1];
  return (
    dx * leavesTowardsX(corners, directed) >= -TOLERANCE &&
    dy * leavesTowardsY(corners, directed) >= -TOLERANCE &&
    slopeAt(directed, dx, dy) <= slope
  );
}

/** Begins a scan from a directed corner. For way 0, it takes in the ray along the level face. */
export function beginScan(scan: Scan, corners: Corners, directed: number): void {
  const x = corners.positions[directed & ~1];
  scan.clear(x, corners.positions[directed | 1]);
  if ((directed & 1) === 0)
    scan.ray(x, cornerLine(scan.runs, corners.keys[directed >> 1]), leavesTowardsX(corners, directed));
}

/** Scans the rays that go out with at most this slope. The level ray is left to `beginScan`. */
export function scanWedge(scan: Scan, corners: Corners, directed: number, slope: number, watch?: ConeWatcher): void {
  const x = corners.positions[directed & ~1];
  const y = corners.positions[directed | 1];
  // A cone's slopes are in x per unit of y, as those of way 1 are. So the slope of way 0 is inverted.
  const steep = directed & 1 ? 0 : 1 / slope;
  const flat = directed & 1 ? slope : Infinity;
  const isRight = leavesTowardsX(corners, directed) > 0;
  scan.cone(x, y, leavesTowardsY(corners, directed), isRight ? steep : -flat, isRight ? flat : -steep, watch);
}
