// Reads format 1, which is a table of the objects that version 0.3.0 had. A value in it is one of these:
// - A number, a boolean or a string, which stands for itself.
// - null, for undefined.
// - ["@", 7], for the object in `rows[7]`.
// - ["planner", 2] or ["grid", 2], for `planners[2]` or its grid.
// - ["n", "Infinity"], for a number that JSON lacks.
//
// Every unit and order is taken from the table. Their ways are not, and are found anew.
import type { Cells } from '../../grid/cells.ts';
import type { Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import type { Planner } from '../../planner/planner.ts';
import type { QueryOptions } from '../../planner/query.ts';
import { Crowd, enrol } from '../crowd.ts';
import { MEAN_X, MEAN_Y } from '../motion/records.ts';
import { give } from '../orders/giving.ts';
import { aimFor } from '../orders/aims.ts';
import type { Group, Member, Order, UnitState } from '../orders/model.ts';
import { checkTraits, hashOf, type PlannerTraits, traitsOf } from './traits.ts';

type Value = number | boolean | string | null | ['@' | 'planner' | 'grid', number] | ['n', string];

export interface Format1 {
  planners: [number, PlannerTraits][];
  shapes: { keys: string[] }[];
  /** A row begins with the kind of list that it is, or with the index of its shape. The first row is the crowd. */
  rows: [kind: string | number, ...values: Value[]][];
}

interface OldCrowd {
  avoid: boolean;
  members: OldUnit[];
  added: number;
  ordered: number;
}

interface OldUnit extends Point {
  id: number;
  planner: Planner;
  ownSpeed: number;
  ownState: UnitState;
  acceleration?: number;
  mass: number;
  vx: number;
  vy: number;
  velocity: Point;
  steering: Point;
  isBuried: boolean;
  crossing?: Member['crossing'];
  order?: OldOrder;
}

interface OldOrder {
  aim: { target: Point[] | OldUnit; options: QueryOptions; seniority: number };
  isList: boolean;
  via: Point[];
  stopsMade: number;
  goalIndex?: number;
  group?: { goal: Point; size: number; shape: string; isFormation: boolean; reach: number; speed: number };
  place?: Point & { original?: Point };
  settledAt?: Point;
  isDetoured: boolean;
}

export function fromFormat1(saved: Format1, planners: readonly Planner[]): Crowd {
  const hashing = { ofCosts: hashOfRows, ofLinks: (links: string[]): string => hashOf(links.join()) };
  checkTraits(saved.planners, planners, (planner) => traitsOf(planner, hashing));
  const old = readTable(saved, planners);
  const crowd = new Crowd({ avoid: old.avoid });
  const { world } = crowd[STATE];
  world.added = old.added;
  world.ordered = old.ordered;
  const members = new Map<OldUnit, Member>();
  for (const unit of old.members) {
    const { id, planner, ownSpeed: speed, acceleration, mass, vx, vy, isBuried, crossing } = unit;
    const traits = { speed, acceleration, givenMass: mass, team: undefined, layer: undefined, turnRate: Infinity };
    const member = enrol(world, id, planner, unit, traits);
    members.set(unit, Object.assign(member, { isBuried, crossing }));
    member.setVelocity(vx, vy);
    member.set(MEAN_X, unit.velocity.x);
    member.set(MEAN_Y, unit.velocity.y);
  }
  const groups = new Map<OldOrder['group'], Group>();
  for (const [unit, member] of members) {
    if (unit.order) restoreOrder(member, unit.order, members, groups);
    member.state = unit.ownState;
    if (unit.ownState === 'steered') member.steering = unit.steering;
    if (unit.ownState === 'arrived' && unit.order) restoreRest(member.order as Order, unit.order);
  }
  world.changed.clear();
  return crowd;
}

function restoreOrder(
  member: Member,
  { aim: { target, options, seniority }, isList, via, stopsMade, goalIndex, group, place }: OldOrder,
  members: ReadonlyMap<OldUnit, Member>,
  groups: Map<OldOrder['group'], Group>,
): void {
  const { world, planner } = member;
  if (group && !groups.has(group)) groups.set(group, { ...group, formation: group.isFormation ? 'kept' : 'none' });
  if (options.sight) world.edits.watch(options.sight);
  const goals = Array.isArray(target) ? target : (members.get(target) as Member);
  const offset = group?.isFormation && place ? { x: place.x - group.goal.x, y: place.y - group.goal.y } : undefined;
  const aim = aimFor(world, planner, goals, options, group && seniority);
  give(member, { aim, isList, via, group: groups.get(group), offset });
  const own = place && { x: place.x, y: place.y };
  Object.assign(member.order as Order, { stopsMade, goalIndex, place: own, homePlace: place?.original });
}

function restoreRest(order: Order, { settledAt, isDetoured, goalIndex = 0 }: OldOrder): void {
  order.needsWay = false;
  order.isShort = isDetoured;
  order.restsAt = isDetoured ? settledAt : (order.place ?? order.aim.goals.at(goalIndex) ?? settledAt);
}

/** Lists of every kind become arrays. */
function readTable({ shapes, rows }: Format1, planners: readonly Planner[]): OldCrowd {
  const objects = rows.map(([kind]): object => (typeof kind === 'string' ? [] : {}));
  const decode = (value: Value): unknown => {
    if (!Array.isArray(value)) return value ?? undefined;
    if (value[0] === 'n') return Number(value[1]);
    if (value[0] === '@') return objects[value[1]];
    return value[0] === 'grid' ? planners[value[1]].grid : planners[value[1]];
  };
  for (const [number, [kind, ...values]] of rows.entries())
    for (const [index, value] of values.entries())
      Reflect.set(objects[number], typeof kind === 'number' ? shapes[kind].keys[index] : index, decode(value));
  return objects[0] as OldCrowd;
}

function hashOfRows(cells: Cells): string {
  let hash = '';
  for (let row = 0; row < cells.height; row++)
    hash = hashOf(hash + Array.from({ length: cells.width }, (_, col) => cells.costOf(col, row)).join());
  return hash;
}
