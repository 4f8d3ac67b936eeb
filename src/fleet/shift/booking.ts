// Turns a timed path into the steps of a track.
import { headingOf } from '../../geometry/angles.ts';
import { distance, lerp, type Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import { pauseAt } from '../mover.ts';
import type { Visit } from '../safe-intervals.ts';
import type { TimedPoint } from '../schedule.ts';
import type { Path } from '../timetable.ts';
import type { Member } from './member.ts';
import type { PassingOrder } from './passing-order.ts';
import type { Stop } from './stops.ts';
import { type BookedPoint, HEADWAY, Step } from './track.ts';

/** A leg is cut into no more steps than this for its duration, however slowly it is driven. */
const MOST_STEPS = 4096;
/** A leg that is shorter than this many cells has no direction of its own. */
const NO_LENGTH = 1e-7;

/** A visit that is one of a job's stops. */
export interface StopVisit extends Visit {
  readonly stop?: Stop;
}

/** A new path for a robot: how many of its steps it keeps, and the points from there on. */
export interface Change {
  readonly member: Member;
  readonly keep: number;
  readonly points: Path;
}

export function changeOf(member: Member, path: Path): Change {
  const branch = path.filter((point) => 'next' in point).length - 1;
  return { member, keep: (path[branch] as BookedPoint).next - member.passed, points: path.slice(branch) };
}

/** Appends steps, up to one that comes too late for its place in the order. Returns whether all were in time. */
export function book({ member, points }: Change, order: PassingOrder): boolean {
  for (const [index, to] of points.slice(1).entries()) {
    for (const step of stepsAlong(member, points[index], to, order.index.side)) {
      if (!order.add(step)) {
        order.drop(member, step.index);
        return false;
      }
      if (step.stop) member.book(step);
    }
  }
  return true;
}

/** Each step must be on the track before the next is asked for. A wait makes none: the order sees to that. */
function* stepsAlong(member: Member, from: TimedPoint, to: TimedPoint, longest: number): Generator<Step> {
  const { map } = member.planner[STATE];
  const facing = member.steps.at(-1)?.heading ?? member.yaw;
  const stop = (to as { visit?: StopVisit }).visit?.stop;
  const length = distance(from, to);
  const seconds = to.time - from.time;
  if (stop || to.byLink) {
    const step = new Step(member, stop ? 'dwell' : 'link', placeOf(from), placeOf(to));
    yield Object.assign(step, {
      from: from.time,
      duration: seconds,
      heading: facing,
      stop,
      cost: stop ? 0 : seconds * member.speed,
    });
    return;
  }
  if (length === 0) return;
  const heading = length < NO_LENGTH * map.cellSize ? facing : headingOf(from, to);
  const count = Math.max(Math.min(MOST_STEPS, Math.ceil(seconds / HEADWAY)), Math.ceil(length / longest));
  const topSpeed = length < NO_LENGTH * map.cellSize ? member.speed : Math.min(member.speed, length / seconds);
  let a = placeOf(from);
  for (let part = 1; part <= count; part++) {
    const step = new Step(member, 'drive', a, (a = part < count ? lerp(from, to, part / count) : placeOf(to)));
    step.from = from.time + (seconds * (part - 1)) / count;
    step.duration = seconds / count;
    step.heading = heading;
    step.pause = part === 1 ? pauseAt(member, facing, heading) : 0;
    step.topSpeed = topSpeed;
    step.cost = costOfStep(step);
    yield step;
  }
}

/** On the map as it is now. */
export function costOfStep({ a, b, track }: Step): number {
  const { map } = track.planner[STATE];
  return map.terrain ? map.price(map.toSpace(a), map.toSpace(b)) * map.costUnit : distance(a, b) * map.cells.cheapest;
}

function placeOf({ x, y }: Point): Point {
  return { x, y };
}
