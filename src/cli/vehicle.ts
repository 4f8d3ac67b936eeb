// `anyangle path` for a vehicle.
import type { Pose, VehiclePose } from '../geometry/moves.ts';
import type { Point } from '../grid/point.ts';
import type { VehicleRoute } from '../vehicle/route.ts';
import { VehiclePlanner } from '../vehicle/vehicle-planner.ts';
import { ALGORITHM_FLAGS, type EndFlags, pick, VEHICLE_FLAGS } from './flags.ts';
import type { MapFile } from './map-file.ts';
import { tidy } from './output.ts';
import { asFlag, toPoint } from './planners.ts';

/** The flags of `path` that do not apply to a vehicle. */
const OTHERS_FLAGS = [...ALGORITHM_FLAGS, 'algorithm', 'plugin', 'rule', 'nearest', 'nearestWithin', 'sight'] as const;

/**
 * Do the flags describe a vehicle?
 * A disc that drives only forwards needs none of `VEHICLE_FLAGS`.
 * It is known by a yaw in `--from`, together with `--turn-radius`.
 */
export function isVehicle(map: MapFile, flags: EndFlags): boolean {
  const startsAtPose = map.dimensions === 2 && flags.from.length === 3 && flags.turnRadius !== undefined;
  return startsAtPose || VEHICLE_FLAGS.some((name) => flags[name] !== undefined);
}

export function drive(map: MapFile, flags: EndFlags): VehicleRoute {
  const { footprint, radius, turnRadius, margin, within, yawWithin, escape, maxCost } = flags;
  const [stray] = Object.keys(pick(flags, OTHERS_FLAGS));
  if (map.dimensions === 3) throw new Error('--footprint and --reverse do not apply to a 3D map.');
  if (stray) throw new Error(`${asFlag(stray.replace('Within', ''))} does not apply to a vehicle.`);
  if (turnRadius === undefined) throw new Error('A vehicle needs --turn-radius. With 0, it turns on the spot.');
  if ((footprint === undefined) === (radius === undefined))
    throw new Error('A vehicle needs either --footprint or --radius.');

  /** A third number is the yaw. */
  const placeOf = ([x, y, ownYaw]: (number | undefined)[], yawFlag?: 'startYaw' | 'goalYaw'): Point & Partial<Pose> => {
    const flagged = yawFlag && flags[yawFlag];
    if (yawFlag && flagged !== undefined && ownYaw !== undefined)
      throw new Error(`The pose ${[x, y, ownYaw].join()} has a yaw, and ${asFlag(yawFlag)} gives it another.`);
    return { ...toPoint(map, [x, y] as number[], flags.cells), yaw: ownYaw ?? flagged };
  };
  const { x, y, yaw } = placeOf(flags.from, 'startYaw');
  if (yaw === undefined)
    throw new Error(`A vehicle needs a heading to start at: --start-yaw 0, or --from ${flags.from.join()},0.`);
  const goals = flags.to.map((goal) => placeOf(goal, 'goalYaw'));
  const via = flags.via?.map((stop) => placeOf(stop));
  const reverse = flags.reverseCost ?? flags.reverse;
  const planner = new VehiclePlanner(map.grid, { footprint, radius, turnRadius, reverse, margin });
  return planner.findPath({ x, y, yaw }, goals.length > 1 ? goals : goals[0], {
    within,
    yawWithin,
    via,
    escape,
    maxCost,
  });
}

/** One line for the start, and one for the end of each stretch in one gear. All the poses would fill the screen. */
export function directionsOf(path: readonly VehiclePose[]): string {
  const line = (verb: string, { x, y, yaw }: Pose): string => `${verb} ${tidy(x)},${tidy(y)} at yaw ${tidy(yaw)}\n`;
  const ends = path.filter((pose, index) => index > 0 && path.at(index + 1)?.reverse !== pose.reverse);
  return line('from', path[0]) + ends.map((pose) => line(pose.reverse ? 'backwards to' : 'forwards to', pose)).join('');
}
