import { FEATURES, type PathAlgorithm, type Solver, type Supports } from '../algorithms/algorithm.ts';
import { defaultAlgorithm } from '../algorithms/default.ts';
import type { AgentMap } from '../geometry/agent-map.ts';
import type { Rule } from '../geometry/free-space.ts';
import type { Margin } from '../geometry/wall-margin.ts';
import { checkAtLeast, checkChoice, checkOptions, checkPositive, refuse } from '../grid/check.ts';
import type { Grid } from '../grid/grid.ts';
import type { Meter } from '../search/budget.ts';
import { MapKeeper } from '../search/map-keeper.ts';
import { LinkNetwork } from './links/network.ts';
import type { Preparation } from './preparation.ts';

export interface PlannerOptions {
  /** By default each query uses the visibility graph, or the portal graph if costs differ. Under `'centers'` it uses Theta*. */
  algorithm?: PathAlgorithm;
  /** Default `'touch'`. */
  rule?: Rule;
  /** The agent is a disc of this radius, in world units. It needs the default rule. Default 0. */
  radius?: number;
  margin?: Margin;
}

/** An algorithm, and its solver for one map. */
export interface Engine {
  readonly algorithm: PathAlgorithm;
  readonly solver: Solver;
}

/** What a planner's queries share: its checked options, its map, its engines and its index. */
export class PlannerState {
  readonly grid: Grid;
  readonly options: PlannerOptions;
  readonly keeper: MapKeeper;
  readonly map: AgentMap;
  private readonly engines = new Map<PathAlgorithm, Engine>();
  private kept: Preparation | undefined;
  private network: LinkNetwork | undefined;

  constructor(grid: Grid, options: PlannerOptions) {
    checkOptions('Planner', options, ['algorithm', 'rule', 'radius', 'margin']);
    const { algorithm, rule = 'touch', radius = 0 } = options;
    const margin = options.margin === undefined ? undefined : checkMargin(options.margin);
    if (algorithm !== undefined && typeof (algorithm as Partial<PathAlgorithm> | null)?.solver !== 'function')
      refuse('algorithm', 'the result of a factory, such as thetaStar(), or of defineAlgorithm', algorithm);
    checkChoice('rule', rule, ['touch', 'squeeze', 'centers']);
    if (checkAtLeast('radius', radius, 0) > 0 && rule !== 'touch') refuse('With a radius, rule', '"touch"', rule);
    this.grid = grid;
    this.options = { algorithm, rule, radius, margin };
    if (rule === 'centers') this.require('centers');
    if (radius > 0) this.require('radius');
    if (margin) this.require('margin');
    const { cellSize } = grid;
    const marginInCells = margin && { distance: margin.distance / cellSize, cost: margin.cost };
    this.keeper = new MapKeeper(grid, { rule, radius: radius / cellSize, margin: marginInCells });
    this.map = this.keeper.map;
    if (algorithm) this.addEngine(algorithm);
  }

  /** Throws if a named algorithm lacks a feature. The default has them all. */
  require(feature: keyof Supports): void {
    const { algorithm } = this.options;
    if (algorithm && !algorithm.supports[feature])
      throw new TypeError(
        `The algorithm ${algorithm.name} does not work with ${FEATURES[feature]}. Use the default algorithm.`,
      );
  }

  /** Brings the map up to date, and chooses the engine for the grid as it is now. */
  engine(meter: Meter): Engine {
    this.keeper.update(meter);
    if (this.map.terrain) this.require('costs');
    const { algorithm } = this;
    const engine = this.engines.get(algorithm);
    if (engine) return engine;
    // A new solver may add layers, which then need their first repair.
    this.addEngine(algorithm);
    return this.engine(meter);
  }

  /** For the map as it was last brought up to date. */
  get algorithm(): PathAlgorithm {
    return this.options.algorithm ?? defaultAlgorithm(this.map);
  }

  /** Brings the map up to date, and with it the links that this agent can take. It may throw at a checkpoint. */
  links(meter: Meter): LinkNetwork {
    this.keeper.update(meter);
    if (this.network?.version !== this.map.version) this.network = new LinkNetwork(this.keeper, meter);
    return this.network;
  }

  /** The preparation for as long as it may be of use, edits or not. */
  get lastPreparation(): Preparation | undefined {
    return this.kept?.followEdits() ? this.kept : (this.kept = undefined);
  }

  /** Nothing after the first edit. */
  get preparation(): Preparation | undefined {
    return this.lastPreparation?.isUnedited ? this.kept : undefined;
  }

  set preparation(preparation: Preparation | undefined) {
    this.kept = preparation;
  }

  private addEngine(algorithm: PathAlgorithm): void {
    this.engines.set(algorithm, { algorithm, solver: algorithm.solver(this.map) });
    this.keeper.charge(Infinity);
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
