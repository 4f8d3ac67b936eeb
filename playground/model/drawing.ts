// What the user has drawn on a map from a file, so that it can go on to another reading of that file.
import type { Grid, LinkData } from 'anyangle';
import { type Scenario, toCells, toWorld } from './scenario.ts';

export interface Drawing {
  /** The grid that it was made on. */
  grid: Grid;
  cells: { col: number; row: number; cost: number }[];
  links: LinkData[];
}

/** The cells of each grid that a drawing was carried to. They stay drawn, even where this reading has the same there. */
const carried = new WeakMap<Grid, Set<number>>();

/** Nothing if the map is as it was read. */
export function drawnOn({ grid, links = [] }: Scenario, asRead: Grid): Drawing | undefined {
  const cells: Drawing['cells'] = [];
  const redrawn = carried.get(grid);
  for (let row = 0; row < grid.height; row++) {
    for (let col = 0; col < grid.width; col++) {
      const cost = grid.getCost(col, row);
      if (cost !== asRead.getCost(col, row) || redrawn?.has(row * grid.width + col)) cells.push({ col, row, cost });
    }
  }
  const own = new Set(asRead.links.map((link) => JSON.stringify(link)));
  const drawn = links.filter((link) => !own.has(JSON.stringify(link)));
  return cells.length + drawn.length > 0 ? { grid, cells, links: drawn } : undefined;
}

/** Paints the scenario's grid. Its cells may be of another size, so each drawn cell goes to all that it overlaps. */
export function withDrawing(scenario: Scenario, drawing: Drawing | undefined): Scenario {
  const { grid, links = [] } = scenario;
  if (!drawing) return scenario;
  const redrawn = new Set<number>();
  carried.set(grid, redrawn);
  for (const { col, row, cost } of drawing.cells) {
    const [first, last] = [1e-6, 1 - 1e-6].map((part) =>
      toCells(grid, toWorld(drawing.grid, { x: col + part, y: row + part })),
    );
    for (let y = Math.max(0, Math.floor(first.y)); y < Math.min(grid.height, last.y); y++)
      for (let x = Math.max(0, Math.floor(first.x)); x < Math.min(grid.width, last.x); x++) {
        grid.setCost(x, y, cost);
        redrawn.add(y * grid.width + x);
      }
  }
  const isOnMap = ({ from, to }: LinkData): boolean =>
    [from, to]
      .map((end) => toCells(grid, end))
      .every(({ x, y }) => x >= 0 && y >= 0 && x <= grid.width && y <= grid.height);
  return { ...scenario, links: [...links, ...drawing.links.filter(isOnMap)] };
}

/** Do two grids lie over the same ground, whatever the size of their cells? */
export function coverSame(a: Grid, b: Grid): boolean {
  const cornersOf = (grid: Grid): string =>
    JSON.stringify([grid.origin, toWorld(grid, { x: grid.width, y: grid.height })]);
  return cornersOf(a) === cornersOf(b);
}
