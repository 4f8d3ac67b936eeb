// Turns the slopes of a chart into ways. A unit heads for a point a few cells down its slope, at any angle. From there its
// way steps from vertex to vertex, and is shared with all who come that way. The next chart replaces it long before the
// unit gets far along those steps, so nothing of the chart itself needs to be kept.
import type { AgentMap } from '../../geometry/agent-map.ts';
import { movesStraight } from '../../geometry/endpoint.ts';
import { linkBetween } from '../../geometry/is-clear.ts';
import { STEP_X, STEP_Y } from '../../geometry/lattice.ts';
import { distance, type Point } from '../../grid/point.ts';
import { type Chart, FIELDS, nodeAt, SEED, type Seed } from './chart.ts';
import { fall, leadFrom, type Reading, readChart, timeAt } from './reading.ts';
import { before, listOf, type Waypoint } from './way.ts';

/**
 * A slope is followed diagonally if its fall along one axis is more than this share of its fall along the steeper
 * one.
 */
const DIAGONAL = Math.SQRT2 - 1;
/** The step for each pair of signs, by 3 * (dy + 1) + dx + 1, or -1. */
const STEP_BY_SIGNS = [5, 6, 7, 4, -1, 0, 3, 2, 1];

export class Descents {
  private readonly map: AgentMap;
  private readonly chart: Chart;
  /** For each vertex that has been passed: the next turn of the way from it, or nothing if that leads nowhere. */
  private onward = new Map<number, Waypoint | undefined>();
  /** The results of `wayAt`. */
  private joined = new Map<Seed, Waypoint | undefined>();
  /** The version of the map for which the chart was begun. */
  private readonly drawnFor: number;
  /** The version of the map for which the ways in `onward` and `joined` were made. */
  private madeFor: number;

  constructor(map: AgentMap, chart: Chart, drawnFor: number) {
    this.map = map;
    this.chart = chart;
    this.drawnFor = this.madeFor = drawnFor;
  }

  read(position: Point): Reading | undefined {
    if (this.madeFor !== this.map.version) {
      this.madeFor = this.map.version;
      this.onward = new Map();
      this.joined = new Map();
    }
    return readChart(this.map, this.chart, position);
  }

  /** A way whose first point is up to `steps` cells down the slope. Nothing at the bottom. */
  wayFrom(position: Point, reading: Reading, steps: number): Waypoint | undefined {
    const { map } = this;
    const lead = leadFrom(map, this.chart, position, reading, steps);
    const below = lead && this.read(lead);
    if (!below) return undefined;
    const { offset } = map.useLattice();
    const from = map.toSpace(lead);
    // The vertex nearest to the lead may lie behind it, so the one after that is tried first.
    const step = this.stepFrom(below.col, below.row);
    for (const ahead of step < 0 ? [0] : [1, 0]) {
      const col = below.col + (ahead && STEP_X[step]);
      const row = below.row + (ahead && STEP_Y[step]);
      const vertex = { x: col + offset, y: row + offset };
      const turn = movesStraight(map, from, vertex) ? this.turnAfter(col, row) : undefined;
      if (turn) return before(before(turn, map.toWorld(vertex)), lead);
    }
    return undefined;
  }

  /** The way that begins at a seed. Nothing if an edit has blocked it since the chart was begun. */
  wayAt(seed: Seed): Waypoint | undefined {
    if (this.joined.has(seed)) return this.joined.get(seed);
    const { map } = this;
    let way: Waypoint | undefined;
    if ('to' in seed) {
      const { offset } = map.useLattice();
      const turn = this.turnAfter(seed.col, seed.row);
      const vertex = turn && before(turn, map.toWorld({ x: seed.col + offset, y: seed.row + offset }));
      way = vertex && before(before(vertex, seed.to, 0, true), seed);
    } else way = seed;
    const isOpen = (point: Waypoint): boolean =>
      point.next?.byLink
        ? linkBetween(map, point, point.next) !== undefined
        : movesStraight(map, map.toSpace(point), map.toSpace(point.next ?? point));
    if (map.version !== this.drawnFor && !listOf(way).every(isOpen)) way = undefined;
    this.joined.set(seed, way);
    return way;
  }

  private turnAfter(firstCol: number, firstRow: number): Waypoint | undefined {
    const { map, chart, onward } = this;
    const { offset } = map.useLattice();
    const passed: { col: number; row: number; step: number }[] = [];
    let col = firstCol;
    let row = firstRow;
    let step = this.stepFrom(col, row);
    while (step >= 0 && !onward.has(nodeAt(chart, col, row))) {
      passed.push({ col, row, step });
      col += STEP_X[step];
      row += STEP_Y[step];
      step = this.stepFrom(col, row);
    }
    let turn = step >= 0 ? onward.get(nodeAt(chart, col, row)) : this.wayFromBottom(col, row);
    for (const above of passed.reverse()) {
      if (turn && above.step !== step) turn = before(turn, map.toWorld({ x: col + offset, y: row + offset }));
      ({ col, row, step } = above);
      onward.set(nodeAt(chart, col, row), turn);
    }
    return turn;
  }

  private wayFromBottom(col: number, row: number): Waypoint | undefined {
    const { map, chart } = this;
    const { offset } = map.useLattice();
    const seed = chart.seeds[chart.values[FIELDS * nodeAt(chart, col, row) + SEED]];
    const vertex = { x: col + offset, y: row + offset };
    const to = map.toSpace(seed);
    return distance(vertex, to) < 2 && movesStraight(map, vertex, to) ? this.wayAt(seed) : undefined;
  }

  /** The step down the slope, or -1 at its bottom. */
  private stepFrom(col: number, row: number): number {
    const { map, chart } = this;
    const dx = fall(map, chart, col, row, 0);
    const dy = fall(map, chart, col, row, 2);
    const across = Math.sign(dx);
    const down = Math.sign(dy);
    const diagonal = STEP_BY_SIGNS[3 * down + across + 4];
    if (diagonal < 0) return -1;
    const isEven = Math.min(Math.abs(dx), Math.abs(dy)) > DIAGONAL * Math.max(Math.abs(dx), Math.abs(dy));
    const isOpen = isEven && (map.useLattice().movesAt(col, row) >> diagonal) & 1;
    if (isOpen && timeAt(chart, col + across, row + down) < timeAt(chart, col, row)) return diagonal;
    return STEP_BY_SIGNS[Math.abs(dx) > Math.abs(dy) ? across + 4 : 3 * down + 4];
  }
}
