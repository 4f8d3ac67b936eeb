// What the user has drawn on a map from a file.
// It is kept apart, so that it can be drawn again when the file is read anew.
import type { Grid, LinkData } from 'anyangle';
import { type Lane, type Placing, type Scenario, toCells, toWorld } from './scenario.ts';

/** It is plain data, so that it outlives a reload. */
export interface Drawing {
  /** Where the cells of the grid that it was made on lie. */
  placing: Placing;
  /** A cost of 0 is a wall. */
  cells: [col: number, row: number, cost: number][];
  links: LinkData[];
  lanes: readonly Lane[];
}

/** For each grid, the cells that a drawing was carried over to. They count as drawn even where they match the file. */
const carried = new WeakMap<Grid, Set<number>>();

/** How a scenario's map differs from the map as it was read. Nothing if it does not. */
export function drawnOn({ grid, links = [], lanes = [] }: Scenario, asRead: Grid): Drawing | undefined {
  const cells: Drawing['cells'] = [];
  const redrawn = carried.get(grid);
  for (let row = 0; row < grid.height; row++) {
    for (let col = 0; col < grid.width; col++) {
      const cost = grid.getCost(col, row);
      if (cost !== asRead.getCost(col, row) || redrawn?.has(row * grid.width + col))
        cells.push([col, row, cost < Infinity ? cost : 0]);
    }
  }
  const drawn = without(links, asRead.links);
  const drawnLanes = lanes.filter(({ flow }) => !flow);
  const { origin, rotation, cellSize } = grid;
  const isEmpty = cells.length + drawn.length + drawnLanes.length === 0;
  return isEmpty ? undefined : { placing: { origin, rotation, cellSize }, cells, links: drawn, lanes: drawnLanes };
}

function without(links: readonly LinkData[], others: readonly LinkData[]): LinkData[] {
  const keyOf = ({ from, to, cost, oneWay }: LinkData): string => [from.x, from.y, to.x, to.y, cost, oneWay].join();
  const known = new Set(others.map(keyOf));
  return links.filter((link) => !known.has(keyOf(link)));
}

/** Paints the scenario's grid. Its cells may be of another size, so each drawn cell goes to all that it overlaps. */
export function withDrawing(scenario: Scenario, drawing: Drawing | undefined): Scenario {
  const { grid, links = [], lanes = [] } = scenario;
  if (!drawing) return scenario;
  const redrawn = new Set<number>();
  carried.set(grid, redrawn);
  for (const [col, row, cost] of drawing.cells) {
    const [first, last] = [1e-6, 1 - 1e-6].map((part) =>
      toCells(grid, toWorld(drawing.placing, { x: col + part, y: row + part })),
    );
    for (let y = Math.max(0, Math.floor(first.y)); y < Math.min(grid.height, last.y); y++)
      for (let x = Math.max(0, Math.floor(first.x)); x < Math.min(grid.width, last.x); x++) {
        grid.setCost(x, y, cost || Infinity);
        redrawn.add(y * grid.width + x);
      }
  }
  const isOnMap = ({ from, to }: LinkData): boolean =>
    [from, to]
      .map((end) => toCells(grid, end))
      .every(({ x, y }) => x >= 0 && y >= 0 && x <= grid.width && y <= grid.height);
  return {
    ...scenario,
    links: [...links, ...without(drawing.links, links).filter(isOnMap)],
    lanes: [...lanes, ...drawing.lanes],
  };
}
