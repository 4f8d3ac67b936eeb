// Anya: Harabor, Grastien, Öz and Aksakalli, "Optimal Any-Angle Pathfinding in Practice", JAIR 56 (2016).
//
// A search node is an interval of a grid row together with a root, the last turning point of the path. The
// invariant: the root sees every point of the interval, so the node stands for a whole cone of straight paths.
//
//              root
//              /  \                Expanding a node projects its interval onto the next row, where walls clip
//             /    \               or split it. Those are the paper's observable successors.
//      ------[======c#######
//           /        \  .  .       Where the cone passes a corner c, the shadow behind c can be reached only by
//      ----[==========]-------     turning there. So c becomes a root, of the non-observable successors.
//
// A node's f is its root's g, plus the shortest way from the root through the interval to the goal.
import { cornerLine, cornerX, wallSideX, wallSideY } from '../geometry/corner-keys.ts';
import { closedPinch, type Entry, EPSILON } from '../geometry/free-space.ts';
import { LEFT, RIGHT } from '../geometry/runs.ts';
import { SteppedScan } from '../geometry/stepped-scan.ts';
import { sees } from '../geometry/sight.ts';
import type { AgentMap } from '../geometry/agent-map.ts';
import { checkOptions } from '../grid/check.ts';
import { withRoom } from '../grid/layer.ts';
import { clamp, norm, type Point } from '../grid/point.ts';
import { bestFirst, EXHAUSTED, type SearchContext } from '../search/best-first.ts';
import { Frontier, TIE } from '../search/frontier.ts';
import { ScratchPool } from '../search/scratch-pool.ts';
import { type PathAlgorithm, supporting } from './algorithm.ts';

/**
 * The true shortest path with nothing cached.
 * It searches over intervals of grid rows, each seen from one turning point.
 */
export function anya(options: Record<string, never> = {}): PathAlgorithm {
  checkOptions('anya', options, []);
  return {
    name: 'anya',
    options: {},
    supports: supporting(),
    paths: 'shortest',
    solver(map) {
      const scan = new SteppedScan(map.useRuns());
      const pool = new ScratchPool(() => new AnyaSearch(map, scan));
      return {
        *solve(start, { entries: [goal] }, context) {
          const search = pool.take();
          try {
            search.begin(start, goal, context);
            const end = yield* bestFirst(search.frontier, (node) => search.visit(node), context);
            return end === EXHAUSTED
              ? undefined
              : { points: search.frontier.chain(end).map((node) => search.point(node)), goal };
          } finally {
            pool.giveBack(search);
          }
        },
      };
    },
  };
}

// The first two nodes of every search.
const START = 0;
const GOAL = 1;

/** The numbers in a node. A node is a root or a cone. A cone's parent is its root, and its g is the root's. */
const SIZE = 5;
/** The first field of every node: 0 for a root, -1 for a cone that goes up, and 1 for a cone that goes down. */
const DIRECTION = 0;

// The other fields of a root.
const X = 1;
const Y = 2;
/** The key of the corner that the root lies on. */
const CORNER = 3;

// The other fields of a cone.
/** The slope of its left side, in x per row. */
const LOW = 1;
/** The slope of its right side. */
const HIGH = 2;
/** The band that it is about to cross. */
const BAND = 3;
/** The run of that band that it enters. The cone's interval lies on that run's near edge. */
const RUN = 4;

class AnyaSearch {
  readonly frontier = new Frontier(256);
  private readonly map: AgentMap;
  private readonly scan: SteppedScan;
  private nodes = new Float64Array(256 * SIZE);
  private count = 0;
  /** The node of each corner that has been a root. Its g is what root pruning compares with. */
  private readonly roots = new Map<number, number>();
  private goal: Point = { x: 0, y: 0 };
  private context!: SearchContext;
  private version = 0;

  constructor(map: AgentMap, scan: SteppedScan) {
    this.map = map;
    this.scan = scan;
  }

  begin(start: Entry, goal: Entry, context: SearchContext): void {
    this.frontier.reset('larger-g');
    this.roots.clear();
    this.count = 0;
    this.goal = { x: goal.x, y: goal.y };
    this.context = context;
    this.version = this.map.version;
    this.addNode(0, start.x, start.y, 0, 0);
    this.addNode(0, goal.x, goal.y, 0, 0);
    this.frontier.open(START, START, 0, 0);
  }

  point(root: number): Point {
    return { x: this.nodes[root * SIZE + X], y: this.nodes[root * SIZE + Y] };
  }

  visit(node: number): boolean {
    if (this.nodes[node * SIZE + DIRECTION] !== 0) {
      this.expandCone(node);
      return false;
    }
    if (this.context.watch) {
      const at = this.point(node);
      const h = norm(at.x - this.goal.x, at.y - this.goal.y);
      this.context.watch({
        type: 'expand',
        at,
        parent: this.point(this.frontier.parent[node]),
        g: this.frontier.g[node],
        h,
      });
    }
    if (node !== GOAL) this.expandRoot(node);
    return node === GOAL;
  }

  /** The non-observable successors: what a root sees and the root before it does not. The start sees all round. */
  private expandRoot(root: number): void {
    const { nodes, goal } = this;
    const { space } = this.map;
    const x = nodes[root * SIZE + X];
    const y = nodes[root * SIZE + Y];
    if (y === goal.y && sees(space, x, y, goal.x, y)) this.offerRoot(GOAL, root);
    if (root === START) {
      const pinchSide = closedPinch(space, x, y);
      for (const direction of [-1, 1]) {
        if (Number.isInteger(y) && pinchSide !== -direction) this.followFlat(root, x, y, direction);
        if (direction > 0 || pinchSide === 0) this.openCone(root, direction, -Infinity, Infinity);
      }
      return;
    }
    const corner = nodes[root * SIZE + CORNER];
    const before = this.frontier.parent[root] * SIZE;
    const dy = y - nodes[before + Y];
    const slope = (x - nodes[before + X]) / Math.abs(dy);
    if (dy * wallSideY(corner) < 0) {
      // The wall lies behind: the hidden wedge runs from the incoming ray round to the root's own row.
      const far = wallSideX(corner) * Infinity;
      this.followFlat(root, x, y, wallSideX(corner));
      this.openCone(root, -wallSideY(corner), Math.min(slope, far), Math.max(slope, far));
    } else {
      // The wall lies ahead: the wedge runs from the incoming ray round to the wall's upright face.
      this.openCone(root, wallSideY(corner), Math.min(slope, 0), Math.max(slope, 0));
    }
  }

  /** A flat node lies on its root's row, and can turn wherever a wall beside it ends. */
  private followFlat(root: number, x: number, y: number, direction: number): void {
    this.scan.clear(x, y);
    const end = this.scan.ray(x, y + 1, direction);
    this.context.watch?.({
      type: 'interval',
      root: { x, y },
      from: { x, y },
      to: { x: end, y },
      g: this.frontier.g[root],
      h: norm(this.goal.x - x, this.goal.y - y),
    });
    this.turnAtCorners(root);
  }

  private openCone(root: number, direction: number, low: number, high: number): void {
    const { runs } = this.scan;
    const band = runs.bandFrom(this.nodes[root * SIZE + Y], direction);
    const run = runs.runAt(band, this.nodes[root * SIZE + X]);
    if (run >= 0) this.project(root, direction, band, run, low, high);
  }

  private expandCone(cone: number): void {
    const { nodes } = this;
    const at = cone * SIZE;
    const root = this.frontier.parent[cone];
    const direction = nodes[at + DIRECTION];
    const band = nodes[at + BAND];
    const low = nodes[at + LOW];
    const high = nodes[at + HIGH];
    let run = nodes[at + RUN];
    if (this.context.watch || this.version !== this.map.version) {
      const from = this.point(root);
      const y = direction > 0 ? band - 1 : band;
      const left = from.x + low * Math.abs(y - from.y);
      const right = from.x + high * Math.abs(y - from.y);
      const h = this.estimate(from.x, from.y, y, left, right);
      this.context.watch?.({
        type: 'interval',
        root: from,
        from: { x: left, y },
        to: { x: right, y },
        g: this.frontier.g[root],
        h,
      });
      // An edit may have moved the run.
      if (this.version !== this.map.version) run = this.scan.runs.runAt(band, (left + right) / 2);
    }
    if (run >= 0) this.project(root, direction, band, run, low, high);
  }

  /** The observable successors. Rows on which nothing happens are crossed without going through the queue. */
  private project(root: number, direction: number, band: number, run: number, low: number, high: number): void {
    const { scan, goal, frontier } = this;
    const x = this.nodes[root * SIZE + X];
    const y = this.nodes[root * SIZE + Y];
    // The band in which a ray going this way comes to the goal.
    const goalBand = scan.runs.bandFrom(goal.y, -direction);
    const depth = (goal.y - y) * direction;
    const isGoalAhead = band === goalBand && depth > 0;
    if (isGoalAhead && goal.x >= x + low * depth - EPSILON && goal.x <= x + high * depth + EPSILON) {
      const inRun = goal.x >= scan.runs.table[run + LEFT] && goal.x <= scan.runs.table[run + RIGHT];
      if (inRun && (direction < 0 || closedPinch(this.map.space, goal.x, goal.y) === 0)) this.offerRoot(GOAL, root);
    }
    scan.clear(x, y);
    scan.push(0, band, run, low, high);
    // The scan's stack has two entries for each cone. So this goes on while there is one cone, and it meets no corner.
    let waiting;
    do waiting = scan.cross(x, y, direction, 0);
    while (waiting === 2 && scan.count === 0 && scan.places[0] !== goalBand);
    for (let at = 0; at < waiting; at += 2) {
      const cone = this.addNode(direction, scan.slopes[at], scan.slopes[at + 1], scan.places[at], scan.places[at + 1]);
      const row = direction > 0 ? scan.places[at] - 1 : scan.places[at];
      const rows = Math.abs(row - y);
      const left = x + scan.slopes[at] * rows;
      const right = x + scan.slopes[at + 1] * rows;
      const g = frontier.g[root];
      const h = this.estimate(x, y, row, left, right);
      frontier.open(cone, root, g, h);
      this.context.watch?.({
        type: 'queue',
        root: { x, y },
        from: { x: left, y: row },
        to: { x: right, y: row },
        g,
        h,
      });
    }
    this.turnAtCorners(root);
  }

  /**
   * The length of the shortest way from the root at (x, y), through an interval of `row`, to the goal.
   * A goal on the root's side of the row is mirrored to the other side.
   */
  private estimate(x: number, y: number, row: number, left: number, right: number): number {
    const before = Math.abs(row - y);
    const after = Math.abs(this.goal.y - row);
    const through = clamp(x + ((this.goal.x - x) * before) / (before + after), left, right);
    return norm(through - x, before) + norm(this.goal.x - through, after);
  }

  private turnAtCorners(from: number): void {
    const { scan, roots } = this;
    for (let index = 0; index < scan.count; index++) {
      const corner = scan.found[index];
      let root = roots.get(corner);
      if (root === undefined) {
        root = this.addNode(0, cornerX(scan.runs, corner), cornerLine(scan.runs, corner) - 1, corner, 0);
        roots.set(corner, root);
      }
      this.offerRoot(root, from);
    }
  }

  private offerRoot(root: number, from: number): void {
    const { nodes, frontier, goal } = this;
    const x = nodes[root * SIZE + X];
    const y = nodes[root * SIZE + Y];
    const g = frontier.g[from] + norm(x - nodes[from * SIZE + X], y - nodes[from * SIZE + Y]);
    const h = norm(goal.x - x, goal.y - y);
    const previous = frontier.costTo(root);
    const accepted = g < previous - TIE && !frontier.isClosed(root);
    if (accepted) frontier.open(root, from, g, h);
    this.context.watch?.({ type: 'offer', at: { x, y }, parent: this.point(from), g, h, previous, accepted });
  }

  private addNode(direction: number, first: number, second: number, third: number, fourth: number): number {
    const at = this.count * SIZE;
    if (at + SIZE > this.nodes.length) this.nodes = withRoom(this.nodes, at + SIZE);
    const { nodes } = this;
    nodes[at] = direction;
    nodes[at + 1] = first;
    nodes[at + 2] = second;
    nodes[at + 3] = third;
    nodes[at + 4] = fourth;
    this.frontier.reserve(this.count + 1);
    return this.count++;
  }
}
