// The lesson's figure on vehicles.
import { Planner, resample } from 'anyangle';
import { VehiclePlanner } from 'anyangle/vehicle';
import { boxOf, drawBody, drawDrive } from '../canvas/draw-vehicle.ts';
import { entrant, type Scenario, sketched } from '../model/scenario.ts';
import { counted, length, REASONS } from '../model/words.ts';
import type { Display, Lesson } from './figure.tsx';

const CAR = { footprint: boxOf(-0.5, 2, 1.2), turnRadius: 2, reverse: true };
/** In cells a second. */
const SPEED = 2;
const STREET = [
  '....................',
  '....................',
  '..............S.....',
  '....................',
  '....................',
  '........######......',
  '........######......',
  '....................',
  '....................',
  '######..G......#####',
  '######.........#####',
];

function driveOf({ grid, start, goal }: Scenario): Display {
  const ends = [start, goal].map((end) => ({ ...end, yaw: 0 }));
  const route = new VehiclePlanner(grid, CAR).findPath(ends[0], ends[1]);
  const poses = resample(route, 0.1);
  const line = new Planner(grid).findPath(start, goal);
  const duration = route.status === 'no-path' ? 1 : Math.max(0.1, route.length / SPEED);
  return {
    duration,
    draw(pen, time) {
      const { palette } = pen;
      pen.lines([line.path], palette.rival, 2.5, [0.1, 6]);
      drawDrive(pen, poses, CAR.footprint);
      for (const end of ends) drawBody(pen, end, CAR.footprint, palette.ink, 0.08);
      if (poses.length > 0)
        drawBody(pen, poses[Math.round(((poses.length - 1) * time) / duration)], CAR.footprint, palette.path, 0.45);
    },
    finding:
      route.status === 'no-path'
        ? REASONS[route.reason]
        : `A point would walk ${length(line.length)}. The car drives ${length(route.length)}, with ${counted(route.cusps, 'change')} of gear.`,
  };
}

export const VEHICLE_LESSON: Lesson = {
  title: 'A car has a heading',
  make: () => sketched('Street', 'touch', STREET, [entrant('default'), entrant('default')]),
  shows: [],
  display: driveOf,
  text: (
    <>
      <p>
        A car cannot move sideways, so a place is not enough to say where it is. The search runs over poses: a place and
        a heading. Its steps are short arcs that the car can drive, forwards or backwards, and each is swept with the
        whole body.
      </p>
      <p>
        That is Hybrid A*. The dotted line is a point's path, and its length guides the search. Here the car faces right
        at both ends. Slide the time, and drag G to where it must reverse.
      </p>
    </>
  ),
};
