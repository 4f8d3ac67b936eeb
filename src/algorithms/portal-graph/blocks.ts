// Cuts the lattice into square blocks, and chooses the portals on their borders (after Botea, Müller and
// Schaeffer's HPA*, 2004).
//
//     o---o---o---o---o---o--     A block has SIDE steps a side, and shares the vertices of its border with its
//     |     ####      |           neighbours. Its corners are portals. So is the cheapest crossing in each third
//     o     ####      o           of a side, where roads and doors are, and one more behind each wall or dear
//     #               |           ridge that parts it from the rest.
//     o               o
//
// The invariant: wherever a path can cross a border, it can also get along that border to a portal.
import type { PassageGraph } from '../../geometry/disc/passage-graph.ts';
import { type Lattice, STEP_X, STEP_Y } from '../../geometry/lattice.ts';
import type { Terrain } from '../../geometry/terrain.ts';
import { gapSquared, type Point } from '../../grid/point.ts';

/**
 * The steps along a side of a block.
 * Larger blocks make searches quicker, but the time for the first visit to a block grows as the cube of this.
 */
export const SIDE = 16;
/** A side's inner vertices fall into three stretches of this many. */
const STRETCH = 5;
/** The steps between two portals on even ground, where they lie at 4, 8 and 12 along a side. */
export const PORTAL_SPACING = 4;
/** Ground that is this many times dearer than on both sides of it parts a stretch in two. */
const RIDGE = 1.5;

/** The numbers of two steps of the lattice. */
const EAST = 0;
const SOUTH = 2;
/** The steps that lead off a side that runs east, one bit each: those to the south, and those to the north. */
const OFF_LEVEL_SIDE = [0b00001110, 0b11100000];
/** The same for a side that runs south: those to the east, and those to the west. */
const OFF_UPRIGHT_SIDE = [0b10000011, 0b00111000];

export class Blocks {
  readonly lattice: Lattice;
  readonly across: number;
  readonly down: number;
  private readonly passages: PassageGraph | undefined;

  constructor(lattice: Lattice, passages: PassageGraph | undefined) {
    this.passages = passages;
    this.lattice = lattice;
    this.across = Math.max(1, Math.ceil((lattice.across - 1) / SIDE));
    this.down = Math.max(1, Math.ceil((lattice.down - 1) / SIDE));
  }

  /** The lattice column of a block's first vertex. `top` gives its row. */
  left(block: number): number {
    return (block % this.across) * SIDE;
  }

  top(block: number): number {
    return ((block / this.across) | 0) * SIDE;
  }

  /** The blocks that hold any vertex of a box of lattice indices, which may reach off the map. */
  overlapping(left: number, top: number, right: number, bottom: number): number[] {
    const blocks: number[] = [];
    const lastCol = Math.min(this.across - 1, Math.floor(right / SIDE));
    const lastRow = Math.min(this.down - 1, Math.floor(bottom / SIDE));
    for (let row = Math.max(0, Math.ceil(top / SIDE) - 1); row <= lastRow; row++)
      for (let col = Math.max(0, Math.ceil(left / SIDE) - 1); col <= lastCol; col++)
        blocks.push(row * this.across + col);
    return blocks;
  }

  /**
   * The blocks that a point belongs to. For a vertex, they are those that hold it.
   * For any other point, they are those that hold a corner of a lattice square that it lies in.
   */
  holding(point: Point): number[] {
    const { offset } = this.lattice;
    const col = point.x - offset;
    const row = point.y - offset;
    return this.lattice.vertexOn(point) >= 0
      ? this.overlapping(col, row, col, row)
      : this.overlapping(Math.ceil(col) - 1, Math.ceil(row) - 1, Math.floor(col) + 1, Math.floor(row) + 1);
  }

  /** True for every point for which `holding` lists this block, and for a few more. */
  isNear(block: number, point: Point): boolean {
    return gapSquared(point, this.left(block) - 2, this.top(block) - 2, SIDE + 4) === 0;
  }

  /** The numbers of the vertices round a block, whether or not a path may turn there. */
  borderOf(block: number): number[] {
    const { across } = this.lattice;
    const first = this.top(block) * across + this.left(block);
    const border: number[] = [];
    for (let at = 0; at <= SIDE; at++)
      border.push(first + at, first + SIDE * across + at, first + at * across, first + at * across + SIDE);
    return border;
  }

  /** The vertices of the lattice that are a block's portals. A disc's gates are among them, wherever they lie. */
  portalsOf(block: number, terrain: Terrain): number[] {
    const left = this.left(block);
    const top = this.top(block);
    const portals: number[] = [];
    for (const row of [top, top + SIDE]) {
      for (const col of [left, left + SIDE]) {
        const corner = this.lattice.vertexAt(col, row);
        if (corner >= 0) portals.push(corner);
      }
      this.addSide(portals, terrain, left, row, EAST);
    }
    for (const col of [left, left + SIDE]) this.addSide(portals, terrain, col, top, SOUTH);
    for (const gate of this.passages?.gatesIn({ left, top, right: left + SIDE + 1, bottom: top + SIDE + 1 }) ?? [])
      if (!portals.includes(this.lattice.vertexOn(gate))) portals.push(this.lattice.vertexOn(gate));
    return portals;
  }

  /**
   * Adds the portals of one side.
   * On a lane the cheapest crossing depends on the direction, so each direction gets its own.
   */
  private addSide(portals: number[], terrain: Terrain, col: number, row: number, step: number): void {
    const across = { x: STEP_Y[step], y: STEP_X[step] };
    this.addCrossings(portals, terrain, col, row, step, across);
    const side = {
      left: col - 1,
      top: row - 1,
      right: col + 2 + SIDE * STEP_X[step],
      bottom: row + 2 + SIDE * STEP_Y[step],
    };
    if (terrain.lanesIn(side) === 'none') return;
    const back: number[] = [];
    this.addCrossings(back, terrain, col, row, step, { x: -across.x, y: -across.y });
    for (const vertex of back) if (!portals.includes(vertex)) portals.push(vertex);
  }

  /** Walks along one side, run by run. A run is a row of vertices with legal steps between them. */
  private addCrossings(
    portals: number[],
    terrain: Terrain,
    col: number,
    row: number,
    step: number,
    heading: Point,
  ): void {
    const { lattice } = this;
    const dx = STEP_X[step];
    const dy = STEP_Y[step];
    const [forwards, backwards] = step === EAST ? OFF_LEVEL_SIDE : OFF_UPRIGHT_SIDE;
    const ways = terrain.hasLanes
      ? [
          { x: dx, y: dy },
          { x: -dx, y: -dy },
        ]
      : [{ x: dx, y: dy }];
    // The best crossing since the last portal: its vertex or -1, its cost, and its place along the side.
    let best = -1;
    let bestCost = 0;
    let bestAt = 0;
    // The dearest step along the side since that crossing.
    let ridge = 0;
    // The legal steps of the run's vertices since its last stretch with a portal, one bit each.
    let unserved = 0;
    const takeBest = (): void => {
      if (best >= 0) portals.push(best);
      best = -1;
    };
    for (let at = 1; at < SIDE; at++) {
      const vertex = lattice.vertexAt(col + at * dx, row + at * dy);
      if (vertex < 0) continue;
      const x = lattice.x(vertex);
      const y = lattice.y(vertex);
      const moves = lattice.moves(vertex);
      unserved |= moves;
      if (moves & forwards && moves & backwards) {
        const cost = (terrain.underStep(x, y, dy, dx, heading) + terrain.underStep(x, y, -dy, -dx, heading)) / 2;
        if (ridge > RIDGE * Math.max(cost, bestCost)) takeBest();
        const ideal = PORTAL_SPACING * Math.ceil(at / STRETCH);
        const winsTie = cost === bestCost && Math.abs(at - ideal) < Math.abs(bestAt - ideal);
        if (best < 0 || cost < bestCost || winsTie) {
          best = vertex;
          bestCost = cost;
          bestAt = at;
          ridge = 0;
        }
      }
      const endsRun = at === SIDE - 1 || ((moves >> step) & 1) === 0;
      if (endsRun || at % STRETCH === 0) {
        // A corridor may come in at one vertex of the run, and go out at another.
        if (best < 0 && unserved & forwards && unserved & backwards) best = vertex;
        if (best >= 0 || endsRun) unserved = 0;
        takeBest();
      }
      // A lane that runs along the side is a ridge at every step, since nobody can cheaply go back to a portal upstream.
      for (const way of endsRun ? [] : ways) ridge = Math.max(ridge, terrain.underStep(x, y, dx, dy, way));
    }
  }
}
