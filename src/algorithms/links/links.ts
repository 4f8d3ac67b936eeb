import type { AgentMap } from '../../geometry/agent-map.ts';
import { SAME_SUMMIT } from '../../geometry/disc/passage-graph.ts';
import { arriving, findEntry, movesStraight } from '../../geometry/endpoint.ts';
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

/** Stands for a connected region. Two entries are connected on foot if they have the same object. */
export type Region = object;

/**
 * The links that one planner's agent can take, for one version of the grid, and what its searches have learnt of them.
 */
export class Links {
  readonly version: number;
  readonly hops: Hop[] = [];
  /** For a disc: one end of a link in each pocket that has any. A pocket is a place with no way out on foot. */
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

  /**
   * Finds the hops. If a checkpoint stops it, the next call goes on from there.
   * With `walksStraight`, for an agent that walks at any angle, a hop is skipped if walking its line costs no more.
   */
  place(pacer: Pacer, walksStraight: boolean): this {
    const { map } = this;
    for (const { links } = map.cells; this.placed < links.length; this.placed++) {
      pacer.checkpoint(LINK_EFFORT);
      const link = links[this.placed];
      const [from, to] = [link.from, link.to].map((given) => this.endsAt(given, pacer));
      if (!from || !to) continue;
      const cost = link.cost / map.costUnit + TOLL;
      const hops = [{ link, from: from.near, to: to.far, cost }];
      if (!link.oneWay) hops.push({ link, from: to.near, to: from.far, cost });
      for (const hop of hops) if (!walksStraight || !this.isAsCheapOnFoot(hop)) this.add(hop);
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

  /**
   * One end of a link: `near` as the agent comes to it, and `far` as it leaves it.
   * They differ only if the map has lanes.
   */
  private endsAt(given: Point, pacer: Pacer): { near: LinkEnd; far: LinkEnd } | undefined {
    const { map } = this;
    const entry = findEntry(map, map.toSpace(given));
    if (!entry) return undefined;
    const region = this.regionOf(entry, pacer);
    if (entry.isLone && region === entry) this.pockets.push(entry);
    const far = { given, entry, place: GoalSet.origin(entry), region };
    if (!map.cells.lanes) return { near: far, far };
    const goal = arriving(map, entry);
    return { near: { given, entry: goal, place: new GoalSet([goal]), region }, far };
  }

  private isAsCheapOnFoot({ from, to, cost }: Hop): boolean {
    const a = from.entry.endpoint;
    const b = to.entry.endpoint;
    return distance(a, b) < cost && movesStraight(this.map, a, b) && this.map.price(a, b) < cost;
  }

  private add(hop: Hop): void {
    const number = this.hops.push(hop) - 1;
    for (const end of ['from', 'to'] as const)
      if (!this.byRegion[end].get(hop[end].region)?.push(number)) this.byRegion[end].set(hop[end].region, [number]);
  }
}

/** The links of a job that is all on foot. When both these lists are empty, no other member of `Links` is read. */
export const NO_LINKS = { hops: [], pockets: [] } as unknown as Links;
