// The npm packages that we compare with, each used as its README says. All plan between cells.
import type { Grid, Point } from 'anyangle';
import EasyStar from 'easystarjs';
import createL1Planner from 'l1-path-finder';
import ndarray from 'ndarray';
import PF from 'pathfinding';
import { type Contender, timed } from './measure.ts';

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
  const finder = new EasyStar.js();
  finder.setGrid(matrix);
  finder.setAcceptableTiles([0]);
  finder.enableDiagonals();
  finder.disableCornerCutting();
  finder.enableSync();
  return ({ start, goal }) => {
    let length = Infinity;
    finder.findPath(start.x, start.y, goal.x, goal.y, (path: Point[] | null) => {
      // It answers with no points when the start is the goal.
      if (path) length = path.length === 0 ? 0 : lengthOf(path);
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
