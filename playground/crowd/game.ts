import { type Cell, Grid, Planner, type Point } from 'anyangle';
import { Crowd, spread, type Unit } from 'anyangle/crowd';

const [WIDTH, HEIGHT] = [48, 26];
const HOMES = [
  { x: 8, y: 13 },
  { x: 40, y: 13 },
];
const SIZES = [
  { radius: 0.7, speed: 4, count: 4 },
  { radius: 0.35, speed: 5, count: 46 },
];
/** A tab that has been hidden reports one vast frame. */
const LONGEST_FRAME = 0.1;

function groundAt(col: number, row: number): number {
  const isDoor = [3, 4, 12, 13, 21, 22].includes(row);
  if ((col === 23 || col === 24) && !isDoor) return Infinity;
  if (row === 21 || row === 22) return 0.5;
  return Math.hypot(col - 17, row - 5) < 4.5 || Math.hypot(col - 31, row - 15) < 3.5 ? 3 : 1;
}

/** Two teams on either side of a wall with three doors. Units are in cells. */
export class Game {
  readonly grid = Grid.fromCosts(WIDTH, HEIGHT, groundAt);
  readonly teams: Unit[][];
  selected: Unit[];
  private readonly crowd: Crowd;
  private swaps = 0;

  constructor(avoid: boolean) {
    this.crowd = new Crowd({ avoid });
    this.teams = HOMES.map((home) =>
      SIZES.flatMap(({ radius, speed, count }) => {
        const planner = new Planner(this.grid, { radius });
        return spread(planner, home, count).map((place) => this.crowd.add(planner, place, { speed }));
      }),
    );
    this.selected = this.teams[0];
  }

  get units(): Unit[] {
    return this.crowd.units;
  }

  /** Returns whether anything is still going on. */
  advance(seconds: number): boolean {
    this.crowd.update(Math.min(seconds, LONGEST_FRAME), { ms: 2 });
    return this.units.some(
      ({ state, velocity }) => state === 'planning' || state === 'moving' || velocity.x !== 0 || velocity.y !== 0,
    );
  }

  select(a: Point, b: Point): void {
    const isBetween = (value: number, first: number, second: number): boolean =>
      (value - first) * (value - second) <= 0;
    this.selected = this.units.filter(({ position: { x, y } }) => isBetween(x, a.x, b.x) && isBetween(y, a.y, b.y));
  }

  send(goal: Point): void {
    this.crowd.moveGroup(this.selected, goal);
  }

  swapSides(): void {
    this.swaps++;
    for (const [index, team] of this.teams.entries()) this.crowd.moveGroup(team, HOMES[(index + this.swaps) % 2]);
  }

  /** Builds or removes a wall of two cells by two. Returns those cells. */
  build({ x, y }: Point): Cell[] {
    const [left, top] = [
      Math.max(0, Math.min(WIDTH - 2, Math.round(x) - 1)),
      Math.max(0, Math.min(HEIGHT - 2, Math.round(y) - 1)),
    ];
    const cells = [0, 1, 2, 3].map((corner) => ({ col: left + (corner & 1), row: top + (corner >> 1) }));
    const isWall = !this.grid.isBlocked(Math.floor(x), Math.floor(y));
    for (const { col, row } of cells) this.grid.setBlocked(col, row, isWall);
    return cells;
  }
}
