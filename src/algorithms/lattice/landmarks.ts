import { locate, type FreePoint } from '../../geometry/free-space.ts';
import type { AgentMap } from '../../geometry/agent-map.ts';
import { bestFirst, SearchContext } from '../../search/best-first.ts';
import { finish, Meter } from '../../search/budget.ts';
import { type IndexData, NO_INDEX } from '../algorithm.ts';
import { buildLandmarks, LandmarkBound, landmarksThatFit, roundingOf } from '../landmarks.ts';
import { gridSteps } from './grid-steps.ts';
import { type Guide, LatticeScratch, LatticeSearch, type LatticeSettings } from './search.ts';

const WANTED = 12;
/**
 * Grid paths are a few percent dearer than any-angle ones. Taking this share of their cost keeps Theta*
 * looking for short cuts.
 */
const TRUST = 0.97;
const SEED_SAMPLES = 64;

/**
 * Landmark distances along the lattice's steps. The bound is consistent on those steps, and that is all
 * that Theta* needs in order to be no dearer than grid A*.
 */
export class LatticeLandmarks {
  readonly version: number;
  private readonly table: Float32Array;
  private readonly count: number;
  private readonly trust: number;

  private constructor(map: AgentMap, table: Float32Array, rounding: number) {
    this.version = map.version;
    this.table = table;
    this.count = table.length / map.lattice.size;
    // No step costs less than 1, so this also makes up for the table's rounding.
    this.trust = Math.min(TRUST, 1 / (1 + rounding));
  }

  static from(map: AgentMap, { kind, arrays: [table, rounding] }: IndexData): LatticeLandmarks | undefined {
    const fits = kind === 'lattice-landmarks' && table instanceof Float32Array && table.length % map.lattice.size === 0;
    return fits ? new LatticeLandmarks(map, table, rounding[0]) : undefined;
  }

  guide(search: LatticeSearch, ends: number[]): Guide {
    const bound = new LandmarkBound(this.table, this.count);
    for (const end of ends) {
      for (const vertex of end < search.lattice.size ? [end] : (search.links.get(end) ?? [])) {
        if (vertex < search.lattice.size)
          bound.addExit(vertex, search.map.price(search.point(vertex), search.point(end)));
      }
    }
    return (vertex) => this.trust * bound.from(vertex);
  }
}

export function buildLatticeLandmarks(
  map: AgentMap,
  maxBytes: number,
  onProgress: (fraction: number) => void,
): IndexData {
  const { size } = map.lattice;
  const count = landmarksThatFit(size, WANTED, maxBytes - Float64Array.BYTES_PER_ELEMENT);
  const seed = vertexInLargestRegion(map);
  if (count < 1 || seed < 0) return NO_INDEX;
  const scratch = new LatticeScratch(size);
  const settings: LatticeSettings = { weight: 0, tieBreak: 'smaller-g', neighbors: 8, strategy: gridSteps };
  const measure = (from: number): ((vertex: number) => number) => {
    const search = new LatticeSearch(map, settings, scratch, new SearchContext());
    const strategy = gridSteps(search);
    search.frontier.open(from, from, 0, 0);
    const visit = (node: number): boolean => {
      strategy.expand(node);
      return false;
    };
    finish(bestFirst(search.frontier, visit, search.context));
    return (vertex) => search.frontier.costTo(vertex);
  };
  const table = buildLandmarks(size, count, seed, measure, onProgress);
  return { kind: 'lattice-landmarks', arrays: [table, Float64Array.of(roundingOf(table))] };
}

function vertexInLargestRegion(map: AgentMap): number {
  const { lattice, space } = map;
  const spots: FreePoint[] = [];
  for (let sample = 0; sample < SEED_SAMPLES; sample++) {
    let vertex = Math.floor((sample / SEED_SAMPLES) * lattice.size + sample * 0.618 * lattice.across) % lattice.size;
    while (vertex < lattice.size && lattice.vertexOn({ x: lattice.x(vertex), y: lattice.y(vertex) }) < 0) vertex++;
    const located = vertex < lattice.size && locate(space, lattice.x(vertex), lattice.y(vertex));
    if (located) spots.push(located);
  }
  const meter = new Meter();
  const votes = spots.map((located) => spots.filter((other) => map.regions.connected(located, other, meter)).length);
  return spots.length > 0 ? lattice.vertexOn(spots[votes.indexOf(Math.max(...votes))]) : -1;
}
