// What a vehicle pays for its moves.
//
// A route's *cost* is that of the ground under the vehicle's origin, the point that its poses describe. It is multiplied by
// a factor for reversing, and by one for coming within the margin of a wall.
// The searches compare *prices*, which add a toll for each change of gear and each turn on the spot. Those cover no ground,
// but they take time.
import type { AgentMap } from '../geometry/agent-map.ts';
import { after, type Move, partsIn, type Stance } from '../geometry/moves.ts';
import type { Terrain } from '../geometry/terrain.ts';
import type { Margin } from '../geometry/wall-margin.ts';
import { clamp, norm, snap } from '../grid/point.ts';
import { feelersOf } from './body.ts';
import type { Circle } from './footprint.ts';
import type { Room } from './room.ts';
import type { Sweep } from './sweep.ts';
import { type Gear, gearOf, type Vehicle, WIDEST_ARC } from './vehicle.ts';

// A toll is measured in strides on the cheapest ground. A stride is the search's longest step.
/** For a cusp, which is a change between forwards and backwards. For a car it comes to one turning radius. */
const CUSP_TOLL = 2.5;
/** For turning on the spot. */
const SPIN_TOLL_PER_RADIAN = 0.5;

export class Tariff {
  private readonly map: AgentMap;
  /** Says how far a point is from the nearest wall. */
  private readonly room: Room;
  /** Says how far the whole body is from the walls, at least. */
  private readonly sweep: Sweep;
  private readonly vehicle: Vehicle;
  /**
   * The margin is measured at these points of the outline.
   * They are `spacing` apart, and so are the measurements along a move.
   */
  private readonly feelers: readonly Circle[];
  private readonly spacing: number;

  constructor(map: AgentMap, room: Room, sweep: Sweep, vehicle: Vehicle) {
    const { body, margin } = vehicle;
    this.map = map;
    this.room = room;
    this.sweep = sweep;
    this.vehicle = vehicle;
    // Feelers lie close enough to notice the margin, and at least once in a stride.
    // To save time, they are never closer than one cell, or than the radius of the largest circle inside the body.
    this.spacing = margin ? Math.max(Math.min(margin.distance, vehicle.stride), body.core.radius, 1) : Infinity;
    this.feelers = feelersOf(body, this.spacing);
  }

  /** What a unit of length costs on the cheapest ground. */
  get leastRate(): number {
    return this.map.cells.cheapest;
  }

  get cuspToll(): number {
    return CUSP_TOLL * this.vehicle.stride * this.leastRate;
  }

  /** For one radian. */
  get spinToll(): number {
    return SPIN_TOLL_PER_RADIAN * this.vehicle.stride * this.leastRate;
  }

  /** Does a move cost the same wherever it is made? */
  get isEven(): boolean {
    return !this.map.terrain && !this.vehicle.margin;
  }

  /** For going from one gear into another. */
  shiftToll(from: Gear, to: Gear): number {
    return from * to < 0 ? this.cuspToll : 0;
  }

  /** The toll for a move, if the last one was made in `gear`. The sign of a move's length is its own gear. */
  tollOf(gear: Gear, { length, turn }: Move): number {
    return length === 0 ? this.spinToll * Math.abs(turn) : this.shiftToll(gear, length);
  }

  /** A move costs no less than this anywhere. */
  leastCostOf({ length }: Move): number {
    return (length < 0 ? -length * this.vehicle.reverse : length) * this.leastRate;
  }

  /** For a move that is clear. */
  costOf(from: Stance, move: Move): number {
    const least = this.leastCostOf(move);
    if (this.isEven || least === 0) return least;
    const { terrain } = this.map;
    const parts = partsIn(move, this.spacing, terrain ? WIDEST_ARC : Infinity);
    // Each part's chord is the last one, turned by the same angle.
    const first = after(from, move, 1 / parts);
    const cos = first.cos * from.cos + first.sin * from.sin;
    const sin = first.sin * from.cos - first.cos * from.sin;
    let { x, y } = from;
    let dx = first.x - x;
    let dy = first.y - y;
    let sum = 0;
    for (let part = 0; part < parts; part++) {
      sum +=
        (terrain ? this.groundFactor(terrain, x, y, x + dx, y + dy) : 1) *
        this.marginFactor(from, move, (part + 0.5) / parts);
      x += dx;
      y += dy;
      const turnedX = cos * dx - sin * dy;
      dy = sin * dx + cos * dy;
      dx = turnedX;
    }
    return (least * sum) / parts;
  }

  /** For clear moves, which lie between one move in the gear `before` and one in the gear `next`. */
  priceOf(from: Stance, moves: readonly Move[], before: Gear, next: Gear): number {
    let price = 0;
    let stance = from;
    let gear = before;
    for (const move of moves) {
      price += this.tollOf(gear, move) + this.costOf(stance, move);
      stance = after(stance, move);
      gear = gearOf(move);
    }
    return price + this.shiftToll(gear, next);
  }

  /** How much dearer than the cheapest the ground under a chord is. */
  private groundFactor(terrain: Terrain, fromX: number, fromY: number, toX: number, toY: number): number {
    const { cells } = this.map;
    // A line along the border of two cells pays the cheaper, so its ends are snapped to a border that they nearly touch.
    // An origin that lies outside its body may leave the map, and is then priced at the edge.
    const startX = clamp(snap(fromX), 0, cells.width);
    const startY = clamp(snap(fromY), 0, cells.height);
    const endX = clamp(snap(toX), 0, cells.width);
    const endY = clamp(snap(toY), 0, cells.height);
    const factor =
      terrain.along(startX, startY, endX, endY, Infinity) / norm(endX - startX, endY - startY) / cells.cheapest;
    // A chord with no length gives NaN, which `Math.max` would pass on.
    return factor > 1 ? factor : 1;
  }

  /** The margin's factor after a fraction of a move. The feeler that is nearest to a wall decides it. */
  private marginFactor(from: Stance, move: Move, share: number): number {
    const { margin } = this.vehicle;
    if (!margin) return 1;
    const stance = after(from, move, share);
    if (this.sweep.leastGap(stance) >= margin.distance) return 1;
    const { x, y, cos, sin } = stance;
    let gap = Infinity;
    for (const feeler of this.feelers) {
      const room = this.room.about(x + cos * feeler.x - sin * feeler.y, y + sin * feeler.x + cos * feeler.y);
      gap = Math.min(gap, room - feeler.radius);
    }
    return factorAt(margin, gap);
  }
}

/** What a margin multiplies a cost by, at some distance from the walls. */
export function factorAt(margin: Margin | undefined, gap: number): number {
  return margin ? 1 + (margin.cost - 1) * clamp(1 - gap / margin.distance, 0, 1) : 1;
}
