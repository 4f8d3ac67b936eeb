// A thousand units cross a map, each to a place of its own: in our crowd, and in navcat's port of Detour's.
import { type Grid, Planner, type Point } from 'anyangle';
import { Crowd } from 'anyangle/crowd';
import { createFindNearestPolyResult, DEFAULT_QUERY_FILTER, findNearestPoly, type NavMesh } from 'navcat';
import { crowd as detour, generateSoloNavMesh } from 'navcat/blocks';
import { caves, centred, freeCorner } from '../maps.ts';
import { mean, quantile, timed } from '../measure.ts';
import { seeded } from '../random.ts';
import { printByMap } from '../report.ts';

const SIDE = 128;
const UNITS = 1000;
const RADIUS = 0.4;
const SPEED = 4;
const FRAME = 1 / 30;
const SECONDS = 90;
/** A unit counts as arrived within this many cells of its goal. */
const NEAR = 2;

type Trip = [from: Point, to: Point];

interface Game {
  update(): void;
  positions(): Point[];
}

export function crowd(): void {
  const grid = caves(SIDE);
  const trips = tripsOn(grid);
  const games = { anyangle: ours(grid, trips), navcat: theirs(grid, trips) };
  const frames = { anyangle: [] as number[], navcat: [] as number[] };
  const names = ['anyangle', 'navcat'] as const;
  for (let frame = 0; frame < SECONDS / FRAME; frame++)
    for (const name of names) frames[name].push(timed(games[name].update.bind(games[name])).ms);
  const rows = names.map((name): [string, Record<string, number>] => {
    const ends = games[name].positions();
    const overlaps = ends.flatMap((a, index) => ends.slice(0, index).filter((b) => gap(a, b) < 0.9 * 2 * RADIUS));
    const figures = {
      'ms a frame, first 20 s': mean(frames[name].slice(0, 20 / FRAME)),
      [`ms a frame, all ${SECONDS} s`]: mean(frames[name]),
      '99th percentile, ms': quantile(frames[name], 0.99),
      arrived: ends.filter((end, index) => gap(end, trips[index][1]) < NEAR).length,
      'overlapping pairs': overlaps.length,
    };
    return [name, figures];
  });
  printByMap(`${UNITS} units on ${SIDE} × ${SIDE} caves, in frames that take turns`, new Map(rows), 'Crowd');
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

function ours(grid: Grid, trips: Trip[]): Game {
  const planner = new Planner(grid, { radius: RADIUS });
  const units = new Crowd();
  for (const [from, to] of trips) units.add(planner, from, { speed: SPEED }).moveTo(to);
  return {
    update() {
      units.update(FRAME, { ms: 2 });
    },
    positions: () => units.units.map(({ position }) => position),
  };
}

function theirs(grid: Grid, trips: Trip[]): Game {
  const mesh = meshOf(grid);
  const agents = detour.create(RADIUS);
  const { ANTICIPATE_TURNS, OBSTACLE_AVOIDANCE, SEPARATION, OPTIMIZE_VIS, OPTIMIZE_TOPO } = detour.CrowdUpdateFlags;
  const ids = trips.map(([from, to]) => {
    const id = detour.addAgent(agents, mesh, [from.x, 0, from.y], {
      radius: RADIUS,
      height: 1,
      maxAcceleration: 4 * SPEED,
      maxSpeed: SPEED,
      collisionQueryRange: 5 * RADIUS,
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
  };
}

/** Two triangles for each free cell. */
function meshOf(grid: Grid): NavMesh {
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
      cellSize: RADIUS / 2,
      cellHeight: 0.2,
      walkableRadiusVoxels: 2,
      walkableRadiusWorld: RADIUS,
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
