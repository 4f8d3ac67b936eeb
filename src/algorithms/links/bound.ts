import { distance, norm } from '../../grid/point.ts';
import type { GoalSet } from '../goal-set.ts';
import type { Hop } from './links.ts';

export type Heuristic = Pick<GoalSet, 'lowerBound'>;

/**
 * The bound keeps at most this many short cuts.
 * To allow for those left out, it never rises above what the next one would give.
 */
const MOST_SHORT_CUTS = 32;
/** The search for short cuts also stops after about this many steps. */
const MOST_STEPS = 2 ** 16;

/**
 * The heuristic among links. A *short cut* is a link that costs less than the straight line between its ends.
 * The bound is the least cost of getting to a goal by straight lines and short cuts, as if there were no walls.
 * With no short cut, the goals are their own bound.
 * `ground` is what a unit of length costs, and the links' costs are divided by it.
 */
export function boundAmong(hops: readonly Hop[], goals: GoalSet, ground: number): Heuristic {
  const open: { x: number; y: number; hop: Hop; rest: number }[] = [];
  for (const hop of hops) {
    const { x, y } = hop.from.entry.endpoint;
    const to = hop.to.entry.endpoint;
    if (hop.cost / ground < distance({ x, y }, to))
      open.push({ x, y, hop, rest: hop.cost / ground + goals.lowerBound(to.x, to.y) });
  }
  /** Three numbers for each short cut that is kept: x and y of its near end, and the bound from there. */
  const kept: number[] = [];
  let ceiling = Infinity;
  const lowerBound = (x: number, y: number): number => {
    let least = Math.min(ceiling, goals.lowerBound(x, y));
    for (let at = 0; at < kept.length && kept[at + 2] < least; at += 3) {
      const dx = x - kept[at];
      const dy = y - kept[at + 1];
      const room = least - kept[at + 2];
      if (dx * dx + dy * dy < room * room) least = norm(dx, dy) + kept[at + 2];
    }
    return least;
  };
  // Dijkstra's search from the goals. A short cut is kept only if it lowers the bound at its own near end.
  for (let taken = 0; open.length > 0 && ceiling === Infinity; taken++) {
    let best = 0;
    for (let at = 1; at < open.length; at++) if (open[at].rest < open[best].rest) best = at;
    const [near] = open.splice(best, 1);
    if (kept.length === 3 * MOST_SHORT_CUTS || taken * open.length > MOST_STEPS) ceiling = near.rest;
    if (near.rest >= lowerBound(near.x, near.y)) continue;
    kept.push(near.x, near.y, near.rest);
    for (const other of open) {
      const walk = distance(other.hop.to.entry.endpoint, near);
      other.rest = Math.min(other.rest, other.hop.cost / ground + walk + near.rest);
    }
  }
  return kept.length > 0 || ceiling < Infinity ? { lowerBound } : goals;
}
