// What the edits of a map mean for the tracks on it.
import type { AgentMap } from '../../geometry/agent-map.ts';
import { linkBetween } from '../../geometry/is-clear.ts';
import type { LinkData } from '../../grid/link.ts';
import { type Box, grown } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import { canWalk } from '../../planner/can-walk.ts';
import type { Planner } from '../../planner/planner.ts';
import { Meter } from '../../search/budget.ts';
import { topSpeedAlong } from '../pace.ts';
import { costOfStep } from './booking.ts';
import type { Roster } from './roster.ts';
import type { Step } from './track.ts';

/** A robot plans again if a step that it is not yet cleared for has become this many times dearer. */
const MUCH_DEARER = 1.25;

/** A planner's map, as the fleet last saw it. */
interface Seen {
  readonly map: AgentMap;
  readonly version: number;
  readonly links: readonly LinkData[];
}

export class EditWatch {
  private readonly seen = new WeakMap<Planner, Seen>();

  /** Brings the planners' maps up to date, and acts on what has changed since the last call. */
  catchUp(roster: Roster): void {
    for (const planner of new Set(roster.members.map((member) => member.planner))) {
      const { map, keeper } = planner[STATE];
      const before = this.seen.get(planner);
      if (before?.map === map && before.version === planner.grid[STATE].cells.log.version) continue;
      keeper.update(new Meter());
      this.seen.set(planner, { map, version: map.version, links: map.cells.links });
      if (before) applyEdits(planner, before, roster);
    }
  }
}

function applyEdits(planner: Planner, before: Seen, roster: Roster): void {
  const { map } = planner[STATE];
  const { cells } = map;
  if (map !== before.map) roster.forgetSite();
  if (roster.work) roster.work.isEdited = true;
  const members = roster.members.filter((member) => member.planner === planner);
  const changes = new Map<number, number>();
  const isLocal = cells.listChanges(before.version, changes) && cells.links === before.links;
  const steps = new Set(isLocal ? [] : members.flatMap((member) => member.steps));
  for (const box of isLocal ? cells.log.since(before.version) : []) {
    roster.order.index.near(inWorld(planner, grown(box, map.costReach + 1)), (step) => {
      if (step.track.planner === planner) steps.add(step);
    });
  }
  review(steps, roster);
  for (const member of members)
    if (member.steps.length === 0 && !member.isUnsettled && !canWalk(planner, member.anchor, member.anchor))
      roster.cut(member, 0);

  const isCheaper = ([cell, cost]: [number, number]): boolean =>
    cells.costOf(cell % cells.width, Math.floor(cell / cells.width)) < cost;
  if (!isLocal || cells.lanesVersion > before.version || [...changes].some(isCheaper)) roster.ease();
}

/**
 * Cuts each track before the first of these steps that is no longer good, and gives the others the speed that their
 * ground now allows.
 */
export function review(steps: Iterable<Step>, roster: Roster): void {
  for (const step of steps) {
    if (step.status !== 'ahead') continue;
    const member = step.track;
    const isDearer = (): boolean => step.index >= member.cleared && costOfStep(step) > MUCH_DEARER * step.cost;
    if (!isOpen(step) || (step.kind === 'drive' && isDearer())) roster.cut(member, step.index);
    else if (step.isDriven) step.topSpeed = topSpeedAlong(member.planner[STATE].map, step.a, step.b, member.speed);
  }
}

function isOpen(step: Step): boolean {
  const { a, b, kind, track } = step;
  const { planner } = track;
  if (kind === 'drive') return canWalk(planner, step.index === 0 ? track.place : a, b);
  const hasLink = (): boolean => linkBetween(planner[STATE].map, a, b) !== undefined && canWalk(planner, a, a);
  return canWalk(planner, b, b) && (kind !== 'link' || hasLink());
}

/** The box along the world's axes that holds a box of cells. */
function inWorld({ grid }: Planner, { left, top, right, bottom }: Box): Box {
  const corners = [left, right + 1].flatMap((x) => [top, bottom + 1].map((y) => grid[STATE].transform.toWorld(x, y)));
  const xs = corners.map(({ x }) => x);
  const ys = corners.map(({ y }) => y);
  return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
}
