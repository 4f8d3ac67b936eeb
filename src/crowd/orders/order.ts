// What a unit has been told to do, and what it shares with others that were told the same.
import type { Point } from '../../grid/point.ts';
import type { Planner } from '../../planner/planner.ts';
import { type QueryOptions, readNearest } from '../../planner/query.ts';
import type { Waypoint } from '../guidance/way.ts';
import type { Member, UnitState } from './member.ts';
import type { World } from './world.ts';

/** For this many units with one aim, a chart takes less time than a search for each. */
export const SHARED_FROM = 8;

/** The options of a query without `via`, with their defaults filled in. */
export type AimOptions = Record<'nearest' | 'within' | 'escape' | 'maxCost', number> & Pick<QueryOptions, 'sight'>;

/** What the units of one planner that are sent to one goal have in common. */
export interface Aim {
  readonly key: string;
  readonly planner: Planner;
  /** A chase has none. */
  readonly goals: readonly Point[];
  readonly quarry: Member | undefined;
  readonly options: AimOptions;
  /** The number of the first order to it. Where there is no room to pass, the older order goes first. */
  readonly seniority: number;
  readonly members: Set<Member>;
  /** Ways that some of them have searched for, which a chart leads the others to, and when the next chart is due. */
  ways: Waypoint[];
  chartDue: number;
  /** Enough of them were on their way for the last chart that was due. */
  isCharted: boolean;
}

/** The units of one `moveGroup`. */
export interface Group {
  readonly goal: Point;
  readonly size: number;
  /** Its options as text, by which a repeated order is known. */
  readonly shape: string;
  readonly formation: 'none' | 'kept' | 'given';
  /** The speed that none exceeds. It is finite only if they go `together`. */
  speed: number;
  /** How far its places reach from the goal. Nothing until they have been given out. */
  reach: number | undefined;
}

/** A body that was in a unit's way, as it was then. */
export interface Sighting extends Point {
  /** Nothing once it has been removed and the crowd has been loaded again. */
  readonly member: Member | undefined;
  readonly state: UnitState;
}

export class Order {
  aim: Aim;
  /** Whether its goals were given as a list. */
  isList = false;
  /** All its stops, and how many it has made. */
  via: readonly Point[] = [];
  stopsMade = 0;
  givenAt = 0;
  goalIndex: number | undefined = undefined;

  group: Group | undefined = undefined;
  /** Its offset in a formation. */
  offset: Point | undefined = undefined;
  /** Its own place in a group. If a wall has moved that, `homePlace` is where it goes back to. */
  place: Point | undefined = undefined;
  homePlace: Point | undefined = undefined;

  needsWay = true;
  /** It searches for itself, and reads no chart. */
  isAlone = false;
  /** The last chart showed a jam ahead of it. */
  isJammed = false;
  /** Where its quarry was when its way was found. */
  plannedFor: Point | undefined = undefined;
  /** When it looks for a better way, since an edit may have opened one. */
  reviewAt = Infinity;
  /** The bodies that it goes round, or waits for. It plans again when one of them has gone. */
  obstacles: readonly Sighting[] = [];

  /** The least that it has had left to walk, and since when; and the most that a detour has left it. */
  record = Infinity;
  recordSince = 0;
  longestDetour = 0;

  /** Once it has come to rest: the point that it was making for, and whether that is short of its goal. */
  restsAt: Point | undefined = undefined;
  isShort = false;
  /** How far the heap that it rests in would reach if it were round. */
  heapRadius = 0;

  constructor(aim: Aim) {
    this.aim = aim;
  }

  get hasStopsLeft(): boolean {
    return this.stopsMade < this.via.length;
  }

  /** It ends at some distance from its goal, and so makes no heap. */
  get hasRange(): boolean {
    return this.aim.quarry !== undefined || this.aim.options.within > 0;
  }
}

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
