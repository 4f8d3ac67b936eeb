// Landmark distances along the lattice's steps, for Theta* with costs. The bound is consistent on those steps,
// and that is all that Theta* needs in order to be no dearer than grid A*.
import type { AgentMap } from '../../geometry/agent-map.ts';
import { SearchContext } from '../../search/best-first.ts';
import type { Index, IndexData, Indexing } from '../algorithm.ts';
import { buildLandmarks, LandmarkBound, landmarksThatFit, roundingOf, seedInLargestPart } from '../landmarks.ts';
import { allVertices } from './endpoints.ts';
import { gridSteps } from './grid-steps.ts';
import { type Guide, LatticeScratch, LatticeSearch, type LatticeSettings } from './search.ts';
import { LatticeSolver } from './solver.ts';

const KIND = 'lattice-landmarks';
/** Each takes four bytes a cell, so a dozen fit the default limit on a map of 1,024². */
const WANTED = 12;
/** Grid paths are a few percent dearer than any-angle ones. Trusting only this share of their cost keeps Theta* looking for short cuts. */
const TRUST = 0.97;

export function latticeLandmarks(settings: LatticeSettings): Indexing {
  return { build, load: (map, data) => load(map, settings, data) };
}

function load(
  map: AgentMap,
  settings: LatticeSettings,
  { kind, arrays: [table, rounding] }: IndexData,
): Index | undefined {
  const { size } = map.useLattice();
  if (kind !== KIND || !(table instanceof Float32Array) || table.length % size !== 0) return undefined;
  // No step costs less than 1, so this also makes up for the table's rounding.
  const trust = Math.min(TRUST, 1 / (1 + rounding[0]));
  const makeGuide = (search: LatticeSearch, ends: number[]): Guide => {
    const bound = new LandmarkBound(table, table.length / size);
    for (const end of ends) {
      for (const vertex of end < size ? [end] : (search.links.get(end) ?? []))
        if (vertex < size) bound.addExit(vertex, map.price(search.point(vertex), search.point(end)));
    }
    return (vertex) => trust * bound.from(vertex);
  };
  const solver = new LatticeSolver(map, settings);
  return { accepts: () => true, solve: (start, goals, context) => solver.solve(start, goals, context, makeGuide) };
}

function build(map: AgentMap, maxBytes: number, onProgress: (fraction: number) => void): IndexData | undefined {
  const lattice = map.useLattice();
  const count = landmarksThatFit(lattice.size, WANTED, maxBytes - Float64Array.BYTES_PER_ELEMENT);
  // On even ground a guide would make paths longer, which preparing must not.
  const vertices = map.terrain && count > 0 ? allVertices(lattice) : [];
  if (vertices.length === 0) return undefined;
  const scratch = new LatticeScratch(lattice.size);
  const settings: LatticeSettings = { weight: 0, tieBreak: 'smaller-g', neighbors: 8, strategy: gridSteps };
  const measure = (from: number): ((vertex: number) => number) => {
    const search = new LatticeSearch(map, settings, scratch, new SearchContext());
    const [{ frontier }, strategy] = [search, gridSteps(search)];
    frontier.open(from, from, 0, 0);
    while (frontier.size > 0) strategy.expand(frontier.pop());
    return (vertex) => frontier.costTo(vertex);
  };
  const table = buildLandmarks(lattice.size, count, seedInLargestPart(vertices, measure), measure, onProgress);
  return { kind: KIND, arrays: [table, Float64Array.of(roundingOf(table))] };
}
