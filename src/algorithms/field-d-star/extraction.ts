// Field D* leaves no parents to follow. Its path runs down the interpolated g-values, from edge to edge.
import { closedPinch } from '../../geometry/free-space.ts';
import { distance, lerp, type Point } from '../../grid/point.ts';
import { freeCellsAt } from '../../grid/walk.ts';
import type { Task } from '../../search/budget.ts';
import { TIE } from '../../search/frontier.ts';
import { areJoined } from '../lattice/endpoints.ts';
import type { LatticeSearch } from '../lattice/search.ts';
import { bestCrossing, cellCost } from './interpolation.ts';

/** A way across one cell. */
interface Move {
  points: Point[];
  /** The price of the way. */
  cost: number;
  /** The interpolated g at its end. */
  g: number;
}

/** Crossings closer than this to a vertex go to the vertex. */
const SNAP = 1e-6;
/** The corners of a cell, in order round it. */
const OUTLINE = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
  [0, 0],
];

/** `chain` leads from the root to the far end. So does the result. */
export function* extractPath(search: LatticeSearch, chain: Point[]): Task<Point[]> {
  const root = chain[0];
  const path = [chain[chain.length - 1]];
  const mostSteps = 8 * chain.length + 8;
  for (let at = path[0], g = Infinity; at.x !== root.x || at.y !== root.y;) {
    const move = bestMove(search, at, g, root);
    // Interpolation can lead into a dead end. The chain of parents is then the path, since it always reaches the root.
    if (!move || path.length > mostSteps) return chain;
    path.push(...move.points);
    at = path[path.length - 1];
    g = move.g;
    if (path.length % 8 === 0 && search.context.meter.late) yield;
  }
  return path.reverse();
}

/**
 * Chooses a move by looking one step ahead.
 * An interpolated g is checked by planning on from its point, and is raised if it was too low.
 */
function bestMove(search: LatticeSearch, from: Point, g: number, root: Point): Move | undefined {
  let best: Move | undefined;
  let least = Infinity;
  for (const move of movesFrom(search, from, g, root)) {
    if (move.cost + move.g >= least) break;
    const end = move.points[move.points.length - 1];
    let value = move.g;
    if (search.lattice.vertexOn(end) < 0 && end !== root) {
      const next = movesFrom(search, end, move.g, root).at(0);
      value = Math.max(value, next ? next.cost + next.g : Infinity);
    }
    if (move.cost + value < least) {
      best = move;
      least = move.cost + value;
    }
  }
  return best;
}

/**
 * The best way to each edge of the cells round a point, best first.
 * Only moves that end at a g under `below` count, so a path cannot loop.
 */
function movesFrom(search: LatticeSearch, from: Point, below: number, root: Point): Move[] {
  const { space, map } = search;
  const moves: Move[] = [];
  const add = (g: number, ...points: Point[]): void => {
    if (g >= below - TIE || distance(from, points[points.length - 1]) === 0) return;
    const cost = points.reduce((sum, point, index) => sum + map.price(points[index - 1] ?? from, point), 0);
    moves.push({ points, cost, g });
  };
  if (areJoined(search, from, root)) add(0, root);

  const cells = freeCellsAt(space.walls, from).slice(0, closedPinch(space, from.x, from.y) === 0 ? 4 : 1);
  for (const { col, row } of cells) {
    const c = cellCost(search, col, row);
    const corners = OUTLINE.map(([dx, dy]) => ({ x: col + dx, y: row + dy }));
    const values = corners.map((corner) => valueAt(search, corner));
    for (let side = 0; side < 4; side++) {
      const a = corners[side];
      const b = corners[side + 1];
      add(values[side], a);
      const rise = values[side + 1] - values[side];
      const level = (from.x - a.x) * (b.x - a.x) + (from.y - a.y) * (b.y - a.y);
      const across = distance(from, lerp(a, b, level));
      const crossing = bestCrossing(level, across, c, rise);
      const isBetweenVertices = crossing > SNAP && crossing < 1 - SNAP;
      if (Number.isFinite(rise) && across > SNAP && isBetweenVertices) {
        add(values[side] + crossing * rise, lerp(a, b, crossing));
      }
      // From a corner, it can pay to follow a cheap edge for a while before cutting across to the far corner.
      for (const [near, far, opposite] of [
        [a, b, (side + 2) % 4],
        [b, a, (side + 3) % 4],
      ] as const) {
        if (near.x !== from.x || near.y !== from.y) continue;
        const edge = map.price(near, far);
        if (edge * Math.SQRT2 < c)
          add(values[opposite], lerp(near, far, 1 - edge / Math.sqrt(c * c - edge * edge)), corners[opposite]);
      }
    }
  }
  return moves.sort((p, q) => p.cost + p.g - (q.cost + q.g));
}

function valueAt({ lattice, frontier, ceiling }: LatticeSearch, corner: Point): number {
  const vertex = lattice.vertexOn(corner);
  const g = vertex < 0 ? Infinity : frontier.costTo(vertex);
  return g <= ceiling ? g : Infinity;
}
