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

/** How many bands deep a notch is scanned. Rays that go further may meet anything, so no notch is deeper. */
const NOTCH_DEPTH = 8;

/**
 * The credit with which a search begins to look for dead ends.
 * A look in vain costs 1, and below 0 the search stops looking.
 * The reason: among square rooms or in noise few corners are dead ends, and looking costs more than it saves.
 */
export const FREE_LOOKS = 48;
/** The credit that a search earns for each dead end that it finds. */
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

  /**
   * For a wide disc, `corners` are the vertices of its outlines, and `walls` are the walls' own corners.
   * A vertex then has the notch of the wall's corner that it belongs to.
   */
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

  /**
   * The slope below which all rays that leave this directed corner end in its notch.
   * So a path that comes in with at most this slope is at a dead end.
   */
  leastSlope(directed: number): number {
    if (2 * directed >= this.slopes.length || this.slopes[2 * directed] !== this.history.stamp) this.update(directed);
    return this.slopes[2 * directed + 1];
  }

  /**
   * Does a point lie in the notch of a corner that it sees?
   * `seen` is that corner as a path from the point would wrap it.
   */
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
    const others = radius > 0 ? cornersIn(runs.space.walls, bounds.left, bounds.top, bounds.right, bounds.bottom) : [];
    for (const other of others) {
      if (other.towardsX !== wallSideX(own) || other.towardsY !== wallSideY(own)) continue;
      const across = (other.x - x) * leavesTowardsX(corners, directed);
      const down = (other.y - y) * leavesTowardsY(corners, directed);
      const along = directed & 1 ? down : across;
      const out = directed & 1 ? across : down;
      // The tangents that cross between the two corners: of their circles, and of the circles that hold their outlines.
      const reach = OUTLINE_REACH * radius;
      const tight = tangent(pivotAt(0, 0, -radius), pivotAt(along, out, radius));
      const loose = tangent(pivotAt(0, 0, -reach), pivotAt(along, out, reach));
      if (tight.dy > -1e-3 && loose.dx > 0) least = Math.min(least, Math.max(0, loose.dy / loose.dx));
    }
    this.slopes[2 * given + 1] = least;
    this.note(given, bounds);
  }
}
