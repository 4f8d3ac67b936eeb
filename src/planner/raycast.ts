// Moves the agent in a straight line until a wall stops it. It reads only the grid's own walls.
import type { AgentMap } from '../geometry/agent-map.ts';
import { discSweeps } from '../geometry/disc/sweep.ts';
import { locate } from '../geometry/free-space.ts';
import { isOpen } from '../geometry/sight.ts';
import type { BitGrid } from '../grid/bit-grid.ts';
import { type Cell, clamp, distance, type Point, snap, TOLERANCE } from '../grid/point.ts';
import { findEntry, movesStraight, onGrid } from '../geometry/endpoint.ts';

/** Where an agent is first stopped. */
export interface Hit {
  /** Where the agent's middle is when it stops. This point is legal if the start was. */
  point: Point;
  /** The direction straight away from the wall, of length 1. */
  normal: Point;
  /** The wall. It lies off the map if the agent has met the map's edge. */
  cell: Cell;
}

/** Enough to find the stop on any map to the last bits of a double. */
const HALVINGS = 60;
/** In cells: the gaps that the agent may keep from a wall beyond what it needs, the widest first. */
const SPARES = [0.4, 0.2, 0.1, 0.05].map((share) => share * TOLERANCE);

/** Points and directions are in the free space. An agent that starts in a wall is stopped there. */
export function raycast(map: AgentMap, given: Point, target: Point): Hit | undefined {
  const { space, disc, cells } = map;
  const from = disc ? given : (findEntry(map, given)?.endpoint ?? given);
  const length = distance(from, target);
  const way = length > 0 ? { x: (target.x - from.x) / length, y: (target.y - from.y) / length } : { x: -1, y: 0 };
  const reaches = (to: Point): boolean => (!!disc || !!locate(space, to.x, to.y)) && movesStraight(map, from, to);
  if (!reaches(from)) {
    const { x, y } = onGrid(map, from);
    return { point: from, normal: { x: -way.x, y: -way.y }, cell: { col: Math.floor(x), row: Math.floor(y) } };
  }
  if (reaches(disc ? target : (findEntry(map, target)?.endpoint ?? target))) return undefined;

  // The agent is stopped with some of the tolerance to spare, so that rounding leaves it legal.
  // The spare that is chosen is one that the start has with a little left over.
  // Otherwise rounding would decide whether the agent can move along a wall that it touches.
  const clearsBy = (to: Point, spare: number): boolean =>
    disc
      ? discSweeps(cells.walls, onGrid(map, from), onGrid(map, to), disc.clearance + spare)
      : reaches(to) && (space.inflation === 0 || isOpen(space, from.x, from.y, to.x, to.y, -spare));
  const spare = SPARES.find((each) => clearsBy(from, 1.1 * each));
  const isFree = spare === undefined ? reaches : (to: Point): boolean => clearsBy(to, spare);
  const at = (along: number): Point => ({ x: from.x + along * way.x, y: from.y + along * way.y });
  let free = 0;
  let blocked = Math.min(length, cells.width + cells.height + 2);
  for (let halving = 0; halving < HALVINGS; halving++) {
    const middle = (free + blocked) / 2;
    if (isFree(at(middle))) free = middle;
    else blocked = middle;
  }
  const stop = at(free);
  const { cell, normal, gap } = disc
    ? discContact(cells.walls, onGrid(map, stop), way, map.radius)
    : pointContact(cells.walls, stop, way);
  // The agent comes to rest exactly against the wall, or under 'centers' just off it.
  // In a wedge or at a pinch that point may not be free, and it stays a little further back.
  const push = map.rule === 'centers' ? TOLERANCE / 2 : map.radius - gap;
  const rest = { x: snap(stop.x + push * normal.x), y: snap(stop.y + push * normal.y) };
  const point = [rest, at(Math.max(0, free - (disc ? 10 * TOLERANCE : 1e-3)))].find(isFree) ?? from;
  return { point, normal, cell };
}

interface Contact {
  cell: Cell;
  normal: Point;
  gap: number;
}

/** Of the walls that the disc touches, the one that it meets most squarely. Only rounding can leave it with none. */
function discContact(walls: BitGrid, centre: Point, way: Point, radius: number): Contact {
  const contacts: Contact[] = [];
  for (let row = Math.floor(centre.y - radius) - 1; row <= centre.y + radius + 1; row++) {
    for (let col = Math.floor(centre.x - radius) - 1; col <= centre.x + radius + 1; col++) {
      const touch = { x: clamp(centre.x, col, col + 1), y: clamp(centre.y, row, row + 1) };
      const gap = distance(touch, centre);
      if (gap > radius + TOLERANCE || !walls.isWall(col, row)) continue;
      contacts.push({
        cell: { col, row },
        normal: { x: (centre.x - touch.x) / gap, y: (centre.y - touch.y) / gap },
        gap,
      });
    }
  }
  // When the disc touches a flat wall, the corner of the wall's next cell is almost as near.
  // That corner is part of the flat face and is no obstacle, so exposed contacts come first.
  const isExposed = ({ cell: { col, row }, normal: { x, y } }: Contact): boolean =>
    x === 0 || y === 0 || !(walls.isWall(col + Math.sign(x), row) || walls.isWall(col, row + Math.sign(y)));
  const closing = ({ normal }: Contact): number => normal.x * way.x + normal.y * way.y;
  contacts.sort((a, b) => +isExposed(b) - +isExposed(a) || closing(a) - closing(b));
  const cell = { col: Math.floor(centre.x), row: Math.floor(centre.y) };
  return contacts.at(0) ?? { cell, normal: { x: -way.x, y: -way.y }, gap: radius };
}

/**
 * The wall that has stopped a point agent. Such an agent stops on a grid line.
 * Where two lines cross, it has met the face that has wall behind it and a free cell on the agent's side.
 */
function pointContact(walls: BitGrid, stop: Point, way: Point): Contact {
  const stepX = Math.sign(way.x);
  const stepY = Math.sign(way.y);
  const isOnLine = (value: number): boolean => Math.abs(value - Math.round(value)) < TOLERANCE;
  /**
   * The cells on the near and the far side of the stop, along one axis.
   * Without motion there, either side may be wall.
   */
  const sides = (value: number, step: number): [number, number] => {
    if (!isOnLine(value)) return [Math.floor(value), Math.floor(value)];
    const line = Math.round(value);
    return step < 0 ? [line, line - 1] : [line - 1, line];
  };
  const [nearCol, farCol] = sides(stop.x, stepX);
  const [nearRow, farRow] = sides(stop.y, stepY);
  const upright = stepX !== 0 && nearCol !== farCol ? [{ x: -stepX, y: 0 }] : [];
  const level = stepY !== 0 && nearRow !== farRow ? [{ x: 0, y: -stepY }] : [];
  const both = Math.abs(way.x) >= Math.abs(way.y) ? [...upright, ...level] : [...level, ...upright];
  const choices: [Cell, Point | undefined][] = [
    [{ col: farCol, row: nearRow }, upright.at(0)],
    [{ col: nearCol, row: farRow }, level.at(0)],
    [{ col: farCol, row: farRow }, both.at(0)],
  ];
  const isFace = ([{ col, row }, face]: (typeof choices)[0]): boolean =>
    !!face && walls.isWall(col, row) && !walls.isWall(col + face.x, row + face.y);
  const [cell, normal] = choices.find(isFace) ?? choices[2];
  return { cell, normal: normal ?? { x: -way.x, y: -way.y }, gap: 0 };
}
