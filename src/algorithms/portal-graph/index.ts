import { checkOptions } from '../../grid/check.ts';
import type { PathAlgorithm } from '../algorithm.ts';
import { PORTAL_GRAPH } from './router.ts';

/**
 * For ground with costs: A* over portals between blocks of cells, and then polishing.
 * Its paths are near the cheapest.
 */
export function portalGraph(options: Record<string, never> = {}): PathAlgorithm {
  checkOptions('portalGraph', options, []);
  return { ...PORTAL_GRAPH };
}
