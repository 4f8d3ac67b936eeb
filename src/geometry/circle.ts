// The circle of a query's `within`: a path ends where it first gets inside.
import { distance, lerp, type Point, snap } from '../grid/point.ts';
import { EPSILON, type FreeSpace, locate, type FreePoint } from './free-space.ts';

/** In cells: a step that is just long enough to cross the edge of the free space. */
const PROBE = 1e-7;

/** Where the straight line from `point` to the centre meets the circle, or `point` if it lies inside. */
export function towardsCentre(point: Point, centre: Point, radius: number): Point {
  const gap = distance(point, centre);
  if (gap <= radius) return point;
  // A path may end here, so it is judged where it will lie when the caller hands it back.
  const { x, y } = lerp(centre, point, radius / gap);
  return { x: snap(x), y: snap(y) };
}

/**
 * The points at which the circle meets the edge of the free space.
 * A shortest path into the circle either ends on one of them, or heads straight for the centre.
 */
export function rimPoints(space: FreeSpace, centre: Point, radius: number): FreePoint[] {
  const { walls, inflation } = space;
  const spots: FreePoint[] = [];
  for (const upright of [true, false]) {
    const middle = upright ? centre.x : centre.y;
    const lastLine = Math.min(upright ? walls.width : walls.height, middle + radius + 1);
    for (let line = Math.max(0, Math.floor(middle - radius)); line <= lastLine; line++) {
      // The free space's edge lies `inflation` off a grid line, with the wall towards `side`.
      for (const side of [-1, 1]) {
        const across = line - side * inflation;
        const squared = radius * radius - (across - middle) * (across - middle);
        if (squared < -EPSILON) continue;
        for (const sign of [-1, 1]) {
          const along = (upright ? centre.y : centre.x) + sign * Math.sqrt(Math.max(0, squared));
          const [x, y] = upright ? [across, along] : [along, across];
          const located = locate(space, x, y);
          const beyond = across + side * PROBE;
          const isFloor = (offset: number): boolean =>
            !!(upright ? locate(space, beyond, along + offset) : locate(space, along + offset, beyond));
          if (located && !(isFloor(-PROBE) && isFloor(PROBE))) spots.push(located);
        }
      }
    }
  }
  return spots;
}

/** The fraction of the way from `a`, which lies outside, to `b` at which the circle is entered, or Infinity. */
function entersAt(a: Point, b: Point, centre: Point, radius: number): number {
  const length = distance(a, b);
  const along = ((centre.x - a.x) * (b.x - a.x) + (centre.y - a.y) * (b.y - a.y)) / length;
  const across = ((centre.x - a.x) * (b.y - a.y) - (centre.y - a.y) * (b.x - a.x)) / length;
  const entry = (along - Math.sqrt(radius * radius - across * across)) / length;
  return entry >= 0 && entry <= 1 ? entry : Infinity;
}

/**
 * Cuts a path, in place, where it first comes into range of a centre.
 * Returns that centre, or nothing if it never does.
 */
export function cutInRange(points: Point[], centres: readonly Point[], range: number): Point | undefined {
  for (let index = 1; index < points.length; index++) {
    const a = points[index - 1];
    const b = points[index];
    let share = Infinity;
    let first: Point | undefined;
    for (const centre of centres) {
      const entry = entersAt(a, b, centre, range);
      if (entry < share) {
        share = entry;
        first = centre;
      }
    }
    if (!first) continue;
    points.length = index;
    if (index === 1 || share * distance(a, b) > EPSILON)
      points.push((1 - share) * distance(a, b) > EPSILON ? lerp(a, b, share) : b);
    return first;
  }
  return undefined;
}

/** Visits each cell of a map that a circle overlaps. Coordinates are those of the grid. */
export function forCellsInCircle(
  { width, height }: { width: number; height: number },
  { x, y }: Point,
  radius: number,
  visit: (col: number, row: number) => void,
): void {
  for (let row = Math.max(0, Math.floor(y - radius)); row < Math.min(height, y + radius); row++) {
    const gap = Math.max(0, row - y, y - row - 1);
    const halfChord = Math.sqrt(Math.max(0, radius * radius - gap * gap));
    for (let col = Math.max(0, Math.floor(x - halfChord)); col < Math.min(width, x + halfChord); col++) visit(col, row);
  }
}
