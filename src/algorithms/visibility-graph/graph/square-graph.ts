// The visibility graph of a disc that is at most a cell wide. Such a disc passes every gap, so the circle at each corner
// can stand in the search as a square, with one corner of the graph. The path is then laid round the circles.
//
//      ######|  :|        A square that holds the circle would overrate a winding way by a quarter. This one is smaller,
//      ######c  :|        so that a right angle round it is about as long as one round the circle.
//      .........:'
//      -------''
import { wallSideX, wallSideY } from '../../../geometry/corner-keys.ts';
import { type Disc, followBelt, type Pivot, pivotAt, tangent } from '../../../geometry/disc/belt.ts';
import { pullBelt, pushBelt } from '../../../geometry/disc/pull.ts';
import { pulled } from '../../../geometry/disc/round-corners.ts';
import { discSweeps } from '../../../geometry/disc/sweep.ts';
import { entryAt, locate, nearestInCell } from '../../../geometry/free-space.ts';
import type { Runs } from '../../../geometry/runs.ts';
import { distance, type Point } from '../../../grid/point.ts';
import { walkCells } from '../../../grid/walk.ts';
import type { GoalSet } from '../../goal-set.ts';
import { CornerGraph } from './corner-graph.ts';
import type { Corners } from './corners.ts';
import { EditHistory } from './scan-records.ts';

/** How far the walls are inflated. As an odd multiple of 2^-24, it adds to any coordinate without rounding. */
export const inflationFor = ({ radius }: Disc): number => (2 * Math.floor(0.765 * radius * 2 ** 23) + 1) / 2 ** 24;

/** In radii. A disc that goes this far past each tangent turns by 22.5° at a time. */
const PAST_TANGENT = 0.2;

export class SquareGraph extends CornerGraph {
  private readonly disc: Disc;

  constructor(runs: Runs, history: EditHistory, disc: Disc, cacheLimit?: number, corners?: Corners) {
    super(runs, history, cacheLimit, corners);
    this.disc = { ...disc, walls: runs.space.walls };
  }

  override frozen(): CornerGraph {
    return new SquareGraph(this.scan.runs.copy(), new EditHistory(), this.disc, undefined, this.corners);
  }

  /** The disc can stand in the very tip of a square. It then joins the graph just beside that. */
  override placeOf(place: GoalSet): GoalSet {
    const { space } = this;
    if (place.entries.every(({ leadCost }) => leadCost === 0)) return place;
    return place.by(
      place.entries.map(({ endpoint }) => {
        const { x, y } = endpoint;
        const point = locate(space, x, y) ?? nearestInCell(space, Math.floor(x), Math.floor(y), endpoint)[0];
        return { ...entryAt(point), endpoint, leadCost: distance(point, endpoint) };
      }),
    );
  }

  override standsAt(point: Point): boolean {
    return discSweeps(this.disc.walls, point, point, this.disc.clearance);
  }

  /**
   * The disc heads a little past where its tangent touches the corner's circle, so that asking again takes it round.
   */
  override headFor(from: Point, to: Point, directed: number): Point | undefined {
    const { walls, radius, clearance } = this.disc;
    let aim = to;
    if (directed > 0) {
      const key = this.corners.keys[directed >> 1];
      const side = wallSideX(key) * wallSideY(key) * (directed & 1 ? -radius : radius);
      const line = tangent(pivotAt(from.x, from.y, 0), pivotAt(Math.round(to.x), Math.round(to.y), side));
      aim = { x: line.to.x + PAST_TANGENT * radius * line.dx, y: line.to.y + PAST_TANGENT * radius * line.dy };
    }
    if (discSweeps(walls, from, aim, clearance)) return aim;
    // The line is blocked by the circle of another corner, where that sticks out of its square.
    return this.standsAt(from) && this.standsAt(to) ? this.pathOf([from, to])[1] : undefined;
  }

  /** The corner of the square that holds the whole circle. */
  override outside(corner: number): Point {
    const { x, y } = this.corners.point(corner);
    const away = (at: number): number => Math.round(at) + Math.sign(at - Math.round(at)) * this.disc.radius;
    return { x: away(x), y: away(y) };
  }

  override pathOf(points: Point[]): Point[] {
    const { disc } = this;
    const { inflation } = this.space;
    const start = points[0];
    const end = points[points.length - 1];
    const pivots: Pivot[] = [pivotAt(start.x, start.y, 0)];
    for (let index = 1; index < points.length - 1; index++) {
      const { x, y } = points[index];
      const inX = Math.round(x) - x;
      const inY = Math.round(y) - y;
      const side = Math.sign(
        (points[index + 1].x - points[index - 1].x) * inY - (points[index + 1].y - points[index - 1].y) * inX,
      );
      if (Math.abs(inX) === inflation && Math.abs(inY) === inflation)
        pivots.push(pivotAt(x + inX, y + inY, side * disc.radius));
    }
    pivots.push(pivotAt(end.x, end.y, 0));
    if (pivots.length === 2 && distance(start, end) === 0) return [start, end];
    const belt = followBelt(disc, pivots) ?? followBelt(disc, pullBelt(disc, pushBelt(disc, pivots)));
    if (belt) return belt.fill(start, 0, 1).fill(end, -1);
    // One in 50,000 belts slips off a circle at an end. The centres of the cells on the way are always clear.
    const centres = walkCells(disc.walls, points, () => 0).map(({ col, row }) => ({ x: col + 0.5, y: row + 0.5 }));
    return pulled(disc, 0, [start, ...centres, end]);
  }
}
