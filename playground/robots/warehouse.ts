import { type Cell, Grid, Planner, type Point, type Zone } from 'anyangle';
import { Fleet, type Robot } from 'anyangle/fleet';
import type { Simulation } from '../canvas/use-frames.ts';
import { seeded } from '../model/generators.ts';

export const ROBOT_RADIUS = 0.4;
const ROBOTS = 12;
/** The shift runs this many times as fast as life. */
const PACE = 4;
const SHELVES = '....########..########..########..';
const FLOOR = '.'.repeat(SHELVES.length);
const ROWS = [
  FLOOR,
  FLOOR,
  SHELVES,
  FLOOR,
  SHELVES,
  FLOOR,
  SHELVES,
  FLOOR,
  FLOOR,
  SHELVES,
  FLOOR,
  SHELVES,
  FLOOR,
  SHELVES,
  FLOOR,
  FLOOR,
];

/** The stretch of free rows between two shelves, as a box of cells. */
export interface Aisle {
  x: number;
  y: number;
  width: number;
  height: number;
}

const AISLES: Aisle[] = [4, 14, 24].flatMap((x) =>
  [3, 5, 7, 10, 12].map((y) => ({ x, y, width: 8, height: y === 7 ? 2 : 1 })),
);

/** Robots that fetch from shelves to stations, for ever. Cells are 1 m wide. */
export class Warehouse implements Simulation {
  readonly grid = Grid.fromRows(ROWS);
  readonly fleet = new Fleet({ gap: 0.1 });
  readonly stations = [3, 7, 12].map((row) => this.grid.center(0, row));
  readonly shut = new Map<Aisle, Zone[]>();
  readonly isBusy = true;
  jobsDone = 0;
  private readonly below = seeded(2);

  constructor() {
    const planner = new Planner(this.grid, { radius: ROBOT_RADIUS });
    for (let index = 0; index < ROBOTS; index++) {
      const place = this.grid.center(5 + 4 * (index >> 1), index % 2 === 0 ? 0 : ROWS.length - 1);
      this.giveJob(this.fleet.add(planner, place, { speed: 1.5, acceleration: 1.5, turnRate: 4 }));
    }
  }

  update(seconds: number): void {
    this.fleet.update(PACE * seconds, { ms: 4 });
    for (const robot of this.fleet.robots) {
      if (robot.state === 'idle') this.jobsDone++;
      // A robot whose shelf has been shut off fetches from another.
      // A robot that is shut in waits until its aisle opens.
      const isShutOut =
        robot.state === 'blocked' && robot.stopsMade === 0 && !this.shut.has(this.aisleAt(robot.position) as Aisle);
      if (robot.state === 'idle' || isShutOut) this.giveJob(robot);
    }
  }

  robotAt({ x, y }: Point, grace: number): Robot | undefined {
    const gapTo = ({ position }: Robot): number => Math.hypot(position.x - x, position.y - y);
    return this.fleet.robots
      .filter((robot) => gapTo(robot) <= ROBOT_RADIUS + grace)
      .sort((a, b) => gapTo(a) - gapTo(b))[0];
  }

  aisleAt(point: Point): Aisle | undefined {
    return AISLES.find(
      ({ x, y, width, height }) => point.x >= x && point.x < x + width && point.y >= y && point.y < y + height,
    );
  }

  /** Breaks a robot down, or mends it. */
  toggleRobot(robot: Robot): void {
    if (robot.state === 'halted') robot.resume();
    else robot.halt();
  }

  /** Puts a barrier across both ends of an aisle, or takes them away. Returns the cells that have changed. */
  toggleAisle(aisle: Aisle): Cell[] {
    const { x, y, width, height } = aisle;
    const ends = [x, x + width - 1];
    for (const barrier of this.shut.get(aisle) ?? []) barrier.remove();
    if (!this.shut.delete(aisle))
      this.shut.set(
        aisle,
        ends.map((col) => this.grid.addZone({ rect: { x: col, y, width: 1, height } })),
      );
    return ends.flatMap((col) => Array.from({ length: height }, (_, down) => ({ col, row: y + down })));
  }

  private giveJob(robot: Robot): void {
    const open = AISLES.filter((aisle) => !this.shut.has(aisle));
    const aisle = open.at(this.below(open.length));
    // With every aisle shut, there are still the shelves' outer faces.
    const shelf = aisle
      ? this.grid.center(aisle.x + 1 + this.below(aisle.width - 2), aisle.y)
      : this.grid.center(4 + this.below(28), 1);
    robot.go([
      { at: shelf, dwell: 3 },
      { at: this.stations, dwell: 3 },
    ]);
  }
}
