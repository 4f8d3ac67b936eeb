import { aStar, dijkstra, smoothedAStar } from './a-star.ts';
import { acceleratedAStar } from './accelerated-a-star.ts';
import type { PathAlgorithm } from './algorithm.ts';
import { anya } from './anya.ts';
import { apThetaStar } from './ap-theta-star.ts';
import { breadthFirst } from './breadth-first.ts';
import { fieldDStar } from './field-d-star/index.ts';
import { jumpPoint } from './jump-point.ts';
import { lazyThetaStar } from './lazy-theta-star.ts';
import type { OrderOptions } from './options.ts';
import { portalGraph } from './portal-graph/index.ts';
import { strictThetaStar } from './strict-theta-star.ts';
import { thetaStar } from './theta-star/index.ts';
import { visibilityGraph } from './visibility-graph/index.ts';

/** Every factory, by the name that `Route.algorithm` reports. Importing it brings them all into a bundle. */
export const algorithms = {
  'visibility-graph': visibilityGraph,
  'portal-graph': portalGraph,
  theta: thetaStar,
  'lazy-theta': lazyThetaStar,
  'strict-theta': strictThetaStar,
  'recursive-strict-theta': (options?: OrderOptions): PathAlgorithm => strictThetaStar({ ...options, recursive: true }),
  'ap-theta': apThetaStar,
  'field-d': fieldDStar,
  'accelerated-astar': acceleratedAStar,
  anya,
  'astar-smoothed': smoothedAStar,
  astar: aStar,
  jps: jumpPoint,
  dijkstra,
  bfs: breadthFirst,
};

export type AlgorithmName = keyof typeof algorithms;
