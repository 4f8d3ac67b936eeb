// The nodes of one tree, filed by where they are, so that a node of the other tree can find one to join.
import { norm } from '../grid/point.ts';
import type { Driver } from './driver.ts';
import type { Node } from './tree.ts';

/**
 * In strides: the side of the squares that nodes are filed in, and how far ahead of a node its partners are looked for.
 */
export const SQUARE = 5;
const AHEAD = 3.5;
/** Only the latest nodes of a square are looked at. The others have had their turn with earlier nodes. */
const LATEST = 32;
/** Two nodes are out of line by 0 if both point along the line between them, and by 4 if both point against it. */
const MOST_MISFIT = 1;
/** A misfit of 1 is guessed to add this many strides to the curve. */
const MISFIT_PRICE = 5;

export class Partners {
  private readonly driver: Driver;
  private readonly squares = new Map<number, Node[]>();

  constructor(driver: Driver) {
    this.driver = driver;
  }

  add(node: Node): void {
    const square = this.squareAt(node.stance.x, node.stance.y);
    if (!this.squares.get(square)?.push(node)) this.squares.set(square, [node]);
  }

  /**
   * The node that promises the cheapest way on from one of the other tree, if that is cheaper than a limit.
   * `way` is 1 if the other tree grows towards the front of the body there, and -1 if it grows towards the rear.
   */
  bestFor({ stance: { x, y, cos, sin } }: Node, way: number, limit: number): Node | undefined {
    const { vehicle, tariff } = this.driver;
    const ahead = way * AHEAD * vehicle.stride;
    const nodes = this.squares.get(this.squareAt(x + ahead * cos, y + ahead * sin)) ?? [];
    let best: Node | undefined;
    let least = limit;
    for (let index = Math.max(0, nodes.length - LATEST); index < nodes.length; index++) {
      const { stance, price } = nodes[index];
      const dx = way * (stance.x - x);
      const dy = way * (stance.y - y);
      const gap = norm(dx, dy);
      const misfit = 2 - (dx * (cos + stance.cos) + dy * (sin + stance.sin)) / gap;
      const guess = price + tariff.leastRate * (gap + MISFIT_PRICE * vehicle.stride * misfit);
      if (!(misfit < MOST_MISFIT && guess < least)) continue;
      least = guess;
      best = nodes[index];
    }
    return best;
  }

  private squareAt(x: number, y: number): number {
    const side = SQUARE * this.driver.vehicle.stride;
    return Math.floor(y / side) * 0x8000 + Math.floor(x / side);
  }
}
