import type { Cells } from './cells.ts';
import type { Transform } from './frame.ts';
import type { Clock } from './layer.ts';
import { isOnMap, type LinkData } from './link.ts';
import type { Box, Point } from './point.ts';
import { Footprint, type Shape } from './shape.ts';
import { type Overlay, Zones } from './zones.ts';

/**
 * The key under which a grid or a planner keeps all that is not documented. It is a symbol, so that users may give
 * them fields and methods of any name, such as `cells`, `zones` or `state`.
 */
export const STATE = Symbol('anyangle state');

/** What makes a view follow its parent. */
interface Following {
  readonly parent: GridState;
  readonly costOf: (col: number, row: number, cost: number) => number;
  catchUp(clock?: Clock): void;
  read(boxes: Box[]): void;
}

/** What is behind a `Grid` while it covers one part of the world. `reframe` gives the grid a new one. */
export class GridState {
  /** The cells as they were last brought up to date. A view's may be behind its parent's. */
  readonly stored: Cells;
  readonly transform: Transform;
  /** From a ROS map: 1 for each cell of unknown space, row by row. It is only drawn and saved. */
  unknown: Uint8Array | undefined;
  /** Nothing until the first zone is added. */
  zones: Zones | undefined;
  /** Only a view has one. */
  follower: Following | undefined;
  /** The links that a view has from its parent. */
  inheritedLinks: readonly LinkData[] = [];
  /** All links that were added to this grid. `Cells.links` has only those with both ends on the map. */
  ownLinks: readonly LinkData[] = [];
  private hasPredecessor = false;

  constructor(cells: Cells, transform: Transform) {
    this.stored = cells;
    this.transform = transform;
  }

  /** The cells as they are now, zones included. It is always the same object. */
  get cells(): Cells {
    this.catchUp();
    return this.stored;
  }

  /**
   * A grid that has been reframed is a window on a larger world, and so are its views.
   * A point outside it is then no mistake: what is put there waits for the window.
   */
  get isWindow(): boolean {
    return this.hasPredecessor || (this.follower?.parent.isWindow ?? false);
  }

  /** The cells under the zones. */
  get ground(): Cells {
    return this.zones?.ground ?? this.stored;
  }

  /** Rises with every edit. For a view, edits to its parent count too, even before the view has read them. */
  get editCount(): number {
    return this.stored.log.version + (this.follower?.parent.editCount ?? 0);
  }

  /**
   * Brings a view's cells up to date. Code that holds on to `cells` calls this before reading them.
   * It may throw at a checkpoint.
   */
  catchUp(clock?: Clock): void {
    this.follower?.catchUp(clock);
  }

  /** Sets every cell of the boxes to the next of `costs`, under any zones. */
  fill(boxes: Box[], costs: Float64Array): void {
    let next = 0;
    for (const { left, top, right, bottom } of boxes)
      for (let row = top; row <= bottom; row++)
        for (let col = left; col <= right; col++) this.ground.setCost(col, row, costs[next++]);
    this.zones?.compose(boxes);
  }

  listLinks(own = this.ownLinks): void {
    this.ownLinks = own;
    const isHere = (end: Point): boolean => isOnMap(end, this.transform, this.stored.log.whole);
    this.stored.setLinks([...this.inheritedLinks, ...own.filter(({ from, to }) => isHere(from) && isHere(to))]);
  }

  /** Adds a zone, or moves it. */
  placeZone(overlay: Overlay, shape: Shape): void {
    const footprint = this.footprintOf(shape);
    (this.zones ??= new Zones(this.stored)).place(overlay, footprint);
  }

  /** Takes over the zones and links of the state that the grid had before, where they were in the world. */
  succeed(earlier: GridState): void {
    this.hasPredecessor = true;
    this.stored.log.succeed(earlier.stored.log);
    for (const overlay of earlier.zones?.overlays ?? [])
      if (overlay.footprint) this.placeZone(overlay, overlay.footprint.shape);
    this.listLinks(earlier.ownLinks);
  }

  footprintOf(shape: Shape): Footprint {
    return new Footprint(shape, this.transform, this.stored.log.whole);
  }
}
