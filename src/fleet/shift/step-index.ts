// Finds the steps that share ground. Each is filed in the squares of a coarse grid that its body touches.
import type { Box } from '../../grid/point.ts';
import type { Site } from '../site.ts';
import { takeOut } from '../traffic.ts';
import type { Bounds, Step, Track } from './track.ts';

export class StepIndex {
  readonly site: Site;
  /** The side of a square. */
  readonly side: number;
  private readonly across: number;
  private readonly down: number;
  private readonly squares: (Bounds[] | undefined)[];

  constructor(site: Site) {
    const { left, top, right, bottom } = site.bounds;
    this.site = site;
    this.side = site.side / 2;
    this.across = Math.floor((right - left) / this.side) + 1;
    this.down = Math.floor((bottom - top) / this.side) + 1;
    this.squares = new Array<undefined>(this.across * this.down).fill(undefined);
  }

  /** How near the middles of two robots may come. Plans fit exactly, so it allows for more rounding than they do. */
  reach(a: Track, b: Track): number {
    return a.radius + b.radius - 2 * this.site.tolerance;
  }

  add(step: Step): void {
    for (const filed of step.bounds) this.visit(filed, (square) => (this.squares[square] ??= []).push(filed));
  }

  remove(step: Step): void {
    for (const filed of step.bounds) {
      this.visit(filed, (square) => {
        takeOut(this.squares[square], (other) => other === filed);
      });
    }
  }

  /** Calls back for each step whose body may touch a box, perhaps more than once. */
  near(box: Box, call: (step: Step) => void): void {
    const { left, top, right, bottom } = box;
    this.visit(box, (square) => {
      for (const filed of this.squares[square] ?? [])
        if (filed.left < right && filed.right > left && filed.top < bottom && filed.bottom > top) call(filed.step);
    });
  }

  /** Calls back for each step of another robot that may share ground with a step, perhaps more than once. */
  beside(step: Step, call: (other: Step) => void): void {
    for (const filed of step.bounds)
      this.near(filed, (other) => {
        if (other.track !== step.track) call(other);
      });
  }

  meet(a: Step, b: Step): boolean {
    const reach = this.reach(a.track, b.track);
    if (nearsEnds(a, b, reach) || nearsEnds(b, a, reach)) return true;
    return reach > 0 && a.kind === 'drive' && b.kind === 'drive' && splits(a, b) && splits(b, a);
  }

  private visit({ left, top, right, bottom }: Box, call: (square: number) => void): void {
    const { side, site } = this;
    const firstCol = Math.max(0, Math.floor((left - site.bounds.left) / side));
    const lastCol = Math.min(this.across - 1, (right - site.bounds.left) / side);
    const lastRow = Math.min(this.down - 1, (bottom - site.bounds.top) / side);
    for (let row = Math.max(0, Math.floor((top - site.bounds.top) / side)); row <= lastRow; row++)
      for (let col = firstCol; col <= lastCol; col++) call(row * this.across + col);
  }
}

function nearsEnds(step: Step, other: Step, reach: number): boolean {
  return step.comesNear(other.b, reach) || (other.kind !== 'escape' && step.comesNear(other.a, reach));
}

/** Has the line through one step the other's ends on different sides? Two steps cross if each has. */
function splits({ a, b }: Step, other: Step): boolean {
  const dx = b.x - a.x;
  const dy = b.y - a.y;
  return (dx * (other.a.y - a.y) - dy * (other.a.x - a.x)) * (dx * (other.b.y - a.y) - dy * (other.b.x - a.x)) < 0;
}
