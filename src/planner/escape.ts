// The option `escape`: where an agent that stands in an illegal place may begin instead.
import { type Entry, entryAt, type FreeSpace } from '../geometry/free-space.ts';
import { nearestFreePoints } from '../geometry/nearest.ts';
import { seesOutOfWall } from '../geometry/sight.ts';
import type { AgentMap } from '../geometry/agent-map.ts';
import { distance, lerp, type Point, TOLERANCE } from '../grid/point.ts';
import { findEntry, movesStraight, onGrid } from './endpoint.ts';
import { nearestTightPlaces } from './tight-places.ts';

/** Hops that are this much longer than the shortest, in cells, are as good as it. */
const AS_GOOD = 0.25;
/** A step that is long beside rounding errors and short beside a cell. */
const PROBE = 2e-3;

/**
 * The ends of the shortest hops out of an illegal place, the very shortest first: one for each side of the
 * wall that the agent is about equally near to. A hop may leave a wall, but enters none.
 */
export function escapesFrom(map: AgentMap, point: Point, limit: number): Entry[] {
  const bare: FreeSpace = { walls: map.cells.walls, inflation: 0, shift: 0, squeeze: map.space.squeeze };
  const canHop = (to: Point): boolean => seesOutOfWall(bare, onGrid(map, point), onGrid(map, to));
  const lengthOf = ({ endpoint }: Entry): number => distance(endpoint, point);
  const free = nearestFreePoints(map.space, point, limit, { accept: canHop, slack: AS_GOOD }).map(entryAt);
  const reach = free.reduce((least, hop) => Math.min(least, lengthOf(hop) + AS_GOOD), limit);
  const hops = [...free, ...nearestTightPlaces(map, point, reach, { accept: canHop, slack: AS_GOOD })];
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
