// Where a disc that is drawn towards a point can come to rest against the walls: on a corner, on a face, or wedged
// between two of those. The legal point that is nearest to any target is among these places.
import type { BitGrid } from '../../grid/bit-grid.ts';
import { type Box, distance, lerp, type Point } from '../../grid/point.ts';
import { cornersIn, isBeforeCorner } from './wall-corners.ts';

/** The places in a box that are at most `limit` from the target. Not all of them are legal. */
export function restsIn(walls: BitGrid, radius: number, box: Box, target: Point, limit: number): Point[] {
  const { left, top, right, bottom } = box;
  const rests: Point[] = [];
  const add = (x: number, y: number): void => {
    const isInBox = x >= left && x <= right && y >= top && y <= bottom;
    if (isInBox && distance({ x, y }, target) <= limit) rests.push({ x, y });
  };
  /** Adds a place that is `radius` from a grid line, if there is wall behind that line. */
  const addAtFace = (isLevel: boolean, along: number, line: number, side: number): void => {
    const behind = side > 0 ? line - 1 : line;
    const isFace = (at: number): boolean => (isLevel ? walls.isWall(at, behind) : walls.isWall(behind, at));
    if (!isFace(Math.floor(along)) && !isFace(Math.ceil(along) - 1)) return;
    if (isLevel) add(along, line + side * radius);
    else add(line + side * radius, along);
  };

  const corners = cornersIn(walls, left - radius, top - radius, right + radius, bottom + radius).filter(
    (corner) => distance(corner, target) <= limit + radius,
  );
  for (const [index, corner] of corners.entries()) {
    const gap = distance(corner, target);
    const pushed = lerp(corner, target, radius / gap);
    if (gap < radius) add(pushed.x, pushed.y);
    for (let next = index + 1; next < corners.length && corners[next].y <= corner.y + 2 * radius; next++) {
      const other = corners[next];
      const dx = other.x - corner.x;
      const dy = other.y - corner.y;
      const rise = Math.sqrt((radius * radius) / (dx * dx + dy * dy) - 0.25);
      for (const side of rise >= 0 ? [-rise, rise] : []) {
        const x = dx / 2 - side * dy;
        const y = dy / 2 + side * dx;
        if (isBeforeCorner(corner, x, y) && isBeforeCorner(other, x - dx, y - dy)) add(corner.x + x, corner.y + y);
      }
    }
    // Between this corner and a face.
    for (const isLevel of [false, true]) {
      const [along, across] = isLevel ? [corner.x, corner.y] : [corner.y, corner.x];
      const [forwards, outwards] = isLevel ? [corner.towardsX, corner.towardsY] : [corner.towardsY, corner.towardsX];
      for (let lines = -Math.floor(radius); lines <= 2 * radius; lines++) {
        // A face ahead of the corner looks back at it, and one behind looks the same way.
        for (const side of [-1, 1]) {
          const offset = lines + side * radius;
          if (offset < 0 || offset > radius) continue;
          const reach = Math.sqrt(radius * radius - offset * offset);
          addAtFace(isLevel, along + forwards * reach, across + outwards * lines, outwards * side);
        }
      }
    }
  }
  for (const side of [-1, 1]) {
    for (let line = Math.ceil(top - side * radius); line <= bottom - side * radius; line++)
      addAtFace(true, target.x, line, side);
    for (let line = Math.ceil(left - side * radius); line <= right - side * radius; line++) {
      addAtFace(false, target.y, line, side);
      // Between an upright face and a level one.
      const x = line + side * radius;
      for (const rise of [-1, 1]) {
        for (let level = Math.ceil(top - rise * radius); level <= bottom - rise * radius; level++)
          if (walls.isWall(side > 0 ? line - 1 : line, Math.floor(level + rise * radius)))
            addAtFace(true, x, level, rise);
      }
    }
  }
  return rests;
}
