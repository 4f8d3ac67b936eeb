import { fetchLeftBehind } from './left-behind.ts';
import { planByPriority } from './priorities.ts';
import { Scratch } from './safe-intervals.ts';
import type { Schedule } from './schedule.ts';
import { siteFor } from './site.ts';
import { checkApart, checkFleetOptions, checkTrips, type FleetOptions, type FleetTrip, robotFor } from './trips.ts';

/** The share of the reported progress that stands for finding the path each robot would take alone. */
const OWN_PATHS = 0.1;

/**
 * Plans timed paths on which no two robots overlap, in the order of the trips. A robot with no path stays at its start,
 * and all others keep clear of it. It throws if two starts overlap, or two goals.
 */
export function planFleet(trips: readonly FleetTrip[], options: FleetOptions = {}): Schedule[] {
  const checked = checkTrips(trips);
  const { obstacles, slack, onProgress } = checkFleetOptions(options);
  const robots = checked.map((trip, index) => {
    onProgress((OWN_PATHS * index) / checked.length);
    return robotFor(trip);
  });
  const site = siteFor(robots, slack);
  checkApart(robots, site.tolerance);
  let done = 0;
  const report = (share: number): void => {
    done = Math.max(done, share);
    onProgress(OWN_PATHS + (1 - OWN_PATHS) * done);
  };
  const scratch = new Scratch();
  const byPriority = robots.length > 0 ? planByPriority(robots, obstacles, site, scratch, report) : [];
  const plans = fetchLeftBehind(robots, byPriority, obstacles, site, scratch);
  onProgress(1);
  return robots.map(({ radius, reason, start, startTime }, index) => {
    const points = plans[index];
    if (points) return { status: 'found', radius, points };
    return { status: 'no-path', reason: reason ?? 'crowded', radius, points: [{ ...start, time: startTime }] };
  });
}
