// A knot is a few robots that block each other, so that they must be planned together.
// This solves one among the robots of a timetable, and adds the moves to their paths.
import { gapToWay } from '../geometry/polyline.ts';
import { distance, type Point } from '../grid/point.ts';
import { STATE } from '../grid/state.ts';
import type { Task } from '../search/budget.ts';
import { Frontier } from '../search/frontier.ts';
import { CostToGo } from './cost-to-go.ts';
import { type Course, courseAlong } from './course.ts';
import { MOST_STRANDS, solveKnot, type Move, type Strand } from '../routes/knots.ts';
import type { Mover } from './mover.ts';
import type { Roadmap, Vertex } from './roadmap.ts';
import { lastOf, type Timetable } from './timetable.ts';
import { sweepOf, Traffic } from './traffic.ts';

/**
 * A robot with no goal is drawn back to where it began, so that it strays no further than it must.
 * That pull is this share of a goal's.
 */
const HOMESICKNESS = 0.25;

/** A robot of a knot. Its course leads from the end of its path to its goal. With no course, it may end anywhere. */
export interface Tangled<M> {
  readonly mover: M;
  readonly course: Course | undefined;
}

/**
 * The knots to try for a robot, smallest first.
 * The first is the robot and the one other whose path ends nearest to its course.
 * Each further knot adds the next nearest.
 */
export function knotsRound<M extends Mover>(
  table: Timetable<M>,
  mover: M,
  course: Course,
  others: readonly M[],
): M[][] {
  const nearest = others
    .filter((other) => other !== mover)
    .map((other) => ({ other, gap: gapToWay(table.endOf(other), course) - other.radius }))
    .sort((a, b) => a.gap - b.gap)
    .slice(0, MOST_STRANDS - 1)
    .map(({ other }) => other);
  return nearest.map((_, index) => [mover, ...nearest.slice(0, index + 1)]);
}

/**
 * Brings some robots from the ends of their paths to their goals, while all others are walls where their paths end.
 * The moves are found one at a time, and each is then planned as early as the traffic allows, so that they overlap.
 */
export function* untangle<M extends Mover>(table: Timetable<M>, knot: readonly Tangled<M>[]): Task<boolean> {
  const walls = new Traffic(table.traffic.site);
  for (const other of table.movers) {
    const end = table.endOf(other);
    if (!knot.some(({ mover }) => mover === other)) walls.add([sweepOf(end, end, -Infinity, Infinity, other.radius)]);
  }
  const moves = yield* findMoves(table, knot, walls, []);
  const { mark } = table;
  for (const { strand, way } of moves ?? []) {
    const { mover } = knot[strand];
    const course = courseAlong(mover.planner[STATE].map, way);
    if ((yield* table.send(mover, table.pathOf(mover), course, { dwell: Infinity })) !== undefined) continue;
    table.undoTo(mark);
    return false;
  }
  return moves !== undefined;
}

/** Puts each robot's course on its roadmap in turn, and then searches. */
function findMoves<M extends Mover>(
  table: Timetable<M>,
  knot: readonly Tangled<M>[],
  walls: Traffic,
  strands: readonly Strand<Vertex>[],
): Task<Move[] | undefined> {
  if (strands.length === knot.length) return solveKnot(strands, walls.site.tolerance, table.scratch);
  const { mover, course } = knot[strands.length];
  const { map } = mover.planner[STATE];
  // For a small robot the coarsest lattice has every cell's centre. A finer one would only swell the search.
  const roadmap = table.scratch.roadmaps.for(map, map.radius < 2 ? 0 : table.fineness);
  const square = roadmap.spacing * map.cellSize;
  return roadmap.withCourse(course ?? courseAlong(map, [table.endOf(mover)]), (turns) => {
    const [start] = turns;
    const goal = lastOf(turns);
    // Each further place multiplies the joint positions to search.
    // A robot that fits in a cell needs only the lattice and the two ends of its course.
    const own = map.radius <= 0.5 ? [goal, start] : [goal, ...turns];
    const outset = { roadmap, traffic: walls, mover, start: { x: start.x, y: start.y, time: 0 } };
    const costToGo = course && new CostToGo(outset, new Frontier(1024), start, goal);
    const strand: Strand<Vertex> = {
      radius: mover.radius,
      start,
      goal: course && goal,
      stepsFrom: (place) => stepsFrom(roadmap, walls, mover.radius, place, own),
      rank: (place) =>
        (costToGo ? costToGo.from(place) / map.cells.cheapest : HOMESICKNESS * distance(place, start)) / square,
    };
    return findMoves(table, knot, walls, [...strands, strand]);
  });
}

/**
 * The steps that a robot can take from a place.
 * The roadmap may hold several robots' courses. Of their vertices, the robot uses only its `own`.
 * Each of those stands in for any other vertex at the same point.
 */
function stepsFrom(
  roadmap: Roadmap,
  walls: Traffic,
  radius: number,
  place: Vertex,
  own: readonly Vertex[],
): { to: Vertex; byLink: boolean }[] {
  const isOpen = (from: Point, to: Point): boolean => walls.closingTime(from, to, radius) === Infinity;
  const standIn = (vertex: Vertex): Vertex => own.find((turn) => distance(turn, vertex) === 0) ?? vertex;
  const { neighbours, hops } = roadmap.joined(place);
  return [
    ...neighbours.filter((to) => isOpen(place, to)).map((to) => ({ to, byLink: false })),
    ...hops.filter(({ from, to }) => from === place && isOpen(to, to)).map(({ to }) => ({ to, byLink: true })),
  ].flatMap(({ to, byLink }) => {
    // The end of a link keeps its own vertex too, since that has the hops.
    const vertices = to.hops.length > 0 ? [to, standIn(to)] : [standIn(to)];
    return vertices.filter((each) => !each.isOfCourse || own.includes(each)).map((each) => ({ to: each, byLink }));
  });
}
