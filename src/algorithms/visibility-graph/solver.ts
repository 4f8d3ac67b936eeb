import type { AgentMap } from '../../geometry/agent-map.ts';
import { ANY_QUERY, type PathAlgorithm, type Solver, supporting } from '../algorithm.ts';
import { CornerGraph } from './graph/corner-graph.ts';
import { CORNER_INDEXING } from './indexes/index.ts';
import { searchCorners } from './search/a-star.ts';
import { CornerFlood } from './search/flood.ts';
import { CornerLinks } from './search/links.ts';

/** Corners that edits removed keep their numbers. After this many edits the graph starts afresh, which frees them. */
const EDITS_PER_GRAPH = 4096;

/** The visibility graph without `'centers'`, which is all that the default planner brings into a bundle. */
export const CORNER_GRAPH: PathAlgorithm = {
  name: 'visibility-graph',
  options: {},
  supports: supporting(...ANY_QUERY, 'prepare'),
  paths: 'shortest',
  roundsCorners: true,
  indexing: CORNER_INDEXING,
  solver: (map) => map.shared(makeSolver),
};

function makeSolver(map: AgentMap): Solver {
  let graph = CornerGraph.of(map);
  let editsAtBirth = graph.cache.history.count;
  // Searches under way keep the graph that they began with.
  const current = (): CornerGraph => {
    const { count } = graph.cache.history;
    if (count - editsAtBirth > EDITS_PER_GRAPH) [graph, editsAtBirth] = [CornerGraph.of(map), count];
    return graph;
  };
  return {
    solve: (...query) => searchCorners(map, current(), query),
    withLinks: (links) => new CornerLinks(map, current(), links),
    flood: (goals, limit, context) => new CornerFlood(current(), goals, limit, context),
  };
}
