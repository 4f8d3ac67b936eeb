// A* over four points on every cell edge, for short trips, where a fraction of a cell is a large share of the cost.
// Inside a cell the cost is even, so each point is joined straight to all others round the cells that it borders.
//
//      o--o--o--o--o
//      o     \     o          The points are Steiner points, as in Lanthier, Maheshwari and Sack, 2001.
//      o      \    o
//      o--o--o--o--o
import type { AgentMap } from '../../../geometry/agent-map.ts';
import { closedPinch, type Entry, locate } from '../../../geometry/free-space.ts';
import { sees } from '../../../geometry/sight.ts';
import type { Direction, Terrain } from '../../../geometry/terrain.ts';
import { type Box, distance, norm, type Point } from '../../../grid/point.ts';
import { Frontier, TIE } from '../../../search/frontier.ts';
import type { Solution } from '../../algorithm.ts';
import { type Lead, leadFinder } from '../../flood/leads.ts';
import type { GoalSet } from '../../goal-set.ts';

/**
 * The points on each edge of a cell.
 * With only two, some paths go round the wrong side of a dear cell, which polishing cannot mend.
 */
const POINTS = 4;
const ROUND = 4 * POINTS;
/** The points round a cell, clockwise from its least corner, in quarters of a cell. */
const ROUND_X = Int32Array.from({ length: ROUND }, (_, at) => [at, POINTS, 3 * POINTS - at, 0][(at / POINTS) | 0]);
const ROUND_Y = ROUND_X.map((_, at) => ROUND_X[(at + 3 * POINTS) % ROUND]);

const makeFrontier = (): Frontier => new Frontier(1024);

/**
 * The cheapest such path that stays in `window`, a box of the grid's cells, if there is one that costs less than
 * `limit`.
 */
export function fineSearch(
  map: AgentMap,
  terrain: Terrain,
  start: Entry,
  goals: GoalSet,
  window: Box,
  limit: number,
): Solution | undefined {
  const { space } = map;
  const { cheapest, lanes, width } = map.cells;
  const cols = window.right - window.left + 1;
  const rows = window.bottom - window.top + 1;
  const left = window.left - space.shift;
  const top = window.top - space.shift;
  const costs = new Float64Array(cols * rows);
  /** 1 for a cell in which an agent with a radius may be too near a wall. */
  const isTight = new Uint8Array(cols * rows);
  let least = Infinity;
  for (let row = 0, cell = 0; row < rows; row++) {
    for (let col = 0; col < cols; col++, cell++) {
      least = Math.min(least, (costs[cell] = terrain.costOf(window.left + col, window.top + row) / cheapest));
      if (space.inflation > 0)
        isTight[cell] = +space.walls.anyWallInRows(
          window.top + row - 1,
          3,
          window.left + col - 1,
          window.left + col + 1,
        );
    }
  }

  // A node is a point of a raster of quarter cells.
  // Two more nodes follow those: `root` for the start, and `end` for the goal.
  const across = POINTS * cols + 1;
  const root = across * (POINTS * rows + 1);
  const end = root + 1;
  const pointOf = (node: number): Point =>
    node === root ? start : { x: left + (node % across) / POINTS, y: top + ((node / across) | 0) / POINTS };
  const cellsAt = ({ x, y }: Point): number[] => {
    const cells: number[] = [];
    for (let row = Math.max(0, Math.ceil(y - top) - 1); row <= Math.min(rows - 1, y - top); row++)
      for (let col = Math.max(0, Math.ceil(x - left) - 1); col <= Math.min(cols - 1, x - left); col++)
        if (costs[row * cols + col] < Infinity) cells.push(row * cols + col);
    return cells;
  };
  const goalsByCell = new Map<number, Entry[]>();
  for (const goal of goals.entries)
    for (const cell of cellsAt(goal)) goalsByCell.set(cell, [...(goalsByCell.get(cell) ?? []), goal]);

  const frontier = map.shared(makeFrontier);
  frontier.reserve(end + 1);
  frontier.reset('larger-g');
  frontier.open(root, root, 0, 0);
  /** For each node: the cell that the last step to it crossed, plus 1. It is 0 if lines in that cell may be blocked. */
  const cellsCrossed = new Uint16Array(end);
  let goal: Entry | undefined;
  // On a lane, going back even a quarter of a cell is dear.
  // So the ends may also step straight to a side of their cells.
  const leadOf = (end: Entry, direction: Direction, node: Point): Lead =>
    lanes ? leadFinder(map, end, direction)(node) : { turn: undefined, cost: map.priceIn(direction, end, node) };
  let lastTurn: Point | undefined;
  const offerExit = (node: number, from: Point, exit: Entry | undefined): void => {
    if (!exit) return;
    const { turn, cost } = leadOf(exit, 'backwards', from);
    const g = frontier.g[node] + cost + exit.leadCost;
    if (g >= Math.min(limit, frontier.costTo(end)) - TIE || !sees(space, from.x, from.y, exit.x, exit.y)) return;
    frontier.open(end, node, g, 0);
    goal = exit;
    lastTurn = turn;
  };
  const pathToGoal = (): Point[] => {
    const [, ...between] = frontier.chain(frontier.parent[end]).map(pointOf);
    const firstTurn = between.length > 0 ? leadOf(start, 'forwards', between[0]).turn : undefined;
    return [start, firstTurn, ...between, lastTurn, goal].filter((point) => point !== undefined);
  };
  while (frontier.size > 0) {
    const node = frontier.pop();
    if (node === end) return { points: pathToGoal(), goal };
    const from = pointOf(node);
    if (node !== root && closedPinch(space, from.x, from.y) !== 0) continue;
    const g = frontier.g[node];
    for (const centre of goals.centres)
      if (distance(from, centre) < goals.range + Math.SQRT2)
        offerExit(node, from, goals.rangeEntry(space, from, centre));
    for (const cell of cellsAt(from)) {
      const exits = goalsByCell.get(cell);
      if (exits) for (const exit of exits) offerExit(node, from, exit);
      // A way that has just crossed this cell gains nothing by crossing it again.
      if (cell === cellsCrossed[node] - 1) continue;
      const col = cell % cols;
      const row = (cell / cols) | 0;
      const cost = costs[cell];
      const onGrid = (window.top + row) * width + window.left + col;
      const needsTest = isTight[cell] === 1 || node === root;
      const corner = POINTS * (row * across + col);
      const fromX = from.x - left - col;
      const fromY = from.y - top - row;
      for (let at = 0; at < ROUND; at++) {
        const next = corner + ROUND_Y[at] * across + ROUND_X[at];
        const known = frontier.costTo(next) - TIE;
        // Most points of the cell are behind this one, and need no square root to say so.
        if (known <= g) continue;
        const dx = ROUND_X[at] / POINTS - fromX;
        const dy = ROUND_Y[at] / POINTS - fromY;
        const length = norm(dx, dy);
        const x = left + col + ROUND_X[at] / POINTS;
        const y = top + row + ROUND_Y[at] / POINTS;
        const straight = g + cost * length * (lanes ? lanes.factor(onGrid, dx / length, dy / length) : 1);
        const offer = lanes && node === root ? leadOf(start, 'forwards', { x, y }).cost : straight;
        if (offer >= known) continue;
        const h = least * goals.lowerBound(x, y);
        if (offer + h >= limit) continue;
        if (!needsTest || (locate(space, x, y) && sees(space, from.x, from.y, x, y))) {
          frontier.open(next, node, offer, h);
          cellsCrossed[next] = needsTest ? 0 : cell + 1;
        }
      }
    }
  }
  return undefined;
}
