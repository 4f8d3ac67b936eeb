import { checkArray, checkLimit, checkObject, checkOptions, checkPoint, refuse } from '../../grid/check.ts';
import type { Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import type { Planner } from '../../planner/planner.ts';

/** A place that a job leads to. */
export type FleetStop =
  | Point
  | {
      /** Of several places, the one that the robot can reach soonest. */
      at: Point | readonly Point[];
      /** The seconds that it stays. With `Infinity` it stays until its next job. Default 0. */
      dwell?: number;
    };

/** A checked copy of a stop. */
export interface Stop {
  readonly places: readonly Point[];
  readonly dwell: number;
}

export function checkStops(planner: Planner, stops: readonly FleetStop[]): Stop[] {
  checkArray('stops', stops, 'an array of points, or of { at, dwell }');
  return Array.from(stops, (given, index) => {
    const stop = checkStop(`stops[${index}]`, given);
    if (stop.places.length > 1) planner[STATE].require('severalGoals');
    if (stop.dwell === Infinity && index < stops.length - 1)
      throw new RangeError(`stops[${index}] has a dwell of Infinity, so the stops after it would never be made.`);
    return stop;
  });
}

function checkStop(name: string, stop: FleetStop): Stop {
  checkObject(name, stop, 'a point, or { at, dwell }');
  if (!('at' in stop)) return { places: [checkPlace(name, stop)], dwell: 0 };
  checkOptions(name, stop, ['at', 'dwell']);
  const { at, dwell = 0 } = stop;
  const places = Array.isArray(at)
    ? Array.from(at as Point[], (place, index) => checkPlace(`${name}.at[${index}]`, place))
    : [checkPlace(`${name}.at`, at as Point)];
  if (places.length === 0) refuse(`${name}.at`, 'a point, or an array of at least one', at);
  return { places, dwell: checkLimit(`${name}.dwell`, dwell) };
}

function checkPlace(name: string, place: Point): Point {
  const point = checkPoint(name, place);
  if ('dwell' in place) throw new TypeError(`${name} has a dwell inside a point. Write { at: point, dwell }.`);
  return point;
}
