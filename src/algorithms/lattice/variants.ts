// What the papers vary in a search over the lattice: its steps, and its heuristic. The default planner needs none of it.
import { AXIS_STEPS, type Lattice, STEP_X, STEP_Y } from '../../geometry/lattice.ts';
import { sees } from '../../geometry/sight.ts';
import type { GoalSet } from '../goal-set.ts';
import type { LatticeSearch } from './search.ts';

/** The most by which the octile distance exceeds the straight one, as a factor: 1 / cos 22.5°. */
const OCTILE_EXCESS = 1.0824;
/** The octile distance of a last leg to a point between vertices exceeds its length by less than this. */
const LAST_LEG_EXCESS = 0.1;

export const fourMoves = (lattice: Lattice, vertex: number): number => lattice.moves(vertex) & AXIS_STEPS;

export function sixteenMoves(lattice: Lattice, vertex: number): number {
  const x = lattice.x(vertex);
  const y = lattice.y(vertex);
  let moves = lattice.moves(vertex);
  for (let step = 8; step < 16; step++) {
    const to = { x: x + STEP_X[step], y: y + STEP_Y[step] };
    if (lattice.vertexOn(to) >= 0 && sees(lattice.space, x, y, to.x, to.y)) moves |= 1 << step;
  }
  return moves;
}

/** The octile distance to the goals. No path in the eight grid directions is shorter. */
export function octileDistance(search: LatticeSearch, { boxes, range }: GoalSet, x: number, y: number): number {
  let least = Infinity;
  for (let at = 0; at < boxes.length; at += 4) {
    const dx = Math.max(0, boxes[at] - x, x - boxes[at + 2]);
    const dy = Math.max(0, boxes[at + 1] - y, y - boxes[at + 3]);
    least = Math.min(least, dx > dy ? dx + (Math.SQRT2 - 1) * dy : dy + (Math.SQRT2 - 1) * dx);
  }
  return Math.max(0, least - range * OCTILE_EXCESS - (search.endsOffLattice ? LAST_LEG_EXCESS : 0));
}
