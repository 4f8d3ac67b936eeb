// How fast a robot may drive. Its `speed` is a cap: on ground of cost c it drives at speed / max(1, c), at every point.
// A margin, a lane and cheap ground change which way it prefers, and never its speed.
// So a leg has two measures: its cost, by which ways are compared, and its "effort", the seconds it takes at speed 1.
import type { AgentMap } from '../geometry/agent-map.ts';
import { onGrid } from '../geometry/endpoint.ts';
import { distance, lerp, type Point, snap, TOLERANCE } from '../grid/point.ts';
import { crossings, freeCellsAt } from '../grid/walk.ts';
import type { TimedPoint } from './schedule.ts';

/** A length, in cells, that is put down to rounding: that of a tiny piece of a leg, or of a point's gap to a border. */
const ROUNDING = 1e-9;

/** A part of a straight leg that is driven at one speed. */
export interface Piece {
  /** Where it ends, as a share of the leg. */
  readonly end: number;
  /** The seconds that it takes at a `speed` of 1. */
  readonly effort: number;
}

export function effortOf(pieces: readonly Piece[]): number {
  return pieces.reduce((sum, { effort }) => sum + effort, 0);
}

/** Cuts a clear leg wherever the speed changes. Its ends are in the coordinates of the free space. */
export function piecesAlong(map: AgentMap, a: Point, b: Point): Piece[] {
  const { cheapest, dearest, walls } = map.cells;
  const length = distance(a, b);
  const inWorld = length * map.cellSize;
  if (dearest <= 1 || cheapest === dearest || length <= ROUNDING)
    return [{ end: 1, effort: inWorld * Math.max(1, cheapest) }];
  const from = onGrid(map, a);
  const to = onGrid(map, b);
  const cuts = crossings(walls, from, to);
  const runs: { start: number; slowness: number }[] = [];
  for (let cut = 1; cut < cuts.length; cut++) {
    if ((cuts[cut] - cuts[cut - 1]) * length < ROUNDING / 2) continue;
    const slowness = slownessAt(map, lerp(from, to, (cuts[cut - 1] + cuts[cut]) / 2));
    if (slowness !== runs.at(-1)?.slowness) runs.push({ start: runs.length > 0 ? cuts[cut - 1] : 0, slowness });
  }
  return runs.map(({ start, slowness }, index) => {
    const end = runs.at(index + 1)?.start ?? 1;
    return { end, effort: (end - start) * inWorld * slowness };
  });
}

/** The highest speed that is allowed at every point of a short leg. The leg's ends are in world units. */
export function topSpeedAlong(map: AgentMap, a: Point, b: Point, speed: number): number {
  const length = distance(a, b);
  const pieces = piecesAlong(map, map.toSpace(a), map.toSpace(b));
  const slownesses = pieces.map(
    ({ end, effort }, index) => effort / (length * (end - (pieces[index - 1]?.end ?? 0))) || 1,
  );
  return speed / Math.max(1, ...slownesses);
}

/** How many times slower than its `speed` a robot drives at a point. On a border the cheaper side counts. */
function slownessAt({ cells }: AgentMap, { x, y }: Point): number {
  const cellsWithin = (reach: number): ReturnType<typeof freeCellsAt> =>
    freeCellsAt(cells.walls, { x: snap(x, reach), y: snap(y, reach) });
  const under = cellsWithin(ROUNDING / 10);
  // A path may lie a little deep in a wall.
  const costs = (under.length > 0 ? under : cellsWithin(2 * TOLERANCE)).map(({ col, row }) => cells.costOf(col, row));
  return Math.max(1, Math.min(cells.dearest, ...costs));
}

/** The end of each piece of a leg that sets out at `departure`. */
export function pointsAlong(
  from: Point,
  to: Point,
  pieces: readonly Piece[],
  departure: number,
  speed: number,
): TimedPoint[] {
  let effort = 0;
  return pieces.map((piece) => {
    const { x, y } = piece.end < 1 ? lerp(from, to, piece.end) : to;
    effort += piece.effort;
    return { x, y, time: departure + effort / speed };
  });
}
