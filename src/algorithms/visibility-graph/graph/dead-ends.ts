// Most corners in sight of an open place are the steps of slanting walls, and hide nothing but a notch.
//
//      in --..__
//      #########c--..__          A path that wraps round c must go out between the wall's face and its own line.
//      ##############  ''#       There is no corner there, so it could only end there.
//      ###################
import { cornerLine, cornerX, wallSideX, wallSideY } from '../../../geometry/corner-keys.ts';
import { pivotAt, tangent } from '../../../geometry/disc/belt.ts';
import { OUTLINE_REACH } from '../../../geometry/disc/outline.ts';
import { cornersIn } from '../../../geometry/disc/wall-corners.ts';
import type { Runs } from '../../../geometry/runs.ts';
import { Scan } from '../../../geometry/scan.ts';
import { withRoom } from '../../../grid/layer.ts';
import { grown, type Point } from '../../../grid/point.ts';
import type { Corners } from './corners.ts';
import { ALL_BUT, beginScan, canTurnTo, scanWedge, slopeAt, slopeFrom } from './directed-corners.ts';
import { leavesTowardsX, leavesTowardsY } from './directed-corners.ts';
import { type EditHistory, ScanRecords } from './scan-records.ts';

/** A notch is looked into for this many bands, and so reaches no more rows from its corner. Rays that go further may meet anything. */
const NOTCH_DEPTH = 8;

/**
 * Among square rooms or in noise few corners are dead ends, and looking for them costs more than it saves. So a search
 * has a credit of FREE_LOOKS. A look in vain costs 1, a dead end earns LOOKS_PER_DEAD_END, and below 0 it stops looking.
 */
export const FREE_LOOKS = 48;
export const LOOKS_PER_DEAD_END = 4;

/** Tells by a short scan which edges lead into a notch. That depends on the map alone, and never on what is cached. */
export class DeadEnds extends ScanRecords {
  /** A pair for each directed corner: the history's stamp when it was last checked, and its `leastSlope`. */
  slopes = new Float64Array(512);
  /** No point in a notch is more rows from its corner. */
  readonly depth: number;
  private readonly corners: Corners;
  private readonly walls: Corners;
  private readonly radius: number;
  private readonly scan: Scan;

  /** If `corners` are those of a disc's outlines, round the `walls`' own, a notch is the wall's. */
  constructor(runs: Runs, corners: Corners, history: EditHistory, walls = corners, radius = 0) {
    super(history);
    this.corners = corners;
    this.walls = walls;
    this.radius = radius;
    this.depth = NOTCH_DEPTH + 2 * OUTLINE_REACH * radius;
    this.scan = new Scan(runs);
  }

  /** May a point lie in the notch of a corner that is a dead end at this slope? */
  mayHold(directed: number, slope: number, point: Point): boolean {
    const { corners } = this;
    const isNear = Math.abs(corners.positions[directed | 1] - point.y) <= this.depth;
    return isNear && canTurnTo(corners, directed, slope, point);
  }

  /** The rays that leave this directed corner with a smaller slope all end in its notch. So a path that comes in with at most this slope is at a dead end. */
  leastSlope(directed: number): number {
    if (2 * directed >= this.slopes.length || this.slopes[2 * directed] !== this.history.stamp) this.update(directed);
    return this.slopes[2 * directed + 1];
  }

  /** Does a point lie in the notch of a corner that it sees? `seen` is that corner as a path from the point would wrap it. */
  hides(seen: number, point: Point): boolean {
    const { corners } = this;
    // A path to the point wraps the corner the other way, where slopes are measured from the other face.
    const isNear = Math.abs(corners.positions[seen | 1] - point.y) <= this.depth;
    return isNear && ALL_BUT / slopeFrom(corners, seen, point) <= this.leastSlope(seen ^ 1);
  }

  /** Brings a directed corner's pair in `slopes` up to date. */
  update(given: number): void {
    if (2 * given >= this.slopes.length) this.slopes = withRoom(this.slopes, 2 * given + 2);
    this.slopes[2 * given] = this.history.stamp;
    if (this.holds(given)) return;
    const { scan, walls: corners, radius } = this;
    const { runs } = scan;
    const own = this.corners.keys[given >> 1];
    const directed = 2 * corners.numberOf(own) + (given & 1);
    const x = corners.positions[directed & ~1];
    const y = corners.positions[directed | 1];
    let least = Infinity;
    beginScan(scan, corners, directed);
    if (scan.count === 0) {
      const first = runs.bandFrom(y, leavesTowardsY(corners, directed));
      scanWedge(scan, corners, directed, Infinity, (band, _, low, high) => {
        if (Math.abs(band - first) < NOTCH_DEPTH) return true;
        least = Math.min(least, slopeAt(directed, low, 1), slopeAt(directed, high, 1));
        return false;
      });
    }
    for (let index = 0; index < scan.count; index++) {
      const key = scan.found[index];
      least = Math.min(least, slopeAt(directed, cornerX(runs, key) - x, runs.lines[cornerLine(runs, key)] - y));
    }
    const bounds = grown(scan, 2 * OUTLINE_REACH * radius);
    // A disc can also leave a notch by turning back, round a corner that faces it from the other side.
    for (const other of radius > 0
      ? cornersIn(runs.space.walls, bounds.left, bounds.top, bounds.right, bounds.bottom)
      : []) {
      if (other.towardsX !== wallSideX(own) || other.towardsY !== wallSideY(own)) continue;
      const across = (other.x - x) * leavesTowardsX(corners, directed);
      const down = (other.y - y) * leavesTowardsY(corners, directed);
      const [along, out] = directed & 1 ? [down, across] : [across, down];
      const [most, fewest] = [radius, OUTLINE_REACH * radius].map((size) =>
        tangent(pivotAt(0, 0, -size), pivotAt(along, out, size)),
      );
      if (most.dy > -1e-3 && fewest.dx > 0) least = Math.min(least, Math.max(0, fewest.dy / fewest.dx));
    }
    this.slopes[2 * given + 1] = least;
    this.note(given, bounds);
  }
}
