// The schema of format 2. Each kind of thing is saved as an array of the fields below, in this order. The names are not
// saved, so they may change. Any other change to these lists is a new format.
import * as R from '../motion/records.ts';
import type { Aim, AimOptions, Group, KnotMove, Member, Order, Sighting, World } from '../orders/model.ts';

/**
 * How a field is written. In all, null stands for nothing.
 *
 * - `'number'`: itself, or as a string if JSON lacks it: `"Infinity"`, `"-Infinity"` or `"-0"`.
 * - `'flag'`: 0 or 1.
 * - `'plain'`: a string, a finite number or a boolean, as itself.
 * - `'point'`: `[x, y]`.
 * - `'unit'`, `'way'`, `'aim'`, `'group'`: its index in the table of those.
 * - `'planner'`: its index in the caller's list. `'grid'`: the index of a planner on it.
 * - A schema: an array of those fields. `[kind]`: an array of any number of those.
 */
export type Kind =
  | 'number'
  | 'flag'
  | 'plain'
  | 'point'
  | 'unit'
  | 'way'
  | 'aim'
  | 'group'
  | 'planner'
  | 'grid'
  | Schema
  | readonly [Kind];

export interface Schema {
  readonly [field: string]: Kind;
}

type SchemaOf<T> = { readonly [Field in keyof T]?: Kind };

export const CROWD = {
  clock: 'number',
  added: 'number',
  ordered: 'number',
  stirredAt: 'number',
  chasedAt: 'number',
  activeAt: 'number',
  heapsDue: 'number',
} satisfies SchemaOf<World>;

/** What a unit is made with. */
export const UNIT = {
  id: 'number',
  planner: 'planner',
  x: 'number',
  y: 'number',
  speed: 'number',
  acceleration: 'number',
  givenMass: 'number',
  team: 'plain',
  layer: 'plain',
  turnRate: 'number',
} satisfies SchemaOf<Member>;

/** What a unit is doing. */
export const DOING = {
  state: 'plain',
  steering: 'point',
  knock: { x: 'number', y: 'number', secondsLeft: 'number' },
  crossing: { from: 'point', to: 'point', id: 'plain', progress: 'number', cost: 'number' },
  isBuried: 'flag',
  lookAt: 'number',
  isFarOff: 'flag',
  waitsFor: 'unit',
  asksFor: 'plain',
  isMakingWay: 'flag',
  isLed: 'flag',
  isInPass: 'flag',
  seniority: 'number',
  way: 'way',
  isTight: 'flag',
  seenFrom: 'point',
} satisfies SchemaOf<Member>;

/** The fields of a unit's record that motion needs from one step to the next. They are saved as numbers. */
export const BODY = [
  R.VELOCITY_X,
  R.VELOCITY_Y,
  R.MEAN_X,
  R.MEAN_Y,
  R.FACE_X,
  R.FACE_Y,
  R.WISH_X,
  R.WISH_Y,
  R.MODE,
  R.GROUND,
  R.TOUCHES,
  R.STALLED_FOR,
  R.SLOWNESS,
  R.GAIN,
  R.STUCK_FOR,
  R.RANK,
  R.BORROWED_FOR,
  R.YIELD_X,
  R.YIELD_Y,
  R.RESTLESS_FOR,
];

/** The flags that are saved after those fields, each as 0 or 1. */
export const BODY_FLAGS = [R.IS_ON_COURSE, R.IS_BENT, R.IS_AT_WALL];

const SIGHTING = { member: 'unit', x: 'number', y: 'number', state: 'plain' } satisfies SchemaOf<Sighting>;

export const ORDER = {
  aim: 'aim',
  isList: 'flag',
  via: ['point'],
  stopsMade: 'number',
  givenAt: 'number',
  goalIndex: 'number',
  group: 'group',
  offset: 'point',
  place: 'point',
  homePlace: 'point',
  needsWay: 'flag',
  isAlone: 'flag',
  isJammed: 'flag',
  plannedFor: 'point',
  reviewAt: 'number',
  obstacles: [SIGHTING],
  record: 'number',
  recordSince: 'number',
  longestDetour: 'number',
  restsAt: 'point',
  isShort: 'flag',
  heapRadius: 'number',
} satisfies SchemaOf<Order>;

const OPTIONS = {
  nearest: 'number',
  within: 'number',
  escape: 'number',
  maxCost: 'number',
  sight: 'grid',
} satisfies SchemaOf<AimOptions>;

export const AIM = {
  key: 'plain',
  planner: 'planner',
  goals: ['point'],
  quarry: 'unit',
  options: OPTIONS,
  seniority: 'number',
  ways: ['way'],
  chartDue: 'number',
  isCharted: 'flag',
} satisfies SchemaOf<Aim>;

export const GROUP = {
  goal: 'point',
  size: 'number',
  shape: 'plain',
  formation: 'plain',
  speed: 'number',
  reach: 'number',
} satisfies SchemaOf<Group>;

/**
 * A point of a way.
 * Its `next` comes earlier in the table.
 * Only the last point of a way has a `kind` and a `goalIndex`.
 */
export const WAYPOINT = {
  x: 'number',
  y: 'number',
  next: 'way',
  stops: 'number',
  byLink: 'flag',
  kind: 'plain',
  goalIndex: 'number',
} satisfies Schema;

const MOVE = { member: 'unit', way: ['point'], hasBegun: 'flag' } satisfies SchemaOf<KnotMove>;

/** `tied` lists the members that the knot has not yet let go. */
export const KNOT = { members: ['unit'], tied: ['unit'], goalless: ['unit'], moves: [MOVE] } satisfies Schema;

/** Edits that the crowd had not yet acted on. `changes` holds each cell's number and what it cost before. */
export const UNSEEN = { grid: 'grid', changes: [['number']], isLost: 'flag', hasOtherLinks: 'flag' } satisfies Schema;
