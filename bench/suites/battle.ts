// A crowd in whole games: a battle in fog, and pawns in a world that streams in chunks.
import { Grid, type GridView, Planner, type Point, type Zone } from 'anyangle';
import { Crowd, spread, type Unit } from 'anyangle/crowd';
import { quantile, timed } from '../measure.ts';
import { seeded } from '../random.ts';
import { printByMap } from '../report.ts';

const WIDTH = 192;
const HEIGHT = 128;
const FRAME = 1 / 60;
const BUDGET = { ms: 2 };
const SIZES = [
  { radius: 0.9, speed: 2.5, count: 20, turnRate: 3 },
  { radius: 0.5, speed: 3, count: 80 },
  { radius: 0.3, speed: 3.5, count: 200 },
];
const WORKERS = 30;
const SQUAD = 30;
/** A side sees whole squares of this many cells: those that its units stand in, and their neighbours. */
const SQUARE = 8;

export function battle(): void {
  printByMap('A battle of 300 a side for two minutes, under { ms: 2 }', new Map([['Battle', fight()]]), 'Scene');
  printByMap('200 pawns in a window of 96 × 96 that moves by 32', new Map([['Chunks', chunks()]]), 'Scene');
}

/** Rocks, patches of mud and a grid of roads. It has no edge, so that a window can move over it. */
function groundAt(col: number, row: number): number {
  const hash = (x: number, y: number): number =>
    (Math.imul(Math.imul(x, 73_856_093) ^ Math.imul(y, 19_349_663), 0x9e3779b1) >>> 0) / 2 ** 32;
  if ((col & 63) === 32 || (row & 31) === 16) return 0.6;
  if (hash(col >> 2, row >> 2) < 0.08) return Infinity;
  return hash((col >> 3) + 1000, row >> 3) < 0.15 ? 2.5 : 1;
}

class Side {
  readonly units: Unit[] = [];
  readonly fog: GridView;
  readonly home: Point;
  readonly mine: Point;
  private readonly seen = new Set<number>();

  constructor(grid: Grid, crowd: Crowd, team: number) {
    this.fog = grid.view((col, row, cost) => (this.seen.has(squareOf(col, row)) ? cost : 1));
    this.home = { x: team ? 160.5 : 32.5, y: 48.5 };
    this.mine = { x: this.home.x, y: 80.5 };
    for (const y of [32, 48, 64]) for (const dx of [-12, 0, 12]) this.reveal({ x: this.home.x + dx, y });
    for (const [index, { radius, count, ...options }] of SIZES.entries()) {
      const planner = new Planner(this.fog, { radius });
      for (const place of spread(planner, { x: this.home.x, y: 32 + 16 * index }, count))
        this.units.push(crowd.add(planner, place, { ...options, team }));
    }
  }

  reveal({ x, y }: Point): void {
    for (let near = 0; near < 9; near++) {
      const col = SQUARE * (Math.floor(x / SQUARE) - 1 + (near % 3));
      const row = SQUARE * (Math.floor(y / SQUARE) - 1 + Math.floor(near / 3));
      if (col < 0 || row < 0 || col >= WIDTH || row >= HEIGHT || this.seen.has(squareOf(col, row))) continue;
      this.seen.add(squareOf(col, row));
      this.fog.refresh({ rect: { x: col, y: row, width: SQUARE, height: SQUARE } });
    }
  }
}

const squareOf = (col: number, row: number): number => Math.floor(row / SQUARE) * WIDTH + Math.floor(col / SQUARE);

function fight(): Record<string, number> {
  const random = seeded(5);
  const grid = Grid.fromCosts(WIDTH, HEIGHT, groundAt);
  const crowd = new Crowd();
  const sides = [0, 1].map((team) => new Side(grid, crowd, team));
  const buildings: Zone[] = [];
  const anywhere = (): Point => ({ x: 60 + 72 * random(), y: 20 + 88 * random() });
  const orderedAt = new Map<Unit, number>();
  const waits: number[] = [];
  const frames: number[] = [];
  const workers = new Map(sides.flatMap((side) => side.units.slice(-WORKERS).map((unit) => [unit, side])));

  const command = (side: Side, frame: number, isItsTurn: boolean): void => {
    const soldiers = side.units.filter((unit) => !workers.has(unit));
    if (isItsTurn) {
      const first = SQUAD * Math.floor((random() * soldiers.length) / SQUAD);
      const squad = soldiers.slice(first, first + SQUAD);
      crowd.moveGroup(squad, anywhere());
      for (const unit of squad) orderedAt.set(unit, frame);
    }
    for (const [index, unit] of side.units.entries()) {
      if (index % 30 !== frame % 30) continue;
      side.reveal(unit.position);
      if (workers.has(unit) || (unit.goal && 'team' in unit.goal)) continue;
      const foe = crowd.near(unit.position, 6).find(({ team }) => team !== unit.team);
      if (!foe) continue;
      unit.moveTo(foe, { within: index % 3 === 0 ? 4 : 0 });
      orderedAt.set(unit, frame);
    }
  };
  for (let frame = 0; frame < 120 / FRAME; frame++) {
    for (const [index, side] of sides.entries()) command(side, frame, frame % 90 === 45 * index);
    for (const [unit, { home, mine }] of workers) {
      if (unit.state !== 'arrived' && unit.state !== 'idle') continue;
      unit.moveTo(unit.position.y > 64 ? home : mine, { within: 2 });
      orderedAt.set(unit, frame);
    }
    if (frame % 120 === 0) buildings.push(grid.addZone({ rect: { ...anywhere(), width: 3, height: 3 } }));
    if (buildings.length > 20) buildings.shift()?.remove();
    // One blow a second fells a soldier that is being struck.
    const victim =
      frame % 60 === 0
        ? crowd.units.find(({ state, goal }) => state === 'arrived' && goal && 'team' in goal)?.goal
        : undefined;
    if (victim && 'team' in victim && !workers.has(victim)) {
      victim.remove();
      for (const { units } of sides) if (units.includes(victim)) units.splice(units.indexOf(victim), 1);
    }
    frames.push(timed(() => crowd.update(FRAME, BUDGET)).ms);
    for (const [unit, since] of orderedAt) {
      if (unit.state === 'planning') continue;
      waits.push((frame - since) * FRAME);
      orderedAt.delete(unit);
    }
  }
  return {
    'median ms a frame': quantile(frames, 0.5),
    '99th percentile, ms': quantile(frames, 0.99),
    orders: waits.length + orderedAt.size,
    '99% are under way within, s': quantile([...waits, ...[...orderedAt].map(() => Infinity)], 0.99),
  };
}

function chunks(): Record<string, number> {
  const random = seeded(6);
  const costAt =
    (left: number) =>
    (col: number, row: number): number =>
      groundAt(left + col, row) === Infinity ? Infinity : 1;
  const grid = Grid.fromCosts(96, 96, costAt(0));
  const planner = new Planner(grid, { radius: 0.35 });
  const crowd = new Crowd();
  let left = 0;
  const ahead = (): Point => ({ x: left + 48 + 40 * random(), y: 96 * random() });
  for (let count = 0; count < 200; count++) crowd.add(planner, ahead(), { speed: 4 });
  const frames: number[] = [];
  const crossings: number[] = [];
  for (let frame = 1; frame <= 36_000; frame++) {
    const crosses = frame % 900 === 0;
    if (crosses) left += 32;
    // Half way between two crossings, those who are making for the back of the window turn round. Or they would be left behind.
    const mustTurn = (unit: Unit): boolean => frame % 900 === 450 && (unit.path.at(-1)?.x ?? left) < left + 48;
    for (const unit of crowd.units)
      if (['idle', 'arrived', 'blocked'].includes(unit.state) || mustTurn(unit))
        unit.moveTo(ahead(), { nearest: true });
    const { ms } = timed(() => {
      if (crosses) grid.reframe(96, 96, costAt(left), { origin: { x: left, y: 0 } });
      crowd.update(FRAME, BUDGET);
    });
    (crosses ? crossings : frames).push(ms);
  }
  return {
    'median ms a frame': quantile(frames, 0.5),
    'median ms a crossing': quantile(crossings, 0.5),
    'slowest crossing, ms': Math.max(...crossings),
    'pawns in the window at the end': crowd.units.filter(({ position }) => position.x >= left).length,
  };
}
