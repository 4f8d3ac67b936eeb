// Pruned landmark labelling: Akiba, Iwata and Yoshida, SIGMOD 2013.
import { withRoom } from '../../grid/layer.ts';
import { TIE } from '../../search/frontier.ts';
import type { Index } from '../algorithm.ts';
import { orderHubs } from './hub-order.ts';
import type { Sweep } from './sweep.ts';

const BYTES_PER_ENTRY = 24;
/** Labels are seldom shorter than this, so a map with more corners than would fit is not even tried. */
const LIKELY_ENTRIES = 32;
/** Labels that grow past this mean length, as they do in noise, take longer to build and join than they are worth. */
const MOST_ENTRIES = 160;
/** The share of the progress bar that goes to choosing the order. */
const ORDER_SHARE = 0.3;

/** Builds the arrays of `HubLabels`, or gives up if they grow too large. */
export function buildHubLabels(sweep: Sweep, maxBytes: number, onProgress: (fraction: number) => void): Index | undefined {
  const { corners } = sweep.graph;
  const { count } = corners;
  const room = Math.min(count * MOST_ENTRIES, (maxBytes - 4 * (2 * count + 1)) / BYTES_PER_ENTRY);
  if (count * LIKELY_ENTRIES > room) return undefined;
  const order = orderHubs(sweep, (fraction) => {
    onProgress(ORDER_SHARE * fraction);
  });

  const entries = new Entries();
  /** For the pruning test: each corner's label so far, as hub, distance, hub, distance... */
  const labels = Array.from({ length: count }, (): number[] => []);
  const fromHub = new Float64Array(count).fill(Infinity);
  const newest = new Int32Array(count);
  const { search } = sweep;
  const { frontier } = search;

  for (const [rank, hub] of order.entries()) {
    const own = labels[hub];
    for (let at = 0; at < own.length; at += 2) fromHub[own[at]] = own[at + 1];
    newest[hub] = -1;
    sweep.run(hub, true, (corner) => {
      if (corner === hub) return true;
      const label = labels[corner];
      const distance = frontier.g[corner];
      // An earlier hub already covers this pair, and so every pair beyond it.
      if (fromHub[corner] <= distance + TIE) return false;
      for (let at = 0; at < label.length; at += 2) if (fromHub[label[at] | 0] + label[at + 1] <= distance + TIE) return false;
      label.push(hub, distance);
      // Walked towards the hub, the corner is wrapped the other way, and the bend is the reciprocal.
      newest[corner] = entries.add(search.turns[corner] ^ 1, hub, newest[frontier.parent[corner]], 1 / search.bends[corner], distance);
      return true;
    });
    for (let at = 0; at < own.length; at += 2) fromHub[own[at]] = Infinity;
    if (entries.count > room) return undefined;
    if (rank % 64 === 0) onProgress(ORDER_SHARE + (1 - ORDER_SHARE) * Math.sqrt(rank / order.length));
  }
  return { kind: 'hub-labels', arrays: entries.sorted(2 * count) };
}

/** Label entries in the order in which they were found. */
class Entries {
  count = 0;
  /** The turn, the hub and the next entry. */
  private links = new Int32Array(3 * 1024);
  /** The bend and the distance. */
  private measures = new Float64Array(2 * 1024);

  add(turn: number, hub: number, next: number, bend: number, distance: number): number {
    const links = (this.links = withRoom(this.links, 3 * this.count + 3));
    const measures = (this.measures = withRoom(this.measures, 2 * this.count + 2));
    links[3 * this.count] = turn;
    links[3 * this.count + 1] = hub;
    links[3 * this.count + 2] = next;
    measures[2 * this.count] = bend;
    measures[2 * this.count + 1] = distance;
    return this.count++;
  }

  /** Groups the entries by turn, and sorts each group by bend. */
  sorted(turns: number): Index['arrays'] {
    const { count, links, measures } = this;
    const starts = new Int32Array(turns + 1);
    for (let entry = 0; entry < count; entry++) starts[links[3 * entry] + 1]++;
    for (let turn = 0; turn < turns; turn++) starts[turn + 1] += starts[turn];
    const order = new Int32Array(count);
    const filled = starts.slice();
    for (let entry = 0; entry < count; entry++) {
      const turn = links[3 * entry];
      let at = filled[turn]++;
      for (; at > starts[turn] && measures[2 * order[at - 1]] > measures[2 * entry]; at--) order[at] = order[at - 1];
      order[at] = entry;
    }
    const placeOf = new Int32Array(count);
    for (let at = 0; at < count; at++) placeOf[order[at]] = at;

    const [hubs, bends, distances, ways] = [new Int32Array(count), new Float32Array(count), new Float64Array(count), new Int32Array(2 * count)];
    for (let at = 0; at < count; at++) {
      const entry = order[at];
      const next = links[3 * entry + 2];
      hubs[at] = links[3 * entry + 1];
      // Rounded down, since an entry too many does no harm and one too few does.
      bends[at] = measures[2 * entry] * (1 - 2 ** -22);
      distances[at] = measures[2 * entry + 1];
      ways[2 * at] = links[3 * entry] >> 1;
      ways[2 * at + 1] = next < 0 ? -1 : placeOf[next];
    }
    return [starts, hubs, bends, distances, ways];
  }
}
