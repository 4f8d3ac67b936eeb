// One query: its ends are checked, each leg is searched for and shortened, and the whole is reviewed if the grid has changed.
import { turnBetween } from '../geometry/angles.ts';
import { afterAll, stanceAt } from '../geometry/moves.ts';
import { distance } from '../grid/point.ts';
import { isTooFar } from '../planner/query.ts';
import type { NoPathReason } from '../planner/route.ts';
import { acrossEdits, type Verdict, type Versioned } from '../search/across-edits.ts';
import type { SearchContext } from '../search/best-first.ts';
import type { Task } from '../search/budget.ts';
import type { Driver } from './driver.ts';
import { isOutside, reachedByCore, stanceOf, startsAt, targetAt } from './ends.ts';
import { Meeting } from './meeting.ts';
import type { Query } from './options.ts';
import { type Drive, noRoute, routeOf, type VehicleRoute } from './route.ts';
import { shortened } from './shorten.ts';
import { cutAt, exactly, isOnePose, missOf, type Target } from './targets.ts';
import { gearOf, type Leg, type Start } from './vehicle.ts';

interface Answer extends Versioned {
  readonly outcome: Drive | NoPathReason;
}

/** A leg, the target that it meets, and where the next leg starts. */
interface Arrival extends Leg {
  readonly target: Target;
  readonly end: Start;
}

export class Trip {
  private readonly driver: Driver;
  private readonly query: Query;
  private readonly context: SearchContext;

  constructor(driver: Driver, query: Query, context: SearchContext) {
    this.driver = driver;
    this.query = query;
    this.context = context;
  }

  /** The driver's maps must be brought up to date before each slice. */
  *plan(): Task<VehicleRoute> {
    const { driver, query, context } = this;
    const { outcome } = yield* acrossEdits<Answer>(driver.map, context, {
      search: () => this.attempt(),
      review: (answer) => this.review(answer),
    });
    if (typeof outcome === 'string') return noRoute(driver, outcome, context);
    const route = routeOf(driver, outcome, query, context);
    return isTooFar(route, query) ? noRoute(driver, 'too-far', context) : route;
  }

  private *attempt(): Task<Answer> {
    const { version } = this.driver.map;
    return { version, outcome: yield* this.drive() };
  }

  /** A path that edits have left clear is kept, since a vehicle's is never sure to be the best. */
  private *review({ outcome }: Answer): Task<Verdict> {
    const { sweep } = this.driver;
    if (typeof outcome === 'string') return 'in-doubt';
    // The whole path is swept in one slice, so that no edit can come between two of its parts.
    if (this.context.mustPauseAfter(outcome.legs.length)) yield;
    const isClear = ({ start, moves }: Leg): boolean => sweep.fits(start.stance) && sweep.canDrive(start.stance, moves);
    return outcome.legs.every(isClear) ? 'holds' : 'broken';
  }

  private *drive(): Task<Drive | NoPathReason> {
    const { driver, query, context } = this;
    const given = stanceOf(driver, query.start);
    let starts = yield* startsAt(driver, given, query.escape / driver.map.cellSize, context);
    if (starts.length === 0) return isOutside(driver, given) ? 'start-outside' : 'start-blocked';

    // A stage has the targets of one leg: a stop, or all the goals.
    const stages: Target[][] = [];
    const goals: Target[] = [];
    for (const stop of query.via ?? []) stages.push([yield* targetAt(driver, stop, 0, 0, context)]);
    for (const goal of query.goals) goals.push(yield* targetAt(driver, goal, query.within, query.yawWithin, context));
    stages.push(goals);
    for (const [index, targets] of stages.entries()) {
      const open = targets.filter(({ samples }) => samples.length > 0);
      if (open.length === 0 && !(targets === goals && query.isList))
        return targets.every((target) => isOutside(driver, target)) ? 'goal-outside' : 'goal-blocked';
      stages[index] = yield* reachedByCore(driver, starts, open, context);
      if (stages[index].length === 0) return 'unreachable';
    }
    // No path is shorter than the straight line, nor on cheaper ground than the cheapest.
    const leastLengthTo = (target: Target): number =>
      (distance(given, target) - target.within) * driver.map.cellSize - query.escape;
    const isFar = (target: Target): boolean =>
      isTooFar({ cost: leastLengthTo(target) * driver.tariff.leastRate }, query);
    if (stages.some((targets) => targets.every(isFar))) return 'too-far';

    const legs: Arrival[] = [];
    for (const [index, targets] of stages.entries()) {
      const onward = stages.at(index + 1);
      const leg = yield* onward && !isOnePose(targets[0])
        ? this.through(starts, targets[0], onward)
        : this.leg(starts, targets);
      if (!leg) return 'no-room';
      legs.push(leg);
      starts = [leg.end];
    }
    return { legs, goalIndex: goals.indexOf(legs[legs.length - 1].target) };
  }

  /**
   * The leg to a stop that has no heading. It must arrive at one from which the vehicle can go on. So the best heading to
   * arrive at and the best to leave at are found first. Of those two and the one half way between, the cheapest wins.
   */
  private *through(starts: readonly Start[], stop: Target, onward: readonly Target[]): Task<Arrival | undefined> {
    const { sweep, tariff } = this.driver;
    const coming = yield* this.leg(starts, [stop]);
    if (!coming) return undefined;
    const anyHeading = [coming.end.stance, ...stop.samples].map((stance) => ({ stance, gear: 0, price: 0 }));
    const going = yield* this.leg(anyHeading, onward);
    if (!going) return undefined;
    const arriving = coming.end.stance.yaw;
    const leaving = going.start.stance.yaw;
    let best: Arrival | undefined;
    let least = Infinity;
    for (const yaw of new Set([arriving, leaving, arriving + turnBetween(arriving, leaving) / 2])) {
      const stance = stanceAt(stop, yaw);
      if (!sweep.fits(stance)) continue;
      const first = yaw === arriving ? coming : yield* this.leg(starts, [exactly(stance)]);
      const second = first && (yaw === leaving ? going : yield* this.leg([first.end], onward));
      if (!first || !second) continue;
      const price = tariff.priceOf(first.start.stance, [...first.moves, ...second.moves], first.start.gear, 0);
      if (price >= least) continue;
      best = first;
      least = price;
    }
    return best;
  }

  private *leg(starts: readonly Start[], targets: readonly Target[]): Task<Arrival | undefined> {
    const { driver, context } = this;
    const found = yield* new Meeting(driver, starts, targets, context).run();
    if (!found) return undefined;
    const { start } = found;
    const reached = afterAll(start.stance, found.moves);
    const target = targets.reduce((a, b) => (missOf(b, reached) < missOf(a, reached) ? b : a));
    const moves = cutAt(target, start.stance, yield* shortened(driver, found, target, context));
    const gear = moves.length > 0 ? gearOf(moves[moves.length - 1]) : start.gear;
    return { start, moves, target, end: { stance: afterAll(start.stance, moves), gear, price: 0 } };
  }
}
