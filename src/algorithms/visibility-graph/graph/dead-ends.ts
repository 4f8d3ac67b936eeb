// Most corners in sight of an open place are the steps of slanting walls, and hide nothing but a notch.
//
//      in --..__
//      #########c--..__          A path that wraps round c must go out between the wall's face and its own line.
//      ##############  ''#       There is no corner there, so it could only end there.
//      ###################
import { cornerLine, cornerX, Scan } from '../../../geometry/scan.ts';
import type { Runs } from '../../../geometry/runs.ts';
import { withRoom } from '../../../grid/layer.ts';
import type { Corners } from './corners.ts';
import { type EditHistory, Views } from './views.ts';

/** A notch is looked into for this many bands. Rays that go further may meet anything. */
const DEPTH = 8;
/** A scan takes corners that lie a rounding error outside its cone. */
const SHORT_OF_CONE = 1 - 1e-6;

/** Tells by a short scan which edges lead into a notch. That depends on the map alone, and never on what is cached. */
export class DeadEnds {
  private readonly corners: Corners;
  private readonly scan: Scan;
  private readonly views: Views;
  private slopes = new Float64Array(512);

  constructor(runs: Runs, corners: Corners, history: EditHistory) {
    this.corners = corners;
    this.scan = new Scan(runs);
    this.views = new Views(history);
  }

  /** No edge of this directed corner goes out with a smaller slope. So a path that comes in with no more is at a dead end. */
  leastSlope(directed: number): number {
    if (!this.views.holds(directed)) {
      this.slopes = withRoom(this.slopes, directed + 1);
      this.slopes[directed] = this.lookBehind(directed);
      this.views.note(directed, this.scan);
    }
    return this.slopes[directed];
  }

  private lookBehind(directed: number): number {
    const { scan, corners } = this;
    const { runs } = scan;
    const key = corners.keys[directed >> 1];
    const x = corners.positions[directed & ~1];
    const y = corners.positions[directed | 1];
    const upright = (directed & 1) === 1;
    const towardsX = corners.leavesTowardsX(directed);
    const towardsY = corners.leavesTowardsY(directed);
    scan.clear(x, y);
    if (!upright) scan.ray(x, cornerLine(runs, key), towardsX);
    if (scan.count > 0) return 0;

    const band = runs.bandFrom(y, towardsY);
    const run = runs.runAt(band, x);
    let least = Infinity;
    let top = run < 0 ? 0 : scan.push(0, band, run, towardsX > 0 ? 0 : -Infinity, towardsX > 0 ? Infinity : 0);
    while (top > 0) {
      if (Math.abs(scan.places[top - 2] - band) < DEPTH) {
        top = scan.cross(x, y, towardsY, top - 2);
        continue;
      }
      top -= 2;
      const low = Math.abs(scan.slopes[top]);
      const high = Math.abs(scan.slopes[top + 1]);
      least = Math.min(least, SHORT_OF_CONE * (upright ? Math.min(low, high) : 1 / Math.max(low, high)));
    }
    for (let index = 0; index < scan.count; index++) {
      const dx = Math.abs(cornerX(runs, scan.found[index]) - x);
      const dy = Math.abs(runs.lines[cornerLine(runs, scan.found[index])] - y);
      least = Math.min(least, upright ? dx / dy : dy / dx);
    }
    return least;
  }
}
