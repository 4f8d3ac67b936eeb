// The corners of the grid's cells, as a flood steps between them. Costs change at the borders of cells, so cheap ways
// turn at corners, and run along borders.
//
//        . o . o .        A vertex has sixteen steps: eight short ones, and eight knight's moves. A step is *plain* if
//        o o o o o        the costs of one or two cells give its price.
//        . o + o .
//        o o o o o        A disc cannot stand at a corner that touches a wall. That vertex is moved into the free
//        . o . o .        space, and its short steps are *tight*: each must be tested and priced as a line.
import type { AgentMap } from '../../geometry/agent-map.ts';
import type { FreeSpace } from '../../geometry/free-space.ts';
import { STEP_X, STEP_Y } from '../../geometry/lattice.ts';
import { sees } from '../../geometry/sight.ts';
import type { Terrain } from '../../geometry/terrain.ts';
import type { Lanes } from '../../grid/lanes.ts';
import { type Layer, withRoom } from '../../grid/layer.ts';
import type { Box, Point } from '../../grid/point.ts';
import { EVEN, LANE_EDGE, UNEVEN, unevennessOf } from './onward.ts';

/**
 * The longest step reaches this many vertices.
 * The arrays have a frame as wide, so that no step needs a test of its bounds.
 */
const FRAME = 2;
/** Vertices are surveyed in squares of this side, when a flood first comes to one of them. */
const TILE = 16;

/** A vertex's flags have one bit for each plain step, then one for each tight step, and then these. */
export const PLAIN_STEPS = 0xffff;
export const TIGHT_SHIFT = 16;
export const HAS_GATE = 1 << 24;
const IS_SURVEYED = 1 << 25;
/** The 4 × 4 cells round the vertex have a lane. The bits above hold their unevenness. */
export const HAS_LANE = 1 << 26;
export const UNEVENNESS_SHIFT = 27;

/** For each step, the corners of the cells that it runs through, as bits of the 5 × 5 vertices round its start. */
const CORNERS_PASSED = STEP_X.map((dx, step) => {
  const dy = STEP_Y[step];
  let bits = 0;
  for (let y = Math.min(0, dy); y <= Math.max(0, dy); y++)
    for (let x = Math.min(0, dx); x <= Math.max(0, dx); x++) bits |= 1 << (5 * (y + FRAME) + x + FRAME);
  return bits;
});
const ALL_CORNERS = 2 ** 25 - 1;

export class Mesh implements Layer {
  readonly readsCosts = true;
  readonly map: AgentMap;
  readonly space: FreeSpace;
  /** Vertices are numbered row by row, this many a row. */
  readonly stride: number;
  readonly size: number;
  /** For each vertex: the cost of the cell to its south-east, which is Infinity for a wall. */
  readonly ground: Float64Array;
  /** For each vertex: its flags, or 0 until it has been surveyed. */
  readonly flags: Int32Array;
  /** For each step: what it adds to a vertex's number, and to that of the two cells that price it. */
  readonly deltas: Int32Array;
  readonly firstCells: Int32Array;
  readonly secondCells: Int32Array;
  private readonly pricesLanes: boolean;
  /**
   * Eight prices for each vertex that has tight steps, which are 0 until they are asked for, and where each vertex's
   * are.
   */
  private tightPrices = new Float64Array(64);
  private readonly tightPlaces: Int32Array;
  private tightUsed = 8;
  /** Scratch memory: for each row of a tile and its frame, which vertices the agent can stand on. */
  private readonly standing = new Int32Array(TILE + 2 * FRAME);
  /** Scratch memory: for each column of a tile and its frame, the range of costs over four rows. */
  private readonly least = new Float64Array(TILE + 2 * FRAME);
  private readonly most = new Float64Array(TILE + 2 * FRAME);

  /** `space` is the agent's own free space, or that of a point on the same grid. */
  constructor(map: AgentMap, space: FreeSpace, lanes: 'priced' | 'ignored') {
    const stride = map.cells.width + 1 + 2 * FRAME;
    this.map = map;
    this.space = space;
    this.pricesLanes = lanes === 'priced';
    this.stride = stride;
    this.size = stride * (map.cells.height + 1 + 2 * FRAME);
    this.ground = new Float64Array(this.size);
    this.flags = new Int32Array(this.size);
    this.tightPlaces = new Int32Array(space.inflation > 0 ? this.size : 0);
    this.deltas = Int32Array.from(STEP_X, (dx, step) => STEP_Y[step] * stride + dx);
    // A step along a border has a cell on either side. Any other has its first and its second half in one cell each.
    const cellAt = (step: number, share: number, side: number): number => {
      const col = Math.floor(share * STEP_X[step] + (STEP_X[step] === 0 ? side : 0));
      const row = Math.floor(share * STEP_Y[step] + (STEP_Y[step] === 0 ? side : 0));
      return row * stride + col;
    };
    this.firstCells = Int32Array.from(STEP_X, (_, step) => cellAt(step, 0.25, -0.5));
    this.secondCells = Int32Array.from(STEP_X, (_, step) => cellAt(step, 0.75, 0.5));
  }

  invalidate(box: Box): void {
    const { width, height } = this.map.cells;
    const reach = FRAME + 2 + this.map.costReach;
    const left = Math.max(0, box.left - reach);
    const right = Math.min(width, box.right + reach);
    for (let y = Math.max(0, box.top - reach); y <= Math.min(height, box.bottom + reach); y++)
      this.flags.fill(0, this.vertexAt(left, y), this.vertexAt(right, y) + 1);
  }

  passagesChanged(box: Box): void {
    this.invalidate(box);
  }

  /** The vertex at the top-left corner of a cell of the grid. */
  vertexAt(col: number, row: number): number {
    return (row + FRAME) * this.stride + col + FRAME;
  }

  /**
   * The range of vertex numbers that a flood within the rows `first` to `last` can touch.
   * It includes the rows that one step from those leads to.
   * The rows may reach off the map. `end` is one past the last vertex.
   */
  verticesOfRows(first: number, last: number): [first: number, end: number] {
    const from = Math.max(0, Math.floor(first)) * this.stride;
    return [from, Math.min(this.size, (Math.ceil(last) + 2 * FRAME + 1) * this.stride)];
  }

  colOf(vertex: number): number {
    return (vertex % this.stride) - FRAME;
  }

  rowOf(vertex: number): number {
    return ((vertex / this.stride) | 0) - FRAME;
  }

  /** May a path turn at this corner, or at the place that it is moved to? */
  isVertex(col: number, row: number): boolean {
    const { walls, shift, squeeze } = this.space;
    if (col < 0 || row < 0 || col > walls.width || row > walls.height) return false;
    // In a shifted space, a corner of the grid is the centre of a cell.
    if (shift > 0) return walls.bit(col - 1, row - 1) === 0;
    return walls.around(col, row) !== 0b1111 && (squeeze || walls.pinch(col, row) === 0);
  }

  /** Where a vertex is, in the coordinates of the free space. */
  pointOf(vertex: number): Point {
    const { walls, shift, inflation } = this.space;
    const col = this.colOf(vertex);
    const row = this.rowOf(vertex);
    if (shift > 0 || inflation === 0) return { x: col - shift, y: row - shift };
    const around = walls.around(col, row);
    const awayX = (around & 1) + ((around >> 2) & 1) - ((around >> 1) & 1) - (around >> 3);
    const awayY = (around & 1) + ((around >> 1) & 1) - ((around >> 2) & 1) - (around >> 3);
    return { x: col + inflation * Math.sign(awayX), y: row + inflation * Math.sign(awayY) };
  }

  /**
   * The price of a clear plain step with its lanes, in the grid's own costs.
   * A flood runs from the goals, so the agent walks the step the other way: from its end to `vertex`.
   */
  priceAmongLanes(vertex: number, step: number): number {
    const x = this.colOf(vertex) - this.space.shift;
    const y = this.rowOf(vertex) - this.space.shift;
    return (this.map.terrain as Terrain).along(x + STEP_X[step], y + STEP_Y[step], x, y, Infinity);
  }

  /** The same for a tight step. It is Infinity if the step is not clear. */
  priceOfTightStep(vertex: number, step: number): number {
    const at = this.tightPlaces[vertex] + step;
    return this.tightPrices[at] || (this.tightPrices[at] = this.tryTightStep(vertex, step));
  }

  private tryTightStep(vertex: number, step: number): number {
    if (!this.isVertex(this.colOf(vertex) + STEP_X[step], this.rowOf(vertex) + STEP_Y[step])) return Infinity;
    const from = this.pointOf(vertex);
    const to = this.pointOf(vertex + this.deltas[step]);
    const isClear = sees(this.space, from.x, from.y, to.x, to.y);
    return isClear ? (this.map.terrain as Terrain).alongIn('backwards', from, to) : Infinity;
  }

  private clearTightPrices(vertex: number): void {
    const place = (this.tightPlaces[vertex] ||= (this.tightUsed += 8) - 8);
    this.tightPrices = withRoom(this.tightPrices, place + 8);
    for (let step = 0; step < 8; step++) this.tightPrices[place + step] = 0;
  }

  /** Works out the ground and the flags of the tile that holds a vertex. Returns that vertex's flags. */
  survey(vertex: number): number {
    const { width, height } = this.map.cells;
    const left = this.colOf(vertex) & -TILE;
    const top = this.rowOf(vertex) & -TILE;
    const tile = { left, top, right: Math.min(width, left + TILE - 1), bottom: Math.min(height, top + TILE - 1) };
    this.readGround(tile);
    if (this.space.inflation > 0) this.findStepsOfDisc(tile);
    else this.findStepsOfPoint(tile);
    this.findUnevenness(tile);
    if (this.pricesLanes && this.map.cells.lanes) this.findLanes(tile, this.map.cells.lanes);
    return this.flags[vertex];
  }

  private readGround({ left, top, right, bottom }: Box): void {
    const { ground } = this;
    const { width, height, walls, cheapest } = this.map.cells;
    const costs = this.map.terrain?.costs;
    for (let row = top - FRAME; row < bottom + FRAME; row++) {
      const isOnMap = row >= 0 && row < height;
      for (let col = left - FRAME, at = this.vertexAt(col, row); col < right + FRAME; col++, at++) {
        const isFree = isOnMap && col >= 0 && col < width && walls.bit(col, row) === 0;
        ground[at] = isFree ? (costs?.[row * width + col] ?? cheapest) : Infinity;
      }
    }
  }

  /** A wall makes ground uneven, and so does a step that a disc cannot take. */
  private findUnevenness({ left, top, right, bottom }: Box): void {
    const { flags, ground, stride, least, most } = this;
    const columns = right - left + 2 * FRAME;
    for (let row = top; row <= bottom; row++) {
      for (let col = 0, at = this.vertexAt(left - FRAME, row); col < columns; col++, at++) {
        const a = ground[at - 2 * stride];
        const b = ground[at - stride];
        const c = ground[at];
        const d = ground[at + stride];
        least[col] = Math.min(a, b, c, d);
        most[col] = Math.max(a, b, c, d);
      }
      for (let col = 0, at = this.vertexAt(left, row); col <= right - left; col++, at++) {
        const low = Math.min(least[col], least[col + 1], least[col + 2], least[col + 3]);
        const high = Math.max(most[col], most[col + 1], most[col + 2], most[col + 3]);
        const isOpen = (flags[at] & PLAIN_STEPS) === PLAIN_STEPS;
        flags[at] |= (isOpen ? unevennessOf(low, high) : UNEVEN) << UNEVENNESS_SHIFT;
      }
    }
  }

  private findLanes({ left, top, right, bottom }: Box, lanes: Lanes): void {
    const { flags } = this;
    const whole = lanes.surveyOf({ left: left - FRAME, top: top - FRAME, right: right + 1, bottom: bottom + 1 });
    for (let row = top; row <= bottom && whole !== 'none'; row++) {
      for (let col = left, at = this.vertexAt(left, row); col <= right; col++, at++) {
        const near =
          whole === 'one'
            ? whole
            : lanes.surveyOf({ left: col - FRAME, top: row - FRAME, right: col + 1, bottom: row + 1 });
        if (near === 'none') continue;
        const unevenness = near === 'one' && flags[at] >> UNEVENNESS_SHIFT === EVEN ? EVEN : LANE_EDGE;
        flags[at] = (flags[at] & (HAS_LANE - 1)) | HAS_LANE | (unevenness << UNEVENNESS_SHIFT);
      }
    }
  }

  /** All a point's steps are plain, since one through a wall costs Infinity. But none leaves a closed pinch. */
  private findStepsOfPoint({ left, top, right, bottom }: Box): void {
    const { flags, ground, stride } = this;
    const { squeeze } = this.space;
    for (let row = top; row <= bottom; row++) {
      for (let at = this.vertexAt(left, row), last = at + right - left; at <= last; at++) {
        const mayPinch = !squeeze && (ground[at] === Infinity) !== (ground[at - 1] === Infinity);
        const isPinch =
          mayPinch &&
          (ground[at] === Infinity) === (ground[at - stride - 1] === Infinity) &&
          (ground[at - 1] === Infinity) === (ground[at - stride] === Infinity);
        flags[at] = isPinch ? IS_SURVEYED : IS_SURVEYED | PLAIN_STEPS;
      }
    }
  }

  /** A disc's step is plain if it can stand on every corner of the cells that the step runs through. */
  private findStepsOfDisc(tile: Box): void {
    const { flags, standing } = this;
    const { left, top, right, bottom } = tile;
    for (let row = top - FRAME; row <= bottom + FRAME; row++) {
      let bits = 0;
      for (let col = right + FRAME; col >= left - FRAME; col--) bits = (bits << 1) | this.standsOn(col, row);
      standing[row - top + FRAME] = bits;
    }
    for (let row = top; row <= bottom; row++) {
      for (let col = left, at = this.vertexAt(col, row); col <= right; col++, at++) {
        let corners = 0;
        for (let line = 2 * FRAME; line >= 0; line--)
          corners = (corners << 5) | ((standing[row - top + line] >> (col - left)) & 0b11111);
        flags[at] = IS_SURVEYED | (corners === ALL_CORNERS ? PLAIN_STEPS : this.stepsAmong(corners));
        if ((flags[at] >> TIGHT_SHIFT) & 0xff && this.isVertex(col, row)) this.clearTightPrices(at);
      }
    }
    const near = { left: left - 1, top: top - 1, right: right + 1, bottom: bottom + 1 };
    for (const gate of this.map.passages?.graph.gatesIn(near) ?? []) {
      for (const vertex of this.cornersRound(gate)) {
        const col = this.colOf(vertex);
        const row = this.rowOf(vertex);
        if (col >= left && col <= right && row >= top && row <= bottom) flags[vertex] |= HAS_GATE;
      }
    }
  }

  /** The vertices at the corners of the cells that hold a point of the free space, or the one at the point itself. */
  cornersRound(point: Point): number[] {
    const x = point.x + this.space.shift;
    const y = point.y + this.space.shift;
    const vertices: number[] = [];
    for (let row = Math.floor(y); row <= Math.ceil(y); row++)
      for (let col = Math.floor(x); col <= Math.ceil(x); col++)
        if (this.isVertex(col, row)) vertices.push(this.vertexAt(col, row));
    return vertices;
  }

  /** 1 if a disc can stand on the corner itself. */
  private standsOn(col: number, row: number): number {
    const { walls, shift } = this.space;
    if (col < 1 || row < 1 || col > walls.width || row > walls.height) return 0;
    return +((shift > 0 ? walls.bit(col - 1, row - 1) : walls.around(col, row)) === 0);
  }

  private stepsAmong(corners: number): number {
    let plain = 0;
    for (let step = 0; step < 16; step++) plain |= +((corners & CORNERS_PASSED[step]) === CORNERS_PASSED[step]) << step;
    // In a shifted space no vertex is moved, so its plain steps are all that there are.
    return this.space.shift > 0 ? plain : plain | ((~plain & 0xff) << TIGHT_SHIFT);
  }
}

const makeMesh = (map: AgentMap): Mesh => map.addLayer(new Mesh(map, map.space, 'priced'));

/** The mesh of the agent itself. For a disc, the map must have costs. */
export const meshOf = (map: AgentMap): Mesh => map.shared(makeMesh);
