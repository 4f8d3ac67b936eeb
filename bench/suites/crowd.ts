// Our crowd beside navcat's port of Detour's: a thousand units with a goal each, and a group at a corner. Then a horde.
import { Grid, Planner, type Point } from 'anyangle';
import { Crowd, spread } from 'anyangle/crowd';
import { createFindNearestPolyResult, DEFAULT_QUERY_FILTER, findNearestPoly, type NavMesh } from 'navcat';
import { crowd as detour, generateSoloNavMesh } from 'navcat/blocks';
import { caves, centred, freeCorner } from '../maps.ts';
import { mean, quantile, timed } from '../measure.ts';
import { seeded } from '../random.ts';
import { printByMap } from '../report.ts';
import { blocks } from './flow.ts';

const SIDE = 128;
const UNITS = 1000;
const RADIUS = 0.4;
const SOLDIER: Kind = { radius: RADIUS, speed: 4 };
const FRAME = 1 / 30;
const SECONDS = 90;
/** A unit counts as arrived within this many cells of its goal. */
const NEAR = 2;

type Trip = [from: Point, to: Point];

interface Game {
  update(): void;
  positions(): Point[];
  /** How many units have no path yet. */
  unplanned(): number;
}

interface Kind {
  radius: number;
  speed: number;
}

export function crowd(): void {
  ownGoals();
  corner();
  printByMap(
    'A horde chases one unit on 128 × 128 cells with 250 blocks, at 60 frames a second',
    new Map([5000, 10_000].map((count) => [String(count), horde(count)])),
    'Chasers',
  );
}

function ownGoals(): void {
  const grid = caves(SIDE);
  const trips = tripsOn(grid);
  const games = { anyangle: ours(grid, trips, SOLDIER), navcat: theirs(grid, trips, SOLDIER) };
  const waits = { anyangle: 0, navcat: 0 };
  const frames = { anyangle: [] as number[], navcat: [] as number[] };
  const names = ['anyangle', 'navcat'] as const;
  for (let frame = 0; frame < SECONDS / FRAME; frame++)
    for (const name of names) {
      frames[name].push(timed(games[name].update.bind(games[name])).ms);
      if (frame < 10 / FRAME) waits[name] += games[name].unplanned() / UNITS;
    }
  const rows = names.map((name): [string, Record<string, number>] => {
    const ends = games[name].positions();
    const overlaps = ends.flatMap((a, index) => ends.slice(0, index).filter((b) => gap(a, b) < 0.9 * 2 * RADIUS));
    const figures = {
      'ms a frame, first 20 s': mean(frames[name].slice(0, 20 / FRAME)),
      [`ms a frame, all ${SECONDS} s`]: mean(frames[name]),
      '99th percentile, ms': quantile(frames[name], 0.99),
      'mean wait for a path, frames': waits[name],
      arrived: ends.filter((end, index) => gap(end, trips[index][1]) < NEAR).length,
      'overlapping pairs': overlaps.length,
    };
    return [name, figures];
  });
  printByMap(`${UNITS} units on ${SIDE} × ${SIDE} caves, in frames that take turns`, new Map(rows), 'Crowd');
}

/** 300 go round the end of a wall. navcat's have the places that our group gives them. */
function corner(): void {
  const grid = Grid.fromCosts(36, 30, (col, row) => (col === 18 && row <= 17 ? Infinity : 1));
  const kind = { radius: 0.25, speed: 2.8 };
  const planner = new Planner(grid, { radius: kind.radius });
  const group = new Crowd();
  const units = spread(planner, { x: 11, y: 7 }, 300).map((place) => group.add(planner, place, { speed: kind.speed }));
  group.moveGroup(units, { x: 26.5, y: 7 });
  const trips = units.map(({ position, goal }): Trip => [position, goal as Point]);
  const rows = Object.entries({ anyangle: played(group), navcat: theirs(grid, trips, kind) }).map(([name, game]) => {
    let frames = 0;
    for (; frames < SECONDS / FRAME && game.positions().some(({ x }) => x < 19); frames++) game.update();
    return [name, { 'seconds until all are round it': frames * FRAME }] as const;
  });
  printByMap('300 units at a corner', new Map(rows), 'Crowd');
}

function horde(count: number): Record<string, number> {
  const [planner, units, random] = [new Planner(blocks(), { radius: 0.3 }), new Crowd(), seeded(1)];
  const legal = (x: number, y: number): Point => planner.nearestPoint({ x, y }) as Point;
  const hero = units.add(planner, legal(64, 64), { speed: 4 });
  hero.moveTo(legal(30, 100), { via: [legal(100, 64), legal(100, 100)] });
  for (let added = 0; added < count; added++)
    units.add(planner, legal(128 * random(), 128 * random()), { speed: 3 }).moveTo(hero);
  let waiting = 0;
  const frames = Array.from({ length: 900 }, (_, frame) => {
    const { ms } = timed(() => units.update(1 / 60, { ms: 2 }));
    if (waiting === frame && units.units.some(({ state }) => state === 'planning')) waiting++;
    return ms;
  });
  return {
    'median ms a frame': quantile(frames, 0.5),
    'mean ms': mean(frames),
    '99th percentile, ms': quantile(frames, 0.99),
    'frames until all move': waiting + 1,
  };
}

const gap = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

/** Between cells that a disc twice as wide can go between, so that a coarse mesh connects them too. */
function tripsOn(grid: Grid): Trip[] {
  const random = seeded(9);
  const wide = new Planner(grid, { radius: 2 * RADIUS });
  const trips: Trip[] = [];
  while (trips.length < UNITS) {
    const trip: Trip = [centred(freeCorner(grid, random)), centred(freeCorner(grid, random))];
    const isTaken = trips.some((other) => gap(other[0], trip[0]) === 0 || gap(other[1], trip[1]) === 0);
    if (!isTaken && wide.connected(...trip)) trips.push(trip);
  }
  return trips;
}

function ours(grid: Grid, trips: Trip[], { radius, speed }: Kind): Game {
  const planner = new Planner(grid, { radius });
  const units = new Crowd();
  for (const [from, to] of trips) units.add(planner, from, { speed }).moveTo(to);
  return played(units);
}

function played(units: Crowd): Game {
  return {
    update() {
      units.update(FRAME, { ms: 2 });
    },
    positions: () => units.units.map(({ position }) => position),
    unplanned: () => units.units.filter(({ state }) => state === 'planning').length,
  };
}

function theirs(grid: Grid, trips: Trip[], { radius, speed }: Kind): Game {
  const mesh = meshOf(grid, radius);
  const agents = detour.create(radius);
  const valid: number = detour.AgentTargetState.VALID;
  const { ANTICIPATE_TURNS, OBSTACLE_AVOIDANCE, SEPARATION, OPTIMIZE_VIS, OPTIMIZE_TOPO } = detour.CrowdUpdateFlags;
  const ids = trips.map(([from, to]) => {
    const id = detour.addAgent(agents, mesh, [from.x, 0, from.y], {
      radius,
      height: 1,
      maxAcceleration: 4 * speed,
      maxSpeed: speed,
      collisionQueryRange: 5 * radius,
      separationWeight: 0.5,
      updateFlags: ANTICIPATE_TURNS | OBSTACLE_AVOIDANCE | SEPARATION | OPTIMIZE_VIS | OPTIMIZE_TOPO,
      queryFilter: DEFAULT_QUERY_FILTER,
    });
    const target = findNearestPoly(
      createFindNearestPolyResult(),
      mesh,
      [to.x, 0, to.y],
      [1, 1, 1],
      DEFAULT_QUERY_FILTER,
    );
    detour.requestMoveTarget(agents, id, target.nodeRef, target.position);
    return id;
  });
  return {
    update() {
      detour.update(agents, mesh, FRAME);
    },
    positions: () => ids.map((id) => ({ x: agents.agents[id].position[0], y: agents.agents[id].position[2] })),
    unplanned: () => ids.filter((id) => agents.agents[id].targetState !== valid).length,
  };
}

/** Two triangles for each free cell. */
function meshOf(grid: Grid, radius: number): NavMesh {
  const [positions, indices] = [[] as number[], [] as number[]];
  for (let row = 0; row < grid.height; row++) {
    for (let col = 0; col < grid.width; col++) {
      if (grid.isBlocked(col, row)) continue;
      indices.push(...[0, 1, 2, 0, 2, 3].map((corner) => positions.length / 3 + corner));
      positions.push(col, 0, row, col, 0, row + 1, col + 1, 0, row + 1, col + 1, 0, row);
    }
  }
  return generateSoloNavMesh(
    { positions, indices },
    {
      cellSize: radius / 2,
      cellHeight: 0.2,
      walkableRadiusVoxels: 2,
      walkableRadiusWorld: radius,
      walkableClimbVoxels: 1,
      walkableClimbWorld: 0.2,
      walkableHeightVoxels: 5,
      walkableHeightWorld: 1,
      walkableSlopeAngleDegrees: 45,
      borderSize: 0,
      minRegionArea: 8,
      mergeRegionArea: 20,
      maxSimplificationError: 1.3,
      maxEdgeLength: 60,
      maxVerticesPerPoly: 6,
      detailSampleDistance: 6,
      detailSampleMaxError: 1,
    },
  ).navMesh;
}
