import {
  type AlgorithmName,
  algorithms,
  Grid,
  type LinkData,
  type Margin,
  type PathAlgorithm,
  type PlannerOptions,
  type Point,
  type QueryOptions,
  type Rule,
} from 'anyangle';
import { plugIns } from './plug-ins.ts';

export type AlgorithmOptions = Record<string, string | number | boolean>;

/** What one pane runs. */
export interface Entrant {
  /** `'default'`, a built-in algorithm's name, or a plug-in's. */
  algorithm: string;
  options: AlgorithmOptions;
}

/** A straight strip of ground that runs from one point towards another. */
export interface Lane {
  from: Point;
  to: Point;
  width: number;
  /** Only a lane that was read from a file has this. It need not run along its strip. */
  flow?: { direction: Point; against: number } | undefined;
}

/** Where a grid's cells lie in the world. */
export type Placing = Pick<Grid, 'origin' | 'rotation' | 'cellSize'>;

/** All that decides the outcome of a race. Only the grid is ever changed in place. */
export interface Scenario {
  title: string;
  grid: Grid;
  start: Point;
  goal: Point;
  rule: Rule;
  radius: number;
  margin?: Margin;
  query: QueryOptions;
  /** `layOut` puts these two on the grid. */
  links?: readonly LinkData[];
  lanes?: readonly Lane[];
  entrants: [Entrant, Entrant];
}

export const LABELS: Record<AlgorithmName | 'default', string> = {
  default: 'Default planner',
  'visibility-graph': 'Visibility graph',
  'portal-graph': 'Portal graph',
  theta: 'Theta*',
  'lazy-theta': 'Lazy Theta*',
  'strict-theta': 'Strict Theta*',
  'recursive-strict-theta': 'Recursive Strict Theta*',
  'ap-theta': 'AP Theta*',
  'field-d': 'Field D*',
  'accelerated-astar': 'Accelerated A*',
  anya: 'Anya',
  'astar-smoothed': 'A* with smoothing',
  astar: 'A*',
  jps: 'Jump Point Search',
  dijkstra: 'Dijkstra',
  bfs: 'Breadth-first',
};

export function labelOf(algorithm: string): string {
  return plugIns.has(algorithm) ? algorithm : LABELS[algorithm as AlgorithmName];
}

export function entrant(algorithm: string, options: AlgorithmOptions = {}): Entrant {
  return { algorithm, options };
}

export const SHORTEST = entrant('visibility-graph');

/**
 * A scenario on a map of letters, in which S and G mark the cells of the start and the goal.
 * Under the rule 'centers' the ends are those cells' centres, and otherwise their top-left corners.
 */
export function sketched(title: string, rule: Rule, rows: string[], entrants: Scenario['entrants']): Scenario {
  const offset = rule === 'centers' ? 0.5 : 0;
  const find = (letter: string): Point => {
    const row = rows.findIndex((letters) => letters.includes(letter));
    return { x: rows[row].indexOf(letter) + offset, y: row + offset };
  };
  const grid = Grid.fromRows(rows.map((letters) => letters.replace(/[SG]/g, '.')));
  return { title, grid, start: find('S'), goal: find('G'), rule, radius: 0, query: {}, entrants };
}

export function makeAlgorithm({ algorithm, options }: Entrant): PathAlgorithm | undefined {
  if (algorithm === 'default' || plugIns.has(algorithm)) return plugIns.get(algorithm);
  return (algorithms[algorithm as AlgorithmName] as (options: object) => PathAlgorithm)(options);
}

export function plannerOptions({ rule, radius, margin }: Scenario, runner: Entrant): PlannerOptions {
  return { algorithm: makeAlgorithm(runner), rule, radius, margin };
}

export function isSame(a: Point, b: Point): boolean {
  return a.x === b.x && a.y === b.y;
}

export function toCells({ origin, rotation, cellSize }: Placing, point: Point): Point {
  const x = (point.x - origin.x) / cellSize;
  const y = (point.y - origin.y) / cellSize;
  return rotation === 0
    ? { x, y }
    : { x: x * Math.cos(rotation) + y * Math.sin(rotation), y: y * Math.cos(rotation) - x * Math.sin(rotation) };
}

export function toWorld({ origin, rotation, cellSize }: Placing, { x, y }: Point): Point {
  const cos = Math.cos(rotation);
  const sin = Math.sin(rotation);
  return { x: origin.x + (x * cos - y * sin) * cellSize, y: origin.y + (x * sin + y * cos) * cellSize };
}

/** Where an endpoint lands if it is dropped at a point in cells: on the vertices that the planners use. */
export function snapped({ grid, rule, radius }: Scenario, { x, y }: Point): Point {
  const onCentres = rule === 'centers' || Math.ceil((2 * radius) / grid.cellSize - 1e-6) % 2 === 1;
  const snap = (value: number, size: number): number =>
    onCentres
      ? Math.min(size - 1, Math.max(0, Math.floor(value + 1e-6))) + 0.5
      : Math.min(size, Math.max(0, Math.round(value - 1e-6)));
  return toWorld(grid, { x: snap(x, grid.width), y: snap(y, grid.height) });
}

/** Row by row, with Infinity for walls. */
export function* costsOf(grid: Grid): Generator<number> {
  for (let row = 0; row < grid.height; row++) for (let col = 0; col < grid.width; col++) yield grid.getCost(col, row);
}

/** 1 for each cell of a ROS map that is unknown space. */
export const unknownOf = new WeakMap<Grid, Uint8Array>();

/** The arguments of `addZone` for a lane. It reaches half its width beyond both of its ends. */
export function zoneOf({ from, to, width, flow }: Lane): [{ polygon: Point[] }, { direction: Point }] {
  const direction = { x: to.x - from.x, y: to.y - from.y };
  const share = width / 2 / Math.hypot(direction.x, direction.y);
  const corner = ({ x, y }: Point, ahead: number, aside: number): Point => ({
    x: x + share * (ahead * direction.x - aside * direction.y),
    y: y + share * (ahead * direction.y + aside * direction.x),
  });
  return [
    { polygon: [corner(from, -1, -1), corner(to, 1, -1), corner(to, 1, 1), corner(from, -1, 1)] },
    flow ?? { direction },
  ];
}

const laid = new WeakMap<Grid, Pick<Scenario, 'links' | 'lanes'> & { handles: { remove(): void }[] }>();

export function layOut({ grid, links, lanes }: Pick<Scenario, 'grid' | 'links' | 'lanes'>): void {
  const old = laid.get(grid);
  if (old?.links === links && old?.lanes === lanes) return;
  for (const handle of old?.handles ?? []) handle.remove();
  const handles = [
    ...(links ?? []).map(({ from, to, ...options }) => grid.addLink(from, to, options)),
    ...(lanes ?? []).map((lane) => grid.addZone(...zoneOf(lane))),
  ];
  laid.set(grid, { links, lanes, handles });
}

/** The same cells, with no links or lanes. */
export function copyOf(grid: Grid): Grid {
  const { width, height, cellSize, origin, rotation, yUp } = grid;
  return Grid.fromCosts(width, height, (col, row) => grid.getCost(col, row), { cellSize, origin, rotation, yUp });
}

/** What lengths are measured in. Robots' maps point up and are in metres, and tile maps are in pixels. */
export function unitOf({ cellSize, yUp }: Grid): string {
  if (yUp) return 'm';
  if (cellSize === 1) return 'cells';
  return Number.isInteger(cellSize) ? 'px' : 'units';
}
