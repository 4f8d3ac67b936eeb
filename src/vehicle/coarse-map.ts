// A small copy of the map, which is quick to flood. Each of its cells stands for a square block of the grid's. A block is a wall
// only if the vehicle's core fits nowhere in it. So what a flood cannot reach, the vehicle cannot either.
//
//      #####|#####         Two blocks that are both free may still be parted by a gap that is too narrow. A flood through that
//      . . #|# . .         would lure a search into a dead end. So of two such neighbours, the one with less room is *doubtful*:
//      . .  |  . .         it is so dear that a flood takes any other way.
//      . . #|# . .
//      #####|#####
import { type Mesh, meshOf } from '../algorithms/flood/mesh.ts';
import { AgentMap } from '../geometry/agent-map.ts';
import type { Direction } from '../geometry/terrain.ts';
import type { Margin } from '../geometry/wall-margin.ts';
import { Cells } from '../grid/cells.ts';
import { Transform } from '../grid/frame.ts';
import { NO_DRIFT } from '../grid/lanes.ts';
import { DirtyRows, type Layer } from '../grid/layer.ts';
import { type Box, TOLERANCE } from '../grid/point.ts';
import type { Room } from './room.ts';
import { factorAt } from './tariff.ts';
import type { Vehicle } from './vehicle.ts';

/** A doubtful block counts as this many times as dear. */
const DOUBTFUL = 100;

/**
 * What is known of a cell of the grid: the core does not fit; it fits; or it also gets from there to its block's widest
 * place.
 */
const TOO_TIGHT = 0;
const FITS = 1;
const JOINED = 2;

export class CoarseMap implements Layer {
  readonly readsCosts = true;
  /** How many of the grid's cells a block is wide. */
  readonly side: number;
  private readonly cells: Cells;
  private readonly room: Room;
  private readonly radius: number;
  private readonly margin: Margin | undefined;
  /** A flood prices the way towards its source. One that prices the way out needs every lane turned round. */
  private readonly maps: Record<Direction, AgentMap>;
  private readonly across: number;
  private readonly down: number;
  /** For each cell of the grid: TOO_TIGHT, FITS or JOINED. */
  private readonly kinds: Uint8Array;
  /** For each block: the most room that the core has to spare in it, and its cheapest cell with that cell's cost. */
  private readonly gaps: Float32Array;
  private readonly cheapestCells: Int32Array;
  private readonly costs: Float64Array;
  /** The blocks that are to be surveyed, and those that are then to be compared with their neighbours. */
  private readonly unsurveyed: DirtyRows;
  private readonly uncompared: DirtyRows;

  constructor(cells: Cells, room: Room, { body, margin }: Vehicle) {
    this.cells = cells;
    this.room = room;
    this.radius = Math.min(body.core.radius - TOLERANCE, room.limit);
    this.margin = margin;
    // A wall with the core's radius on both sides is still wider than a block.
    this.side = Math.floor(this.radius) + 1;
    const across = (this.across = Math.ceil(cells.width / this.side));
    const down = (this.down = Math.ceil(cells.height / this.side));
    const blank = (): AgentMap =>
      new AgentMap(new Cells(across, down), new Transform({}), { rule: 'touch', radius: 0, margin: undefined });
    this.maps = { forwards: blank(), backwards: blank() };
    this.kinds = new Uint8Array(cells.width * cells.height);
    this.gaps = new Float32Array(across * down);
    this.cheapestCells = new Int32Array(across * down);
    this.costs = new Float64Array(across * down);
    this.unsurveyed = new DirtyRows(across, down);
    this.uncompared = new DirtyRows(across, down);
  }

  /** For a flood that runs forwards from a start, or backwards from a goal. */
  meshFor(direction: Direction): Mesh {
    return meshOf(this.maps[this.cells.lanes ? direction : 'backwards']);
  }

  invalidate({ left, top, right, bottom }: Box): void {
    const blockOf = (place: number): number => Math.floor(place / this.side);
    const box = { left: blockOf(left), top: blockOf(top), right: blockOf(right), bottom: blockOf(bottom) };
    const reach = Math.ceil((this.room.limit + 1) / this.side);
    this.unsurveyed.mark(box, reach);
    this.uncompared.mark(box, reach + 1);
  }

  repairRow(): number {
    const { side, maps } = this;
    const surveyed = this.unsurveyed.mendNext((row, from, to) => {
      for (let col = from; col <= to; col++) this.survey(col, row);
    });
    if (surveyed > 0) return surveyed * side * side;
    const compared = this.uncompared.mendNext((row, from, to) => {
      for (let col = from; col <= to; col++) this.settle(col, row);
    });
    return compared * side || maps.backwards.repairRow() || maps.forwards.repairRow();
  }

  private boxOf(col: number, row: number): Box {
    const { side, cells } = this;
    const right = Math.min(cells.width, (col + 1) * side) - 1;
    return { left: col * side, top: row * side, right, bottom: Math.min(cells.height, (row + 1) * side) - 1 };
  }

  private survey(col: number, row: number): void {
    const { cells, kinds } = this;
    const block = row * this.across + col;
    const box = this.boxOf(col, row);
    let widestGap = -Infinity;
    let widestCell = 0;
    let leastCost = Infinity;
    let isAllOpen = true;
    for (let y = box.top; y <= box.bottom; y++) {
      for (let x = box.left, cell = y * cells.width + x; x <= box.right; x++, cell++) {
        const gap = cells.walls.bit(x, y) ? -Infinity : this.gapIn(x, y);
        kinds[cell] = gap >= 0 ? JOINED : TOO_TIGHT;
        isAllOpen &&= gap >= 0;
        if (gap === -Infinity) continue;
        if (gap > widestGap) {
          widestGap = gap;
          widestCell = cell;
        }
        const cost = cells.groundCost(x, y) * factorAt(this.margin, gap);
        if (cost < leastCost) {
          leastCost = cost;
          this.cheapestCells[block] = cell;
        }
      }
    }
    this.gaps[block] = widestGap;
    this.costs[block] = leastCost;
    if (widestGap >= 0 && !isAllOpen) this.markJoined(box, widestCell);
  }

  /**
   * About how much room the core has to spare at the best point of a free cell.
   * It is -Infinity if it surely fits nowhere there.
   */
  private gapIn(col: number, row: number): number {
    const { squares, stride } = this.room;
    const at = row * stride + col;
    const most = Math.sqrt(Math.max(squares[at], squares[at + 1], squares[at + stride], squares[at + stride + 1]));
    // No point of a cell is further than this from all its corners.
    if (most + Math.SQRT1_2 < this.radius) return -Infinity;
    // In a passage that is an odd number of cells wide, there is most room half way between two corners.
    const least = Math.sqrt(Math.min(squares[at], squares[at + 1], squares[at + stride], squares[at + stride + 1]));
    return Math.max(most, least + 0.5) - this.radius;
  }

  /** Leaves only those cells of a block JOINED that the core can get to from one of them. */
  private markJoined({ left, top, right, bottom }: Box, first: number): void {
    const { kinds } = this;
    const { width } = this.cells;
    for (let y = top; y <= bottom; y++)
      for (let cell = y * width + left; cell <= y * width + right; cell++) kinds[cell] = Math.min(FITS, kinds[cell]);
    const waiting = [first];
    for (let cell = waiting.pop(); cell !== undefined; cell = waiting.pop()) {
      if (kinds[cell] !== FITS) continue;
      kinds[cell] = JOINED;
      const x = cell % width;
      const y = (cell - x) / width;
      if (x > left) waiting.push(cell - 1);
      if (x < right) waiting.push(cell + 1);
      if (y > top) waiting.push(cell - width);
      if (y < bottom) waiting.push(cell + width);
    }
  }

  /** Writes a block's cost and lane into the maps. */
  private settle(col: number, row: number): void {
    const { cells, maps } = this;
    const block = row * this.across + col;
    const isFree = this.costs[block] < Infinity;
    const cost = this.costs[block] * (isFree && this.isDoubtful(col, row) ? DOUBTFUL : 1);
    const drift = isFree && cells.lanes ? cells.lanes.get(this.cheapestCells[block]) : NO_DRIFT;
    maps.backwards.cells.setCost(col, row, cost);
    maps.backwards.cells.setDrift(col, row, drift);
    maps.forwards.cells.setCost(col, row, cost);
    maps.forwards.cells.setDrift(col, row, { x: -drift.x, y: -drift.y });
  }

  private isDoubtful(col: number, row: number): boolean {
    const own = this.gapOf(col, row);
    if (own < 0) return true;
    for (let y = row - 1; y <= row + 1; y++) {
      for (let x = col - 1; x <= col + 1; x++) {
        if (this.gapOf(x, y) < own || (x === col && y === row)) continue;
        if (x === col || y === row) {
          if (!this.areJoined(col, row, x, y)) return true;
          continue;
        }
        // No flood passes between two walls that meet at a corner.
        const isPinch = this.gapOf(x, row) === -Infinity && this.gapOf(col, y) === -Infinity;
        const joinsAlongRow = this.areJoined(col, row, x, row) && this.areJoined(x, row, x, y);
        if (!isPinch && !joinsAlongRow && !(this.areJoined(col, row, col, y) && this.areJoined(col, y, x, y)))
          return true;
      }
    }
    return false;
  }

  private gapOf(col: number, row: number): number {
    const isOnMap = col >= 0 && row >= 0 && col < this.across && row < this.down;
    return isOnMap ? this.gaps[row * this.across + col] : -Infinity;
  }

  /** For two blocks that share a side: can the core get from the widest place of one to that of the other? */
  private areJoined(col: number, row: number, otherCol: number, otherRow: number): boolean {
    const { kinds, side } = this;
    const { width, height } = this.cells;
    const left = side * Math.max(col, otherCol);
    const top = side * Math.max(row, otherRow);
    const isBeside = row === otherRow;
    const count = Math.min(side, isBeside ? height - top : width - left);
    const along = isBeside ? width : 1;
    const back = isBeside ? 1 : width;
    for (let cell = top * width + left, done = 0; done < count; done++, cell += along)
      if (kinds[cell] === JOINED && kinds[cell - back] === JOINED) return true;
    return false;
  }
}
