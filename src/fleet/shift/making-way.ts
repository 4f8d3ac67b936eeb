// A plan for one robot, for which those that would stand in its way for ever are first sent aside.
import { gapToWay, type Waypoint } from '../../geometry/polyline.ts';
import type { Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import { type NoPathReason, pointsOf } from '../../planner/route.ts';
import { resultOf } from '../../planner/search.ts';
import type { Task } from '../../search/budget.ts';
import { costOf, type Course, courseAlong } from '../course.ts';
import type { Visit } from '../safe-intervals.ts';
import { lastOf, type Path, type Timetable } from '../timetable.ts';
import type { Member } from './member.ts';

type Table = Timetable<Member>;

/**
 * A robot rather goes round those that stand, if that costs at most this many times its own way, and this many of its
 * radii more.
 */
const DETOUR = 1.15;
const DETOUR_RADII = 20;
/** One that is sent aside may have others sent aside for it, and so on this many times. */
const DEEPEST = 3;

/** The ground that a robot wants for itself. */
interface Lane {
  readonly member: Member;
  readonly way: readonly Waypoint[];
}

/** The way that a robot would take alone, to the nearest of some places. */
export function* findCourse(
  { planner }: Member,
  from: Point,
  places: readonly Point[],
  { scratch }: Pick<Table, 'scratch'>,
): Task<{ course: Course; goalIndex: number } | { reason: NoPathReason }> {
  // For a list of goals, the planner's reason would never be more than 'unreachable'.
  const route = yield* resultOf(planner.search(from, places.length === 1 ? places[0] : places), scratch);
  if (route.status === 'no-path') return route;
  return { course: courseAlong(planner[STATE].map, pointsOf(route)), goalIndex: route.goalIndex };
}

/** Like `table.send`, but others make way. If it fails, the timetable is as it was. */
export function* reach(
  table: Table,
  member: Member,
  start: Path,
  course: Course,
  visit: Visit,
): Task<number | undefined> {
  if (standersOn(table, { member, way: course }).length === 0) return yield* table.send(member, start, course, visit);
  const { cheapest } = member.planner[STATE].map.cells;
  const mostCost = DETOUR * costOf(course) + DETOUR_RADII * member.radius * cheapest;
  const round = yield* table.send(member, start, course, { ...visit, mostCost });
  if (round !== undefined) return round;

  const way = yield* wayPast(table, member, course, (other) => !isMovable(other));
  if (!way) return yield* table.send(member, start, course, { ...visit, outruns: true });
  const { mark } = table;
  const before = table.pathOf(member);
  // The robot itself can be sent aside only from the end of its path.
  yield* clear(table, [{ member, way }], (other) => isMovable(other) && (other !== member || start === before));
  const hasMoved = table.pathOf(member) !== before;
  const onward = hasMoved ? yield* findCourse(member, table.endOf(member), [lastOf(course)], table) : { course };
  const from = hasMoved ? table.pathOf(member) : start;
  const arrival = 'course' in onward ? yield* table.send(member, from, onward.course, visit) : undefined;
  if (arrival === undefined) table.undoTo(mark);
  return arrival;
}

export function isMovable(member: Member): boolean {
  return !member.isFixed && !member.isGoingToStay;
}

/** A course, or a way round those on it that count as walls. Nothing if they shut every way. */
export function* wayPast(
  table: Table,
  member: Member,
  course: Course,
  isWall: (other: Member) => boolean,
): Task<readonly Waypoint[] | undefined> {
  if (!standersOn(table, { member, way: course }).some(isWall)) return course;
  const alone = table.among(
    member,
    course[0],
    table.movers.filter((other) => other !== member && isWall(other)),
  );
  const arrival = yield* alone.send(member, alone.pathOf(member), course, { dwell: Infinity });
  return arrival === undefined ? undefined : alone.pathOf(member);
}

/** Those whose paths end on a lane. */
export function standersOn(table: Table, lane: Lane): Member[] {
  return table.movers.filter((other) => isOn(table, lane, other, table.endOf(other)));
}

function isOn({ traffic }: Table, { member, way }: Lane, other: Member, place: Point, spare = 0): boolean {
  return other !== member && gapToWay(place, way) < member.radius + other.radius + spare - traffic.site.tolerance;
}

/** Sends those who stand on the last of some lanes to places that are on none of them, as far as that can be done. */
function* clear(table: Table, lanes: readonly Lane[], mayMove: (other: Member) => boolean): Task<void> {
  const isOff = (other: Member) => (place: Point) =>
    lanes.every((lane) => !isOn(table, lane, other, place, other.shortfall));
  let standers = standersOn(table, lastOf(lanes)).filter(mayMove);
  // One that has left may have let another out.
  for (let count = Infinity; standers.length < count;) {
    count = standers.length;
    const stuck: Member[] = [];
    for (const other of standers) if (!(yield* table.sendAside(other, isOff(other)))) stuck.push(other);
    standers = stuck;
  }
  for (const other of lanes.length <= DEEPEST ? standers : []) {
    if (isOff(other)(table.endOf(other))) continue;
    const mayMoveForIt = (third: Member): boolean => third !== other && mayMove(third);
    const alone = table.among(
      other,
      table.endOf(other),
      table.movers.filter((third) => third !== other && !mayMoveForIt(third)),
    );
    if (!(yield* alone.sendAside(other, isOff(other)))) return;
    yield* clear(table, [...lanes, { member: other, way: alone.pathOf(other) }], mayMoveForIt);
    if (!(yield* table.sendAside(other, isOff(other)))) return;
  }
}
