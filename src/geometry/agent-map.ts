import type { Cells } from '../grid/cells.ts';
import type { Transform } from '../grid/frame.ts';
import type { Edit, Layer } from '../grid/layer.ts';
import { type Box, distance, type Point, TOLERANCE } from '../grid/point.ts';
import type { Disc } from './disc/belt.ts';
import { Passages } from './disc/passages.ts';
import { Erosion } from './erosion.ts';
import { type FreeSpace, NO_TOUCHING, type Rule } from './free-space.ts';
import { Lattice } from './lattice.ts';
import { Runs } from './runs.ts';
import { type Direction, Terrain } from './terrain.ts';
import { type Margin, WallMargin } from './wall-margin.ts';

/** All that decides where an agent may go, and at what cost. Lengths are in cells. */
export interface AgentKind {
  readonly rule: Rule;
  readonly radius: number;
  readonly margin: Margin | undefined;
}

const makeLattice = (map: AgentMap): Lattice => map.addLayer(new Lattice(map.space));
const makeRuns = (map: AgentMap): Runs => map.addLayer(new Runs(map.space));

/**
 * A grid as one kind of agent finds it: its free space, its costs, and the layers and caches that are derived
 * from them. All planners of that kind on the grid share one, so nothing here may affect what a query returns.
 */
export class AgentMap {
  readonly cells: Cells;
  readonly rule: Rule;
  readonly radius: number;
  /** The least distance from a wall that still counts as `radius`. */
  readonly clearance: number;
  readonly space: FreeSpace;
  /** The agent's true shape, if it has a radius. */
  readonly disc: Disc | undefined;
  /** The ways that the disc can take outside the free space. */
  readonly passages: Passages | undefined;
  /** How many cells away an edit can change the free space. */
  readonly spaceReach: number;
  /** How many cells beyond `spaceReach` an edit can change a cost. */
  readonly costReach: number;
  /** The costs of the ground, or nothing while all free cells cost the same in all directions. `repairRow` sets it. */
  terrain: Terrain | undefined;
  /** The version of the grid that the layers have been told of. */
  version: number;
  private readonly transform: Transform;
  /** The layers are repaired in this order, so each comes after those that it reads. */
  private readonly layers: Layer[] = [];
  private readonly parts = new Map<unknown, unknown>();
  private readonly wallMargin: WallMargin | undefined;
  private keptTerrain: Terrain | undefined;
  private needsRepair = true;

  constructor(cells: Cells, transform: Transform, { rule, radius: given, margin }: AgentKind) {
    // The width of a gap between walls is the square root of a whole number. `fit` is the radius that fills such a gap.
    // If the disc is a hair wider than that, rounding alone would decide whether it passes.
    // So it is made clearly too wide.
    const fit = Math.sqrt(Math.round(4 * given * given)) / 2;
    const radius = fit > 0 && given > fit + 0.4 * TOLERANCE ? Math.max(given, fit + 1.05 * TOLERANCE) : given;
    this.cells = cells;
    this.transform = transform;
    this.rule = rule;
    this.radius = radius;
    this.clearance = Math.max(radius - 0.99 * TOLERANCE, 2 ** -25);
    this.version = cells.log.version;
    const erosion = radius > 0 ? this.addLayer(new Erosion(cells.walls, radius)) : undefined;
    this.spaceReach = erosion?.reach ?? 0;
    this.space = erosion?.space ?? {
      walls: cells.walls,
      inflation: rule === 'centers' ? NO_TOUCHING : 0,
      shift: 0,
      squeeze: rule === 'squeeze',
    };
    this.disc = erosion && { walls: cells.walls, radius: erosion.radius, clearance: this.clearance };
    // A disc that is at most a cell wide passes every gap, and one that is wider than the map passes none.
    const width = 2 * (erosion?.radius ?? 0);
    const hasPassages = width > 1 && width < Math.min(cells.width, cells.height);
    const tellLayers = (box: Box): void => {
      for (const layer of this.layers) layer.passagesChanged?.(box);
    };
    this.passages =
      this.disc && hasPassages ? this.addLayer(new Passages(this.disc, this.space, tellLayers)) : undefined;
    this.wallMargin = margin && margin.cost > 1 ? this.addLayer(new WallMargin(cells, radius, margin)) : undefined;
    this.costReach = this.wallMargin?.reach ?? 0;
  }

  /** Returns what `make` builds for this map: a layer, a cache or scratch memory. A map calls each `make` only once. */
  shared<T>(make: (map: AgentMap) => T): T {
    if (!this.parts.has(make)) this.parts.set(make, make(this));
    return this.parts.get(make) as T;
  }

  useLattice(): Lattice {
    return this.shared(makeLattice);
  }

  /** A solver asks for the runs when it is made. They are filled in by the repairs that precede its first search. */
  useRuns(): Runs {
    return this.shared(makeRuns);
  }

  addLayer<T extends Layer>(layer: T): T {
    this.layers.push(layer);
    this.needsRepair = true;
    return layer;
  }

  /** The edits after a version of the grid, each grown to the part of the free space that it can change. */
  editsSince(version: number): Edit[] {
    return this.cells.log.since(version).map(({ left, top, right, bottom, walls }) => {
      const reach = walls ? this.spaceReach : 0;
      return { left: left - reach, top: top - reach, right: right + reach, bottom: bottom + reach, walls };
    });
  }

  /**
   * Tells the layers of new edits, and repairs one row.
   * Returns the work done, in cell visits, or 0 once all is up to date.
   */
  repairRow(): number {
    const { cells, layers } = this;
    if (this.version !== cells.log.version) {
      for (const edit of this.editsSince(this.version))
        for (const layer of layers) if (edit.walls || layer.readsCosts) layer.invalidate(edit);
      this.version = cells.log.version;
      this.needsRepair = true;
    }
    if (!this.needsRepair) return 0;
    let effort = cells.measureNextRow();
    if (effort === 0) this.chooseTerrain();
    for (let index = 0; effort === 0 && index < layers.length; index++) effort = layers[index].repairRow?.() ?? 0;
    this.needsRepair = effort > 0;
    return effort;
  }

  /** From world units to the coordinates of the free space, in which all planning is done. */
  toSpace(point: Point): Point {
    const { x, y } = this.transform.toCells(point);
    return { x: x - this.space.shift, y: y - this.space.shift };
  }

  toWorld({ x, y }: Point): Point {
    return this.transform.toWorld(x + this.space.shift, y + this.space.shift);
  }

  get cellSize(): number {
    return this.transform.cellSize;
  }

  /** The world cost of one unit of `price`, and so of an algorithm's g. */
  get costUnit(): number {
    return this.transform.cellSize * this.cells.cheapest;
  }

  /** The cost of a clear segment, as the length that would cost the same on the cheapest ground. */
  price(a: Point, b: Point): number {
    const { terrain } = this;
    return terrain ? terrain.along(a.x, a.y, b.x, b.y, Infinity) / this.cells.cheapest : distance(a, b);
  }

  /** `price` for a search that goes from `a` to `b`. If the search runs backwards, the agent goes from `b` to `a`. */
  priceIn(direction: Direction, a: Point, b: Point): number {
    return direction === 'forwards' ? this.price(a, b) : this.price(b, a);
  }

  pricePath(points: readonly Point[]): number {
    let sum = 0;
    for (let index = 1; index < points.length; index++) sum += this.price(points[index - 1], points[index]);
    return sum;
  }

  private chooseTerrain(): void {
    const { cells } = this;
    const costs =
      this.wallMargin?.costs ?? (cells.cheapest === cells.dearest && !cells.lanes ? undefined : cells.costs);
    this.terrain = costs && (this.keptTerrain ??= this.addLayer(new Terrain(cells, this.space, costs, this.costReach)));
  }
}
