// Units that are sent to the same goal share one aim.
import type { Point } from '../../grid/point.ts';
import type { Planner } from '../../planner/planner.ts';
import { type QueryOptions, readNearest } from '../../planner/query.ts';
import type { Aim, AimOptions, Member, World } from './model.ts';

/** For this many units with one aim, a chart takes less time than a search for each. */
export const SHARED_FROM = 8;

/** The aim that others have already, or a new one. A group has its own, which its `seniority` names. */
export function aimFor(
  world: World,
  planner: Planner,
  target: readonly Point[] | Member,
  given: QueryOptions,
  seniority?: number,
): Aim {
  const { within = 0, escape = 0, maxCost = Infinity, sight } = given;
  const options = { nearest: readNearest(given.nearest), within, escape, maxCost, sight };
  const [quarry, goals] = 'id' in target ? [target, []] : [undefined, target];
  const key = quarry ? String(quarry.id) : `${seniority ?? ''}/${goals.map(({ x, y }) => `${x} ${y}`).join()}`;
  const isAlike = (aim: Aim): boolean =>
    aim.planner === planner &&
    Object.entries(options).every(([name, value]) => aim.options[name as keyof AimOptions] === value);
  const known = world.aims.get(key)?.find(isAlike);
  if (known) return known;
  seniority ??= world.ordered++;
  return {
    key,
    planner,
    goals,
    quarry,
    options,
    seniority,
    members: new Set(),
    ways: [],
    chartDue: 0,
    isCharted: false,
  };
}

export function join(aim: Aim, member: Member): void {
  const { aims } = member.world;
  if (aim.members.size === 0) aims.set(aim.key, [...(aims.get(aim.key) ?? []), aim]);
  if (aim.options.sight) member.world.sightedAims.add(aim);
  if (aim.members.add(member).size >= SHARED_FROM) member.world.sharedAims.add(aim);
}

export function leave(aim: Aim, member: Member): void {
  const { aims } = member.world;
  aim.members.delete(member);
  if (aim.members.size < SHARED_FROM) {
    member.world.sharedAims.delete(aim);
    aim.isCharted = false;
  }
  if (aim.members.size > 0) return;
  member.world.sightedAims.delete(aim);
  const others = aims.get(aim.key)?.filter((other) => other !== aim) ?? [];
  if (others.length > 0) aims.set(aim.key, others);
  else aims.delete(aim.key);
}
