import type { Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import type { Planner } from '../../planner/planner.ts';
import * as R from './records.ts';
import type { Throng } from './throng.ts';
import { groundCost } from './walls.ts';

/** A unit whose radius is below this many cells counts as a point, with no size. */
const LEAST_RADIUS = 1e-3;

/** A unit as motion sees it: a disc with a wish. It is a handle on a record, whose fields `records.ts` explains. */
export class Body implements Point {
  readonly id: number;
  throng: Throng;
  /** The offset of its record. It changes between steps. */
  at = 0;
  planner: Planner;
  radius = 0;
  hasSize = false;
  /** In radians a second. */
  turnRate = Infinity;

  constructor(throng: Throng, id: number, planner: Planner, { x, y }: Point) {
    this.id = id;
    this.throng = throng;
    this.planner = planner;
    throng.add(this);
    this.setPlanner(planner);
    this.set(R.ID, id);
    this.set(R.FACE_X, 1);
    this.set(R.GROUND, 1);
    this.set(R.BLOCKER, -1);
    this.placeAt({ x, y });
  }

  get(field: number): number {
    return this.throng.records[this.at + field];
  }

  set(field: number, value: number): void {
    this.throng.records[this.at + field] = value;
  }

  has(flag: number): boolean {
    return (this.get(R.FLAGS) & flag) !== 0;
  }

  mark(flag: number, isSet = true): void {
    this.set(R.FLAGS, isSet ? this.get(R.FLAGS) | flag : this.get(R.FLAGS) & ~flag);
  }

  get x(): number {
    return this.get(R.X);
  }

  get y(): number {
    return this.get(R.Y);
  }

  get position(): Point {
    return { x: this.x, y: this.y };
  }

  get vx(): number {
    return this.get(R.VELOCITY_X);
  }

  get vy(): number {
    return this.get(R.VELOCITY_Y);
  }

  get wishX(): number {
    return this.get(R.WISH_X);
  }

  get wishY(): number {
    return this.get(R.WISH_Y);
  }

  get mode(): number {
    return this.get(R.MODE);
  }

  get ground(): number {
    return this.get(R.GROUND);
  }

  get touches(): number {
    return this.get(R.TOUCHES);
  }

  get slowness(): number {
    return this.get(R.SLOWNESS);
  }

  get stuckFor(): number {
    return this.get(R.STUCK_FOR);
  }

  get isOnCourse(): boolean {
    return this.has(R.IS_ON_COURSE);
  }

  get isCrowded(): boolean {
    return this.has(R.IS_BENT);
  }

  setPlanner(planner: Planner): void {
    this.planner = planner;
    this.radius = planner.radius;
    this.hasSize = planner[STATE].map.radius >= LEAST_RADIUS;
    this.set(R.RADIUS, this.radius);
  }

  setVelocity(x: number, y: number): void {
    this.set(R.VELOCITY_X, x);
    this.set(R.VELOCITY_Y, y);
  }

  /** Clears the mean velocity over the last update, which is the velocity that a game reads. */
  forgetVelocity(): void {
    this.set(R.MEAN_X, 0);
    this.set(R.MEAN_Y, 0);
  }

  setWish(x: number, y: number): void {
    this.set(R.WISH_X, x);
    this.set(R.WISH_Y, y);
  }

  /** Puts it at rest at a point that it has not walked to. */
  placeAt({ x, y }: Point): void {
    this.set(R.X, x);
    this.set(R.Y, y);
    this.set(R.RESTLESS_FOR, 0);
    this.setVelocity(0, 0);
    this.forgetStall();
    this.feelGround();
    this.forgetWalls();
  }

  feelGround(): void {
    this.set(R.GROUND, groundCost(this.planner, this.position, this.wishX, this.wishY));
  }

  /** Call it when the map round it may have changed. */
  forgetWalls(): void {
    this.set(R.CLEAR_FOR, 0);
    this.mark(R.IS_STALE);
  }

  forgetStall(): void {
    this.set(R.GAIN, 0);
    this.set(R.STUCK_FOR, 0);
  }
}
