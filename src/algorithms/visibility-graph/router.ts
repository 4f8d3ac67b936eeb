import type { AgentMap } from '../../geometry/agent-map.ts';
import { aimIntoRange } from '../../geometry/disc/round-corners.ts';
import { withLeads } from '../../geometry/endpoint.ts';
import { mapped, type Task } from '../../search/budget.ts';
import { ScratchPool } from '../../search/scratch-pool.ts';
import type { Flood, Job, Leg, PathAlgorithm, Router } from '../algorithm.ts';
import { ANY_QUERY, supporting } from '../algorithm.ts';
import type { GoalSet } from '../goal-set.ts';
import type { RoughLeg } from '../graph/search.ts';
import { byLegs } from '../links/by-legs.ts';
import { aimedAtMiddle } from '../open-circle.ts';
import { CornerFlow } from './flow.ts';
import type { CornerGraph } from './graph/corner-graph.ts';
import { graphOf } from './graph/index.ts';
import { CORNER_INDEXING, CornerIndex } from './indexes/index.ts';
import { type CornerGuide, CornerSearch } from './search.ts';

/** Corners that edits removed keep their numbers. After this many edits the graph starts afresh, which frees them. */
const EDITS_PER_GRAPH = 4096;

/** The visibility graph without `'centers'`, which is all that the default planner brings into a bundle. */
export const CORNER_GRAPH: PathAlgorithm = {
  name: 'visibility-graph',
  options: {},
  supports: supporting(...ANY_QUERY, 'prepare'),
  paths: 'shortest',
  indexing: CORNER_INDEXING,
  solver: cornerRouterOf,
};

const makeRouter = (map: AgentMap): CornerRouter => new CornerRouter(map);

export function cornerRouterOf(map: AgentMap): Router {
  return map.shared(makeRouter);
}

class CornerRouter implements Router {
  private readonly map: AgentMap;
  private readonly searches = new ScratchPool(() => new CornerSearch(this.map));
  private graph: CornerGraph;
  private editsAtBirth: number;

  constructor(map: AgentMap) {
    this.map = map;
    this.graph = graphOf(map);
    this.editsAtBirth = this.graph.cache.history.count;
  }

  *route(given: Job): Task<Leg[] | undefined> {
    const graph = this.current();
    const job = aimedAtMiddle(this.map, given);
    const { index, goals, links } = job;
    if (index instanceof CornerIndex && index.accepts(goals, links.hops.length)) {
      if (links.hops.length > 0)
        return yield* byLegs(this.map, job, index, (walk) => mapped(this.route(walk), (legs) => legs?.[0].points));
      const leg = index.labels
        ? index.labels.join(job)
        : (yield* this.search(index.graph, job, index.makeGuide()))?.[0];
      const legs = leg && [withItsLeads(leg)];
      // New walls make no path shorter.
      // So a path that was the shortest when the index was made is still the shortest, as long as it is clear.
      if (!legs || index.isStillClear(legs[0].points, graph)) return this.finished(graph, legs, goals);
    }
    return this.finished(graph, (yield* this.search(graph, job))?.map(withItsLeads), goals);
  }

  flood(job: Omit<Job, 'start'>): Flood<Leg[]> {
    const graph = this.current();
    const search = new CornerSearch(this.map).begin(graph, job.context).flood(job);
    const flow = new CornerFlow(this.map, search, job);
    const finish = (legs?: RoughLeg[]): Leg[] | undefined => this.finished(graph, legs?.map(withItsLeads), job.goals);
    return {
      complete: () => flow.growTo(Infinity),
      flow,
      solveFrom: (start) => mapped(search.solveFrom(start), finish),
    };
  }

  needsNoSearch({ index, goals, links }: Job): boolean {
    const hasLabels = index instanceof CornerIndex && index.labels && !index.changes.hasNewWalls;
    return !!hasLabels && index.accepts(goals, links.hops.length);
  }

  private *search(graph: CornerGraph, job: Job, guide?: CornerGuide): Task<RoughLeg[] | undefined> {
    const search = this.searches.take().begin(graph, job.context);
    try {
      return yield* search.search(job, guide);
    } finally {
      this.searches.giveBack(search);
    }
  }

  private finished(graph: CornerGraph, legs: Leg[] | undefined, { centres, range }: GoalSet): Leg[] | undefined {
    if (!this.map.disc) return legs;
    return legs?.map(({ points, hop }) => ({
      points: aimIntoRange(this.map, graph.pathOf(points), hop ? [] : centres, range),
      hop,
    }));
  }

  /**
   * The graph for a new search, which is replaced after many edits.
   * Searches under way keep the one they began with.
   */
  private current(): CornerGraph {
    const { count } = this.graph.cache.history;
    if (count - this.editsAtBirth > EDITS_PER_GRAPH) {
      this.graph = graphOf(this.map);
      this.editsAtBirth = count;
    }
    return this.graph;
  }
}

function withItsLeads({ start, points, goal, hop }: RoughLeg): Leg {
  return { points: withLeads(start, points, goal), hop };
}
