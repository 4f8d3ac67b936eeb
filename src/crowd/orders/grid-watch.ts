import type { Cells } from '../../grid/cells.ts';
import type { Grid } from '../../grid/grid.ts';
import type { LinkData } from '../../grid/link.ts';
import { STATE } from '../../grid/state.ts';

/** A grid as the crowd last saw it. */
export interface Seen {
  readonly cells: Cells;
  readonly version: number;
  readonly links: readonly LinkData[];
  /** Edits from before then, which a crowd had not yet acted on when it was saved. */
  readonly unseen?: Unseen | undefined;
}

export interface Unseen {
  /** What each changed cell cost before. */
  readonly changes: ReadonlyMap<number, number>;
  /** The edits cannot be followed cell by cell, as those of lanes and frames cannot. */
  readonly isLost: boolean;
  readonly hasOtherLinks: boolean;
}

/** An edit that has been undone is none. */
export function unseenIn(grid: Grid, { version, links, unseen }: Seen): Unseen {
  const { cells } = grid[STATE];
  const changes = new Map(unseen?.changes);
  const isLost = !cells.listChanges(version, changes) || cells.lanesVersion > version || unseen?.isLost === true;
  const hasSameLinks = cells.links.length === links.length && cells.links.every((link, index) => link === links[index]);
  return {
    changes: isLost ? new Map() : changes,
    isLost,
    hasOtherLinks: !hasSameLinks || unseen?.hasOtherLinks === true,
  };
}

/** Knows each grid as the crowd last saw it. */
export class GridWatch {
  readonly seen = new WeakMap<Grid, Seen>();

  /** Begins to watch a grid, unless it does already. */
  watch(grid: Grid): void {
    if (!this.seen.has(grid)) this.see(grid);
  }

  see(grid: Grid, unseen?: Unseen): void {
    const { cells } = grid[STATE];
    this.seen.set(grid, { cells, version: cells.log.version, links: cells.links, unseen });
  }

  hasNews(grid: Grid): boolean {
    const seen = this.seen.get(grid);
    return seen?.unseen !== undefined || grid[STATE].cells.log.version !== seen?.version;
  }

  /** The edits that the next update will act on. */
  unseenIn(grid: Grid): Unseen | undefined {
    const seen = this.seen.get(grid);
    return seen && this.hasNews(grid) ? unseenIn(grid, seen) : undefined;
  }
}
