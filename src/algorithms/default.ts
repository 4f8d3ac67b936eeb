import type { AgentMap } from '../geometry/agent-map.ts';
import type { PathAlgorithm } from './algorithm.ts';
import { PORTAL_GRAPH } from './portal-graph/router.ts';
import { BASIC_SETTINGS, thetaStarWith } from './theta-star/basic.ts';
import { CORNER_GRAPH } from './visibility-graph/router.ts';

const THETA = thetaStarWith({}, BASIC_SETTINGS);

/** What a planner with no `algorithm` uses on the map as it is now. */
export function defaultAlgorithm(map: AgentMap): PathAlgorithm {
  if (map.rule === 'centers') return THETA;
  return map.terrain ? PORTAL_GRAPH : CORNER_GRAPH;
}
