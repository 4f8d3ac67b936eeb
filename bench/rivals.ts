// The npm packages that we compare with, each used as its README says. All plan between cells.
import type { Grid, Point } from 'anyangle';
import EasyStar from 'easystarjs';
import createL1Planner from 'l1-path-finder';
import ndarray from 'ndarray';
import PF from 'pathfinding';
import { type Contender, sum, timed } from './measure.ts';

export function toMatrix(grid: Grid): number[][] {
  return Array.from({ length: grid.height }, (_, row) =>
    Array.from({ length: grid.width }, (_, col) => Number(grid.isBlocked(col, row))),
  );
}

function lengthOf(path: Point[]): number {
  return path.length === 0
    ? Infinity
    : path.slice(1).reduce((total, { x, y }, index) => total + Math.hypot(x - path[index].x, y - path[index].y), 0);
}

/** It needs a fresh copy of its grid for every query. That time is not charged, but reported to `onCopy`. */
export function pathfinding(matrix: number[][], kind: 'astar' | 'jps', onCopy?: (ms: number) => void): Contender {
  const grid = new PF.Grid(matrix);
  const options = { diagonalMovement: PF.DiagonalMovement.OnlyWhenNoObstacles, heuristic: PF.Heuristic.octile };
  const finder =
    kind === 'astar'
      ? new PF.AStarFinder(options)
      : (PF.JumpPointFinder as unknown as (settings: object) => PF.Finder)(options);
  return ({ start, goal }) => {
    const copy = timed(() => grid.clone());
    onCopy?.(copy.ms);
    const { result, ms } = timed(() => finder.findPath(start.x, start.y, goal.x, goal.y, copy.result));
    return { ms, length: lengthOf(result.map(([x, y]) => ({ x, y }))) };
  };
}

export function easyStar(matrix: number[][]): Contender {
  return easyStarOn(matrix, [1], lengthOf);
}

/** It returns the path's cost. */
export function easyStarWithCosts(grid: Grid): Contender {
  const costs: number[] = [];
  const matrix = toMatrix(grid).map((cells, row) =>
    cells.map((isWall, col) => {
      const cost = grid.getCost(col, row);
      return isWall ? -1 : costs.includes(cost) ? costs.indexOf(cost) : costs.push(cost) - 1;
    }),
  );
  const stepCost = (a: Point, b: Point): number =>
    (lengthOf([a, b]) * (grid.getCost(a.x, a.y) + grid.getCost(b.x, b.y))) / 2;
  return easyStarOn(matrix, costs, (path) => sum(path.slice(1).map((point, index) => stepCost(path[index], point))));
}

/** `costs` has an entry for each kind of tile that may be entered. */
function easyStarOn(matrix: number[][], costs: number[], measure: (path: Point[]) => number): Contender {
  const finder = new EasyStar.js();
  finder.setGrid(matrix);
  finder.setAcceptableTiles([...costs.keys()]);
  for (const [tile, cost] of costs.entries()) finder.setTileCost(tile, cost);
  finder.enableDiagonals();
  finder.disableCornerCutting();
  finder.enableSync();
  return ({ start, goal }) => {
    let length = Infinity;
    finder.findPath(start.x, start.y, goal.x, goal.y, (path: Point[] | null) => {
      // It answers with no points when the start is the goal.
      if (path) length = path.length === 0 ? 0 : measure(path);
    });
    finder.calculate();
    return length;
  };
}

export function toWallArray(matrix: number[][]): ndarray.NdArray {
  return ndarray(Uint8Array.from(matrix.flat()), [matrix[0].length, matrix.length], [1, matrix[0].length]);
}

export function l1PathFinder(walls: ndarray.NdArray): Contender {
  const planner = createL1Planner(walls);
  return ({ start, goal }) => planner.search(start.x, start.y, goal.x, goal.y, []);
}
