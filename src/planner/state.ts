import type { Index, IndexData, PathAlgorithm, Router, Supports } from '../algorithms/algorithm.ts';
import { FEATURES } from '../algorithms/algorithm.ts';
import { defaultAlgorithm } from '../algorithms/default.ts';
import { Links } from '../algorithms/links/links.ts';
import { routerOf } from '../algorithms/on-foot.ts';
import type { AgentMap } from '../geometry/agent-map.ts';
import type { Rule } from '../geometry/free-space.ts';
import type { Margin } from '../geometry/wall-margin.ts';
import { checkAtLeast, checkChoice, checkOptions, checkPositive, refuse } from '../grid/check.ts';
import type { Grid } from '../grid/grid.ts';
import { STATE } from '../grid/state.ts';
import type { Meter } from '../search/budget.ts';
import { MapKeeper } from '../search/map-keeper.ts';

export interface PlannerOptions {
  /**
   * By default each query uses the visibility graph, or the portal graph if costs differ.
   * Under the rule `'centers'`, the default is Theta*.
   */
  algorithm?: PathAlgorithm;
  /** Default `'touch'`. */
  rule?: Rule;
  /** The agent is a disc of this radius, in world units. It needs the default rule. Default 0. */
  radius?: number;
  margin?: Margin;
}

/** A planner, as its searches and fields see it. They ask it for the state each time, since `reframe` replaces that. */
export interface StateHolder {
  readonly [STATE]: PlannerState;
}

/** An algorithm, and its router for one map. */
export interface Engine {
  readonly algorithm: PathAlgorithm;
  readonly router: Router;
}

/** What `prepare()` has made, and for which version of the grid. `index` is `undefined` if none fitted. */
export interface Preparation {
  readonly data: IndexData;
  readonly index: Index | undefined;
  readonly version: number;
}

/**
 * What a planner's queries share: its checked options, its map, its engines and its index.
 * It serves one frame of the grid, and is replaced after a `reframe`.
 */
export class PlannerState {
  readonly grid: Grid;
  readonly options: PlannerOptions;
  readonly keeper: MapKeeper;
  readonly map: AgentMap;
  /** It stays after edits, since its index may still be of use. */
  lastPreparation: Preparation | undefined;
  private readonly engines = new Map<PathAlgorithm, Engine>();
  private keptLinks: Links | undefined;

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
    this.keeper = new MapKeeper(grid[STATE], { rule, radius: radius / cellSize, margin: marginInCells });
    this.map = this.keeper.map;
    if (algorithm) this.addEngine(algorithm);
  }

  /** False once the grid has been reframed. */
  get isCurrent(): boolean {
    return this.map.cells === this.grid[STATE].stored;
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
    if (this.map.cells.lanes) this.require('lanes');
    if (this.map.terrain) this.require('costs');
    const { algorithm } = this;
    const engine = this.engines.get(algorithm);
    if (engine) return engine;
    // A new solver may add layers, which then need their first repair.
    this.addEngine(algorithm);
    return this.engine(meter);
  }

  /** The algorithm to use. The default one is chosen for the map as it was last brought up to date. */
  get algorithm(): PathAlgorithm {
    return this.options.algorithm ?? defaultAlgorithm(this.map);
  }

  /** The links that this agent can take. The map must be up to date. It may throw at a checkpoint. */
  links(meter: Meter): Links {
    const { map, keeper } = this;
    if (this.keptLinks?.version !== map.version) this.keptLinks = new Links(map, keeper.regions);
    return this.keptLinks.place(meter, map.rule !== 'centers' && this.algorithm.paths !== 'grid');
  }

  /** Call this when the index changes. The walks that are kept with the links depend on it. */
  forgetLinks(): void {
    this.keptLinks = undefined;
  }

  /** The index, after telling it how the grid has changed. It may throw at a checkpoint. */
  index(meter: Meter): Index | undefined {
    this.lastPreparation?.index?.changes.follow(meter);
    return this.lastPreparation?.index;
  }

  /** `lastPreparation`, or nothing if the grid has been edited since. */
  get preparation(): Preparation | undefined {
    return this.lastPreparation?.version === this.grid[STATE].cells.log.version ? this.lastPreparation : undefined;
  }

  private addEngine(algorithm: PathAlgorithm): void {
    const made = algorithm.solver(this.map);
    this.engines.set(algorithm, { algorithm, router: 'route' in made ? made : routerOf(this.map, made, algorithm) });
    this.keeper.charge(Infinity);
  }
}

export function checkMargin(margin: Margin): Margin {
  checkOptions('margin', margin, ['distance', 'cost']);
  if (margin.cost > 1e100) refuse('margin.cost', 'at most 1e100', margin.cost);
  return {
    distance: checkPositive('margin.distance', margin.distance),
    cost: checkAtLeast('margin.cost', margin.cost, 1),
  };
}
