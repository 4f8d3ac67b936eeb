// An index outlives edits that only add walls. They make no path shorter, so a shortest path that is still clear is still the shortest.
import type { Index, IndexData, Solution, Solver } from '../algorithms/algorithm.ts';
import type { GoalSet } from '../algorithms/goal-set.ts';
import type { AgentMap } from '../geometry/agent-map.ts';
import type { Entry, FreeSpace } from '../geometry/free-space.ts';
import { isOpen, sees } from '../geometry/sight.ts';
import { BitGrid } from '../grid/bit-grid.ts';
import type { Point } from '../grid/point.ts';
import type { SearchContext } from '../search/best-first.ts';
import type { Task } from '../search/budget.ts';

/** Once this many cells differ, few of the index's paths are clear, and it is given up. */
const MOST_CHANGES = 4096;

/** The side of a tile of the coarse map, and the number of cells within which a change can bear on a path. */
const TILE = 16;
const NEAR = 4;

/** The coarse map has a rim of one tile. */
const inTiles = (cells: number): number => 1 + cells / TILE;

/** What `prepare()` has made for one version of the grid. If nothing fitted, there is no index. */
export class Preparation {
  readonly data: IndexData;
  private readonly map: AgentMap;
  private readonly index: Index | undefined;
  private readonly version: number;
  /** The cells that differ from that version, as of `followed`, and whether all of them are walls now. */
  private readonly changes = new Map<number, number>();
  private followed: number;
  private hasOnlyNewWalls = true;
  /** A coarse map whose walls are the tiles near those cells. A segment that is open on it needs no closer look. */
  private tiles: FreeSpace | undefined;

  constructor(map: AgentMap, data: IndexData, index: Index | undefined) {
    this.map = map;
    this.data = data;
    this.index = index;
    this.version = this.followed = map.version;
  }

  get isUnedited(): boolean {
    return this.version === this.map.cells.log.version;
  }

  /** Returns false once the index can be of no more use. A wall that has been removed may yet be put back. */
  followEdits(): boolean {
    const { changes } = this;
    const { cells } = this.map;
    if (this.followed === cells.log.version) return true;
    if (!this.index?.space || !cells.listChanges(this.followed, changes) || changes.size > MOST_CHANGES) return false;
    this.followed = cells.log.version;
    this.hasOnlyNewWalls = true;
    const walls = new BitGrid(Math.ceil(cells.width / TILE) + 2, Math.ceil(cells.height / TILE) + 2);
    for (const cell of changes.keys()) {
      const [col, row] = [cell % cells.width, Math.floor(cell / cells.width)];
      this.hasOnlyNewWalls &&= cells.walls.isWall(col, row);
      for (const y of [row - NEAR, row + NEAR])
        walls.fill(inTiles(y) | 0, inTiles(col - NEAR) | 0, inTiles(col + NEAR) | 0, true);
    }
    this.tiles = changes.size > 0 ? { walls, inflation: 0, shift: 0, squeeze: true } : undefined;
    return true;
  }

  /** By the index if it can answer, and otherwise by the solver. The edits must have been followed. */
  solve(solver: Solver, start: Entry, goals: GoalSet, context: SearchContext): Task<Solution | undefined> {
    const { index } = this;
    if (!this.hasOnlyNewWalls || !index?.accepts(goals)) return solver.solve(start, goals, context);
    const indexed = index.solve(start, goals, context);
    return index.space && this.tiles
      ? this.ifStillClear(indexed, index.space, () => solver.solve(start, goals, context))
      : indexed;
  }

  private *ifStillClear(
    indexed: Task<Solution | undefined>,
    before: FreeSpace,
    search: () => Task<Solution | undefined>,
  ): Task<Solution | undefined> {
    const solution = yield* indexed;
    return solution && isStillClear(solution.points, before, this.map.space, this.tiles) ? solution : yield* search();
  }
}

/** A new wall may leave two segments clear and still pinch the turn between them shut, so none may stand beside a point of the path. */
function isStillClear(points: Point[], before: FreeSpace, now: FreeSpace, tiles: FreeSpace | undefined): boolean {
  const isAsBefore = ({ x, y }: Point): boolean => {
    for (let row = Math.floor(y) - 1; row <= y + 1; row++)
      for (let col = Math.floor(x) - 1; col <= x + 1; col++)
        if (now.walls.isWall(col, row) !== before.walls.isWall(col, row)) return false;
    return true;
  };
  for (let index = 1; tiles && index < points.length; index++) {
    const [a, b] = [points[index - 1], points[index]];
    if (isOpen(tiles, inTiles(a.x), inTiles(a.y), inTiles(b.x), inTiles(b.y), 0)) continue;
    if (!isAsBefore(a) || !isAsBefore(b) || !sees(now, a.x, a.y, b.x, b.y)) return false;
  }
  return true;
}
