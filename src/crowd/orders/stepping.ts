// Lets time pass, in steps so short that no body can pass through another.
import { withRoom } from '../../grid/layer.ts';
import { norm } from '../../grid/point.ts';
import { wishAlongWay } from '../guidance/walker.ts';
import { Motion } from '../motion/motion.ts';
import * as R from '../motion/records.ts';
import { goBack } from '../standstill/why.ts';
import { findStrays } from './heaps.ts';
import { cross } from './links.ts';
import { entersDearLine } from './looking.ts';
import type { Member, World } from './model.ts';
import { afterStep } from './progress.ts';
import { fillIn, setOwnWish } from './wishes.ts';

/** A step takes no body further than this many radii, and at most this many seconds. */
const STRIDE = 0.48;
const LONGEST_STEP = 1 / 30;

export class Stepper {
  private readonly world: World;
  private readonly motion: Motion;
  /** Each number holds a unit's id, and the index of its record. */
  private watched = new Float64Array(0);

  constructor(world: World) {
    this.world = world;
    this.motion = new Motion(world.throng);
  }

  /**
   * Takes the first of the equal steps that some seconds need, and returns its length.
   * `whole` is that of the update.
   */
  step(left: number, whole: number): number {
    const { world, motion } = this;
    const { layerCount } = world;
    const { stepsPerSecond, fastest } = this.measure();
    const seconds = left / Math.max(1, Math.ceil(left * stepsPerSecond - 1e-9));
    this.setWishes(seconds);
    motion.step(seconds, fastest, layerCount);
    world.clock += seconds;
    world.neighbours.forget();

    const watched = this.review(seconds / whole, left === whole);
    for (const member of watched) if (member.has(R.FOLLOWS_WAY)) member.advance();
    for (const member of watched) if (!member.crossing) afterStep(member);
    for (const knot of world.knots) knot.advance();
    for (const stray of findStrays(world)) goBack(stray);
    // Those who come out of a link look for room among the others as they now stand.
    for (const member of watched) if (member.crossing) cross(member, member.crossing, seconds);
    motion.tidy();
    world.neighbours.forget();
    return seconds;
  }

  private memberAt(at: number): Member {
    return this.world.throng.bodies[at / R.RECORD];
  }

  /** Brings the records up to date. Returns how many steps a second they need, and the greatest speed of any body. */
  private measure(): { stepsPerSecond: number; fastest: number } {
    const { records, end } = this.world.throng;
    let stepsPerSecond = 1 / LONGEST_STEP;
    let fastest = 0;
    let smallest = Infinity;
    for (let at = 0; at < end; at += R.RECORD) {
      if (records[at + R.FLAGS] & R.IS_STALE) fillIn(this.memberAt(at));
      const pace = records[at + R.PACE] / records[at + R.GROUND];
      if (pace > stepsPerSecond * records[at + R.STRIDE])
        stepsPerSecond = Math.max(stepsPerSecond, pace / records[at + R.STRIDE]);
      if (!(records[at + R.FLAGS] & R.IS_SOLID)) continue;
      if (pace > fastest) fastest = pace;
      if (records[at + R.RADIUS] < smallest) smallest = records[at + R.RADIUS];
    }
    return { stepsPerSecond: Math.max(stepsPerSecond, fastest / (STRIDE * smallest)), fastest };
  }

  private setWishes(seconds: number): void {
    const { throng, clock } = this.world;
    const { records, end } = throng;
    for (let at = 0; at < end; at += R.RECORD) {
      const flags = records[at + R.FLAGS];
      if (!(flags & R.FOLLOWS_WAY)) {
        if (flags & R.IS_STALE) setOwnWish(this.memberAt(at), seconds);
      } else if (!wishAlongWay(throng, at, seconds)) {
        // A wall is in its way, so it looks round soon.
        const member = this.memberAt(at);
        member.lookAt = Math.min(member.lookAt, clock + 2 * seconds);
        member.mark(R.IS_STALE);
      } else if (flags & R.HAS_COSTS && !(records[at + R.FLAGS] & R.IS_EXACT) && entersDearLine(this.memberAt(at))) {
        this.memberAt(at).setWish(0, 0);
        this.memberAt(at).replan();
      }
    }
  }

  /**
   * Notes each body's velocity and ground.
   * Returns the units that their orders must look at, in the order in which they were added.
   * `share` is the step's part of the update.
   */
  private review(share: number, isFirst: boolean): Member[] {
    const { world } = this;
    const { clock, hasGivenUp } = world;
    const { records, end, bodies } = world.throng;
    const watched = (this.watched = withRoom(this.watched, bodies.length));
    let count = 0;
    let isActive = false;
    for (let at = 0; at < end; at += R.RECORD) {
      const flags = records[at + R.FLAGS];
      const mode = records[at + R.MODE];
      const vx = records[at + R.VELOCITY_X];
      const vy = records[at + R.VELOCITY_Y];
      records[at + R.MEAN_X] = (isFirst ? 0 : records[at + R.MEAN_X]) + share * vx;
      records[at + R.MEAN_Y] = (isFirst ? 0 : records[at + R.MEAN_Y]) + share * vy;
      if (vx !== 0 || vy !== 0) {
        isActive = true;
        if (mode === R.STEERED) world.stir();
        if (flags & R.HAS_COSTS) this.memberAt(at).feelGround();
      } else if (mode === R.WALKING || mode === R.STEERED) isActive = true;
      const gap = norm(records[at + R.TARGET_X] - records[at + R.X], records[at + R.TARGET_Y] - records[at + R.Y]);
      const isOnRails = (flags & (R.IS_EXACT | R.IS_ON_COURSE)) === (R.IS_EXACT | R.IS_ON_COURSE);
      const isNear = flags & R.IS_TRACED || (!isOnRails && gap <= records[at + R.LOOK_WITHIN]);
      const hasRunInto =
        records[at + R.BLOCKER] >= 0 && (flags & R.MINDS_BLOCKER || (hasGivenUp && mode === R.WALKING));
      if (clock >= records[at + R.LOOK_AT] || isNear || hasRunInto)
        watched[count++] = records[at + R.ID] * bodies.length + at / R.RECORD;
    }
    const members: Member[] = [];
    for (const key of watched.subarray(0, count).sort()) members.push(bodies[key % bodies.length]);
    if (isActive || members.some(({ crossing, isMakingWay }) => crossing ?? isMakingWay)) world.activeAt = clock;
    return members;
  }
}
