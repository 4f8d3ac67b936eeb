// One block at a time, as a search through it needs it: its ground, and the sixteen steps from each of its vertices.
import { type Lattice, STEP_LENGTH, STEP_X, STEP_Y } from '../../geometry/lattice.ts';
import type { Direction, Terrain } from '../../geometry/terrain.ts';
import { lowestBit } from '../../grid/bit-grid.ts';
import type { LaneSurvey } from '../../grid/lanes.ts';
import type { Box, Point } from '../../grid/point.ts';
import { LANE_EDGE, unevennessOf } from '../flood/onward.ts';
import { type Blocks, SIDE } from './blocks.ts';

/**
 * A block's vertices are numbered row by row, as *nodes*.
 * A frame this many nodes wide lies round them, so that no step needs a test of its bounds.
 */
const FRAME = 2;
const WIDTH = SIDE + 1 + 2 * FRAME;
export const NODES = WIDTH * WIDTH;
export const DELTAS = Int32Array.from(STEP_X, (dx, step) => STEP_Y[step] * WIDTH + dx);
const PER_LENGTH = Float64Array.from(STEP_LENGTH, (length) => 1 / length);
/** For each vertex, the steps that end in the block, one bit each. */
const STEPS_INSIDE = Uint16Array.from({ length: NODES }, (_, node) => {
  const isInside = (index: number): boolean => index >= FRAME && index <= FRAME + SIDE;
  const endsInside = (step: number): boolean =>
    isInside((node % WIDTH) + STEP_X[step]) && isInside(Math.floor(node / WIDTH) + STEP_Y[step]);
  return STEP_X.reduce((bits, _dx, step) => bits | (+endsInside(step) << step), 0);
});
/**
 * A block is gentle if its dearest cell costs less than this many times its cheapest, and it has no ledge.
 * A ledge is a jump in cost from one cell to the next.
 * On gentle ground a cheapest way hardly bends.
 */
const GENTLE = 2;
const isLedge = (cost: number, other: number): boolean => other < Infinity && Math.abs(cost - other) > 0.08 * cost;
/** More than any clear line costs for each cell of its length. A blocked line costs Infinity, which is more still. */
const ANY_RATE = 1e305;
const SQRT5 = STEP_LENGTH[8];

export class BlockSteps {
  /** The least cost of the ground under the block's steps. */
  cheapest = 0;
  /** The greatest cost of that ground, walls aside. */
  dearest = 0;
  /** Whether all steps inside the block are legal. */
  isOpen = false;
  /** Whether that ground has no lane, is all one lane, or is mixed. */
  lanes: LaneSurvey = 'none';
  /** A straight line that costs at most this for each cell of its length is surely about the cheapest way. */
  fair = 0;
  /** Sixteen for each vertex: the cost of each of its legal steps. */
  readonly costs = new Float64Array(16 * NODES);
  /** For each vertex: its legal steps, one bit each. */
  readonly legal = new Uint16Array(NODES);
  /** For each vertex: how uneven the ground round it is. */
  readonly unevenness = new Uint8Array(NODES);
  /** For each vertex: the steps whose costs still leave out the lanes, one bit each. Lanes only add to a cost. */
  readonly withoutLanes = new Uint16Array(NODES);
  private readonly blocks: Blocks;
  private readonly lattice: Lattice;
  private left = 0;
  private top = 0;
  /** The cells of the grid under the block's steps. */
  private cells: Box = { left: 0, top: 0, right: 0, bottom: 0 };
  /** For each vertex: its legal short steps. */
  private readonly moves = new Uint8Array(NODES);
  /** For each vertex: the cost of the cell at it, or to its south-east. */
  private readonly ground = new Float64Array(NODES);
  private terrain!: Terrain;
  private direction: Direction = 'forwards';

  constructor(blocks: Blocks) {
    this.blocks = blocks;
    this.lattice = blocks.lattice;
  }

  /** The node at a point, or -1 if the block has none there. */
  nodeAt(block: number, { x, y }: Point): number {
    const col = x - this.lattice.offset - this.blocks.left(block);
    const row = y - this.lattice.offset - this.blocks.top(block);
    const isWhole = (col | 0) === col && (row | 0) === row;
    const isNode = isWhole && Math.min(col, row) >= 0 && Math.max(col, row) <= SIDE;
    return isNode ? (row + FRAME) * WIDTH + col + FRAME : -1;
  }

  pointOf(block: number, node: number): Point {
    const { blocks, lattice } = this;
    return {
      x: blocks.left(block) + (node % WIDTH) - FRAME + lattice.offset,
      y: blocks.top(block) + ((node / WIDTH) | 0) - FRAME + lattice.offset,
    };
  }

  /** Reads a block's walls and ground. */
  load(block: number, terrain: Terrain): void {
    this.loadGround(block, terrain);
    const { lattice, moves, left, top } = this;
    const cols = Math.min(SIDE, lattice.across - 1 - left);
    const rows = Math.min(SIDE, lattice.down - 1 - top);
    let common = 0xff;
    moves.fill(0);
    for (let row = 0; row <= rows; row++) {
      const rowMask = (row === 0 ? 0b00011111 : 0xff) & (row === rows ? 0b11110001 : 0xff);
      for (let col = 0, node = (row + FRAME) * WIDTH + FRAME; col <= cols; col++, node++) {
        const inside = rowMask & (col === 0 ? 0b11000111 : 0xff) & (col === cols ? 0b01111100 : 0xff);
        moves[node] = lattice.movesAt(left + col, top + row) & inside;
        common &= moves[node] | ~inside;
      }
    }
    this.isOpen = common === 0xff;
  }

  /** Reads a block's ground, but not its legal steps. Returns the block's `fair` rate. */
  loadGround(block: number, terrain: Terrain): number {
    const { lattice, ground } = this;
    const left = (this.left = this.blocks.left(block));
    const top = (this.top = this.blocks.top(block));
    const cols = Math.min(SIDE, lattice.across - 1 - left);
    const rows = Math.min(SIDE, lattice.down - 1 - top);
    // On corners, the cells to the north and west count too: a step along the border takes the cheaper side.
    const first = this.isOnCorners ? -1 : 0;
    const shift = lattice.space.shift > 0 ? 1 : 0;
    let cheapest = Infinity;
    let dearest = 0;
    let isGentle = true;
    for (let row = first; row <= rows; row++) {
      for (let col = first, node = (row + FRAME) * WIDTH + first + FRAME; col <= cols; col++, node++) {
        const cost = (ground[node] = terrain.costOf(left + col + shift, top + row + shift));
        if (cost < cheapest) cheapest = cost;
        if (cost === Infinity) continue;
        if (cost > dearest) dearest = cost;
        isGentle &&= !(col > first && isLedge(cost, ground[node - 1]));
        isGentle &&= !(row > first && isLedge(cost, ground[node - WIDTH]));
      }
    }
    this.cells = {
      left: left + first + shift,
      top: top + first + shift,
      right: left + cols + shift,
      bottom: top + rows + shift,
    };
    this.lanes = terrain.lanesIn(this.cells);
    this.dearest = dearest;
    this.cheapest = cheapest;
    if (this.lanes === 'none') return (this.fair = isGentle && dearest < GENTLE * cheapest ? dearest : cheapest);
    // Within one lane on even ground, a clear line is the cheapest way, however dear it is.
    return (this.fair = this.lanes === 'one' && dearest === cheapest ? ANY_RATE : cheapest);
  }

  /** Works out the cost of every step of the block that was loaded. Call it before searching that block. */
  priceSteps(terrain: Terrain, direction: Direction): void {
    this.terrain = terrain;
    this.direction = direction;
    this.priceStepsByGround();
    this.findUnevenness();
    this.withoutLanes.fill(0);
    if (this.lanes !== 'none') this.findLanes(terrain);
  }

  /**
   * Marks the vertices whose steps may run over a lane.
   * The search prices such a step again with its lanes, but only if the step would be of use without them.
   */
  private findLanes(terrain: Terrain): void {
    const { cells, legal, unevenness, withoutLanes } = this;
    // For each row of vertices, with the frame: a bit for each column whose cell has a lane.
    const rows = new Int32Array(WIDTH);
    const shift = this.lattice.space.shift > 0 ? 1 : 0;
    for (let row = cells.top; row <= cells.bottom; row++)
      for (let col = cells.left; col <= cells.right; col++)
        if (terrain.isLane(col, row)) rows[row - shift - this.top + FRAME] |= 1 << (col - shift - this.left + FRAME);
    for (let row = FRAME; row < WIDTH - FRAME; row++) {
      const near = rows[row - 2] | rows[row - 1] | rows[row] | rows[row + 1] | rows[row + 2];
      for (let col = FRAME, node = row * WIDTH + col; col < WIDTH - FRAME; col++, node++) {
        if (((near >> (col - FRAME)) & 0b11111) === 0) continue;
        unevenness[node] = LANE_EDGE;
        withoutLanes[node] = legal[node];
      }
    }
  }

  /** The true price of a step that is in `withoutLanes`. */
  priceAmongLanes(node: number, step: number): number {
    const x = this.left + (node % WIDTH) - FRAME + this.lattice.offset;
    const y = this.top + ((node / WIDTH) | 0) - FRAME + this.lattice.offset;
    const to = { x: x + STEP_X[step], y: y + STEP_Y[step] };
    this.withoutLanes[node] &= ~(1 << step);
    return (this.costs[16 * node + step] = this.terrain.alongIn(this.direction, { x, y }, to));
  }

  private priceStepsByGround(): void {
    const { moves, ground, costs, legal } = this;
    const onCorners = this.isOnCorners;
    legal.fill(0);
    const set = (node: number, step: number, cost: number): void => {
      const other = node + DELTAS[step];
      costs[16 * node + step] = costs[16 * other + (step ^ 4)] = cost;
      legal[node] |= 1 << step;
      legal[other] |= 1 << (step ^ 4);
    };
    // Each vertex prices the steps that go east or down, and with them the ways back. A long step is legal if its
    // straight and its diagonal part are, in either order.
    for (let node = FRAME * WIDTH; node < NODES - FRAME * WIDTH; node++) {
      const own = moves[node];
      if (own === 0) continue;
      const below = node + WIDTH;
      const here = ground[node];
      const east = ground[node + 1];
      const west = ground[node - 1];
      const south = ground[below];
      const southEast = ground[below + 1];
      const southWest = ground[below - 1];
      if (own & 1) set(node, 0, onCorners ? Math.min(here, ground[node - WIDTH]) : (here + east) / 2);
      if (own & 2) set(node, 1, Math.SQRT2 * (onCorners ? here : (here + southEast) / 2));
      if (own & 4) set(node, 2, onCorners ? Math.min(here, west) : (here + south) / 2);
      if (own & 8) set(node, 3, Math.SQRT2 * (onCorners ? west : (here + southWest) / 2));
      if (own & moves[node + 1] & 2 && own & moves[below + 1] & 1)
        set(node, 8, SQRT5 * (onCorners ? (here + east) / 2 : (here + east + southEast + ground[below + 2]) / 4));
      if (own & moves[below] & 2 && own & moves[below + 1] & 4)
        set(
          node,
          9,
          SQRT5 * (onCorners ? (here + south) / 2 : (here + south + southEast + ground[below + WIDTH + 1]) / 4),
        );
      if (own & moves[below] & 8 && own & moves[below - 1] & 4)
        set(
          node,
          10,
          SQRT5 * (onCorners ? (west + southWest) / 2 : (here + south + southWest + ground[below + WIDTH - 1]) / 4),
        );
      if (own & moves[node - 1] & 8 && own & moves[below - 1] & 16)
        set(
          node,
          11,
          SQRT5 * (onCorners ? (west + ground[node - 2]) / 2 : (here + west + southWest + ground[below - 2]) / 4),
        );
    }
  }

  /**
   * Rates the ground round each vertex, by comparing what its steps cost for a unit of length.
   * If a step inside the block is not legal, a wall is near, and the vertex is uneven.
   */
  private findUnevenness(): void {
    const { costs, legal, unevenness } = this;
    const isEven = this.cheapest === this.dearest;
    for (let node = FRAME * WIDTH; node < NODES - FRAME * WIDTH; node++) {
      let least = this.dearest;
      let most = legal[node] === STEPS_INSIDE[node] ? this.cheapest : Infinity;
      const needsComparing = !isEven && most !== Infinity;
      for (let open = needsComparing ? legal[node] : 0; open !== 0; open &= open - 1) {
        const step = lowestBit(open);
        const cost = costs[16 * node + step] * PER_LENGTH[step];
        if (cost < least) least = cost;
        if (cost > most) most = cost;
      }
      unevenness[node] = unevennessOf(least, most);
    }
  }

  /** Do the vertices lie on the corners of the grid's cells, and not on their centres? */
  private get isOnCorners(): boolean {
    return this.lattice.offset === this.lattice.space.shift;
  }
}
