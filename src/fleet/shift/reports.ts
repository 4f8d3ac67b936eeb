// What a real robot's report says about its progress.
import { gapToSegment } from '../../geometry/polyline.ts';
import { clamp, distance, lerp, type Point } from '../../grid/point.ts';
import { canWalk } from '../../planner/can-walk.ts';
import type { Member } from './member.ts';
import type { Roster } from './roster.ts';
import type { Step } from './track.ts';

/** A robot is on its course up to this share of its radius from it. */
const ON_COURSE = 0.25;
/** One that has stood for this many seconds just short of the end of its stretch has reached it. */
const STOOD_FOR = 0.5;
/** In cells: one that is this near has reached it in any case. */
const ROUNDING = 1e-6;

/** A point of the cleared stretch: a step, and a share of it. */
interface Progress {
  readonly index: number;
  readonly share: number;
  readonly gap: number;
}

export function takeReport(member: Member, position: Point, roster: Roster): void {
  const { steps, size } = member;
  member.position = position;
  const link = member.cleared > 0 && steps[0].kind === 'link' ? steps[0] : undefined;
  if (link && hasLanded(link, position, size)) moveOn(member, 1, 0, roster);
  else if (link && gapToSegment(position, link.a, link.b) <= size) return;

  const { index, share, gap } = nearestAhead(member, position);
  const isOffCourse = gap > ON_COURSE * size;
  member.withdrawn.noteReport(position, isOffCourse);
  if (isOffCourse || (member.isUnsettled && gap > 0)) {
    roster.cut(member, 0);
    return;
  }
  const driven = steps.slice(0, member.cleared).filter((step) => step.isDriven);
  if (driven.length === 0) return;
  if ((1 - share) * driven[index].length <= ROUNDING * member.planner.grid.cellSize)
    moveOn(member, index + 1, 0, roster);
  else if (index > 0 || share > member.share) moveOn(member, index, share, roster);
  else if (hasStoppedShort(member, driven)) moveOn(member, driven.length, 0, roster);
}

/** A pose on the way, such as inside a lift's shaft, is no landing. */
function hasLanded({ a, b, track }: Step, position: Point, size: number): boolean {
  const gap = distance(position, b);
  return gap <= distance(position, a) && (gap <= size || canWalk(track.planner, position, b));
}

function hasStoppedShort({ share, shortfall, stalledFor }: Member, driven: readonly Step[]): boolean {
  const [first] = driven;
  const left = driven.reduce((sum, { length }) => sum + length, -share * first.length);
  // One that has not begun its step may still be turning on the spot.
  return left <= shortfall && stalledFor >= STOOD_FOR + (share === 0 ? first.pause : 0);
}

/** The point of its stretch that is nearest to a position, from where it has come to. Of those that tie, the first. */
function nearestAhead(member: Member, position: Point): Progress {
  let best: Progress = { index: 0, share: member.share, gap: distance(position, member.place) };
  for (const [index, step] of member.steps.slice(0, member.cleared).entries()) {
    if (!step.isDriven) break;
    const share = clamp(shareAlong(step, position), index === 0 ? member.share : 0, 1);
    const gap = distance(position, lerp(step.a, step.b, share));
    if (gap < best.gap) best = { index, share, gap };
  }
  return best;
}

function shareAlong({ a, b, length }: Step, { x, y }: Point): number {
  return ((x - a.x) * (b.x - a.x) + (y - a.y) * (b.y - a.y)) / (length * length || 1);
}

function moveOn(member: Member, passed: number, share: number, { order }: Roster): void {
  for (let count = 0; count < passed; count++) order.pass(member);
  member.share = share;
  member.stalledFor = 0;
}
