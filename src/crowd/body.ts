import type { Point } from '../grid/point.ts';
import type { Planner } from '../planner/planner.ts';
import { Course } from './course.ts';
import { HalfPlanes } from './half-planes.ts';
import { listWalls } from './walls.ts';

/** A radius below this many cells makes no body. */
const LEAST_RADIUS = 1e-3;

/** A unit as avoidance sees it: a disc at (`x`, `y`) with somewhere to go. All is in world units. */
export class Body implements Point {
  readonly id: number;
  readonly planner: Planner;
  readonly radius: number;
  readonly hasSize: boolean;
  readonly course: Course;
  x: number;
  y: number;
  /** Over the last step. */
  readonly velocity = { x: 0, y: 0 };
  /** What it would do alone in this step, and its speed on the ground that it stands on. */
  readonly preferred = { x: 0, y: 0 };
  pace = 0;
  /** The move that it is about to make, and whether that is anything but following its course. */
  readonly move = { x: 0, y: 0 };
  isDeflected = false;
  wasDeflected = false;
  /** Whether it is walking, whether it has just been pushed, and whether it is away in a link. */
  isWalking = false;
  isAwake = true;
  isAway = false;
  /** The nearest other bodies, nearest first. They are listed only while it walks or is awake. */
  readonly neighbors: Body[] = [];
  /** The unit that it chases, and so does not avoid. */
  quarry: Body | undefined;
  /** The number of its order, and the right of way that it has: that, or less if it is in a queue with older orders. */
  seniority = 0;
  rank = 0;
  /** How long it has been held up, in radii of lost ground, and what the last step added to that or took off. */
  delay = 0;
  lastDelay = 0;
  /** The ground that it has lost since its delay reached the limit. */
  standstill = 0;
  /** The length of its course at the start of the step. */
  remaining = 0;
  /** For how long others who stand have been pushing it. */
  restlessSteps = 0;
  private readonly planes = new HalfPlanes();
  private planesReach = 0;

  constructor(id: number, planner: Planner, { x, y }: Point) {
    this.id = id;
    this.planner = planner;
    this.radius = planner.state.options.radius ?? 0;
    this.hasSize = planner.state.map.radius >= LEAST_RADIUS;
    this.course = new Course(planner);
    this.x = x;
    this.y = y;
  }

  /** The walls' limits on moves up to `reach` long. They are kept until `forgetWalls`. */
  walls(reach: number): HalfPlanes {
    if (this.planesReach < reach) listWalls(this.planner, this, (this.planesReach = reach), this.planes);
    return this.planes;
  }

  forgetWalls(): void {
    this.planesReach = 0;
  }
}
