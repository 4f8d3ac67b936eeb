import type { Abilities, PathAlgorithm, Solver } from '../algorithms/algorithm.ts';
import { basicThetaStar } from '../algorithms/theta-star/basic.ts';
import { CORNER_GRAPH } from '../algorithms/visibility-graph/solver.ts';
import type { Rule } from '../geometry/free-space.ts';
import type { Margin } from '../geometry/wall-margin.ts';
import { AgentMap } from '../geometry/agent-map.ts';
import { checkAtLeast, checkChoice, checkOptions, checkPositive, refuse } from '../grid/check.ts';
import type { Grid } from '../grid/grid.ts';
import type { Pacer } from '../grid/layer.ts';
import type { Point } from '../grid/point.ts';

export interface PlannerOptions {
  /** By default each query uses the visibility graph, or Theta* if costs differ or the rule is `'centers'`. */
  algorithm?: PathAlgorithm;
  /** Default `'touch'`. */
  rule?: Rule;
  /** The agent is a disc of this radius, in world units. It needs the default rule. Default 0. */
  radius?: number;
  margin?: Margin;
}

/** An algorithm, and its solver for one world. */
export interface Engine {
  readonly algorithm: PathAlgorithm;
  readonly solver: Solver;
}

/** What a planner's queries share: its checked options, its world, and the solvers that hold its caches. */
export class PlannerState {
  readonly grid: Grid;
  readonly options: PlannerOptions;
  readonly map: AgentMap;
  /** Each is made when it is first needed: one for even ground, and one for uneven. */
  private even: Engine | undefined;
  private uneven: Engine | undefined;

  constructor(grid: Grid, options: PlannerOptions) {
    checkOptions('Planner', options, ['algorithm', 'rule', 'radius', 'margin']);
    const { algorithm, rule = 'touch', radius = 0 } = options;
    const margin = options.margin === undefined ? undefined : checkMargin(options.margin);
    if (algorithm !== undefined && typeof (algorithm as Partial<PathAlgorithm> | null)?.solver !== 'function') {
      refuse('algorithm', 'the result of a factory, such as thetaStar()', algorithm);
    }
    checkChoice('rule', rule, ['touch', 'squeeze', 'centers']);
    if (checkAtLeast('radius', radius, 0) > 0 && rule !== 'touch') refuse('With a radius, rule', '"touch"', rule);
    this.grid = grid;
    this.options = { algorithm, rule, radius, margin };
    if (rule === 'centers') this.require('centers', `the rule 'centers'`);
    if (radius > 0) this.require('agents', 'a radius');
    if (margin) this.require('costs', 'a margin');
    const { cellSize } = grid;
    this.map = new AgentMap(
      grid.cells,
      rule,
      radius / cellSize,
      margin && { distance: margin.distance / cellSize, cost: margin.cost },
    );
    if (algorithm) this.even = this.uneven = this.start(algorithm);
  }

  /** Throws if a named algorithm lacks an ability. The default has them all. */
  require(ability: keyof Abilities, feature: string): void {
    const { algorithm } = this.options;
    if (!algorithm || algorithm.abilities[ability]) return;
    throw new TypeError(
      `The algorithm ${algorithm.name} does not context with ${feature}. Use the default algorithm, or theta.`,
    );
  }

  /** Brings the world up to date, and chooses the algorithm for the grid as it is now. */
  engine(pacer: Pacer): Engine {
    const { map } = this;
    map.sync(pacer);
    const { terrain } = map;
    if (terrain) this.require('costs', 'cells of different costs');
    const engine =
      terrain || map.rule === 'centers'
        ? (this.uneven ??= this.start(basicThetaStar()))
        : (this.even ??= this.start(CORNER_GRAPH));
    // A new solver may have added layers.
    map.sync(pacer);
    return engine;
  }

  toSpace(point: Point): Point {
    const { x, y } = this.grid.transform.toCells(point);
    return { x: x - this.map.space.shift, y: y - this.map.space.shift };
  }

  toWorld({ x, y }: Point): Point {
    const { shift } = this.map.space;
    return this.grid.transform.toWorld(x + shift, y + shift);
  }

  /** The world cost of one unit of an algorithm's g. */
  get costUnit(): number {
    return this.grid.cellSize * this.map.cells.cheapest;
  }

  private start(algorithm: PathAlgorithm): Engine {
    return { algorithm, solver: algorithm.solver(this.map) };
  }
}

function checkMargin(margin: Margin): Margin {
  checkOptions('margin', margin, ['distance', 'cost']);
  if (margin.cost > 1e100) refuse('margin.cost', 'at most 1e100', margin.cost);
  return {
    distance: checkPositive('margin.distance', margin.distance),
    cost: checkAtLeast('margin.cost', margin.cost, 1),
  };
}
