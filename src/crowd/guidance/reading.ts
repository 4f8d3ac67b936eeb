// Reads a chart for one unit: where to head for first, and where its slope ends.
import type { AgentMap } from '../../geometry/agent-map.ts';
import { movesStraight } from '../../geometry/endpoint.ts';
import { STEP_X, STEP_Y } from '../../geometry/lattice.ts';
import { clamp, distance, lerp, norm, type Point } from '../../grid/point.ts';
import { type Chart, DELAY, FIELDS, LENGTH, nodeAt, SEED, type Seed, TIME } from './chart.ts';

/** Lengths are in world units. */
export interface Reading {
  /** Where the unit's slope ends. */
  readonly seed: Seed;
  /** The length of the way from the unit to the goal. */
  readonly length: number;
  /** The length that it could walk in the time that it will lose to crowding. */
  readonly delay: number;
  /** The indices of the vertex that it was read at. */
  readonly col: number;
  readonly row: number;
}

export const timeAt = (chart: Chart, col: number, row: number): number => {
  const node = nodeAt(chart, col, row);
  return node < 0 ? Infinity : chart.values[FIELDS * node + TIME];
};

/** Nothing if the chart does not reach there. */
export function readChart(map: AgentMap, chart: Chart, position: Point): Reading | undefined {
  const lattice = map.useLattice();
  const { offset } = lattice;
  const at = map.toSpace(position);
  let col = Math.round(at.x - offset);
  let row = Math.round(at.y - offset);
  if (timeAt(chart, col, row) === Infinity) {
    // A wide disc can stand outside the lattice.
    const left = col - 1;
    const top = row - 1;
    let least = Infinity;
    for (let near = 0; near < 9; near++) {
      const x = left + (near % 3);
      const y = top + Math.floor(near / 3);
      const time = timeAt(chart, x, y);
      if (time < least && movesStraight(map, at, { x: x + offset, y: y + offset })) {
        least = time;
        col = x;
        row = y;
      }
    }
    if (least === Infinity) return undefined;
  }
  const { values, seeds } = chart;
  const first = FIELDS * nodeAt(chart, col, row);
  const length = values[first + LENGTH] * map.cellSize;
  const delay = values[first + DELAY] * map.cellSize;
  return { seed: seeds[values[first + SEED]], length, delay, col, row };
}

/** A point up to `steps` cells down the chart's slope that the unit can walk straight to. Nothing at the bottom. */
export function leadFrom(
  map: AgentMap,
  chart: Chart,
  position: Point,
  reading: Reading,
  steps: number,
): Point | undefined {
  const from = map.toSpace(position);
  for (const points of [slopeFrom, stairsFrom]) {
    const trail = points(map, chart, from, reading, steps);
    for (let count = trail.length; count > 0; count = count > 2 ? count >> 1 : count - 1) {
      const to = trail[count - 1];
      if (distance(from, to) < 1e-3 || !movesStraight(map, from, to)) continue;
      // A short cut must not cross dearer ground than the trail does.
      if (count === 1 || !map.terrain || map.price(from, to) <= 1.05 * map.pricePath([from, ...trail.slice(0, count)]))
        return map.toWorld(to);
    }
  }
  return undefined;
}

/**
 * Follows the steepest way down, at any angle, a cell's length at a time.
 * It ends where the chart is flat, or where the nearest vertex has no time or is no lower than the last.
 */
function slopeFrom(map: AgentMap, chart: Chart, from: Point, { col, row }: Reading, steps: number): Point[] {
  const { offset } = map.useLattice();
  const trail: Point[] = [];
  for (let { x, y } = from, time = timeAt(chart, col, row); trail.length < steps;) {
    const dx = fall(map, chart, col, row, 0);
    const dy = fall(map, chart, col, row, 2);
    const slope = norm(dx, dy);
    if (slope === 0) break;
    x += dx / slope;
    y += dy / slope;
    col = Math.round(x - offset);
    row = Math.round(y - offset);
    if (!(timeAt(chart, col, row) < time)) break;
    time = timeAt(chart, col, row);
    trail.push({ x, y });
  }
  return trail.length > 1 ? trail : [];
}

/**
 * How far the time falls from a vertex to the lower of its two neighbours along an axis, or 0 if neither is lower.
 * `step` is 0 for the x axis and 2 for the y axis. The result is negative if that neighbour lies against the axis.
 */
export function fall(map: AgentMap, chart: Chart, col: number, row: number, step: number): number {
  const moves = map.useLattice().movesAt(col, row);
  const own = timeAt(chart, col, row);
  const on = (moves >> step) & 1 ? own - timeAt(chart, col + STEP_X[step], row + STEP_Y[step]) : 0;
  const back = (moves >> (step + 4)) & 1 ? own - timeAt(chart, col - STEP_X[step], row - STEP_Y[step]) : 0;
  return on >= back ? Math.max(0, on) : -Math.max(0, back);
}

/** Follows the slope from vertex to vertex, where the unit always fits. It begins at the unit's own vertex. */
function stairsFrom(map: AgentMap, chart: Chart, from: Point, { col, row }: Reading, steps: number): Point[] {
  const { offset } = map.useLattice();
  const trail: Point[] = [{ x: col + offset, y: row + offset }];
  while (trail.length <= steps) {
    const dx = fall(map, chart, col, row, 0);
    const dy = fall(map, chart, col, row, 2);
    if (dx === 0 && dy === 0) break;
    if (Math.abs(dx) > Math.abs(dy)) col += Math.sign(dx);
    else row += Math.sign(dy);
    trail.push({ x: col + offset, y: row + offset });
  }
  if (trail.length === 1) return [];
  const [own, next] = trail;
  if (movesStraight(map, from, next)) return trail;
  // The unit may be in the mouth of a gap that it only just fits.
  // It must then step sideways onto the line, and not back against those behind it.
  const past = (from.x - own.x) * (next.x - own.x) + (from.y - own.y) * (next.y - own.y);
  return [lerp(own, next, clamp(past, 0, 1)), ...trail.slice(1)];
}
