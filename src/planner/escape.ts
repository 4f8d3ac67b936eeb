// The option `escape`: where an agent that stands in an illegal place may begin instead.
import { type Entry, entryAt, EPSILON, type FreePoint, type FreeSpace, nearestInCell } from '../geometry/free-space.ts';
import { nearestFreePoints } from '../geometry/nearest.ts';
import { seesOutOfWall } from '../geometry/sight.ts';
import type { AgentMap } from '../geometry/agent-map.ts';
import { clamp, distance, gapSquared, lerp, type Point, TOLERANCE } from '../grid/point.ts';
import type { SetUp } from '../search/set-up.ts';
import { findEntry, movesStraight, onGrid } from '../geometry/endpoint.ts';
import { nearestTightPlaces, SQUARE } from '../geometry/disc/tight-places.ts';

/** In cells. A hop that is at most this much longer than the shortest counts as equally good. */
const AS_GOOD = 0.25;
/** In cells: the length of a trial step. It is far longer than a rounding error, and far shorter than a cell. */
const PROBE = 2e-3;
/** What it takes to try every hop into one square, in cell visits. */
const SQUARE_EFFORT = 8192;

/**
 * The ends of the shortest hops out of an illegal place, the very shortest first.
 * A hop is the straight move to a legal point. It may leave a wall, but never enters one.
 * If several sides of the wall are about equally near, there is one hop for each.
 */
export function escapesFrom(map: AgentMap, point: Point, limit: number, setUp: SetUp): Entry[] {
  const bare: FreeSpace = { walls: map.cells.walls, inflation: 0, shift: 0, squeeze: map.space.squeeze };
  const accept = (to: Point): boolean => seesOutOfWall(bare, onGrid(map, point), onGrid(map, to));
  const lengthOf = ({ endpoint }: Entry): number => distance(endpoint, point);
  const reachAfter = (hops: readonly Entry[], reach: number): number =>
    hops.reduce((least, hop) => Math.min(least, lengthOf(hop) + AS_GOOD), reach);

  // Nearly every hop is short, and is found in one step.
  const near = Math.min(limit, SQUARE);
  const free = nearestFreePoints(map.space, point, near, { accept, slack: AS_GOOD }).map(entryAt);
  let hops = [...free, ...nearestTightPlaces(map, point, reachAfter(free, near), { accept, slack: AS_GOOD })];
  if (reachAfter(hops, limit) > near) {
    // Otherwise the map is searched in rings of squares round the point, so that the work can pause between squares.
    const hopsInto = (square: Point, reach: number): Entry[] => [
      ...freePointsIn(map.space, square, point)
        .filter((to) => distance(to, point) <= reach + EPSILON && accept(to))
        .map(entryAt),
      ...nearestTightPlaces(map, point, reach, { accept, slack: AS_GOOD, square }),
    ];
    const rings = Array.from({ length: Math.max(map.cells.width, map.cells.height) / SQUARE + 2 }, (_, ring) => ring);
    hops = setUp.flatMap<number, Entry>('rings', rings, 0, (ring, _, earlier) => {
      const reach = reachAfter(earlier, limit);
      const squares = (ring - 2) * SQUARE > reach ? [] : squaresOfRing(map, point, ring, reach);
      return setUp.flatMap('squares', squares, SQUARE_EFFORT, (square) => hopsInto(square, reach));
    });
  }
  hops.sort((a, b) => lengthOf(a) - lengthOf(b));

  const kept: Entry[] = [];
  for (const hop of hops) {
    if (lengthOf(hop) > lengthOf(hops[0]) + AS_GOOD) break;
    // Each cell along a wall has a nearest point. All but one of them are only a slanted hop to the same side.
    const isSlanted = map.rule !== 'centers' && canMoveCloser(map, hop.endpoint, point);
    const repeats = ({ endpoint }: Entry): boolean =>
      distance(endpoint, hop.endpoint) <= TOLERANCE || (isSlanted && movesStraight(map, hop.endpoint, endpoint));
    if (!kept.some(repeats)) kept.push(hop);
  }
  return kept;
}

/**
 * The squares of one ring round a point, each given by its least corner. Ring 0 is the square nearest to the point.
 * Squares that are off the map or out of reach are left out.
 */
function squaresOfRing({ cells: { width, height } }: AgentMap, point: Point, ring: number, reach: number): Point[] {
  const middleX = clamp(point.x, 0, width) & -SQUARE;
  const middleY = clamp(point.y, 0, height) & -SQUARE;
  const side = ring * SQUARE;
  const squares: Point[] = [];
  for (let dy = -side; dy <= side; dy += SQUARE) {
    for (let dx = -side; dx <= side; dx += Math.abs(dy) === side ? SQUARE : 2 * side) {
      const x = middleX + dx;
      const y = middleY + dy;
      const isOnMap = x >= 0 && y >= 0 && x < width && y < height;
      if (isOnMap && Math.sqrt(gapSquared(point, x, y, SQUARE)) <= reach + 1) squares.push({ x, y });
    }
  }
  return squares;
}

/** For each free cell of a square, its nearest points to a target. */
function freePointsIn(space: FreeSpace, square: Point, target: Point): FreePoint[] {
  const points: FreePoint[] = [];
  for (let row = square.y; row < square.y + SQUARE; row++)
    for (let col = square.x; col < square.x + SQUARE; col++)
      if (!space.walls.isWall(col, row)) points.push(...nearestInCell(space, col, row, target));
  return points;
}

/** Can the agent get nearer to the target by a tiny step, either straight at it or along one axis? */
function canMoveCloser(map: AgentMap, from: Point, target: Point): boolean {
  const steps = [
    lerp(from, target, PROBE / distance(from, target)),
    { x: from.x + PROBE * Math.sign(target.x - from.x), y: from.y },
    { x: from.x, y: from.y + PROBE * Math.sign(target.y - from.y) },
  ];
  return steps.some(
    (to) => distance(to, target) < distance(from, target) && findEntry(map, to) && movesStraight(map, from, to),
  );
}
