// The default planner's engine for costs: a rough path over portals, which is then polished.
import type { AgentMap } from '../../geometry/agent-map.ts';
import type { Entry } from '../../geometry/free-space.ts';
import { lengthOf } from '../../geometry/polyline.ts';
import type { SearchContext } from '../../search/best-first.ts';
import type { Task } from '../../search/budget.ts';
import {
  ANY_QUERY,
  COSTS,
  type Index,
  type IndexData,
  type PathAlgorithm,
  type Solution,
  type Solver,
  supporting,
} from '../algorithm.ts';
import type { GoalSet } from '../goal-set.ts';
import { CORNER_INDEXING } from '../visibility-graph/indexes/index.ts';
import { CORNER_GRAPH } from '../visibility-graph/solver.ts';
import { PortalFlood } from './flood.ts';
import { PortalGraph } from './graph.ts';
import { buildPortalIndex, loadPortalIndex, PORTAL_ARRAYS } from './landmarks.ts';
import { insetPath } from './refinement/inset.ts';
import { refine } from './refinement/refine.ts';
import { type PortalGuide, searchPortals } from './search.ts';

const KIND = 'portal-landmarks';
/**
 * If no more than this share of the ground is dear, the shortest path is tried first. A path of a few hundred
 * cells then misses all patches more often than not.
 */
const NEARLY_EVEN = 0.01;
/** Landmarks need the way out of every goal's block before the search begins, so they take only this many goals. */
const MOST_GUIDED_GOALS = 16;

export const PORTAL_GRAPH: PathAlgorithm = {
  name: 'portal-graph',
  options: {},
  supports: supporting(...ANY_QUERY, ...COSTS, 'prepare'),
  paths: 'any-angle',
  roundsCorners: true,
  indexing: { build, load },
  solver(map) {
    const graph = map.shared(makeGraph);
    const corners = CORNER_GRAPH.solver(map);
    return {
      solve: (...query) => solve(graph, corners, query, undefined),
      flood: (...field) =>
        map.terrain ? new PortalFlood(graph, map.terrain, ...field) : (corners as Required<Solver>).flood(...field),
    };
  },
};

const makeGraph = (map: AgentMap): PortalGraph => map.addLayer(new PortalGraph(map));

function isNearlyEven({ cells, costReach }: AgentMap): boolean {
  return costReach === 0 && cells.cheapestCount >= (1 - NEARLY_EVEN) * cells.freeCount;
}

function* solve(
  graph: PortalGraph,
  corners: Solver,
  query: [Entry, GoalSet, SearchContext],
  guide: PortalGuide | undefined,
): Task<Solution | undefined> {
  const { map } = graph;
  const { terrain } = map;
  if (!terrain) return yield* corners.solve(...query);
  if (isNearlyEven(map)) {
    // No path is shorter, and no ground is cheaper. So if this one keeps to the cheapest ground, it is the answer.
    const shortest = yield* corners.solve(...query);
    if (!shortest) return undefined;
    if (map.pricePath(shortest.points) <= lengthOf(shortest.points) * (1 + 1e-12))
      return { points: insetPath(map, terrain, shortest.points), goal: shortest.goal };
  }
  const rough = yield* searchPortals(graph, terrain, query, guide);
  return yield* refine(map, terrain, rough, query);
}

/** On ground that is nearly even, the arrays of an index for the shortest paths follow, and its kind after a plus sign. */
function build(map: AgentMap, maxBytes: number, onProgress: (fraction: number) => void): IndexData | undefined {
  if (!map.terrain) return CORNER_INDEXING.build(map, maxBytes, onProgress);
  const share = isNearlyEven(map) ? 0.5 : 1;
  const arrays = buildPortalIndex(map, map.terrain, maxBytes, (fraction) => {
    onProgress(share * fraction);
  });
  if (!arrays) return undefined;
  const room = arrays.reduce((bytes, array) => bytes - array.byteLength, maxBytes);
  const rest = (fraction: number): void => {
    onProgress(share + (1 - share) * fraction);
  };
  const shortest = isNearlyEven(map) ? CORNER_INDEXING.build(map, room, rest) : undefined;
  return shortest
    ? { kind: `${KIND}+${shortest.kind}`, arrays: [...arrays, ...shortest.arrays] }
    : { kind: KIND, arrays };
}

function load(map: AgentMap, data: IndexData): Index | undefined {
  if (!map.terrain) return CORNER_INDEXING.load(map, data);
  const [kind, otherKind] = data.kind.split('+') as [string, string?];
  const portals = kind === KIND ? loadPortalIndex(map, map.terrain, data.arrays) : undefined;
  if (!portals) return undefined;
  const shortest =
    otherKind === undefined
      ? undefined
      : CORNER_INDEXING.load(map, { kind: otherKind, arrays: data.arrays.slice(PORTAL_ARRAYS) });
  return {
    accepts: () => true,
    solve(start, goals, context) {
      const corners = shortest?.accepts(goals) ? shortest : CORNER_GRAPH.solver(map);
      const isGuided =
        Math.max(goals.centres.length * (1 + goals.range / 4), goals.range > 0 ? 0 : goals.entries.length) <=
        MOST_GUIDED_GOALS;
      return solve(portals.graph, corners, [start, goals, context], isGuided ? portals.makeGuide() : undefined);
    },
  };
}
