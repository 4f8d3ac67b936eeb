import { wallSideX, wallSideY } from '../../../geometry/corner-keys.ts';
import type { Disc } from '../../../geometry/disc/belt.ts';
import { normalsAt, OUTLINE_REACH, USUAL_SIDES, vertexBetween } from '../../../geometry/disc/outline.ts';
import { discSweeps } from '../../../geometry/disc/sweep.ts';
import { withRoom } from '../../../grid/layer.ts';
import { grown, TOLERANCE } from '../../../grid/point.ts';
import type { Corners } from './corners.ts';
import { ScanRecords } from './scan-records.ts';

/** The outline round one corner of a wall. */
export interface Outline {
  /** Those of its vertices at which the disc fits. */
  readonly vertices: number[];
  /** Whether it has only the usual sides, and none that faces a nearby corner. */
  readonly isPlain: boolean;
}

/** Numbers the vertices of a disc's outlines as they are met. A vertex keeps its number across edits. */
export class Vertices {
  readonly corners: Corners;
  /** The walls' own corners. */
  readonly walls: Corners;
  /** Four numbers a vertex: the normals of its two sides. */
  normals = new Float64Array(1024);
  /** For each of the walls' corners, every vertex that its outline has had. */
  readonly known: number[][] = [];

  constructor(corners: Corners, walls: Corners) {
    this.corners = corners;
    this.walls = walls;
  }

  /**
   * The directed vertex that a line in the direction (dx, dy) passes through.
   * Returns -1 if the line would cut into the outline there, by more than `slack` at the line's end.
   */
  wrap(vertex: number, dx: number, dy: number, slack = TOLERANCE): number {
    const { normals } = this;
    const first = dx * normals[4 * vertex] + dy * normals[4 * vertex + 1];
    const second = dx * normals[4 * vertex + 2] + dy * normals[4 * vertex + 3];
    const cutsIn = first > slack ? second > slack : first < -slack && second < -slack;
    if (cutsIn) return -1;
    const key = this.corners.keys[vertex];
    return dx === 0 && dy === 0 ? -1 : 2 * vertex + +(dx * wallSideX(key) < dy * wallSideY(key));
  }
}

/** The outlines round the corners of some walls. Each is kept until an edit comes near. */
export class Outlines extends ScanRecords {
  private readonly outlines: Outline[] = [];

  /** The outline round a wall's corner. Adding `shift` to a vertex's coordinates gives those on the grid. */
  of(wall: number, vertices: Vertices, disc: Disc, shift: number): Outline {
    if (!this.holds(wall)) this.outlines[wall] = this.trace(wall, vertices, disc, shift);
    return this.outlines[wall];
  }

  private trace(wall: number, all: Vertices, disc: Disc, shift: number): Outline {
    const key = all.walls.keys[wall];
    const { x, y } = all.walls.point(wall);
    const normals = normalsAt(disc, { x, y, towardsX: -wallSideX(key), towardsY: -wallSideY(key) });
    const known = (all.known[wall] ??= []);
    const vertices: number[] = [];
    for (let side = 1; side < normals.length; side++) {
      const a = normals[side - 1];
      const b = normals[side];
      const point = vertexBetween({ x, y }, disc.radius, a, b);
      if (!discSweeps(disc.walls, point, point, disc.clearance)) continue;
      let vertex = known.find((other) => all.normals[4 * other + 1] === a.y && all.normals[4 * other + 3] === b.y);
      if (vertex === undefined) {
        known.push((vertex = all.corners.add(key, point.x - shift, point.y - shift)));
        all.normals = withRoom(all.normals, 4 * vertex + 4);
        all.normals.set([a.x, a.y, b.x, b.y], 4 * vertex);
      }
      vertices.push(vertex);
    }
    this.note(wall, grown({ left: x, top: y, right: x, bottom: y }, 2 * OUTLINE_REACH * disc.radius));
    return { vertices, isPlain: normals.length === USUAL_SIDES };
  }
}
