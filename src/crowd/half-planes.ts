import { withRoom } from '../grid/layer.ts';
import { clamp, norm, type Point } from '../grid/point.ts';

/** Lines that meet at a smaller angle than this, in radians, count as parallel. */
const PARALLEL = 1e-9;

/** Limits on a velocity or a move. Each allows the points p with normal · p ≥ least. The first matter most. */
export class HalfPlanes {
  count = 0;
  /** Three numbers each: the normal, of length 1, and `least`. */
  private planes = new Float64Array(24);

  add(normalX: number, normalY: number, least: number): void {
    const at = 3 * this.count++;
    const planes = (this.planes = withRoom(this.planes, at + 3));
    planes[at] = normalX;
    planes[at + 1] = normalY;
    planes[at + 2] = least;
  }

  /** Adds limits on a move as limits on the velocity over some time, each eased so that it allows `allowed`. */
  addAsVelocities({ planes, count }: HalfPlanes, seconds: number, allowed: Point): void {
    for (let at = 0; at < 3 * count; at += 3) {
      const eased = planes[at] * allowed.x + planes[at + 1] * allowed.y - PARALLEL * Math.abs(allowed.x + allowed.y);
      this.add(planes[at], planes[at + 1], Math.min(planes[at + 2] / seconds, eased));
    }
  }

  /**
   * Moves a point, in place, to the nearest one that is allowed and no longer than `longest`. Returns whether it moved.
   * This is incremental linear programming: if a plane rules out the best point so far, the new best lies on its line.
   * A plane that would leave no point at all is passed over.
   */
  constrain(point: Point, longest: number): boolean {
    const { planes } = this;
    const { x: wishX, y: wishY } = point;
    const length = norm(wishX, wishY);
    let x = length > longest ? (wishX * longest) / length : wishX;
    let y = length > longest ? (wishY * longest) / length : wishY;
    for (let at = 0; at < 3 * this.count; at += 3) {
      const normalX = planes[at];
      const normalY = planes[at + 1];
      const least = planes[at + 2];
      if (normalX * x + normalY * y >= least) continue;
      // The line's points are least × normal + t × (-normalY, normalX).
      let high = Math.sqrt(longest * longest - least * least);
      let low = -high;
      for (let other = 0; other < at && low <= high; other += 3) {
        const slope = planes[other + 1] * normalX - planes[other] * normalY;
        const lack = planes[other + 2] - least * (planes[other] * normalX + planes[other + 1] * normalY);
        if (slope > PARALLEL) low = Math.max(low, lack / slope);
        else if (slope < -PARALLEL) high = Math.min(high, lack / slope);
        else if (lack > PARALLEL * longest) low = Infinity;
      }
      if (!(low <= high)) {
        planes[at + 2] = -Infinity;
        continue;
      }
      const t = clamp(wishY * normalX - wishX * normalY, low, high);
      x = least * normalX - t * normalY;
      y = least * normalY + t * normalX;
    }
    point.x = x;
    point.y = y;
    return x !== wishX || y !== wishY;
  }
}
