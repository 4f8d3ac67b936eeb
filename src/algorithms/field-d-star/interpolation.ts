import type { LatticeSearch } from '../lattice/search.ts';

/** The cost of a cell in the search's units, or Infinity for a wall. */
export function cellCost({ terrain, space, cheapest }: LatticeSearch, col: number, row: number): number {
  if (terrain) return terrain.costOf(col, row) / cheapest;
  return space.walls.bit(col, row) ? Infinity : 1;
}

/**
 * The paper's ComputeCost: the cheapest way from s to the edge s1-s2, along which g is taken to be linear.
 *
 *          s2        c is the cost of the cell that holds the triangle,
 *        / |         and b that of the cell across the edge from s to s1.
 *      / c |
 *     s----s1
 *        b
 */
export function triangleValue(g1: number, g2: number, c: number, b: number): number {
  const alongEdge = Math.min(b, c) + g1;
  if (c === Infinity || g2 === Infinity || g1 <= g2) return alongEdge;
  // One formula covers two of the paper's cases, and `fall` chooses between them:
  // - Cut across to the far edge, and meet it where the fall in g pays for the detour.
  // - Follow the cheap edge first, and then cut across to s2.
  const fall = Math.min(g1 - g2, b);
  return Math.min(alongEdge, fall * Math.SQRT2 >= c ? g2 + c * Math.SQRT2 : g2 + fall + Math.sqrt(c * c - fall * fall));
}

/**
 * The best point at which to meet an edge, as a fraction along it.
 *
 * The traveller stands level with the fraction `level`, at the distance `across` from the edge.
 * The cell between them costs `c`, and g changes by `rise` from one end of the edge to the other.
 */
export function bestCrossing(level: number, across: number, c: number, rise: number): number {
  if (Math.abs(rise) >= c) return rise > 0 ? 0 : 1;
  return level - (across * rise) / Math.sqrt(c * c - rise * rise);
}
