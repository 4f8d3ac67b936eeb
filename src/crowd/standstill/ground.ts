// Where one unit can walk, if some bodies are walls too. Its spots are the vertices of the map's lattice, and a ring round
// each of those bodies, so that a gap between two of them counts at its true width.
import type { AgentMap } from '../../geometry/agent-map.ts';
import { directionOf } from '../../geometry/angles.ts';
import { STEP_X, STEP_Y } from '../../geometry/lattice.ts';
import { gapToSegment } from '../../geometry/polyline.ts';
import { distance, lerp, type Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import { canWalk } from '../../planner/can-walk.ts';
import type { SearchContext } from '../../search/best-first.ts';
import type { Task } from '../../search/budget.ts';
import { Frontier } from '../../search/frontier.ts';
import type { Member } from '../orders/model.ts';

/** The directions of a ring's spots. The ring is so wide that the lines between them clear the body. */
const RING = Array.from({ length: 16 }, (_, index) => directionOf((index * Math.PI) / 8));
const RING_WIDTH = 1.02;
/** Bodies that rest overlap by a hundredth, and so a way may. */
const CLEARANCE = 0.99;
/** In cells: the longest step, and the side of the squares for which bodies are looked up. */
const LONGEST_STEP = 1.5;
const SQUARE = 4;
/** Visiting this many spots takes about as long as an expansion. */
const SPOTS_PER_EXPANSION = 8;

export interface Spot extends Point {
  /** Its number in the lattice, or -1. */
  readonly vertex: number;
}

/** The ground that a body keeps the unit's middle from. */
interface Disc extends Point {
  readonly body: Member;
  readonly reach: number;
  ring?: Spot[];
}

export class Ground {
  /** The bodies that have been in the way of a step. */
  readonly touched = new Set<Member>();
  readonly map: AgentMap;
  private readonly member: Member;
  private readonly start: Point;
  private readonly isWall: (other: Member) => boolean;
  private readonly vertices = new Map<number, Spot>();
  private readonly discs = new Map<Member, Disc>();
  private readonly squares = new Map<number, Disc[]>();

  constructor(member: Member, isWall: (other: Member) => boolean) {
    this.member = member;
    this.map = member.planner[STATE].map;
    this.start = member.position;
    this.isWall = isWall;
  }

  /** The vertices that can be walked to from a point in one step. */
  verticesFrom(point: Point | Spot): Spot[] {
    const { map } = this;
    const lattice = map.useLattice();
    const found: Spot[] = [];
    if ('vertex' in point && point.vertex >= 0) {
      const col = point.vertex % lattice.across;
      const row = (point.vertex - col) / lattice.across;
      const moves = lattice.movesAt(col, row);
      for (let step = 0; step < 8; step++)
        if ((moves >> step) & 1) found.push(this.spotAt(col + STEP_X[step], row + STEP_Y[step]));
    } else {
      const { x, y } = map.toSpace(point);
      for (let near = 0; near < 9; near++) {
        const col = Math.round(x - lattice.offset) - 1 + (near % 3);
        const row = Math.round(y - lattice.offset) - 1 + Math.floor(near / 3);
        const spot = lattice.vertexAt(col, row) < 0 ? undefined : this.spotAt(col, row);
        if (spot && canWalk(this.member.planner, point, spot)) found.push(spot);
      }
    }
    const discs = this.discsNear(point);
    return discs.length === 0 ? found : found.filter((spot) => this.misses(discs, point, spot));
  }

  /** The same, with the spots of rings. */
  spotsFrom(point: Point): Spot[] {
    const found = this.verticesFrom(point);
    const discs = this.discsNear(point);
    const longest = LONGEST_STEP * this.map.cellSize;
    for (const disc of discs) {
      if (distance(disc, point) > RING_WIDTH * disc.reach + 2 * longest) continue;
      for (const spot of (disc.ring ??= this.ringOf(disc))) {
        const isNear = spot !== point && distance(spot, point) <= longest;
        if (isNear && this.misses(discs, point, spot) && canWalk(this.member.planner, point, spot)) found.push(spot);
      }
    }
    return found;
  }

  /** Is a line of any length clear of walls and bodies? */
  isClear(from: Point, to: Point): boolean {
    const pieces = Math.max(1, Math.ceil(distance(from, to) / (LONGEST_STEP * this.map.cellSize)));
    for (let piece = 0; piece < pieces; piece++)
      if (!this.misses(this.discsNear(lerp(from, to, piece / pieces)), from, to)) return false;
    return canWalk(this.member.planner, from, to);
  }

  /** As a length in cells on the cheapest ground. */
  price(from: Point, to: Point): number {
    const { map } = this;
    return map.terrain ? map.price(map.toSpace(from), map.toSpace(to)) : distance(from, to) / map.cellSize;
  }

  /** Leaves out the points that a clear line can skip at no more cost. */
  straighten(points: readonly Point[]): Point[] {
    const kept = points.slice(0, 1);
    let spent = 0;
    for (let index = 1; index < points.length; index++) {
      const from = kept[kept.length - 1];
      const point = points[index];
      const next = points.at(index + 1);
      spent += this.price(points[index - 1], point);
      if (next && this.isClear(from, next) && this.price(from, next) <= 1.001 * (spent + this.price(point, next)))
        continue;
      kept.push(point);
      spent = 0;
    }
    return kept;
  }

  private misses(discs: readonly Disc[], from: Point, to: Point): boolean {
    const hit = discs.find((disc) => gapToSegment(disc, from, to) < disc.reach);
    if (hit) this.touched.add(hit.body);
    return !hit;
  }

  private spotAt(col: number, row: number): Spot {
    const { across, offset } = this.map.useLattice();
    const vertex = row * across + col;
    let spot = this.vertices.get(vertex);
    if (!spot) {
      const { x, y } = this.map.toWorld({ x: col + offset, y: row + offset });
      this.vertices.set(vertex, (spot = { x, y, vertex }));
    }
    return spot;
  }

  private ringOf({ x, y, body }: Disc): Spot[] {
    const radius = RING_WIDTH * (this.member.radius + body.radius);
    return RING.map((way) => ({ x: x + radius * way.x, y: y + radius * way.y, vertex: -1 }));
  }

  /** All that a step from a point could meet. Each is taken as it stood when it was first looked at. */
  private discsNear({ x, y }: Point): Disc[] {
    const { member, start } = this;
    const side = SQUARE * this.map.cellSize;
    const col = Math.floor((x - start.x) / side);
    const row = Math.floor((y - start.y) / side);
    const key = row * 2 ** 15 + col;
    let discs = this.squares.get(key);
    if (!discs) {
      const middle = { x: start.x + (col + 0.5) * side, y: start.y + (row + 0.5) * side };
      const within = Math.SQRT1_2 * side + 1.5 * LONGEST_STEP * this.map.cellSize + member.radius;
      discs = member.world.neighbours
        .meeting(member, middle, within)
        .filter(this.isWall)
        .map((body) => this.discOf(body));
      this.squares.set(key, discs);
    }
    return discs;
  }

  private discOf(body: Member): Disc {
    // A unit that is pressed into a body must be able to walk away from it.
    const reach = Math.min(CLEARANCE * (this.member.radius + body.radius), 0.999 * distance(this.start, body));
    const disc = this.discs.get(body) ?? { x: body.x, y: body.y, body, reach };
    this.discs.set(body, disc);
    return disc;
  }
}

export interface Quest<P extends Point> {
  readonly starts: readonly P[];
  /** Each step from a point, with its cost. */
  stepsFrom(point: P): Iterable<readonly [P, number]>;
  /** Called for each point in the order of its cost plus its estimate. */
  isEnd(point: P, cost: number): boolean;
  estimate?(point: P): number;
  /** The search gives up after this many points. */
  readonly most: number;
}

/** A* among any points. Returns those from a start to the end. */
export function* explore<P extends Point>(quest: Quest<P>, context: SearchContext): Task<P[] | undefined> {
  const frontier = new Frontier(256);
  const points: P[] = [];
  const nodes = new Map<P, number>();
  const offer = (point: P, parent: number | undefined, cost: number): void => {
    let node = nodes.get(point);
    if (node === undefined) {
      nodes.set(point, (node = points.push(point) - 1));
      frontier.reserve(points.length);
    }
    if (!frontier.isClosed(node) && cost < frontier.costTo(node))
      frontier.open(node, parent ?? node, cost, quest.estimate?.(point) ?? 0);
  };
  frontier.reset('smaller-g');
  for (const start of quest.starts) offer(start, undefined, 0);
  for (let visits = 1; frontier.size > 0 && visits <= quest.most; visits++) {
    const node = frontier.pop();
    const cost = frontier.g[node];
    if (quest.isEnd(points[node], cost)) return frontier.chain(node).map((each) => points[each]);
    for (const [next, price] of quest.stepsFrom(points[node])) offer(next, node, cost + price);
    if (visits % SPOTS_PER_EXPANSION === 0 && context.mustPauseAfter(1)) yield;
  }
  return undefined;
}
