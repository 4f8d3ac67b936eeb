// Joins any free point to the corners of its cell.
import type { AgentMap } from '../../geometry/agent-map.ts';
import { locate } from '../../geometry/free-space.ts';
import { sees } from '../../geometry/sight.ts';
import type { Direction } from '../../geometry/terrain.ts';
import { distance, type Point } from '../../grid/point.ts';
import type { Mesh } from './mesh.ts';

/** The way from a point to a vertex near it, with the turn between them if it has one. */
export interface Lead {
  readonly turn: Point | undefined;
  readonly cost: number;
}

/**
 * Makes the function that gives the way from a point to a vertex that it sees.
 * In a dear cell, it can be cheaper to step straight to one of the cell's sides first, and then go along that.
 * That is done only if it saves over 1%.
 * If the `direction` is backwards, the agent comes from the vertex.
 */
export function leadFinder(map: AgentMap, from: Point, direction: Direction): (to: Point) => Lead {
  const { space } = map;
  const left = Math.floor(from.x + space.shift) - space.shift;
  const top = Math.floor(from.y + space.shift) - space.shift;
  const sides = [
    { x: left, y: from.y },
    { x: left + 1, y: from.y },
    { x: from.x, y: top },
    { x: from.x, y: top + 1 },
  ].filter(({ x, y }) => distance({ x, y }, from) > 0 && locate(space, x, y) && sees(space, from.x, from.y, x, y));
  return (to) => {
    let lead: Lead = { turn: undefined, cost: map.priceIn(direction, from, to) };
    for (const turn of sides) {
      const cost = map.priceIn(direction, turn, to) + map.priceIn(direction, from, turn);
      if (cost < 0.99 * lead.cost && sees(space, to.x, to.y, turn.x, turn.y)) lead = { turn, cost };
    }
    return lead;
  };
}

/** The ways from a point of the free space to the corners of the cells that hold it. */
export function leadsFrom(mesh: Mesh, from: Point, direction: Direction): (Lead & { vertex: number })[] {
  const { map, space } = mesh;
  const leadTo = leadFinder(map, from, direction);
  const x = from.x + space.shift;
  const y = from.y + space.shift;
  const leads: (Lead & { vertex: number })[] = [];
  for (let row = Math.ceil(y) - 1; row <= y + 1; row++) {
    for (let col = Math.ceil(x) - 1; col <= x + 1; col++) {
      if (!mesh.isVertex(col, row)) continue;
      const vertex = mesh.vertexAt(col, row);
      const to = mesh.pointOf(vertex);
      if (sees(space, from.x, from.y, to.x, to.y)) leads.push({ vertex, ...leadTo(to) });
    }
  }
  return leads;
}
