import type { AgentMap } from '../../geometry/agent-map.ts';
import { SAME_SUMMIT } from '../../geometry/disc/passage-graph.ts';
import { findEntry, movesStraight } from '../../geometry/endpoint.ts';
import type { Entry } from '../../geometry/free-space.ts';
import type { Pacer } from '../../grid/layer.ts';
import type { LinkData } from '../../grid/link.ts';
import { distance, type Point } from '../../grid/point.ts';
import type { Regions } from '../../grid/regions.ts';
import { TIE } from '../../search/frontier.ts';
import { GoalSet } from '../goal-set.ts';

/** Each link costs this much more in a search, so that one which saves nothing is not taken. */
const TOLL = 8 * TIE;
/** What it takes to place a link's ends, in cell visits. */
const LINK_EFFORT = 256;

/** One end of a link: as the caller gave it, and as a place to plan to or from. */
export interface LinkEnd {
  readonly given: Point;
  readonly entry: Entry;
  readonly place: GoalSet;
  readonly region: Region;
}

/** A link in one direction. */
export interface Hop {
  readonly link: LinkData;
  readonly from: LinkEnd;
  readonly to: LinkEnd;
  readonly cost: number;
}

/** Stands for a connected region. Two entries are connected on foot if they have the same. */
export type Region = object;

/** The links that one planner's agent can take, for one version of the grid, and what its searches have learnt of them. */
export class Links {
  readonly version: number;
  readonly hops: Hop[] = [];
  /** An end in each of a disc's pockets, which have no way out on foot. */
  readonly pockets: Entry[] = [];
  private readonly map: AgentMap;
  private readonly regions: Regions;
  private placed = 0;
  private readonly byRegion = { from: new Map<Region, number[]>(), to: new Map<Region, number[]>() };
  private readonly kept = new Map<object, unknown>();

  constructor(map: AgentMap, regions: Regions) {
    this.map = map;
    this.regions = regions;
    this.version = map.version;
  }

  /** Finds the hops, and goes on where a checkpoint stopped it. An agent that walks at any angle skips those whose own line it can walk for as little. */
  place(pacer: Pacer, walksStraight: boolean): this {
    const { map } = this;
    for (const { links } = map.cells; this.placed < links.length; this.placed++) {
      pacer.checkpoint(LINK_EFFORT);
      const link = links[this.placed];
      const [from, to] = [link.from, link.to].map((given) => {
        const entry = findEntry(map, map.toSpace(given));
        if (entry?.isLone && this.regionOf(entry, pacer) === entry) this.pockets.push(entry);
        return entry && { given, entry, place: new GoalSet([entry]), region: this.regionOf(entry, pacer) };
      });
      if (!from || !to) continue;
      const [a, b, cost] = [from.entry.endpoint, to.entry.endpoint, link.cost / map.costUnit + TOLL];
      if (walksStraight && distance(a, b) < cost && movesStraight(map, a, b) && map.price(a, b) < cost) continue;
      this.add({ link, from, to, cost });
      if (!link.oneWay) this.add({ link, from: to, to: from, cost });
    }
    return this;
  }

  /** What a router keeps for as long as these links hold. */
  keep<T>(key: object, make: () => T): T {
    if (!this.kept.has(key)) this.kept.set(key, make());
    return this.kept.get(key) as T;
  }

  regionOf(entry: Entry, pacer: Pacer): Region {
    if (entry.isLone) return this.pockets.find((other) => distance(other, entry) < SAME_SUMMIT) ?? entry;
    return entry.col < 0 ? (entry.gates as Region) : this.regions.regionOf(entry, pacer);
  }

  /** The numbers of the hops that have this end in a region. */
  hopsAt(end: 'from' | 'to', region: Region): readonly number[] {
    return this.byRegion[end].get(region) ?? [];
  }

  /** The regions that can be reached from one, with that one. */
  reachedFrom(region: Region): ReadonlySet<Region> {
    const reached = new Set([region]);
    for (const next of reached) for (const hop of this.hopsAt('from', next)) reached.add(this.hops[hop].to.region);
    return reached;
  }

  private add(hop: Hop): void {
    const number = this.hops.push(hop) - 1;
    for (const end of ['from', 'to'] as const)
      if (!this.byRegion[end].get(hop[end].region)?.push(number)) this.byRegion[end].set(hop[end].region, [number]);
  }
}

/** For a walk. Nothing but `hops` is read of links that have none. */
export const NO_LINKS = { hops: [] } as unknown as Links;
