// Pruned landmark labelling: Akiba, Iwata and Yoshida, SIGMOD 2013.
//
// Dijkstra's search runs from each corner in turn, the most important first, and gives every corner that it
// reaches an entry for that hub. It is pruned where an earlier hub already lies on a path that is as short:
//
//     hub ------- earlier hub ------- corner ------- beyond        no entry for `corner`, or for anything beyond it
//
// The invariant: after each hub, any two corners whose shortest path passes a hub so far share a hub on that path.
import { TIE } from '../../../search/frontier.ts';
import type { IndexData } from '../../algorithm.ts';
import { GrowingLabels } from './growing-labels.ts';
import { orderHubs } from './hub-order.ts';
import type { CornerDijkstra } from './dijkstra.ts';
import { buildSightLists, liveWedges } from '../graph/sight-lists.ts';
import { SearchContext } from '../../../search/best-first.ts';
import { runToEnd } from '../../../search/budget.ts';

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
  /**
   * For each corner reached: a lower bound on how much longer the way from the hub is, if it goes by an earlier hub.
   */
  const detours = new Float64Array(count);
  const { search } = dijkstra;
  const { frontier } = search;
  let hub = 0;
  const label = (corner: number): boolean => {
    if (corner === hub) return true;
    const parent = frontier.parent[corner];
    const distance = frontier.g[corner];
    // Along an edge, the direct way grows by the edge's length, and the way by an earlier hub can shrink by as much.
    // So the detour falls by at most twice that length. While the bound stays above 0, the costly join is skipped.
    detours[corner] = detours[parent] - 2 * (distance - frontier.g[parent]);
    if (detours[corner] <= TIE || labels.fromHub[corner] < Infinity)
      detours[corner] = labels.throughEarlierHub(corner, distance + TIE) - distance;
    // An earlier hub already covers this pair, and so every pair beyond it.
    if (detours[corner] <= 2 * TIE) return false;
    // Walked towards the hub, the corner is wrapped the other way, and its slope is measured from the other face.
    labels.add(search.directedCorners[corner] ^ 1, parent, 1 / search.slopes[corner], distance);
    return true;
  };

  for (let rank = 0; rank < order.length; rank++) {
    hub = order[rank];
    detours[hub] = 0;
    labels.standAt(hub);
    dijkstra.run(hub, true, label);
    if (labels.count > room) return undefined;
    if (rank % 64 === 0) onProgress(ORDER_SHARE + (1 - ORDER_SHARE) * Math.sqrt(rank / order.length));
  }
  const arrays = labels.finish();
  const spareBytes = arrays.reduce((spare, array) => spare - array.byteLength, maxBytes);
  const lists = buildSightLists(dijkstra.graph, spareBytes, liveWedges(dijkstra.graph), new SearchContext());
  return { kind: 'hub-labels', arrays: [...arrays, ...runToEnd(lists)] };
}
