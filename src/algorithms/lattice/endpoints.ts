// Joins starts and goals to the lattice.
import { type Entry, EPSILON } from '../../geometry/free-space.ts';
import type { Lattice } from '../../geometry/lattice.ts';
import { sees } from '../../geometry/sight.ts';
import type { Point } from '../../grid/point.ts';
import type { Task } from '../../search/budget.ts';
import type { GoalSet } from '../goal-set.ts';
import type { LatticeSearch } from './search.ts';

/** No step is this long, so a path into a circle cannot miss a band of vertices this wide. */
const RIM_WIDTH = 2.3;

/** The nodes that an endpoint between vertices is joined to. */
export function joinedVertices(search: LatticeSearch, point: Entry): number[] {
  const { lattice, settings } = search;
  if (point.gates) return [search.waypointNode(point)];
  return settings.farVertices?.(lattice, point) ?? lattice.verticesNear(point);
}

/** Two endpoints in the same square of the lattice need no vertex between them. */
export function areJoined({ space, settings }: LatticeSearch, a: Point, b: Point): boolean {
  const close = Math.abs(a.x - b.x) <= 1 && Math.abs(a.y - b.y) <= 1;
  return (close || !!settings.farVertices) && sees(space, a.x, a.y, b.x, b.y);
}

export function addEndpoint(search: LatticeSearch, entry: Entry): number {
  return search.addEntry(entry, () => joinedVertices(search, entry));
}

/** Returns the nodes at which a path has reached a goal. A field has no `start`. */
export function* addGoals(search: LatticeSearch, goals: GoalSet, start?: Point): Task<number[]> {
  const { lattice, space, settings, context } = search;
  const { centres, range } = goals;
  const onCentres = search.map.rule === 'centers';
  const entryInSight = (from: Point, centre: Point): Entry[] => {
    const entry = goals.rangeEntry(space, from, centre);
    return entry && sees(space, from.x, from.y, entry.x, entry.y) ? [entry] : [];
  };
  // With the point where the start would come into range head on, open ground is crossed in one line.
  const headOn = start && !onCentres ? centres.flatMap((centre) => entryInSight(start, centre)) : [];
  const nodes: number[] = [];
  for (const entry of [...goals.entries, ...headOn]) {
    if (nodes.push(addEndpoint(search, entry)) % 16 === 0 && context.mustPauseAfter(16)) yield;
  }
  for (const centre of centres) {
    const width = settings.farVertices ? Infinity : RIM_WIDTH;
    for (const vertex of verticesInRim(lattice, centre, range + (onCentres ? EPSILON : 0), width)) nodes.push(vertex);
    // A path is cut where it comes into range. With costs, the ground beyond that point must not count against it.
    const outside = search.terrain && !onCentres ? verticesInRim(lattice, centre, range + Math.SQRT2, Math.SQRT2) : [];
    for (const vertex of outside) {
      for (const entry of entryInSight(search.point(vertex), centre))
        nodes.push(search.addEntry(entry, () => [vertex]));
    }
    if (centres.length > 1 && context.mustPauseAfter(1 + range)) yield;
  }
  return nodes;
}

/** The vertices inside a circle that lie within `width` of its edge. */
function* verticesInRim(lattice: Lattice, centre: Point, radius: number, width: number): Generator<number> {
  const x = centre.x - lattice.offset;
  const y = centre.y - lattice.offset;
  const halfChord = (r: number, row: number): number => Math.sqrt(Math.max(0, r * r - (row - y) * (row - y)));
  for (let row = Math.max(0, Math.ceil(y - radius)); row <= Math.min(lattice.down - 1, y + radius); row++) {
    const outer = halfChord(radius, row);
    const inner = halfChord(Math.max(0, radius - width), row);
    for (let col = Math.max(0, Math.ceil(x - outer)); col <= Math.min(lattice.across - 1, x + outer); col++) {
      // Jump over the inside of the rim. The column stays a whole number.
      if (Math.abs(col - x) < inner) col = Math.max(col, Math.ceil(x + inner) - 1);
      else if (lattice.vertexAt(col, row) >= 0) yield row * lattice.across + col;
    }
  }
}
