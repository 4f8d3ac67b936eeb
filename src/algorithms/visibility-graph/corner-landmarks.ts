import { type Index, NO_INDEX } from '../algorithm.ts';
import { buildLandmarks, landmarksThatFit, roundingOf } from '../landmarks.ts';
import { FIRST_CORNER } from './corners.ts';
import { BEND_OUT, type CornerGraph } from './graph.ts';
import type { Sweep } from './sweep.ts';

const WANTED = 16;
const SEED_SAMPLES = 8;

/** What guides the search where hub labels would be too large. */
export interface CornerLandmarks {
  /** The distances are those of the graph itself, taut or not, so they obey the triangle inequality on its edges. */
  table: Float32Array;
  count: number;
  /** What the table's rounding may have added to a bound. */
  rounding: number;
  /** For each turn, the least bend of its edges. A path that comes in with no more than that is at a dead end. */
  leastBends: Float32Array;
}

export function readCornerLandmarks(
  { corners }: CornerGraph,
  { kind, arrays: [table, leastBends, rounding] }: Index,
): CornerLandmarks | undefined {
  const fits = kind === 'corner-landmarks' && table instanceof Float32Array && leastBends instanceof Float32Array;
  if (!fits || leastBends.length !== 2 * corners.count) return undefined;
  const count = table.length / corners.count;
  return Number.isInteger(count) ? { table, count, rounding: rounding[0], leastBends } : undefined;
}

export function buildCornerLandmarks(sweep: Sweep, maxBytes: number, onProgress: (fraction: number) => void): Index {
  const { graph, search } = sweep;
  const nodes = graph.corners.count;
  const leastBends = new Float32Array(2 * nodes);
  const count = landmarksThatFit(nodes, WANTED, maxBytes - leastBends.byteLength - Float64Array.BYTES_PER_ELEMENT);
  if (count < 1 || nodes === FIRST_CORNER) return NO_INDEX;
  let [seed, most] = [FIRST_CORNER, 0];
  for (const corner of graph.corners.sample(SEED_SAMPLES)) {
    if (2 * most >= nodes) break;
    let reached = 0;
    sweep.run(corner, false, () => ++reached > 0);
    if (reached > most) [seed, most] = [corner, reached];
  }
  const measure = (from: number): ((corner: number) => number) => {
    sweep.run(from, false, () => true);
    return (corner) => search.frontier.costTo(corner);
  };
  const table = buildLandmarks(nodes, count, seed, measure, onProgress);
  for (let turn = 2 * FIRST_CORNER; turn < 2 * nodes; turn++) {
    const first = graph.edgesOf(turn);
    const bend = first < graph.end ? graph.edges[first + BEND_OUT] : Infinity;
    // Never rounded up, which would lose paths.
    leastBends[turn] = Math.fround(bend) <= bend ? bend : bend * (1 - 2 ** -22);
  }
  return { kind: 'corner-landmarks', arrays: [table, leastBends, Float64Array.of(roundingOf(table))] };
}
