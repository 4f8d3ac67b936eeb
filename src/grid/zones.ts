import { type Cells, COSTS, isCost, LEAST_COST, MOST_COST } from './cells.ts';
import { checkOptions, checkPoint, refuse } from './check.ts';
import type { Transform } from './frame.ts';
import type { Drift } from './lanes.ts';
import { type Box, clamp, norm, type Point } from './point.ts';
import type { Footprint, Shape } from './shape.ts';

/** A building, a door, a keep-out area, slow ground or a lane, laid over a grid. */
export interface Zone {
  /** Gives the zone a new shape. It throws once the zone has been removed. */
  move(shape: Shape): void;
  /** Leaves the ground as it would be had the zone never been there. */
  remove(): void;
}

export interface ZoneOptions {
  /** A factor on the cells' own cost. Default `Infinity`, which makes a wall, or 1 for a lane. */
  cost?: number;
  /**
   * Makes the zone a lane that runs this way, in the world's axes. The vector's length does not matter.
   * Where lanes overlap, only the one that was added last counts.
   */
  direction?: Point;
  /** How many times dearer it is to go straight against the `direction`. It is finite and at least 1. Default 10. */
  against?: number;
}

/** A zone as it is stored. */
export interface Overlay {
  readonly factor: number;
  /** Only a lane has one. */
  readonly drift?: Drift;
  /** The cells that it covers. It has none once it has been removed. */
  footprint?: Footprint;
  /** A zone that was added later has a higher number. */
  order?: number;
}

export function readZoneOptions(options: ZoneOptions, transform: Transform): Overlay {
  checkOptions('addZone', options, ['cost', 'direction', 'against']);
  if (options.direction !== undefined) return readLane(options, checkPoint('direction', options.direction), transform);
  if (options.against !== undefined) throw new TypeError(`A zone's against needs a direction, such as { x: 1, y: 0 }.`);
  const { cost: factor = Infinity } = options;
  if (factor !== Infinity && !isCost(factor)) refuse(`A zone's cost`, COSTS, factor);
  return { factor };
}

function readLane({ cost = 1, against = 10 }: ZoneOptions, direction: Point, transform: Transform): Overlay {
  if (!isCost(cost)) refuse(`A lane's cost`, 'from 1e-100 to 1e100 (a wall has no direction)', cost);
  if (!isCost(against) || against < 1) refuse('against', 'a finite number from 1 to 1e100', against);
  // Dividing by the longer part first keeps the square of a tiny or a vast direction in range.
  const longer = Math.max(Math.abs(direction.x), Math.abs(direction.y));
  if (longer === 0) throw new RangeError(`A lane's direction must have a length, but its x and y are both 0.`);
  const { x, y } = transform.turnBack({ x: direction.x / longer, y: direction.y / longer });
  const scale = (against - 1) / norm(x, y);
  return { factor: cost, drift: { x: x * scale + 0, y: y * scale + 0 } };
}

/** Zones are filed by the pieces of rows that they touch. A piece is 2 to this power cells long. */
const PIECE = 4;

/** Keeps the cells that planners read equal to the ground with all zones laid over it. */
export class Zones {
  /** The cells as they are without zones. After an edit to them, call `compose`. */
  readonly ground: Cells;
  /** All zones that have not been removed, on the map or off it, in the order in which they were added. */
  readonly overlays = new Set<Overlay>();
  private readonly cells: Cells;
  /**
   * The zones that touch each piece of a row.
   * Each list is sorted by factor, so that the rounding of their product does not depend on which was added first.
   */
  private readonly byPiece = new Map<number, Overlay[]>();
  private added = 0;

  constructor(cells: Cells) {
    this.cells = cells;
    this.ground = cells.copy();
  }

  /** Adds a zone, moves it, or with no footprint removes it. */
  place(overlay: Overlay, footprint?: Footprint): void {
    const isKnown = this.overlays.has(overlay);
    const left = (isKnown ? overlay.footprint?.boxes : undefined) ?? [];
    const covered = footprint?.boxes ?? [];
    overlay.footprint = footprint;
    if (!isKnown) overlay.order = this.added++;
    if (footprint) this.overlays.add(overlay);
    else this.overlays.delete(overlay);
    this.refile(left, (list) => list.filter((other) => other !== overlay));
    this.refile(covered, (list) =>
      list.includes(overlay) ? list : [...list, overlay].sort((a, b) => a.factor - b.factor || 0),
    );
    this.compose(left.concat(covered));
  }

  /**
   * Works out the cells of the boxes again, from the ground and the zones.
   * A cell that does not change logs no edit.
   */
  compose(boxes: Box[]): void {
    const { ground, cells } = this;
    for (const { left, top, right, bottom } of boxes) {
      for (let row = top; row <= bottom; row++) {
        for (let col = left; col <= right; col++) {
          const own = ground.groundCost(col, row);
          const cost = this.costOver(own, col, row);
          cells.setGroundCost(col, row, cost < Infinity ? cost : own);
          cells.setWall(col, row, cost === Infinity || ground.walls.bit(col, row) === 1);
          cells.setDrift(col, row, this.laneOn(col, row)?.drift ?? ground.driftOf(col, row));
        }
      }
    }
  }

  /** What the zones on a cell make of a cost. */
  costOver(ground: number, col: number, row: number): number {
    let cost = ground;
    const lane = this.laneOn(col, row);
    for (const overlay of this.byPiece.get(pieceAt(col, row)) ?? []) {
      const { factor, footprint, drift } = overlay;
      if ((drift && overlay !== lane) || !footprint?.covers(col, row)) continue;
      if (factor === Infinity || cost === Infinity) return Infinity;
      cost = clamp(cost * factor, LEAST_COST, MOST_COST);
    }
    return cost;
  }

  /** Of the lanes on a cell, the one that was added last. */
  private laneOn(col: number, row: number): Overlay | undefined {
    let last: Overlay | undefined;
    for (const overlay of this.byPiece.get(pieceAt(col, row)) ?? [])
      if (overlay.drift && (overlay.order ?? 0) >= (last?.order ?? 0) && overlay.footprint?.covers(col, row))
        last = overlay;
    return last;
  }

  private refile(boxes: Box[], change: (list: Overlay[]) => Overlay[]): void {
    for (const { left, right, top } of boxes) {
      for (let piece = pieceAt(left, top); piece <= pieceAt(right, top); piece++) {
        const list = change(this.byPiece.get(piece) ?? []);
        if (list.length > 0) this.byPiece.set(piece, list);
        else this.byPiece.delete(piece);
      }
    }
  }
}

const pieceAt = (col: number, row: number): number => (row << 14) | (col >> PIECE);
