// Draws walls and costs onto the grid.
// A span is a stretch of cells in one row. A stamp is the list of spans that one kind of tile covers.
import { BitGrid } from '../../grid/bit-grid.ts';
import { checkCost } from '../../grid/cells.ts';
import type { Grid } from '../../grid/grid.ts';
import type { Box, Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import { quoted } from '../reading.ts';
import type { Bridges } from './bridges.ts';
import { type FlatLayer, forEachTile, TILE_ID } from './layers.ts';
import { propertiesCalled } from './properties.ts';
import { mapOutline, type Outline } from './shapes.ts';
import { effortOf, spansOf } from './spans.ts';
import type { Catalog } from './tiles.ts';
import type { LayerWalls, Surveyor } from './walls.ts';

/**
 * A few bytes can stand for a shape as large as the map, so the work is limited.
 * This many spans take a few seconds to work out from outlines.
 */
const MOST_SPANS_WORKED_OUT = 2 ** 25;
/** This many spans take a few seconds to stamp. Stamping a span is about ten times as fast as working it out. */
const MOST_SPANS_STAMPED = 2 ** 30;

/** A tile's shapes are clipped to this box of cells round the tile. It is far larger than any grid. */
const STAMP_REACH: Box = { left: -1e6, top: -1e6, right: 1e6, bottom: 1e6 };

type SpanVisitor = (row: number, first: number, last: number) => void;

/** A tile's walls are worked out once, as a stamp of spans, and then stamped wherever the tile lies. */
export class Painter {
  private readonly grid: Grid;
  /** The size of a tile in cells. */
  private readonly step: Point;
  /** The first cell of the tile (0, 0), which on an infinite map may lie far off the grid. */
  private readonly corner: Point;

  constructor(grid: Grid, tile: Point) {
    this.grid = grid;
    this.step = { x: Math.round(tile.x / grid.cellSize), y: Math.round(tile.y / grid.cellSize) };
    const { x, y } = grid[STATE].transform.toCells({ x: 0, y: 0 });
    this.corner = { x: Math.round(x), y: Math.round(y) };
  }

  /** Makes a wall of every cell that no layer has a tile on. Call it before `paintWalls`. */
  paintVoid(layers: FlatLayer[], surveyor: Surveyor): void {
    const { walls } = this.grid[STATE].cells;
    walls.words.fill(-1);
    for (const layer of layers) {
      const square = this.stampOf([surveyor.squareOf(layer)]);
      forEachTile(layer, (_, x, y) => {
        this.stamp(square, x, y, (row, first, last) => {
          walls.fill(row, first, last, false);
        });
      });
    }
  }

  /**
   * Goes up through the layers, so that a bridge frees the tiles under it.
   * Objects come last, and no bridge frees them.
   */
  paintWalls(all: LayerWalls[], layers: FlatLayer[], surveyor: Surveyor, bridges: Bridges | undefined): void {
    const { walls, log } = this.grid[STATE].cells;
    this.refuseIfTooIntricate(all);
    const block: SpanVisitor = (row, first, last) => {
      walls.fill(row, first, last, true);
    };
    for (const layer of layers) {
      if (bridges) this.paintBridges(layer, surveyor, bridges);
      for (const { ofTiles } of all.filter((each) => each.layer === layer)) {
        const stamps = new Map(Array.from(ofTiles, ([id, outlines]) => [id, this.stampOf(outlines)]));
        forEachTile(layer, (id, x, y) => {
          this.stamp(stamps.get(id) ?? [], x, y, block);
        });
      }
    }
    for (const outline of all.flatMap(({ ofObjects }) => ofObjects))
      this.visit(spansOf(this.inCells(outline), log.whole), 0, 0, block);
  }

  /**
   * Gives cells the costs of their tiles, and returns how many tiles have one. Call it after `paintWalls`.
   * Where layers overlap, the upper layer's cost holds.
   * With `keepsWalls`, a cost of Infinity holds whatever lies above it.
   */
  paintCosts(layers: FlatLayer[], property: string, keepsWalls: boolean, catalog: Catalog, surveyor: Surveyor): number {
    const { cells } = this.grid[STATE];
    /** The cells whose cost so far is Infinity. A layer above may give them another. */
    const impassable = new BitGrid(cells.width, cells.height);
    let painted = 0;
    for (const layer of layers) {
      const square = this.stampOf([surveyor.squareOf(layer)]);
      const valueOf = (id: number): unknown => propertiesCalled(catalog.tile(id).properties, property).at(0)?.value;
      const values = new Map(Array.from(layer.used.keys(), (id) => [id, valueOf(id)]));
      forEachTile(layer, (id, x, y) => {
        const value = values.get(id);
        if (value === undefined) return;
        const cost = typeof value === 'boolean' ? NaN : Number(value);
        if (!(cost > 0))
          throw new Error(
            `The ${quoted(property)} of tile ${id & TILE_ID} must be a number above 0, but is ${JSON.stringify(value)}.`,
          );
        this.stamp(square, x, y, (row, first, last) => {
          if (cost === Infinity || !keepsWalls) impassable.fill(row, first, last, cost === Infinity);
          for (let col = first; col <= last && cost < Infinity; col++)
            cells.setGroundCost(col, row, checkCost(col, row, cost));
        });
        painted++;
      });
    }
    for (let row = 0; row < cells.height; row++)
      for (let col = 0; col < cells.width; col++) if (impassable.bit(col, row)) cells.setWall(col, row, true);
    return painted;
  }

  private paintBridges(layer: FlatLayer, surveyor: Surveyor, bridges: Bridges): void {
    const { walls } = this.grid[STATE].cells;
    const ids = new Set([...layer.used.keys()].filter((id) => bridges.isBridge(layer, id)));
    if (ids.size === 0) return;
    const square = this.stampOf([surveyor.squareOf(layer)]);
    const free: SpanVisitor = (row, first, last) => {
      if (first > last || !walls.anyWall(row, first, last)) return;
      bridges.onCovering?.(layer);
      walls.fill(row, first, last, false);
    };
    forEachTile(layer, (id, x, y) => {
      if (ids.has(id)) this.stamp(square, x, y, free);
    });
  }

  private refuseIfTooIntricate(all: LayerWalls[]): void {
    let workedOut = 0;
    let stamped = 0;
    for (const { layer, ofTiles, ofObjects } of all) {
      for (const outline of ofObjects) workedOut += effortOf(this.inCells(outline), this.grid[STATE].cells.log.whole);
      for (const [id, outlines] of ofTiles) {
        const effort = outlines.reduce((sum, outline) => sum + effortOf(this.asStamp(outline), STAMP_REACH), 0);
        workedOut += effort;
        // Four sides of an outline make one span a row.
        stamped += (effort / 4) * (layer.used.get(id) ?? 0);
      }
    }
    if (workedOut > MOST_SPANS_WORKED_OUT || stamped > MOST_SPANS_STAMPED)
      throw new Error(
        'Its shapes are too many and too large to draw. Remove those that overlap, or choose coarser cells with the option subdivide.',
      );
  }

  private inCells(outline: Outline): Outline {
    return mapOutline(outline, (point) => this.grid[STATE].transform.toCells(point));
  }

  /** A stamp counts cells from its tile's corner. */
  private asStamp(outline: Outline): Outline {
    const { corner } = this;
    return mapOutline(this.inCells(outline), ({ x, y }) => ({ x: x - corner.x, y: y - corner.y }));
  }

  private stampOf(outlines: Outline[]): number[] {
    return outlines.flatMap((outline) => spansOf(this.asStamp(outline), STAMP_REACH));
  }

  private stamp(spans: number[], x: number, y: number, visit: SpanVisitor): void {
    const { corner } = this;
    this.visit(spans, corner.x + x * this.step.x, corner.y + y * this.step.y, visit);
  }

  private visit(spans: number[], across: number, down: number, visit: SpanVisitor): void {
    const { width, height } = this.grid;
    for (let at = 0; at < spans.length; at += 3) {
      const row = spans[at] + down;
      if (row >= 0 && row < height)
        visit(row, Math.max(0, spans[at + 1] + across), Math.min(width - 1, spans[at + 2] + across));
    }
  }
}
