import type { Cells } from '../grid/cells.ts';
import type { Layer, Pacer } from '../grid/layer.ts';
import { distance, type Point, TOLERANCE } from '../grid/point.ts';
import { Regions } from '../grid/regions.ts';
import { Erosion } from './erosion.ts';
import { type FreeSpace, NO_TOUCHING, type Rule } from './free-space.ts';
import { Lattice } from './lattice.ts';
import { Runs } from './runs.ts';
import { Terrain } from './terrain.ts';
import { type Margin, WallMargin } from './wall-margin.ts';

/** A grid as one kind of agent finds it, with all that is derived from it. Lengths are in cells. */
export class AgentMap {
  readonly cells: Cells;
  readonly rule: Rule;
  readonly radius: number;
  /** The least distance from a wall that still counts as `radius`. */
  readonly clearance: number;
  readonly space: FreeSpace;
  readonly regions: Regions;
  /** The version of the grid that the layers have been told of. */
  version: number;
  private readonly layers: Layer[] = [];
  private readonly reach: number;
  private readonly wallMargin: WallMargin | undefined;
  private needsRepair = true;
  private madeTerrain: Terrain | undefined;
  private madeLattice: Lattice | undefined;
  private madeRuns: Runs | undefined;

  constructor(cells: Cells, rule: Rule, radius: number, margin: Margin | undefined) {
    this.cells = cells;
    this.rule = rule;
    this.radius = radius;
    this.clearance = Math.max(radius - 0.99 * TOLERANCE, 2 ** -25);
    this.version = cells.log.version;
    const erosion = radius > 0 ? this.add(new Erosion(cells.walls, radius)) : undefined;
    this.reach = erosion?.reach ?? 0;
    this.space = erosion?.space ?? {
      walls: cells.walls,
      inflation: rule === 'centers' ? NO_TOUCHING : 0,
      shift: 0,
      squeeze: rule === 'squeeze',
    };
    this.regions = this.add(new Regions(this.space.walls, this.space.squeeze));
    this.wallMargin = margin && margin.cost > 1 ? this.add(new WallMargin(cells, radius, margin)) : undefined;
  }

  /** The costs of the ground, or nothing while all free cells cost the same. */
  get terrain(): Terrain | undefined {
    const { cells, wallMargin } = this;
    const costs = wallMargin?.costs ?? (cells.cheapest === cells.dearest ? undefined : cells.costs);
    if (!costs) return undefined;
    return (this.madeTerrain ??= this.add(new Terrain(cells, this.space, costs, wallMargin?.reach ?? 0)));
  }

  get lattice(): Lattice {
    return (this.madeLattice ??= this.add(new Lattice(this.space)));
  }

  /** The runs can be read once `sync` has been called after this. */
  get runs(): Runs {
    return (this.madeRuns ??= this.add(new Runs(this.space)));
  }

  /** Layers are repaired in the order in which they were added. */
  add<T extends Layer>(layer: T): T {
    this.layers.push(layer);
    this.needsRepair = true;
    return layer;
  }

  /** Brings every layer up to date with the grid. */
  sync(pacer: Pacer): void {
    const { cells, reach } = this;
    if (this.version !== cells.log.version) {
      for (const { left, top, right, bottom } of cells.log.since(this.version)) {
        const box = { left: left - reach, top: top - reach, right: right + reach, bottom: bottom + reach };
        for (const layer of this.layers) layer.invalidate(box);
      }
      this.version = cells.log.version;
      this.needsRepair = true;
    }
    if (!this.needsRepair) return;
    cells.measureCosts(pacer);
    for (const layer of this.layers) layer.repair?.(pacer);
    this.needsRepair = false;
  }

  /** The cost of a clear segment, as the length that would cost the same on the cheapest ground. */
  price(a: Point, b: Point): number {
    const { terrain } = this;
    return terrain ? terrain.along(a.x, a.y, b.x, b.y, Infinity) / this.cells.cheapest : distance(a, b);
  }
}
