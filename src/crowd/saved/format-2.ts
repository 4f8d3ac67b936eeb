// Writes and reads a crowd by the schema of format 2.
import type { Grid } from '../../grid/grid.ts';
import type { Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import type { Planner } from '../../planner/planner.ts';
import { Crowd, enrol, type Traits } from '../crowd.ts';
import { before, lastPoint, listOf, type WayEnd, type Waypoint } from '../guidance/way.ts';
import { gridsOf } from '../orders/edit-watch.ts';
import type { Unseen } from '../orders/grid-watch.ts';
import { join } from '../orders/aims.ts';
import { type Aim, type Group, type Member, Order } from '../orders/model.ts';
import { Knot } from '../standstill/knots.ts';
import {
  AIM,
  BODY,
  BODY_FLAGS,
  CROWD,
  DOING,
  GROUP,
  type Kind,
  KNOT,
  ORDER,
  type Schema,
  UNIT,
  UNSEEN,
  WAYPOINT,
} from './schema.ts';
import { checkTraits, type PlannerTraits, traitsOf } from './traits.ts';

export interface Format2 {
  /** For each planner that is used, its index in the caller's list. */
  planners: [number, PlannerTraits][];
  avoid: boolean;
  crowd: unknown;
  units: [unit: unknown, doing: unknown, body: unknown, order: unknown][];
  aims: unknown[];
  groups: unknown[];
  ways: unknown[];
  knots: unknown[];
  unseen: unknown[];
  /** The units in `World.bereft`, if there are any. */
  bereft?: number[];
}

/** The kinds that stand for an entry of a table. */
type Reference = 'unit' | 'way' | 'aim' | 'group' | 'planner' | 'grid';

const isList = (kind: Kind): kind is readonly [Kind] => Array.isArray(kind);

function write(kind: Kind, value: unknown, indexOf: (table: Reference, entry: object) => number): unknown {
  if (value === undefined) return null;
  if (isList(kind)) return Array.from(value as Iterable<unknown>, (each) => write(kind[0], each, indexOf));
  if (typeof kind === 'object')
    return Object.keys(kind).map((field) => write(kind[field], Reflect.get(value as object, field), indexOf));
  if (kind === 'plain') return value;
  if (kind === 'flag') return Number(value);
  if (kind === 'point') return write({ x: 'number', y: 'number' }, value, indexOf);
  if (kind !== 'number') return indexOf(kind, value as object);
  if (Object.is(value, -0)) return '-0';
  return Number.isFinite(value) ? value : String(Number(value));
}

function read(kind: Kind, value: unknown, tables: Record<Reference, readonly unknown[]>): unknown {
  if (value === null) return undefined;
  if (isList(kind)) return (value as unknown[]).map((each) => read(kind[0], each, tables));
  if (typeof kind === 'object')
    return Object.fromEntries(
      Object.keys(kind).map((field, at) => [field, read(kind[field], (value as unknown[])[at], tables)]),
    );
  if (kind === 'plain') return value;
  if (kind === 'flag') return value === 1;
  if (kind === 'point') return read({ x: 'number', y: 'number' }, value, tables);
  return kind === 'number' ? Number(value) : tables[kind][value as number];
}

export function toFormat2(crowd: Crowd, planners: readonly Planner[]): Format2 {
  const { world } = crowd[STATE];
  const units = new Map<object, number>(world.all.map((member, index) => [member, index]));
  const tables = { aim: new Map<object, number>(), group: new Map<object, number>(), way: new Map<object, number>() };
  const used = new Set<number>();
  const indexOf = (table: Reference, entry: object): number => {
    if (table === 'unit') return units.get(entry) ?? -1;
    if (table === 'planner' || table === 'grid') {
      const index = indexOfPlanner(planners, table, entry);
      used.add(index);
      return index;
    }
    const known = tables[table];
    if (table === 'way' && !known.has(entry))
      for (const point of listOf(entry as Waypoint).reverse()) if (!known.has(point)) known.set(point, known.size);
    if (!known.has(entry)) known.set(entry, known.size);
    return known.get(entry) as number;
  };
  const row = (schema: Schema, value: unknown): unknown => write(schema, value, indexOf);
  const unseen = [...gridsOf(world)].flatMap((grid) => {
    const edits = world.edits.unseenIn(grid);
    return edits ? [{ ...edits, grid }] : [];
  });
  // Writing a row fills the tables that it refers to. So each table is written after all rows that refer to it.
  const saved = {
    avoid: world.avoid,
    crowd: row(CROWD, world),
    units: world.all.map((member): Format2['units'][number] => [
      row(UNIT, member),
      row(DOING, member),
      write(
        ['number'],
        [...BODY.map((field) => member.get(field)), ...BODY_FLAGS.map((flag) => Number(member.has(flag)))],
        indexOf,
      ),
      row(ORDER, member.order),
    ]),
    aims: [...tables.aim.keys()].map((aim) => row(AIM, aim)),
    groups: [...tables.group.keys()].map((group) => row(GROUP, group)),
    ways: ([...tables.way.keys()] as Waypoint[]).map(({ x, y, next, stops, byLink, end }) =>
      row(WAYPOINT, { ...(next ? {} : end), x, y, next, stops, byLink }),
    ),
    knots: [...world.knots].map((knot) => {
      const { members, goalless, moves } = knot;
      return row(KNOT, { members, tied: members.filter((member) => member.knot === knot), goalless, moves });
    }),
    unseen: unseen.map((edits) => row(UNSEEN, edits)),
    ...(world.bereft.size > 0 && { bereft: [...world.bereft].map((member) => indexOf('unit', member)) }),
  };
  return { planners: [...used].map((index) => [index, traitsOf(planners[index])]), ...saved };
}

function indexOfPlanner(planners: readonly Planner[], table: 'planner' | 'grid', entry: object): number {
  const index = planners.findIndex((planner) => (table === 'grid' ? planner.grid : planner) === entry);
  if (index >= 0) return index;
  if (table === 'planner') throw new Error('planners lacks the planner of a unit.');
  throw new Error(`A unit's order has a grid for sight. Add a planner on that grid to planners.`);
}

export function fromFormat2(saved: Format2, planners: readonly Planner[]): Crowd {
  checkTraits(saved.planners, planners);
  const crowd = new Crowd({ avoid: saved.avoid });
  const { world } = crowd[STATE];
  const members: Member[] = [];
  const ways: Waypoint[] = [];
  const aims: Aim[] = [];
  const groups: Group[] = [];
  const grids = planners.map(({ grid }) => grid);
  const tables = { unit: members, way: ways, aim: aims, group: groups, planner: planners, grid: grids };
  const fields = (schema: Schema, value: unknown): unknown => read(schema, value, tables);

  for (const [row] of saved.units) {
    const { id, planner, x, y, ...traits } = fields(UNIT, row) as Traits & Point & Pick<Member, 'id' | 'planner'>;
    members.push(enrol(world, id, planner, { x, y }, traits));
  }
  for (const row of saved.ways) {
    const { x, y, next, stops, byLink, kind, goalIndex } = fields(WAYPOINT, row) as Waypoint & WayEnd;
    ways.push(next ? before(next, { x, y }, stops, byLink) : lastPoint({ x, y }, kind, goalIndex, stops, byLink));
  }
  for (const row of saved.groups) groups.push(fields(GROUP, row) as Group);
  for (const row of saved.aims) aims.push({ ...(fields(AIM, row) as Aim), members: new Set() });
  for (const { options } of aims) if (options.sight) world.edits.watch(options.sight);
  for (const [index, [, doing, body, order]] of saved.units.entries()) {
    const member = members[index];
    const { way, isTight, ...rest } = fields(DOING, doing) as Pick<Member, keyof typeof DOING>;
    member.setWay(way, isTight);
    Object.assign(member, rest);
    const numbers = read(['number'], body, tables) as number[];
    for (const [at, field] of BODY.entries()) member.set(field, numbers[at]);
    for (const [at, flag] of BODY_FLAGS.entries()) member.mark(flag, numbers[BODY.length + at] === 1);
    if (order !== null) restoreOrder(member, fields(ORDER, order) as Order);
  }
  for (const row of saved.knots) {
    const own = fields(KNOT, row) as Knot & { tied: Member[] };
    const knot = new Knot(world, own.members, own.goalless, own.moves);
    for (const member of own.tied) member.knot = knot;
  }
  for (const row of saved.unseen) {
    const { grid, changes, ...rest } = fields(UNSEEN, row) as Unseen & { grid: Grid };
    world.edits.see(grid, { ...rest, changes: new Map(changes) });
  }
  for (const index of saved.bereft ?? []) world.bereft.add(members[index]);
  Object.assign(world, fields(CROWD, saved.crowd));
  world.changed.clear();
  return crowd;
}

function restoreOrder(member: Member, fields: Order): void {
  const order = (member.order = Object.assign(new Order(fields.aim), fields));
  join(order.aim, member);
  member.quarry = order.aim.quarry;
  const groupLacksReach = order.group && order.group.reach === undefined;
  if (order.needsWay || member.asksFor || groupLacksReach) member.world.needy.add(member);
}
