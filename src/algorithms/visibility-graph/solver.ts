import type { AgentMap } from '../../geometry/agent-map.ts';
import type { Box } from '../../grid/point.ts';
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
  const newGraph = (): CornerGraph => new CornerGraph(map.useRuns(), map.passages?.graph);
  let graph = newGraph();
  // Searches under way keep the graph that they began with. Their answers are checked when they end.
  const invalidate = (box: Box): void => {
    graph.invalidate(box);
    if (graph.editCount > EDITS_PER_GRAPH) graph = newGraph();
  };
  map.addLayer({ invalidate, passagesChanged: invalidate });
  return {
    solve: (...query) => searchCorners(map, graph, query),
    withLinks: (links) => new CornerLinks(map, graph, links),
    flood: (goals, limit, context) => new CornerFlood(graph, goals, limit, context),
  };
}
