// Field D*: Ferguson and Stentz, Journal of Field Robotics 23(2), 2006. As in the Theta* paper, it is driven
// by plain forward A* and does not replan.
import { STEP_X, STEP_Y } from '../../geometry/lattice.ts';
import { checkOptions } from '../../grid/check.ts';
import { COSTS, type PathAlgorithm, supporting } from '../algorithm.ts';
import type { LatticeSearch, Strategy } from '../lattice/search.ts';
import { latticeAlgorithm } from '../lattice/solver.ts';
import { extractPath } from './extraction.ts';
import { cellCost, triangleValue } from './interpolation.ts';

/** A* whose g-values are interpolated along cell edges, so that a path may cross an edge anywhere. It turns often. */
export function fieldDStar(options: Record<string, never> = {}): PathAlgorithm {
  checkOptions('fieldDStar', options, []);
  return latticeAlgorithm(
    { name: 'field-d', options, supports: supporting('field', ...COSTS), paths: 'any-angle' },
    { weight: 1, tieBreak: 'larger-g', strategy: interpolate },
  );
}

function interpolate(search: LatticeSearch): Strategy {
  const { frontier, lattice, near } = search;

  /**
   * The value of the vertex at (x, y) through the triangle between one of its axis steps and the diagonal beside it.
   */
  const throughTriangle = (vertex: number, x: number, y: number, axis: number, diagonal: number): number => {
    const otherDiagonal = (2 * axis - diagonal) & 7;
    const inside = cellCost(search, x + (STEP_X[diagonal] >> 1), y + (STEP_Y[diagonal] >> 1));
    const beside = cellCost(search, x + (STEP_X[otherDiagonal] >> 1), y + (STEP_Y[otherDiagonal] >> 1));
    const g = (step: number): number =>
      (lattice.moves(vertex) >> step) & 1 ? frontier.costTo(vertex + lattice.deltas[step]) : Infinity;
    return triangleValue(g(axis), g(diagonal), inside, beside);
  };

  return {
    expand(node) {
      const x = search.x(node);
      const y = search.y(node);
      for (let index = 0, count = search.neighbors(node, x, y); index < count; index++) {
        const neighbor = near.nodes[index];
        const toX = near.xs[index];
        const toY = near.ys[index];
        let g = frontier.g[node] + search.stepCost(x, y, index);
        if (node < lattice.size && neighbor < lattice.size) {
          // The neighbour has two triangles with the expanded vertex for a corner.
          let back = 0;
          while (STEP_X[back] !== x - toX || STEP_Y[back] !== y - toY) back++;
          for (let turn = -1; turn <= 1; turn += 2) {
            const next = (back + turn) & 7;
            const axis = back & 1 ? next : back;
            const diagonal = back & 1 ? back : next;
            g = Math.min(g, throughTriangle(neighbor, toX, toY, axis, diagonal));
          }
        }
        search.offer(neighbor, toX, toY, node, g);
      }
    },
    extractPath: (chain) => extractPath(search, chain),
  };
}
