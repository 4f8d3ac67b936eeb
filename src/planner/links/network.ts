import type { LinkChooser, Solver } from '../../algorithms/algorithm.ts';
import type { Entry } from '../../geometry/free-space.ts';
import type { Pacer } from '../../grid/layer.ts';
import type { LinkData } from '../../grid/link.ts';
import type { Point } from '../../grid/point.ts';
import type { MapKeeper } from '../../search/map-keeper.ts';
import { findEntry, isReachable } from '../endpoint.ts';
import type { Route } from '../route.ts';

/** A point at which a leg may begin or end, in world units. */
export interface End extends Point {
  readonly entry: Entry;
  /** The first entry that was found in its connected region, which stands for that region. */
  readonly region: Entry;
  /** The legs from here that have been planned. */
  readonly legs: Map<End, Route>;
}

/** A link in one direction. */
export interface Hop {
  readonly link: LinkData;
  readonly from: End;
  readonly to: End;
}

/** The links at both of whose ends an agent fits, and the regions that they join, for one version of the grid. */
export class LinkNetwork {
  readonly version: number;
  readonly hops: Hop[] = [];
  private readonly keeper: MapKeeper;
  private chooser: LinkChooser | undefined;
  private readonly hopsByRegion = new Map<Entry, Hop[]>();

  /** The map must be up to date. It may throw at a checkpoint. */
  constructor(keeper: MapKeeper, pacer: Pacer) {
    const { map } = keeper;
    this.keeper = keeper;
    this.version = map.version;
    for (const link of map.cells.links) {
      const [from, to] = [link.from, link.to].map((point) => {
        const entry = findEntry(map, map.toSpace(point));
        const end = entry && this.endAt(point, entry, pacer);
        if (end && !this.hopsByRegion.has(end.region)) this.hopsByRegion.set(end.region, []);
        return end;
      });
      if (from && to) this.hops.push({ link, from, to }, ...(link.oneWay ? [] : [{ link, from: to, to: from }]));
    }
    for (const hop of this.hops) this.hopsByRegion.get(hop.from.region)?.push(hop);
  }

  endAt({ x, y }: Point, entry: Entry, pacer: Pacer): End {
    const reachable = { from: entry, regions: this.keeper.regions, pacer };
    let region = entry;
    for (const other of this.hopsByRegion.keys()) {
      if (!isReachable(reachable, other)) continue;
      region = other;
      break;
    }
    return { x, y, entry, region, legs: new Map() };
  }

  /** The solver's own search over these hops, if it has one. */
  chooserOf(solver: Solver): LinkChooser | undefined {
    const { costUnit } = this.keeper.map;
    return (this.chooser ??= solver.withLinks?.(
      this.hops.map(({ from, to, link }) => ({ from: from.entry, to: to.entry, cost: link.cost / costUnit })),
    ));
  }

  hasHopsFrom(region: Entry): boolean {
    return (this.hopsByRegion.get(region)?.length ?? 0) > 0;
  }

  /** The regions that can be reached from one, that one first. */
  reachedFrom(region: Entry): Entry[] {
    const reached = new Set([region]);
    for (const next of reached) for (const { to } of this.hopsByRegion.get(next) ?? []) reached.add(to.region);
    return [...reached];
  }
}
