// The polygon that a vehicle covers: checking it, and measuring it.
import { gapToSegment } from '../geometry/polyline.ts';
import { checkArray, checkPoint, refuse } from '../grid/check.ts';
import { distance, lerp, norm, type Point } from '../grid/point.ts';

/** Every pair of edges is tested for a crossing, and every edge is swept. */
const MOST_CORNERS = 256;
/** The search for the largest circle starts from a lattice with this many points a side. */
const SAMPLES = 12;

export interface Circle extends Point {
  readonly radius: number;
}

type Edge = readonly [from: Point, to: Point];

export function edgesOf(polygon: readonly Point[]): Edge[] {
  return polygon.map((point, index) => [point, polygon[(index + 1) % polygon.length]]);
}

/** Returns a copy with no point repeated, so the last point may be the first again. */
export function checkFootprint(footprint: readonly Point[]): Point[] {
  checkArray('footprint', footprint, 'an array of points, such as [{ x: 1, y: 0.5 }, …]');
  if (footprint.length > MOST_CORNERS) refuse(`The footprint's length`, `at most ${MOST_CORNERS}`, footprint.length);
  const given = Array.from(footprint, (point, index) => checkPoint(`footprint[${index}]`, point));
  const corners = edgesOf(given).flatMap(([from, to]) => (distance(from, to) > 0 ? [from] : []));
  const edges = edgesOf(corners);
  const size = edges.reduce((sum, edge) => sum + distance(...edge), 0);
  if (corners.every((corner) => Math.abs(sideOf(corner, edges[0])) <= 1e-12 * size * size))
    throw new RangeError('The footprint has no area. It needs three corners that are not in one line.');
  for (const [index, edge] of edges.entries()) {
    const crossed = edges.slice(index + 1).find((other) => meet(edge, other, 1e-12 * size));
    if (crossed)
      throw new RangeError(
        `The footprint crosses itself: its edge ${named(edge)} meets its edge ${named(crossed)}. List its corners in order round it.`,
      );
  }
  return corners;
}

function named([from, to]: Edge): string {
  return `from (${from.x}, ${from.y}) to (${to.x}, ${to.y})`;
}

/**
 * Twice the area of the triangle.
 * It is positive if the point lies on the edge's +y side, when the edge runs towards +x.
 */
function sideOf({ x, y }: Point, [from, to]: Edge): number {
  return (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x);
}

/** Do two edges cross or touch, other than at a corner that they share? */
function meet(one: Edge, other: Edge, rounding: number): boolean {
  const straddles = (a: Edge, b: Edge): boolean => sideOf(a[0], b) * sideOf(a[1], b) < 0;
  const endsOn = (a: Edge, b: Edge): boolean =>
    a.some((end) => !b.includes(end) && gapToSegment(end, ...b) <= rounding);
  return (straddles(one, other) && straddles(other, one)) || endsOn(one, other) || endsOn(other, one);
}

/** The polygon with every edge moved inwards by a distance, which must be small beside it. */
export function inset(polygon: readonly Point[], by: number): Point[] {
  const edges = edgesOf(polygon);
  const inwards = Math.sign(edges.reduce((sum, edge) => sum + sideOf(polygon[0], edge), 0));
  const normals = edges.map(([from, to]) => {
    const scale = inwards / distance(from, to);
    return { x: scale * (from.y - to.y), y: scale * (to.x - from.x) };
  });
  return polygon.map(({ x, y }, index) => {
    const before = normals.at(index - 1) as Point;
    const own = normals[index];
    const share = by / (1 + before.x * own.x + before.y * own.y);
    return { x: x + share * (before.x + own.x), y: y + share * (before.y + own.y) };
  });
}

export function boundsOf(points: readonly Point[]): { least: Point; most: Point } {
  const xs = points.map(({ x }) => x);
  const ys = points.map(({ y }) => y);
  return { least: { x: Math.min(...xs), y: Math.min(...ys) }, most: { x: Math.max(...xs), y: Math.max(...ys) } };
}

/**
 * A circle inside a polygon that is all but the largest.
 * Of those that are as large, it takes the nearest to the origin.
 */
export function largestCircleIn(polygon: readonly Point[]): Circle {
  const edges = edgesOf(polygon);
  const { least, most } = boundsOf(polygon);
  const circleAt = ({ x, y }: Point): Circle => ({ x, y, radius: depthOf({ x, y }, edges) });
  const bestOf = (circles: Circle[]): Circle => circles.reduce((a, b) => (meritOf(b) > meritOf(a) ? b : a));
  const lattice = Array.from({ length: SAMPLES * SAMPLES }, (_, index) => ({
    x: lerp(least, most, ((index % SAMPLES) + 0.5) / SAMPLES).x,
    y: lerp(least, most, (Math.floor(index / SAMPLES) + 0.5) / SAMPLES).y,
  }));
  // The lattice may miss a polygon of thin arms, but the middles of its edges cannot.
  let best = bestOf([...lattice, ...edges.map((edge) => lerp(...edge, 0.5))].map(circleAt));
  const size = distance(least, most);
  for (let step = size / SAMPLES; step > 1e-9 * size;) {
    const around = [-1, 0, 1].flatMap((dx) =>
      [-1, 0, 1].map((dy) => ({ x: best.x + step * dx, y: best.y + step * dy })),
    );
    const better = bestOf([best, ...around.map(circleAt)]);
    if (meritOf(better) < meritOf(best) + 1e-4 * step) step /= 2;
    best = better;
  }
  return best;
}

function meritOf({ x, y, radius }: Circle): number {
  return radius - 1e-3 * norm(x, y);
}

/** How far a point is from the nearest edge. It is negative outside the polygon. */
function depthOf(point: Point, edges: readonly Edge[]): number {
  const crossings = edges.filter((edge) => {
    const isRising = edge[1].y > point.y;
    return edge[0].y > point.y !== isRising && sideOf(point, edge) > 0 === isRising;
  });
  const gap = Math.min(...edges.map((edge) => gapToSegment(point, ...edge)));
  return crossings.length % 2 === 1 ? gap : -gap;
}
