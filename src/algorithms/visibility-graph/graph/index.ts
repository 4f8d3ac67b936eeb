import type { AgentMap } from '../../../geometry/agent-map.ts';
import type { Disc } from '../../../geometry/disc/belt.ts';
import { Runs } from '../../../geometry/runs.ts';
import { CornerGraph } from './corner-graph.ts';
import { OutlineGraph } from './outline-graph.ts';
import { inflationFor, SquareGraph } from './square-graph.ts';
import { EditHistory } from './scan-records.ts';

const makeHistory = (map: AgentMap): EditHistory => map.addLayer(new EditHistory());
const runsOf = (map: AgentMap, inflation: number): Runs =>
  map.addLayer(new Runs({ walls: map.cells.walls, inflation, shift: 0, squeeze: false }));
const makeBareRuns = (map: AgentMap): Runs => runsOf(map, 0);
const makeSquareRuns = (map: AgentMap): Runs => runsOf(map, inflationFor(map.disc as Disc));

/** A new graph for this agent. */
export function graphOf(map: AgentMap, cacheLimit?: number): CornerGraph {
  const history = map.shared(makeHistory);
  if (!map.disc) return new CornerGraph(map.useRuns(), history, cacheLimit);
  if (map.disc.radius < 0.5) return new SquareGraph(map.shared(makeSquareRuns), history, map.disc, cacheLimit);
  return new OutlineGraph(map.shared(makeBareRuns), history, map.disc, map.space.shift, cacheLimit);
}
