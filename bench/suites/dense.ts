// The two kinds of map on which every corner sees hundreds of others.
import { Grid, Planner, thetaStar } from 'anyangle';
import type { Query } from '../maps.ts';
import { asking, checkLengths, firstTime, race, warm } from '../measure.ts';
import { seeded } from '../random.ts';
import { byMap, printByMap } from '../report.ts';

const DIAGONAL_WALLS = 6;

export function dense(): void {
  const cases = [
    { name: 'pillars 1024', ...pillars(1024) },
    ...[320, 1012, 3200].map((side) => ({ name: `diagonal walls ${side}`, ...diagonalWalls(side) })),
  ];
  printByMap('One query across the map, in milliseconds', byMap(cases, measure));
}

function measure({ name, grid, query }: { name: string; grid: Grid; query: Query }): Record<string, number> {
  const { theta, first, repeat } = race(
    {
      theta: asking(new Planner(grid, { algorithm: thetaStar() })),
      first: firstTime(() => new Planner(grid.clone()), [query]),
      repeat: warm(new Planner(grid), [query]),
    },
    [query],
  );
  checkLengths(name, repeat.lengths, first.lengths, 0);
  return {
    'Theta*': theta.ms,
    first: first.ms,
    repeat: repeat.ms,
    'first, against Theta* ×': first.ms / theta.ms,
    'repeat, against Theta* ×': repeat.ms / theta.ms,
  };
}

/** One cell in a hundred is a pillar, and a wall down the middle leaves a gap at the bottom. */
function pillars(side: number): { grid: Grid; query: Query } {
  const random = seeded(1);
  const isWall = (col: number, row: number): boolean => random() < 0.01 || (col === side / 2 && row < 0.9 * side);
  const grid = Grid.fromCosts(side, side, (col, row) => (isWall(col, row) ? Infinity : 1));
  return { grid, query: { start: grid.center(side / 8, side / 4), goal: grid.center((7 * side) / 8, side / 4) } };
}

/** Each wall leaves a tenth of its diagonal open, at the other end than the one before. */
function diagonalWalls(side: number): { grid: Grid; query: Query } {
  const grid = new Grid(side, side);
  for (let wall = 1; wall <= DIAGONAL_WALLS; wall++) {
    const sum = Math.round((2 * side * wall) / (DIAGONAL_WALLS + 1));
    const [first, last] = [Math.max(0, sum - side + 1), Math.min(side - 1, sum)];
    const gap = Math.round((last - first) / 10);
    for (let col = first + (wall % 2) * gap; col <= last - (1 - (wall % 2)) * gap; col++)
      grid.setBlocked(col, sum - col, true);
  }
  return { grid, query: { start: grid.center(0, 0), goal: grid.center(side - 1, side - 1) } };
}
