import { checkAtLeast, checkChoice, checkOptions, refuse } from '../grid/check.ts';
import { noPath, type NoPathReason, type Route, statsOf } from '../planner/route.ts';
import { type Search, SlicedSearch } from '../planner/search.ts';
import { acrossEdits, type Versioned } from '../search/across-edits.ts';
import { SearchContext } from '../search/best-first.ts';
import { answered, runToEnd, type Task } from '../search/budget.ts';
import { ScratchPool } from '../search/scratch-pool.ts';
import { Nodes } from './nodes.ts';
import { type Outcome, type VoxelAlgorithm, VoxelSearch } from './search.ts';
import { isFree, sees } from './sight.ts';
import { checkPoint3, VoxelGrid } from './voxel-grid.ts';
import { distance3, norm3, type Point3 } from './voxels.ts';

export interface VoxelPlannerOptions {
  /** Default `'lazy-theta'`. */
  algorithm?: VoxelAlgorithm;
  /** Default 1.1 for the Theta* pair, which is many times faster than 1 and barely longer, and 1 for A*. */
  heuristicWeight?: number;
}

export type VoxelRoute = Route<Point3>;

export const VOXEL_ALGORITHMS: readonly VoxelAlgorithm[] = ['lazy-theta', 'theta', 'astar'];

/** Plans paths that turn at voxel centres and touch no wall, not even at an edge or a corner. */
export class VoxelPlanner {
  readonly grid: VoxelGrid;
  private readonly algorithm: VoxelAlgorithm;
  private readonly weight: number;
  private readonly pool: ScratchPool<Nodes>;

  constructor(grid: VoxelGrid, options: VoxelPlannerOptions = {}) {
    if (!(grid instanceof VoxelGrid)) refuse('grid', 'a VoxelGrid', grid);
    checkOptions('VoxelPlanner', options, ['algorithm', 'heuristicWeight']);
    const { algorithm = 'lazy-theta', heuristicWeight = algorithm === 'astar' ? 1 : 1.1 } = options;
    this.grid = grid;
    this.algorithm = checkChoice('algorithm', algorithm, VOXEL_ALGORITHMS);
    this.weight = checkAtLeast('heuristicWeight', heuristicWeight, 0);
    this.pool = new ScratchPool(() => new Nodes(grid.voxels));
  }

  /** There are no query options in 3D. */
  findPath(start: Point3, goal: Point3, options: Record<string, never> = {}): VoxelRoute {
    return runToEnd(this.plan(...readQuery(start, goal, options), new SearchContext()));
  }

  /** `findPath` in slices. It carries on across edits, and starts again if its answer no longer holds. */
  search(start: Point3, goal: Point3, options: Record<string, never> = {}): Search<VoxelRoute> {
    const context = new SearchContext();
    const ends = readQuery(start, goal, options);
    return new SlicedSearch(this.plan(...ends, context), context, distance3(...ends) / this.grid.cellSize, () => true);
  }

  private *plan(start: Point3, goal: Point3, context: SearchContext): Task<VoxelRoute> {
    const { grid } = this;
    const [from, to] = [grid.toVoxels(start), grid.toVoxels(goal)];
    // A search says itself whether "unreachable" still holds after the edits.
    const holds = (outcome: Outcome): boolean =>
      outcome === 'unreachable' || (Array.isArray(outcome) && this.isClear(outcome));
    const { outcome } = yield* acrossEdits(grid.voxels, context, {
      search: () => this.solve(from, to, context),
      review: (answer) => answered(holds(answer.outcome) ? 'holds' : 'broken'),
    });
    if (Array.isArray(outcome)) return this.routeAlong(outcome, start, goal, context);
    return noPath(this.faultOf('start', from) ?? this.faultOf('goal', to) ?? 'unreachable', this.algorithm, context);
  }

  private *solve(from: Point3, to: Point3, context: SearchContext): Task<Versioned & { outcome: Outcome }> {
    const { voxels } = this.grid;
    const { version } = voxels;
    if (this.faultOf('start', from) ?? this.faultOf('goal', to)) return { version, outcome: 'unreachable' };
    const nodes = this.pool.take();
    try {
      const outcome = yield* new VoxelSearch(voxels, nodes, this.algorithm, this.weight, from, to, context).run();
      return { version, outcome };
    } finally {
      this.pool.giveBack(nodes);
    }
  }

  private faultOf(end: 'start' | 'goal', point: Point3): NoPathReason | undefined {
    const { width, height, depth, voxels } = this.grid;
    if (Math.min(point.x, point.y, point.z, width - point.x, height - point.y, depth - point.z) < 0)
      return `${end}-outside`;
    return isFree(voxels, point) ? undefined : `${end}-blocked`;
  }

  private isClear(points: Point3[]): boolean {
    const { voxels } = this.grid;
    return points.every((b, index) => {
      const a = points[index - 1] ?? b;
      return isFree(voxels, b) && sees(voxels, a.x, a.y, a.z, b.x, b.y, b.z);
    });
  }

  private routeAlong(points: Point3[], start: Point3, goal: Point3, context: SearchContext): VoxelRoute {
    const turns = points.slice(1, -1).filter((point, index) => isTurn(points[index], point, points[index + 2]));
    const path =
      distance3(start, goal) === 0 ? [start] : [start, ...turns.map((point) => this.grid.toWorld(point)), goal];
    const length = path.reduce((sum, point, index) => sum + distance3(path[index - 1] ?? point, point), 0);
    return {
      status: 'found',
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

function readQuery(start: Point3, goal: Point3, options: object): [Point3, Point3] {
  checkOptions('A 3D query', options, []);
  return [checkPoint3('start', start), checkPoint3('goal', goal)];
}

function isTurn(a: Point3, b: Point3, c: Point3): boolean {
  const [ux, uy, uz, vx, vy, vz] = [b.x - a.x, b.y - a.y, b.z - a.z, c.x - a.x, c.y - a.y, c.z - a.z];
  return norm3(uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx) > 1e-12 * norm3(vx, vy, vz);
}
