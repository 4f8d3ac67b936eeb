// Under 'centers' a path may turn at any centre, and nothing marks out the useful ones. So every pair is tried.
import type { Lattice } from '../../geometry/lattice.ts';
import { sees } from '../../geometry/sight.ts';
import { norm } from '../../grid/point.ts';
import { TIE } from '../../search/frontier.ts';
import type { LatticeSearch, LatticeSettings, Strategy } from '../lattice/search.ts';

/** The most free cells that a map may have, since the work grows with the square of their number. */
export const MOST_CENTRES = 4096;

export const ALL_CENTRES: LatticeSettings = {
  weight: 1,
  tieBreak: 'larger-g',
  farVertices: (lattice, { x, y }) =>
    allVertices(lattice).filter((vertex) => sees(lattice.space, x, y, lattice.x(vertex), lattice.y(vertex))),
  strategy: tryEveryCentre,
};

function tryEveryCentre(search: LatticeSearch): Strategy {
  const { frontier, lattice } = search;
  const centres = allVertices(lattice);
  return {
    expand(node) {
      const x = search.x(node);
      const y = search.y(node);
      search.offerSteps(node, x, y, search.listJoined(node, 0, false));
      for (const centre of node < lattice.size ? centres : []) {
        const toX = lattice.x(centre);
        const toY = lattice.y(centre);
        const g = frontier.g[node] + norm(toX - x, toY - y);
        if (g >= frontier.costTo(centre) - TIE) continue;
        if (search.lineCost(node, toX, toY) < Infinity) search.offer(centre, toX, toY, node, g);
      }
    },
  };
}

function allVertices(lattice: Lattice): number[] {
  const vertices: number[] = [];
  for (let row = 0; row < lattice.down; row++) {
    for (let col = 0; col < lattice.across; col++)
      if (lattice.vertexAt(col, row) >= 0) vertices.push(row * lattice.across + col);
  }
  return vertices;
}
