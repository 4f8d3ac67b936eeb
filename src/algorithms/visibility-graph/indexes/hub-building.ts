// Pruned landmark labelling: Akiba, Iwata and Yoshida, SIGMOD 2013.
import { TIE } from '../../../search/frontier.ts';
import type { IndexData } from '../../algorithm.ts';
import { GrowingLabels } from './growing-labels.ts';
import { orderHubs } from './hub-order.ts';
import type { CornerDijkstra } from './dijkstra.ts';

const BYTES_PER_ENTRY = 24;
/** Labels are seldom shorter than this, so a map with more corners than would fit is not even tried. */
const LIKELY_ENTRIES = 32;
/** Labels that grow past this mean length, as they do in noise, take longer to build and join than they are worth. */
const MOST_ENTRIES = 200;
/** The share of the progress bar that goes to choosing the order. */
const ORDER_SHARE = 0.2;

/** Builds the arrays of `HubLabels`, or gives up if they grow too large. */
export function buildHubLabels(
  dijkstra: CornerDijkstra,
  maxBytes: number,
  onProgress: (fraction: number) => void,
): IndexData | undefined {
  const { count } = dijkstra.graph.corners;
  const room = Math.floor(Math.min(count * MOST_ENTRIES, (maxBytes - 4 * (2 * count + 1)) / BYTES_PER_ENTRY));
  if (count * LIKELY_ENTRIES > room) return undefined;
  const order = orderHubs(dijkstra, (fraction) => {
    onProgress(ORDER_SHARE * fraction);
  });

  const labels = new GrowingLabels(count, room + count);
  /** For each corner of the sweep: at least how much longer the best way through an earlier hub is. */
  const leads = new Float64Array(count);
  const { search } = dijkstra;
  const { frontier } = search;
  let hub = 0;
  const label = (corner: number): boolean => {
    if (corner === hub) return true;
    const parent = frontier.parent[corner];
    const distance = frontier.g[corner];
    // An edge can cost a lead twice its length. While some is left there is no need to look, and an entry too many is harmless.
    leads[corner] = leads[parent] - 2 * (distance - frontier.g[parent]);
    if (leads[corner] <= TIE || labels.fromHub[corner] < Infinity)
      leads[corner] = labels.throughEarlierHub(corner, distance + TIE) - distance;
    // An earlier hub already covers this pair, and so every pair beyond it.
    if (leads[corner] <= 2 * TIE) return false;
    // Walked towards the hub, the corner is wrapped the other way, and the bend is the reciprocal.
    labels.add(search.directedCorners[corner] ^ 1, parent, 1 / search.slopes[corner], distance);
    return true;
  };

  for (let rank = 0; rank < order.length; rank++) {
    hub = order[rank];
    leads[hub] = 0;
    labels.standAt(hub);
    dijkstra.run(hub, true, label);
    if (labels.count > room) return undefined;
    if (rank % 64 === 0) onProgress(ORDER_SHARE + (1 - ORDER_SHARE) * Math.sqrt(rank / order.length));
  }
  return { kind: 'hub-labels', arrays: labels.finish() };
}
