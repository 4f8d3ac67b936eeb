import type { AgentMap } from '../../geometry/agent-map.ts';
import { countFree } from '../../grid/bit-grid.ts';
import { checkOptions } from '../../grid/check.ts';
import type { PathAlgorithm, Solver } from '../algorithm.ts';
import { LatticeSolver } from '../lattice/solver.ts';
import { ALL_CENTRES, MOST_CENTRES } from './centres.ts';
import { CORNER_GRAPH } from './router.ts';

/** The true shortest path, from A* over the corners of walls. What each corner sees is scanned once and kept. */
export function visibilityGraph(options: Record<string, never> = {}): PathAlgorithm {
  checkOptions('visibilityGraph', options, []);
  return {
    ...CORNER_GRAPH,
    supports: { ...CORNER_GRAPH.supports, centers: true },
    mostCenters: MOST_CENTRES,
    solver: (map) => (map.rule === 'centers' ? centreSolver(map) : CORNER_GRAPH.solver(map)),
  };
}

function centreSolver(map: AgentMap): Solver {
  const solver = new LatticeSolver(map, ALL_CENTRES);
  const checked = (): LatticeSolver => {
    const free = countFree(map.space.walls);
    if (free <= MOST_CENTRES) return solver;
    const fix = `Use thetaStar(), or the rule 'touch'.`;
    throw new RangeError(
      `Under the rule 'centers', visibility-graph takes up to ${MOST_CENTRES} free cells, but the grid has ${free}. ${fix}`,
    );
  };
  checked();
  return { solve: (...query) => checked().solve(...query), flood: (...query) => checked().flood(...query) };
}
