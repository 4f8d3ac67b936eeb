/**
 * Grids, planners and algorithms. It runs anywhere, and imports nothing.
 *
 * @module anyangle
 */
export { type AStarOptions, aStar, dijkstra, smoothedAStar } from './algorithms/a-star.ts';
export { acceleratedAStar } from './algorithms/accelerated-a-star.ts';
export type { PathAlgorithm, Supports } from './algorithms/algorithm.ts';
export { anya } from './algorithms/anya.ts';
export { apThetaStar } from './algorithms/ap-theta-star.ts';
export { breadthFirst } from './algorithms/breadth-first.ts';
export { fieldDStar } from './algorithms/field-d-star/index.ts';
export { type AlgorithmName, algorithms } from './algorithms/index.ts';
export { jumpPoint } from './algorithms/jump-point.ts';
export { lazyThetaStar, type LazyThetaStarOptions } from './algorithms/lazy-theta-star.ts';
export type { NeighborOptions, OrderOptions } from './algorithms/options.ts';
export { type AlgorithmDefinition, defineAlgorithm, type VertexSearch } from './algorithms/plug-in.ts';
export { portalGraph } from './algorithms/portal-graph/index.ts';
export { strictThetaStar, type StrictThetaStarOptions } from './algorithms/strict-theta-star.ts';
export { thetaStar, type ThetaStarOptions } from './algorithms/theta-star/index.ts';
export { visibilityGraph } from './algorithms/visibility-graph/index.ts';
export type { Rule } from './geometry/free-space.ts';
export type { Margin } from './geometry/wall-margin.ts';
export type { Frame } from './grid/frame.ts';
export type { ViewFunction } from './grid/follower.ts';
export { Grid, type GridView, type ReframeOptions } from './grid/grid.ts';
export type { Link, LinkData, LinkOptions } from './grid/link.ts';
export type { Cell, Point } from './grid/point.ts';
export type { Shape } from './grid/shape.ts';
export type { Zone, ZoneOptions } from './grid/zones.ts';
export type { PlannerOptions } from './planner/state.ts';
export { costMatrix } from './planner/cost-matrix.ts';
export type { Field, FieldOptions } from './planner/field.ts';
export { PathQueue, type QueueOptions, type Signal } from './planner/path-queue.ts';
export { Planner } from './planner/planner.ts';
export type { PrepareOptions } from './planner/prepare.ts';
export type { Goal, QueryOptions } from './planner/query.ts';
export type { ConnectedOptions, NearestPointOptions } from './planner/questions.ts';
export type { Hit } from './planner/raycast.ts';
export { resample } from './routes/resample.ts';
export { restOf, type Whereabouts } from './routes/rest-of.ts';
export type { NoPathReason, Route, Stats } from './planner/route.ts';
export { loadPlanner, savePlanner } from './planner/saved.ts';
export type { Search } from './planner/search.ts';
export { smooth, type SmoothOptions, type SmoothRoute } from './routes/smooth/index.ts';
export type { Budget } from './search/budget.ts';
export type { TieBreak } from './search/frontier.ts';
export type { Step } from './search/step.ts';
