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
import type { Corners } from './corners.ts';
import { beginScan, leavesTowardsY, scanWedge, slopeAt } from './directed-corners.ts';
import { type EditHistory, Views } from './views.ts';

/** A notch is looked into for this many bands, and so reaches no more rows from its corner. Rays that go further may meet anything. */
export const NOTCH_DEPTH = 8;

/** Tells by a short scan which edges lead into a notch. That depends on the map alone, and never on what is cached. */
export class DeadEnds extends Views {
  private readonly corners: Corners;
  private readonly scan: Scan;
  private slopes = new Float64Array(512);

  constructor(runs: Runs, corners: Corners, history: EditHistory) {
    super(history);
    this.corners = corners;
    this.scan = new Scan(runs);
  }

  /** The rays that leave this directed corner with a smaller slope all end in its notch. So a path that comes in with no more is at a dead end. */
  leastSlope(directed: number): number {
    if (!this.isChecked(directed)) this.lookBehind(directed);
    return this.slopes[directed];
  }

  private lookBehind(directed: number): void {
    if (this.holds(directed)) return;
    const { scan, corners } = this;
    const { runs } = scan;
    const x = corners.positions[directed & ~1];
    const y = corners.positions[directed | 1];
    if (directed >= this.slopes.length) this.slopes = withRoom(this.slopes, directed + 1);
    const { slopes } = this;
    slopes[directed] = Infinity;
    beginScan(scan, corners, directed);
    if (scan.count === 0) {
      const first = runs.bandFrom(y, leavesTowardsY(corners, directed));
      scanWedge(scan, corners, directed, Infinity, (band, _, low, high) => {
        if (Math.abs(band - first) < NOTCH_DEPTH) return true;
        slopes[directed] = Math.min(slopes[directed], slopeAt(directed, low, 1), slopeAt(directed, high, 1));
        return false;
      });
    }
    for (let index = 0; index < scan.count; index++) {
      const key = scan.found[index];
      const slope = slopeAt(directed, cornerX(runs, key) - x, runs.lines[cornerLine(runs, key)] - y);
      slopes[directed] = Math.min(slopes[directed], slope);
    }
    this.note(directed, scan);
  }
}
