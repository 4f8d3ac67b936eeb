// Moves the agent as far as it can, and spends what is left of the move along the walls that it meets.
//
//           | push                 A slanting wall is a stair of cells, and a push straight onto one of its treads has
//     ####  v                      no part along that tread. So on a stair, it is the slant of the whole that says
//     ########--->.                which way the agent goes, and how far. It then follows the steps themselves.
//     ############
import type { AgentMap } from '../geometry/agent-map.ts';
import type { BitGrid } from '../grid/bit-grid.ts';
import { distance, norm, type Point, TOLERANCE } from '../grid/point.ts';
import { type Hit, raycast } from './raycast.ts';

/** A move may be turned by this many walls, and by two more for each cell of its length. */
const MOST_TURNS = 4;
/** A stair is followed for this many cells to either side of the hit. */
const REACH = 24;
/** Its first step may be this many cells away, which allows for a slant of only 1°. */
const LONGEST_TREAD = 60;

const dot = (a: Point, b: Point): number => a.x * b.x + a.y * b.y;
const towards = (from: Point, to: Point): Point => ({ x: to.x - from.x, y: to.y - from.y });
const times = ({ x, y }: Point, factor: number): Point => ({ x: factor * x, y: factor * y });
const sideways = ({ x, y }: Point): Point => ({ x: -y, y: x });

/** Points are in the free space, and the start is legal. */
export function slide(map: AgentMap, start: Point, goal: Point): Point {
  const wish = towards(start, goal);
  const end = slideOnce(map, start, goal, wish);
  if (end === goal) return end;
  // Where two stairs meet in a hollow, each would send it on to the other for ever.
  // So it stops where it meets the first.
  const after = slideOnce(map, end, { x: end.x + wish.x, y: end.y + wish.y }, wish);
  const turnsBack = dot(towards(start, end), towards(end, after)) < -0.5 * distance(start, end) * distance(end, after);
  return turnsBack && distance(end, after) > TOLERANCE ? (raycast(map, start, goal)?.point ?? end) : end;
}

function slideOnce(map: AgentMap, start: Point, goal: Point, wish: Point): Point {
  const { width, height, walls } = map.cells;
  let from = start;
  let target = goal;
  // On a stair, `target` lies along one face of a step. `meant` is then the move from `from` along the stair's slant.
  let meant: Point | undefined;
  for (let turns = MOST_TURNS + 2 * Math.min(norm(wish.x, wish.y), width + height); turns > 0; turns--) {
    const hit = raycast(map, from, target);
    if (!hit) return target;
    const rest = meant
      ? times(meant, distance(hit.point, target) / distance(from, target))
      : towards(hit.point, target);
    const face = sideways(hit.normal);
    const slant = slantAt(walls, hit);
    const along = dot(rest, slant ?? face);
    from = hit.point;
    if (!(along * dot(wish, slant ?? face) > 0)) break;
    meant = slant && times(slant, along);
    const step = slant && dot(face, slant) < 0 ? -along : along;
    target = { x: from.x + step * face.x, y: from.y + step * face.y };
  }
  return from;
}

/** The direction of the stair that has been hit, of length 1. A stair has at least two steps. */
function slantAt(walls: BitGrid, { cell, normal }: Hit): Point | undefined {
  let best: Point | undefined;
  let mostSteps = 1;
  for (let side = 0, up = { x: 1, y: 0 }; side < 4; side++, up = sideways(up)) {
    for (const sign of [-1, 1]) {
      // Is the wall a stair that goes up towards `on`?
      const on = { x: -sign * up.y, y: sign * up.x };
      const isWall = (across: number, level: number): boolean =>
        walls.isWall(cell.col + across * on.x + level * up.x, cell.row + across * on.y + level * up.y);
      if (dot(normal, up) < 0 || dot(normal, on) > 0 || isWall(0, 1)) continue;
      const [below, above] = [-1, 1].map((way) => stepsFrom(isWall, way));
      const steps = [...below.reverse(), ...above];
      // Beyond the first and the last step, a tread is a plain wall.
      const isOnStair = below.length > 0 && (above.length > 0 || dot(normal, on) < 0);
      if (!isOnStair || new Set(steps).size <= mostSteps) continue;
      const run = steps[steps.length - 1] - steps[0];
      const rise = steps.length - 1;
      const length = norm(run, rise);
      best = { x: (run * on.x + rise * up.x) / length, y: (run * on.y + rise * up.y) / length };
      mostSteps = new Set(steps).size;
    }
  }
  return best;
}

/**
 * The places at which the wall's top goes up by a cell, walking on from column 0.
 * With a `way` of -1, the places at which it goes down, walking back.
 */
function stepsFrom(isWall: (across: number, level: number) => boolean, way: number): number[] {
  const steps: number[] = [];
  for (let across = way; Math.abs(across) <= (steps.length > 0 ? REACH : LONGEST_TREAD); across += way) {
    const isTop = (level: number): boolean => isWall(across, level) && !isWall(across, level + 1);
    // A curve has steps of two cells among those of one.
    const rise = [0, 1, 2].findIndex((each) => isTop(way * (steps.length + each)));
    if (rise < 0) break;
    for (let step = 0; step < rise; step++) steps.push(across - way / 2);
  }
  return steps;
}
