import { checkArray, checkAtLeast, checkChoice, checkLimit, checkOptions, refuse } from '../grid/check.ts';
import { readNearest } from '../planner/query.ts';
import { noPath, type NoPathReason, type Route, statsOf } from '../planner/route.ts';
import { type Search, SlicedSearch } from '../planner/search.ts';
import { acrossEdits, type Verdict, type Versioned } from '../search/across-edits.ts';
import { SearchContext } from '../search/best-first.ts';
import { runToEnd, type Task } from '../search/budget.ts';
import { ScratchPool } from '../search/scratch-pool.ts';
import { Airspace } from './airspace.ts';
import { canHop, nearestCentre } from './nearest.ts';
import { Nodes } from './nodes.ts';
import { Region } from './region.ts';
import { type Outcome, type VoxelAlgorithm, VoxelSearch } from './search.ts';
import { checkPoint3, VoxelGrid } from './voxel-grid.ts';
import { distance3, norm3, type Point3 } from './voxels.ts';

export interface VoxelPlannerOptions {
  /** Default `'lazy-theta'`. */
  algorithm?: VoxelAlgorithm;
  /**
   * The factor on the search's estimate of the distance that is left.
   * For `'lazy-theta'` and `'theta'` the default is 1.1. That is many times faster than 1, for barely longer paths.
   * For `'astar'` the default is 1.
   */
  heuristicWeight?: number;
  /** The agent is a sphere of this radius, in world units. Default 0. */
  radius?: number;
}

export interface VoxelQueryOptions {
  /** If there is no path, go to the reachable centre nearest the goal. With a number, only if it is that close. */
  nearest?: boolean | number;
  /** If the start is illegal, begin at the nearest legal centre, up to this far away. The hop never enters a wall. */
  escape?: number;
}

/**
 * `start` and `goal` are as the caller gave them.
 * `from` and `to` are the same points in voxels, as are the distances.
 */
interface Query {
  readonly start: Point3;
  readonly goal: Point3;
  readonly from: Point3;
  readonly to: Point3;
  readonly nearest: number;
  readonly escape: number;
  readonly context: SearchContext;
}

/** A path, or the reason why there is none. */
interface Answer extends Versioned {
  readonly outcome: Point3[] | NoPathReason | 'in-doubt';
  readonly isPartial?: boolean;
  /** False if edits may have changed the outcome, or moved the path's ends. */
  readonly isStable: boolean;
}

export type VoxelRoute = Route<Point3>;

export const VOXEL_ALGORITHMS: readonly VoxelAlgorithm[] = ['lazy-theta', 'theta', 'astar'];

/** Plans paths that turn at voxel centres and touch no wall, not even at an edge or a corner. */
export class VoxelPlanner {
  readonly grid: VoxelGrid;
  private readonly algorithm: VoxelAlgorithm;
  private readonly weight: number;
  private readonly space: Airspace;
  private readonly pool: ScratchPool<Nodes>;

  constructor(grid: VoxelGrid, options: VoxelPlannerOptions = {}) {
    if (!(grid instanceof VoxelGrid)) refuse('grid', 'a VoxelGrid', grid);
    checkOptions('VoxelPlanner', options, ['algorithm', 'heuristicWeight', 'radius']);
    const { algorithm = 'lazy-theta', heuristicWeight = algorithm === 'astar' ? 1 : 1.1 } = options;
    this.grid = grid;
    this.algorithm = checkChoice('algorithm', algorithm, VOXEL_ALGORITHMS);
    this.weight = checkAtLeast('heuristicWeight', heuristicWeight, 0);
    this.space = new Airspace(grid.voxels, checkAtLeast('radius', options.radius ?? 0, 0) / grid.cellSize);
    this.pool = new ScratchPool(() => new Nodes(grid.voxels));
  }

  /** The path from `start` to `goal`, or the reason why there is none. */
  findPath(start: Point3, goal: Point3, options: VoxelQueryOptions = {}): VoxelRoute {
    return runToEnd(this.plan(this.readQuery(start, goal, options)));
  }

  /** `findPath` in slices. It carries on across edits, and starts again if its answer no longer holds. */
  search(start: Point3, goal: Point3, options: VoxelQueryOptions = {}): Search<VoxelRoute> {
    const query = this.readQuery(start, goal, options);
    return new SlicedSearch(this.plan(query), query.context, distance3(query.from, query.to), () => true);
  }

  /** Can this agent fly the path in the volume as it is now? */
  isClear(path: readonly Point3[]): boolean {
    checkArray('path', path, 'an array of points, such as route.path');
    const points = Array.from(path, (point, index) => this.grid.toVoxels(checkPoint3(`path[${index}]`, point)));
    return (
      points.every((point) => !this.faultOf('goal', point)) &&
      points.slice(1).every((to, leg) => this.space.canFly(points[leg], to))
    );
  }

  private readQuery(given: Point3, wanted: Point3, options: VoxelQueryOptions): Query {
    checkOptions('A 3D query', options, ['nearest', 'escape']);
    const { grid } = this;
    const start = checkPoint3('start', given);
    const goal = checkPoint3('goal', wanted);
    const nearest = readNearest(options.nearest) / grid.cellSize;
    const escape = checkLimit('escape', options.escape ?? 0) / grid.cellSize;
    return {
      start,
      goal,
      from: grid.toVoxels(start),
      to: grid.toVoxels(goal),
      nearest,
      escape,
      context: new SearchContext(),
    };
  }

  private *plan(query: Query): Task<VoxelRoute> {
    const { outcome, isPartial } = yield* acrossEdits(this.grid.voxels, query.context, {
      search: () => this.attempt(query),
      review: (answer) => this.review(query, answer),
    });
    if (Array.isArray(outcome)) return this.routeAlong(outcome, query, isPartial === true);
    return noPath(outcome as NoPathReason, this.algorithm, query.context);
  }

  private *attempt({ from, to, nearest, escape, context }: Query): Task<Answer> {
    const { space } = this;
    yield* space.update(context);
    const { version } = space.walls;
    const startFault = this.faultOf('start', from);
    const accept = (centre: Point3): boolean => canHop(space.walls, from, centre);
    const start = startFault
      ? escape > 0 && (yield* nearestCentre(space.centres, from, escape, context, accept))
      : from;
    if (!start) return { version, outcome: startFault as NoPathReason, isStable: false };

    const goalFault = this.faultOf('goal', to);
    const outcome = goalFault ?? (yield* this.solve(start, to, context));
    if (Array.isArray(outcome) || outcome === 'in-doubt' || nearest === 0)
      return { version, outcome, isStable: !startFault && !goalFault };

    // The free centre nearest to the goal can usually be reached.
    // Trying it first saves flooding the start's whole region.
    const guess = goalFault && (yield* nearestCentre(space.centres, to, nearest, context));
    let path = guess ? yield* this.solve(start, guess, context) : 'unreachable';
    if (path === 'unreachable' && (guess || !goalFault)) {
      const region = new Region(space, start, space.walls.version);
      const end = (yield* region.complete(context)) ? (region.nearestTo(to) ?? start) : undefined;
      if (!end || distance3(end, to) <= nearest) path = end ? yield* this.solve(start, end, context) : 'in-doubt';
    }
    return { version, outcome: path === 'unreachable' ? outcome : path, isPartial: true, isStable: false };
  }

  private *review({ from, to, context }: Query, { outcome, isStable }: Answer): Task<Verdict> {
    yield* this.space.update(context);
    if (Array.isArray(outcome) ? !this.space.isClear(outcome) : outcome === 'in-doubt') return 'broken';
    // A search says itself whether "unreachable" still holds, but not whether its ends are still free.
    return isStable && this.space.fits(from) && this.space.fits(to) ? 'holds' : 'in-doubt';
  }

  private *solve(from: Point3, to: Point3, context: SearchContext): Task<Outcome> {
    const nodes = this.pool.take();
    try {
      return yield* new VoxelSearch(this.space, nodes, this.algorithm, this.weight, from, to, context).run();
    } finally {
      this.pool.giveBack(nodes);
    }
  }

  private faultOf(end: 'start' | 'goal', point: Point3): NoPathReason | undefined {
    const { width, height, depth } = this.grid;
    if (Math.min(point.x, point.y, point.z, width - point.x, height - point.y, depth - point.z) < 0)
      return `${end}-outside`;
    return this.space.fits(point) ? undefined : `${end}-blocked`;
  }

  /** The route in world units. Where it can, it begins and ends at exactly the points that the caller gave. */
  private routeAlong(points: Point3[], { start, goal, from, context }: Query, isPartial: boolean): VoxelRoute {
    const { grid } = this;
    const turns = points.slice(1, -1).filter((point, index) => isTurn(points[index], point, points[index + 2]));
    const first = distance3(points[0], from) === 0 ? start : grid.toWorld(points[0]);
    const end = points[points.length - 1];
    let last = goal;
    if (isPartial) last = distance3(end, points[0]) === 0 ? first : grid.toWorld(end);
    const path = distance3(first, last) === 0 ? [first] : [first, ...turns.map((point) => grid.toWorld(point)), last];
    const length = path.reduce((sum, point, index) => sum + distance3(path[index - 1] ?? point, point), 0);
    return {
      status: isPartial ? 'partial' : 'found',
      goalIndex: 0,
      path,
      length,
      cost: length,
      turns: turns.length,
      links: [],
      algorithm: this.algorithm,
      stats: statsOf(context),
    };
  }
}

function isTurn(a: Point3, b: Point3, c: Point3): boolean {
  const ux = b.x - a.x;
  const uy = b.y - a.y;
  const uz = b.z - a.z;
  const vx = c.x - a.x;
  const vy = c.y - a.y;
  const vz = c.z - a.z;
  return norm3(uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx) > 1e-12 * norm3(vx, vy, vz);
}
