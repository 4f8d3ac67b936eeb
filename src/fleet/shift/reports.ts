// What a real robot's report says about its progress.
import { clamp, distance, lerp, type Point } from '../../grid/point.ts';
import type { Member } from './member.ts';
import type { Roster } from './roster.ts';
import type { Step } from './track.ts';

/** A robot is on its course up to this share of its radius from it. */
const ON_COURSE = 0.25;
/** One that no longer gets on has reached the end of its stretch from this share of its radius. */
const NEAR_ENOUGH = 0.1;
/** One whose reports differ by less than this share of its radius stands. */
const STANDING = 0.01;
/** In cells: one that is this near has reached it in any case. */
const ROUNDING = 1e-6;

/** A point of the cleared stretch: a step, and a share of it. */
interface Progress {
  readonly index: number;
  readonly share: number;
  readonly gap: number;
}

export function takeReport(member: Member, position: Point, roster: Roster): void {
  const { steps, cleared } = member;
  const size = member.radius || member.planner.grid.cellSize;
  const hasStood = distance(position, member.position) <= STANDING * size;
  member.position = position;
  if (cleared > 0 && steps[0].kind === 'link') {
    if (distance(position, steps[0].b) <= Math.min(ON_COURSE * size, distance(position, steps[0].a)))
      moveOn(member, 1, 0, roster);
    return;
  }
  const { index, share, gap } = nearestAhead(member, position);
  if (gap > (member.isUnsettled ? 0 : ON_COURSE * size)) {
    roster.cut(member, 0);
    return;
  }
  const step = index < cleared ? steps[index] : undefined;
  if (step?.isDriven) {
    const hasGotOn = index > 0 || share > member.share;
    const isAtStop = step.kind === 'drive' && !steps.at(index + 1)?.isDriven;
    const slack = isAtStop && !hasGotOn ? NEAR_ENOUGH * size : ROUNDING * member.planner.grid.cellSize;
    if ((1 - share) * step.length <= slack) moveOn(member, index + 1, 0, roster);
    else if (hasGotOn) moveOn(member, index, share, roster);
  }
  // A robot that is told to halt may be anywhere on its stretch, so that stays its own until it is seen to stand.
  if (member.isHalted && hasStood && member.cleared > 0 && steps[0].isDriven) roster.cut(member, 0);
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
