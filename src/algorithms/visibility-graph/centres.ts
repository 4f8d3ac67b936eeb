// Under 'centers' a path may turn at any centre, and nothing marks out the useful ones. So every pair is tried.
import { norm } from '../../grid/point.ts';
import { TIE } from '../../search/frontier.ts';
import { allVertices } from '../lattice/endpoints.ts';
import type { LatticeSearch, LatticeSettings, Strategy } from '../lattice/search.ts';

export const MOST_CENTRES = 4096;

export const ALL_CENTRES: LatticeSettings = {
  weight: 1,
  tieBreak: 'larger-g',
  neighbors: 8,
  joinsFar: true,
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
