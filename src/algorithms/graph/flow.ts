// Reads a flood as a flow field: where any point should head for, with no search.
import type { Point } from '../../grid/point.ts';
import { afreshEachSlice, runToEnd, type Task } from '../../search/budget.ts';
import type { Job, Turn } from '../algorithm.ts';
import type { Access } from './exits.ts';
import type { GraphSearch } from './search.ts';

/** A point that is this near to a turn, in cells, has reached it. */
export const SAME_PLACE = 1e-7;
/** A flow first takes in this cost, and then twice as much each time. */
const FIRST_REACH = 48;

export const turnOf = ({ x, y }: Point, cost: number, next?: Turn, hop?: Turn['hop']): Turn => ({
  x,
  y,
  cost,
  next,
  hop,
});

/** It reads only what lies within `reach`, which is final. So an answer does not depend on how far the flood has grown. */
export abstract class Flow<Search extends GraphSearch<Access>> {
  protected readonly search: Search;
  protected readonly job: Omit<Job, 'start'>;
  /** Infinity once the flood is complete. */
  protected reach = 0;
  private surveying: Task<void> | undefined;

  constructor(search: Search, job: Omit<Job, 'start'>) {
    this.search = search;
    this.job = job;
  }

  /** Makes ready to read what has come within reach. */
  protected abstract survey(): Task<void>;
  /** It must be right if its cost is within reach. */
  protected abstract read(point: Point): Turn | undefined;

  turnAt(point: Point): Turn | undefined {
    for (let reach = this.reach || FIRST_REACH; ; reach = 2 * this.reach) {
      if (reach > this.reach || this.surveying) runToEnd(this.growTo(reach));
      const turn = this.read(point);
      if (!turn || turn.cost <= this.reach) return turn;
    }
  }

  /** What one budget leaves half done is taken up by the next. */
  growTo(reach: number): Task<void> {
    return afreshEachSlice(() => {
      if (reach > this.reach) {
        const reached = this.search.floodTo(reach);
        if (!reached) return false;
        this.reach = reached;
        this.surveying = this.survey();
      }
      if (this.surveying?.next().done) this.surveying = undefined;
      return !this.surveying;
    });
  }
}
