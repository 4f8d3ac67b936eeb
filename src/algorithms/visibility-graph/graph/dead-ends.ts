// Most corners in sight of an open place are the steps of slanting walls, and hide nothing but a notch.
//
//      in --..__
//      #########c--..__          A path that wraps round c must go out between the wall's face and its own line.
//      ##############  ''#       There is no corner there, so it could only end there.
//      ###################
import { cornerLine, cornerX } from '../../../geometry/corner-keys.ts';
import type { Runs } from '../../../geometry/runs.ts';
import { Scan } from '../../../geometry/scan.ts';
import { withRoom } from '../../../grid/layer.ts';
import type { Point } from '../../../grid/point.ts';
import type { Corners } from './corners.ts';
import { ALL_BUT, beginScan, canTurnTo, leavesTowardsY, scanWedge, slopeAt, slopeFrom } from './directed-corners.ts';
import { type EditHistory, Views } from './views.ts';

/** A notch is looked into for this many bands, and so reaches no more rows from its corner. Rays that go further may meet anything. */
export const NOTCH_DEPTH = 8;

/**
 * Among square rooms or in noise few corners are dead ends, and looking for them costs more than it saves. So a search
 * has a credit of FREE_LOOKS. A look in vain costs 1, a dead end earns LOOKS_PER_DEAD_END, and below 0 it stops looking.
 */
export const FREE_LOOKS = 48;
export const LOOKS_PER_DEAD_END = 4;

/** May a point lie in the notch of a corner that is a dead end at this slope? */
export function notchMayHold(corners: Corners, directed: number, slope: number, point: Point): boolean {
  return (
    Math.abs(corners.positions[directed | 1] - point.y) <= NOTCH_DEPTH && canTurnTo(corners, directed, slope, point)
  );
}

/** Tells by a short scan which edges lead into a notch. That depends on the map alone, and never on what is cached. */
export class DeadEnds extends Views {
  /** A pair for each directed corner: the history's stamp when it was last checked, and its `leastSlope`. */
  slopes = new Float64Array(512);
  private readonly corners: Corners;
  private readonly scan: Scan;

  constructor(runs: Runs, corners: Corners, history: EditHistory) {
    super(history);
    this.corners = corners;
    this.scan = new Scan(runs);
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
    return (
      Math.abs(corners.positions[seen | 1] - point.y) <= NOTCH_DEPTH &&
      ALL_BUT / slopeFrom(corners, seen, point) <= this.leastSlope(seen ^ 1)
    );
  }

  /** Brings a directed corner's pair in `slopes` up to date. */
  update(directed: number): void {
    if (!this.holds(directed)) this.lookBehind(directed);
    this.slopes[2 * directed] = this.history.stamp;
  }

  private lookBehind(directed: number): void {
    const { scan, corners } = this;
    const { runs } = scan;
    const x = corners.positions[directed & ~1];
    const y = corners.positions[directed | 1];
    if (2 * directed >= this.slopes.length) this.slopes = withRoom(this.slopes, 2 * directed + 2);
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
    this.slopes[2 * directed + 1] = least;
    this.note(directed, scan);
  }
}
