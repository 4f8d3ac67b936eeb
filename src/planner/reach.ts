import type { Links, Region } from '../algorithms/links/links.ts';
import { sharePocket } from '../geometry/endpoint.ts';
import type { Entry } from '../geometry/free-space.ts';
import type { Reachable } from '../geometry/nearest.ts';
import type { Pacer } from '../grid/layer.ts';
import type { Patch, Regions } from '../grid/regions.ts';

/** What can be reached from a start, on foot and by links. It needs no search, and may throw at a checkpoint. */
export class Reach implements Reachable {
  private readonly start: Entry;
  private readonly regions: Regions;
  private readonly links: Links;
  private readonly pacer: Pacer;
  private known: ReadonlySet<Region> | undefined;

  constructor(start: Entry, regions: Regions, links: Links, pacer: Pacer) {
    this.start = start;
    this.regions = regions;
    this.links = links;
    this.pacer = pacer;
  }

  get origins(): Entry[] {
    return [this.start, ...this.links.pockets.filter((pocket) => this.has(pocket))];
  }

  has(entry: Entry): boolean {
    const { start, links, pacer } = this;
    // An entry with a negative `col` has no cell, so the regions know nothing of it.
    const isOnFoot =
      start.col < 0 || entry.col < 0
        ? start.col === entry.col && start.gates === entry.gates && sharePocket(start, entry)
        : this.regions.connected(start, entry, pacer);
    return isOnFoot || (links.hops.length > 0 && this.linked.has(links.regionOf(entry, pacer)));
  }

  patchesIn(left: number, top: number): Patch[] {
    const { start, regions } = this;
    if (this.links.hops.length > 0) return regions.patchesOf(this.linked, left, top);
    return start.col < 0 ? [] : regions.reachableIn(left, top, start, this.pacer);
  }

  /** The regions that can be reached from the start's own, by any number of links. */
  private get linked(): ReadonlySet<Region> {
    const { start, links, pacer } = this;
    return (this.known ??= links.reachedFrom(links.regionOf(start, pacer)));
  }
}
