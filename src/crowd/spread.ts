import { checkInteger, checkPoint, refuse } from '../grid/check.ts';
import { distance, type Point } from '../grid/point.ts';
import { STATE } from '../grid/state.ts';
import { Planner } from '../planner/planner.ts';
import { SearchContext } from '../search/best-first.ts';
import { runToEnd, type Task } from '../search/budget.ts';
import { Frontier } from '../search/frontier.ts';
import { canWalk } from '../planner/can-walk.ts';
import { isBeyondWindow } from './motion/walls.ts';

/** Places keep this many times their summed radii apart, which leaves room to edge past. */
const ROOM = 1.1;
/** Agents with no radius are spread as if they had this one, in cells. */
const POINT_RADIUS = 0.2;
/** The radii between places that are laid out unseen. */
const UNSEEN_SPACING = 2.5;
const MOST_PLACES = 1e6;
/** Trying this many points takes about as long as an expansion. */
const POINTS_PER_EXPANSION = 32;

/**
 * Places round a goal for `count` agents, nearest first. They do not overlap, and each can be reached from the goal
 * on foot. A goal where the agent does not fit is moved to the nearest point where it does. If there is not room for
 * all, there are fewer.
 *
 * Outside a grid that has been reframed, the places are a square round the goal, in no order.
 */
export function spread(planner: Planner, goal: Point, count: number): Point[] {
  if (!(planner instanceof Planner)) refuse('planner', 'a Planner', planner);
  checkInteger('count', count, 0, MOST_PLACES);
  const point = checkPoint('goal', goal);
  if (isBeyondWindow(planner, point)) return placesUnseen(point, radiusOf(planner), count);
  const centre = planner.nearestPoint(point);
  return centre ? runToEnd(new Places(radiusOf(planner)).take(planner, centre, count, new SearchContext())) : [];
}

/** Nothing is known of the walls outside a grid's frame, so places there are laid out as a plain square. */
export function placesUnseen(centre: Point, radius: number, count: number): Point[] {
  const side = Math.ceil(Math.sqrt(count));
  const offsetOf = (line: number): number => (line - (side - 1) / 2) * UNSEEN_SPACING * radius;
  return Array.from({ length: count }, (_, index) => ({
    x: centre.x + offsetOf(index % side),
    y: centre.y + offsetOf(Math.floor(index / side)),
  }));
}

export function radiusOf(planner: Planner): number {
  return planner.radius || POINT_RADIUS * planner.grid.cellSize;
}

/** Hands out places that do not overlap, to agents of any sizes. */
export class Places {
  /** The places so far, by the square that they lie in. A place can overlap only those in the squares round its own. */
  private readonly taken = new Map<number, (Point & { radius: number })[]>();
  private readonly side: number;

  private readonly room: number;

  /** Places that the caller has chosen may be as close as bodies rest. */
  constructor(largestRadius: number, areChosen = false) {
    this.room = areChosen ? 0.98 : ROOM;
    this.side = 2 * ROOM * largestRadius;
  }

  *take(planner: Planner, centre: Point, count: number, context: SearchContext): Task<Point[]> {
    const radius = radiusOf(planner);
    const places: Point[] = [];
    let tried = 0;
    for (const point of count > 0 ? pointsOutward(planner, centre) : []) {
      if (this.claim(point, radius) && places.push(point) === count) break;
      if (++tried % POINTS_PER_EXPANSION === 0 && context.mustPauseAfter(1)) yield;
    }
    return places;
  }

  /** Takes a place, unless it overlaps another. */
  claim(point: Point, radius: number): boolean {
    const col = Math.floor(point.x / this.side);
    const row = Math.floor(point.y / this.side);
    for (let near = 0; near < 9; near++) {
      // Its own square comes first, since that is the likeliest to rule it out.
      const others = this.taken.get(keyOf(col + ((near + 1) % 3) - 1, row + (Math.floor(near / 3 + 1) % 3) - 1));
      if (others?.some((other) => distance(point, other) < this.room * (radius + other.radius))) return false;
    }
    const key = keyOf(col, row);
    this.taken.set(key, [...(this.taken.get(key) ?? []), { ...point, radius }]);
    return true;
  }
}

/** Squares far apart may share a key, which costs only time. */
const keyOf = (col: number, row: number): number => ((row & 0x7fff) << 15) | (col & 0x7fff);

/**
 * A legal point, and then the points of a fine lattice that can be walked to from it. They come in the order in which a
 * growing circle would join them to it, so the far side of a wall waits until the circle holds a door.
 */
function* pointsOutward(planner: Planner, centre: Point): Generator<Point> {
  const { cellSize, width } = planner.grid;
  const { transform } = planner.grid[STATE];
  // A power of two, so that a small agent's lattice holds the middle line of every corridor.
  let step = 2 ** -10;
  while (2 * step * cellSize <= 1.25 * radiusOf(planner)) step *= 2;
  const across = Math.ceil(width / step) + 4;
  const { x, y } = transform.toCells(centre);
  const nodes = [{ point: centre, col: Math.round(x / step), row: Math.round(y / step) }];
  const known = new Set<number>();
  const frontier = new Frontier(256);
  frontier.reset('smaller-g');
  frontier.open(0, 0, 0, 0);
  while (frontier.size > 0) {
    const node = frontier.pop();
    const from = nodes[node];
    yield from.point;
    for (let row = from.row - 1; row <= from.row + 1; row++) {
      for (let col = from.col - 1; col <= from.col + 1; col++) {
        if (known.has(row * across + col)) continue;
        const point = transform.toWorld(col * step, row * step);
        if (!canWalk(planner, from.point, point)) continue;
        known.add(row * across + col);
        frontier.reserve(nodes.push({ point, col, row }));
        frontier.open(nodes.length - 1, node, Math.max(frontier.g[node], distance(point, centre) / cellSize), 0);
      }
    }
  }
}
