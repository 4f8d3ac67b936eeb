import { Grid, type Point, resample } from 'anyangle';
import { type Pose, VehiclePlanner, type VehiclePose, type VehicleRoute } from 'anyangle/vehicle';
import { boxOf, carried } from '../canvas/draw-vehicle.ts';
import type { Simulation } from '../canvas/use-frames.ts';

/** Lengths are in cells, of which this many make a metre. */
export const CELLS_A_METRE = 10;
export const FOOTPRINT = boxOf(-4, 16, 9);
/** The knob that turns a pose lies this far ahead of its origin. */
export const KNOB: Point = { x: 23, y: 0 };
/** The distance between two poses of the animation, in cells. */
const SPACING = 0.5;
/** How many of those poses the animation passes in a second. */
const POSES_A_SECOND = 50;

export type End = 'start' | 'goal';

function isWall(col: number, row: number): boolean {
  const isRacking = row < 26 && col >= 40 && col < 170 && (col - 40) % 26 < 13;
  const isPartition = col >= 126 && col < 129 && row >= 62 && (row < 76 || row >= 90);
  const isPallet = col >= 52 && col < 84 && row >= 66 && row < 80;
  return isRacking || isPartition || isPallet;
}

/** A forklift among racking. It drives its route once, each time that the route changes. */
export class Yard implements Simulation {
  readonly grid = Grid.fromCosts(190, 104, (col, row) => (isWall(col, row) ? Infinity : 1));
  readonly ends: Record<End, Pose> = {
    start: { x: 85.5, y: 25, yaw: -Math.PI / 2 },
    goal: { x: 162, y: 90, yaw: 0 },
  };
  turnRadius = 12;
  mayReverse = true;
  route!: VehicleRoute;
  poses: VehiclePose[] = [];
  /** How long the route took to find. */
  ms = 0;
  private planner!: VehiclePlanner;
  private driven = 0;

  constructor() {
    this.setVehicle(this.turnRadius, this.mayReverse);
  }

  get isBusy(): boolean {
    return this.driven < this.poses.length - 1;
  }

  /** Where the animation has come to. */
  get driving(): Pose | undefined {
    return this.isBusy ? this.poses[Math.floor(this.driven)] : undefined;
  }

  update(seconds: number): void {
    this.driven += POSES_A_SECOND * seconds;
  }

  fits(end: End): boolean {
    return this.planner.isClear(this.ends[end]);
  }

  setVehicle(turnRadius: number, mayReverse: boolean): void {
    this.turnRadius = turnRadius;
    this.mayReverse = mayReverse;
    this.planner = new VehiclePlanner(this.grid, { footprint: FOOTPRINT, turnRadius, reverse: mayReverse });
    // A planner measures its map when it is first asked. That is no part of a route's time.
    this.fits('start');
    this.plan();
  }

  /** An end stays on the map, where it can be grabbed again. */
  place(end: End, { x, y, yaw }: Pose): void {
    const within = (value: number, size: number): number => Math.max(0, Math.min(size, value));
    this.ends[end] = { x: within(x, this.grid.width), y: within(y, this.grid.height), yaw };
    this.plan();
  }

  /** The knob or the body that lies at a point, or within `grace` of it. */
  handleAt(at: Point, grace: number): { end: End; turns: boolean } | undefined {
    const gapTo = (end: End, part: Point): number => {
      const { x, y } = carried(this.ends[end], part);
      return Math.hypot(x - at.x, y - at.y);
    };
    const handles = (['goal', 'start'] as const).flatMap((end) => [
      { end, turns: true, gap: gapTo(end, KNOB) },
      ...[0, 6, 12].map((x) => ({ end, turns: false, gap: gapTo(end, { x, y: 0 }) - 5 })),
    ]);
    return handles.filter(({ gap }) => gap <= grace).sort((a, b) => a.gap - b.gap)[0];
  }

  private plan(): void {
    const began = performance.now();
    this.route = this.planner.findPath(this.ends.start, this.ends.goal);
    this.ms = performance.now() - began;
    this.poses = resample(this.route, SPACING);
    this.driven = 0;
  }
}
