// What makes a flow field as cheap as a lookup. Most cells have one target that is good from anywhere in them. It is
// worked out when the cell is first asked about. Only cells beside a corner or a shadow need a look for each point.
import type { Flow, Signpost } from '../algorithms/algorithm.ts';
import type { AgentMap } from '../geometry/agent-map.ts';
import { locate } from '../geometry/free-space.ts';
import { withRoom } from '../grid/layer.ts';
import type { Point } from '../grid/point.ts';

/** A cell's slot is 0 until it is asked about, and NONE if it has no one target. */
const NONE = -1;
/** Otherwise it has a bit for each side that a disc must keep off, and above those the place of its target. */
const LEFT = 1;
const RIGHT = 2;
const TOP = 4;
const BOTTOM = 8;
const SIDES = 4;

export class Signposts {
  private readonly map: AgentMap;
  private readonly flow: Flow;
  private readonly convert: (signpost: Signpost) => Point | undefined;
  private readonly width: number;
  private readonly height: number;
  private readonly slots: Int32Array;
  /** x and y of each target. The first pair is not used. */
  private targets = new Float64Array(256);
  private used = 2;

  /** `convert` makes the answer that is kept for a cell. */
  constructor(map: AgentMap, flow: Flow, convert: (signpost: Signpost) => Point | undefined) {
    this.map = map;
    this.flow = flow;
    this.convert = convert;
    this.width = map.cells.width;
    this.height = map.cells.height;
    this.slots = new Int32Array(this.width * this.height);
  }

  /** For a point in the coordinates of the grid's cells. Nothing if it needs a look of its own. */
  at(x: number, y: number): Point | undefined {
    if (!(x >= 0 && y >= 0 && x <= this.width && y <= this.height)) return undefined;
    const col = x | 0;
    const row = y | 0;
    if (col !== x && row !== y) return this.inCell(col, row, x, y);
    // A point on a wall's face belongs to the free cell beside it.
    const { space } = this.map;
    const home = space.inflation > 0 ? { col, row } : locate(space, x, y);
    return home && home.col < this.width && home.row < this.height ? this.inCell(home.col, home.row, x, y) : undefined;
  }

  private inCell(col: number, row: number, x: number, y: number): Point | undefined {
    const cell = row * this.width + col;
    const slot = this.slots[cell] || (this.slots[cell] = this.slotFor(col, row));
    if (slot === NONE || ((slot & 15) !== 0 && this.isTooNear(slot, x - col, y - row))) return undefined;
    return { x: this.targets[slot >> SIDES], y: this.targets[(slot >> SIDES) + 1] };
  }

  private isTooNear(sides: number, across: number, down: number): boolean {
    const { inflation } = this.map.space;
    return (
      (across < inflation && (sides & LEFT) !== 0) ||
      (across > 1 - inflation && (sides & RIGHT) !== 0) ||
      (down < inflation && (sides & TOP) !== 0) ||
      (down > 1 - inflation && (sides & BOTTOM) !== 0)
    );
  }

  private slotFor(col: number, row: number): number {
    const { inflation, shift } = this.map.space;
    const sides = this.sidesOf(col, row);
    if (sides === NONE) return NONE;
    const signpost = this.flow.signpostFor(col, row, {
      left: col - shift + (sides & LEFT ? inflation : 0),
      right: col + 1 - shift - (sides & RIGHT ? inflation : 0),
      top: row - shift + (sides & TOP ? inflation : 0),
      bottom: row + 1 - shift - (sides & BOTTOM ? inflation : 0),
    });
    const target = signpost && this.convert(signpost);
    if (!target || this.used >= 2 ** (31 - SIDES)) return NONE;
    this.targets = withRoom(this.targets, this.used + 2);
    this.targets[this.used++] = target.x;
    this.targets[this.used++] = target.y;
    return ((this.used - 2) << SIDES) | sides;
  }

  /**
   * The sides of a cell that the agent must keep off.
   * It is NONE unless the rest is a box that lies in the free space.
   */
  private sidesOf(col: number, row: number): number {
    const { walls, inflation, shift } = this.map.space;
    // In a shifted space, the cell lies over the four round a corner.
    if (shift > 0) return walls.around(col, row) === 0 ? 0 : NONE;
    if (walls.bit(col, row)) return NONE;
    if (inflation === 0) return 0;
    for (let corner = 0; corner < 4; corner++) {
      const beside = corner & 1 ? col + 1 : col - 1;
      const beyond = corner & 2 ? row + 1 : row - 1;
      if (walls.bit(beside, beyond) > (walls.bit(beside, row) | walls.bit(col, beyond))) return NONE;
    }
    return (
      LEFT * walls.bit(col - 1, row) +
      RIGHT * walls.bit(col + 1, row) +
      TOP * walls.bit(col, row - 1) +
      BOTTOM * walls.bit(col, row + 1)
    );
  }
}
