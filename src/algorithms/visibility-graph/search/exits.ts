import type { Entry } from '../../../geometry/free-space.ts';
import { withRoom } from '../../../grid/layer.ts';
import type { Exit } from '../../goal-set.ts';

/** The cheapest last leg from each corner that sees a goal. A goal in the open is seen by hundreds, so none of this allocates. */
export class Exits {
  /** For each corner, its place in the lists, which begin at 1. */
  private places = new Int32Array(256);
  private readonly corners = [0];
  private readonly costs = [Infinity];
  private readonly goals: (Entry | undefined)[] = [undefined];
  private count = 0;

  clear(): void {
    for (; this.count > 0; this.count--) this.places[this.corners[this.count]] = 0;
  }

  reserve(corners: number): void {
    this.places = withRoom(this.places, corners);
  }

  has(corner: number): boolean {
    return this.places[corner] > 0;
  }

  of(corner: number): Exit | undefined {
    const place = this.places[corner];
    const goal = this.goals[place];
    return goal && { cost: this.costs[place], goal };
  }

  /** Returns false if the corner has one that is as cheap. */
  offer(corner: number, cost: number, goal: Entry): boolean {
    if (cost >= this.costs[this.places[corner]]) return false;
    const place = (this.places[corner] ||= ++this.count);
    this.corners[place] = corner;
    this.costs[place] = cost;
    this.goals[place] = goal;
    return true;
  }
}
