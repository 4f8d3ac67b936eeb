import { STEP_X, STEP_Y } from '../geometry/lattice.ts';
import { bestFirst, EXHAUSTED, type SearchContext } from '../search/best-first.ts';
import type { Task } from '../search/budget.ts';
import { type Frontier, TIE } from '../search/frontier.ts';
import { type Airspace, areClose, isCentre } from './airspace.ts';
import { GOAL, type Nodes, START } from './nodes.ts';
import { Region } from './region.ts';
import { norm3, type Point3, type Voxels } from './voxels.ts';

export type VoxelAlgorithm = 'lazy-theta' | 'theta' | 'astar';

/** The path, or `'unreachable'`, or `'in-doubt'` if none was found but an edit may have opened one. */
export type Outcome = Point3[] | 'unreachable' | 'in-doubt';

/**
 * The 26 steps.
 * The level ones come first and in the order of 2D, so that a single layer breaks its ties the same way.
 */
const STEPS = [0, 1, -1].flatMap((dz) => [
  ...STEP_X.slice(0, 8).map((dx, step) => [dx, STEP_Y[step], dz]),
  ...(dz === 0 ? [] : [[0, 0, dz]]),
]);
const DX = Int32Array.from(STEPS, (step) => step[0]);
const DY = Int32Array.from(STEPS, (step) => step[1]);
const DZ = Int32Array.from(STEPS, (step) => step[2]);
const LENGTHS = Float64Array.from(STEPS, ([dx, dy, dz]) => norm3(dx, dy, dz));
/** A step needs every voxel of its bounding box. These are their bits in `Voxels.around`. */
const BOXES = Int32Array.from(STEPS, ([dx, dy, dz]) =>
  [0, 1, 2, 3, 4, 5, 6, 7].reduce(
    (box, corner) => box | (1 << (13 + (corner & 1 ? dx : 0) + (corner & 2 ? 3 * dy : 0) + (corner & 4 ? 9 * dz : 0))),
    0,
  ),
);
/** The grid distance of a last leg to a point between centres exceeds its length by less than this. */
const LAST_LEG_EXCESS = 0.2;
/** A search that ends within this many expansions needs no flood. */
const FLOODS_AFTER = 128;
/**
 * At first the flood spreads from one run for each expansion.
 * That rises by one each time this many expansions have passed.
 */
const RAMP = 4096;
/** The most runs for each expansion. This many take about as long as one expansion. */
const MOST_RUNS = 16;
const SQRT3 = Math.sqrt(3);

/** One search between voxel centres: A*, Theta* or Lazy Theta*. Coordinates are in voxels. */
export class VoxelSearch {
  private readonly space: Airspace;
  private readonly voxels: Voxels;
  private readonly nodes: Nodes;
  private readonly frontier: Frontier;
  private readonly algorithm: VoxelAlgorithm;
  private readonly weight: number;
  private readonly context: SearchContext;
  private readonly start: Point3;
  private readonly goal: Point3;
  private readonly root: number;
  private readonly end: number;
  /** The centres that START and GOAL are joined to. */
  private readonly startLinks: number[];
  private readonly goalLinks: number[];
  /** The neighbours of the node in hand. */
  private readonly near = new Int32Array(32);
  /** Four numbers for each of those neighbours: its x, y and z, and the length of the step to it. */
  private readonly nearPoints = new Float64Array(4 * 32);

  constructor(
    space: Airspace,
    nodes: Nodes,
    algorithm: VoxelAlgorithm,
    weight: number,
    start: Point3,
    goal: Point3,
    context: SearchContext,
  ) {
    this.space = space;
    this.voxels = space.centres;
    this.nodes = nodes;
    this.frontier = nodes.frontier;
    this.algorithm = algorithm;
    this.weight = weight;
    this.context = context;
    this.start = start;
    this.goal = goal;
    nodes.clear();
    this.frontier.reset(algorithm === 'astar' ? 'larger-g' : 'smaller-g');
    this.root = isCentre(start) ? nodes.at(start.x | 0, start.y | 0, start.z | 0) : START;
    this.end = isCentre(goal) ? nodes.at(goal.x | 0, goal.y | 0, goal.z | 0) : GOAL;
    this.startLinks = this.root === START ? this.nodesNear(start) : [];
    this.goalLinks = this.end === GOAL ? this.nodesNear(goal) : [];
    const areBothOffCentre = this.root === START && this.end === GOAL;
    if (areBothOffCentre && areClose(start, goal) && space.links(start, goal)) {
      this.startLinks.push(GOAL);
      this.goalLinks.push(START);
    }
  }

  /**
   * Beside a long search, a flood spreads from the goal. If it runs dry before it reaches the start, there is no path.
   * So the time to find that out is in proportion to the smaller of the start's and the goal's regions.
   */
  *run(): Task<Outcome> {
    const { frontier, context, space, start, goal } = this;
    const { version } = space.walls;
    let flood: Region | undefined;
    let expansions = 0;
    let isConnected = false;
    const isCutOff = (): boolean => {
      flood ??= new Region(space, goal, version);
      for (let runs = Math.min(MOST_RUNS, 1 + expansions / RAMP); runs >= 1; runs--) flood.spread();
      if (flood.isComplete || expansions % FLOODS_AFTER === 0) isConnected = flood.holdsAny(space.centresNear(start));
      return flood.isComplete && !isConnected;
    };
    const visit = (node: number): boolean => {
      if (this.algorithm === 'lazy-theta' && !this.settle(node)) return false;
      if (node === this.end) return true;
      this.expand(node);
      return ++expansions > FLOODS_AFTER && !isConnected && isCutOff();
    };
    frontier.open(this.root, this.root, 0, 0);
    const last = yield* bestFirst(frontier, visit, context);
    if (last !== EXHAUSTED && last === this.end) return frontier.chain(last).map((node) => this.point(node));
    if (version === space.walls.version) return 'unreachable';

    // The grid was edited meanwhile. A flood of the end that seemed sealed in can keep up with further edits.
    yield* space.update(context);
    const [open, sealed] = last === EXHAUSTED ? [goal, start] : [start, goal];
    if (!space.fits(sealed)) return 'in-doubt';
    const areJoinedDirectly = areClose(start, goal) && space.fits(open) && space.links(start, goal);
    if (areJoinedDirectly) return 'in-doubt';
    const region = new Region(space, sealed, space.walls.version);
    return (yield* region.complete(context)) && !region.holdsAny(space.centresNear(open)) ? 'unreachable' : 'in-doubt';
  }

  private expand(node: number): void {
    const { frontier, near, nearPoints, algorithm } = this;
    const count = this.neighbors(node, false);
    const parent = frontier.parent[node];
    const from = this.point(parent);
    const stepsOnly = algorithm === 'astar' || parent === node;
    if (algorithm === 'theta' && !stepsOnly) this.context.sightChecks += count;
    for (let index = 0; index < count; index++) {
      const neighbor = near[index];
      const x = nearPoints[4 * index];
      const y = nearPoints[4 * index + 1];
      const z = nearPoints[4 * index + 2];
      const known = frontier.costTo(neighbor) - TIE;
      // As in the Theta* paper, path 1 goes through this node, and path 2 comes straight from its parent.
      const path1 = frontier.g[node] + nearPoints[4 * index + 3];
      const path2 = stepsOnly ? path1 : frontier.g[parent] + norm3(x - from.x, y - from.y, z - from.z);
      if (path2 >= known) continue;
      let straight = !stepsOnly;
      if (straight && algorithm === 'theta') {
        // If this parent was tried before and saw the neighbour, path 2 would be no improvement now.
        // So it did not see it, and the test need not be repeated.
        const { tried } = this.nodes;
        straight =
          tried[neighbor] !== frontier.stamp(parent) && this.space.sees(this.voxels, from.x, from.y, from.z, x, y, z);
        tried[neighbor] = frontier.stamp(parent);
      }
      if (straight || path1 < known)
        frontier.open(neighbor, straight ? parent : node, straight ? path2 : path1, this.estimate(x, y, z));
    }
  }

  /** Lazy Theta*'s one sight check. A node that fails it takes the best closed neighbour for its parent. */
  private settle(node: number): boolean {
    const { frontier, near, nearPoints } = this;
    if (frontier.parent[node] === node) return true;
    const from = this.point(frontier.parent[node]);
    const to = this.point(node);
    this.context.sightChecks++;
    if (this.space.sees(this.voxels, from.x, from.y, from.z, to.x, to.y, to.z)) return true;
    const count = this.neighbors(node, true);
    frontier.g[node] = Infinity;
    for (let index = 0; index < count; index++) {
      const g = frontier.g[near[index]] + nearPoints[4 * index + 3];
      if (g >= frontier.g[node] - TIE) continue;
      frontier.g[node] = g;
      frontier.parent[node] = near[index];
    }
    // Only an edit during the search can leave a node with no way back.
    return frontier.g[node] < Infinity;
  }

  /** Lists the visible neighbours that are closed, or those that are not. */
  private neighbors(node: number, closed: boolean): number {
    const { nodes, frontier } = this;
    let count = 0;
    if (node > GOAL) {
      const col = nodes.col(node);
      const row = nodes.row(node);
      const layer = nodes.layer(node);
      const walls = this.voxels.around(col, row, layer);
      for (let step = 0; step < 26; step++) {
        if (walls & BOXES[step]) continue;
        const neighbor = nodes.at(col + DX[step], row + DY[step], layer + DZ[step]);
        if (frontier.isClosed(neighbor) === closed)
          this.list(
            count++,
            neighbor,
            col + DX[step] + 0.5,
            row + DY[step] + 0.5,
            layer + DZ[step] + 0.5,
            LENGTHS[step],
          );
      }
    }
    if (this.root !== START && this.end !== GOAL) return count;
    let links: number[] = [];
    if (node === START) links = this.startLinks;
    else if (node === GOAL) links = this.goalLinks;
    if (node > GOAL && this.goalLinks.includes(node)) links.push(GOAL);
    if (node > GOAL && this.startLinks.includes(node)) links.push(START);
    for (const other of links) {
      const a = this.point(node);
      const b = this.point(other);
      if (frontier.isClosed(other) === closed)
        this.list(count++, other, b.x, b.y, b.z, norm3(b.x - a.x, b.y - a.y, b.z - a.z));
    }
    return count;
  }

  private list(index: number, node: number, x: number, y: number, z: number, length: number): void {
    this.near[index] = node;
    this.nearPoints[4 * index] = x;
    this.nearPoints[4 * index + 1] = y;
    this.nearPoints[4 * index + 2] = z;
    this.nearPoints[4 * index + 3] = length;
  }

  /** The straight distance, or for A* the length of the best grid path through empty space. */
  private estimate(x: number, y: number, z: number): number {
    const dx = Math.abs(x - this.goal.x);
    const dy = Math.abs(y - this.goal.y);
    const dz = Math.abs(z - this.goal.z);
    if (this.algorithm !== 'astar') return this.weight * norm3(dx, dy, dz);
    const most = Math.max(dx, dy, dz);
    const least = Math.min(dx, dy, dz);
    const length = most + (Math.SQRT2 - 1) * (dx + dy + dz - most - least) + (SQRT3 - Math.SQRT2) * least;
    return this.weight * (this.end === GOAL ? Math.max(0, length - LAST_LEG_EXCESS) : length);
  }

  private point(node: number): Point3 {
    const { nodes } = this;
    if (node <= GOAL) return node === START ? this.start : this.goal;
    return { x: nodes.col(node) + 0.5, y: nodes.row(node) + 0.5, z: nodes.layer(node) + 0.5 };
  }

  private nodesNear(point: Point3): number[] {
    return this.space.centresNear(point).map(({ x, y, z }) => this.nodes.at(x | 0, y | 0, z | 0));
  }
}
