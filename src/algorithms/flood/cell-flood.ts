// Dijkstra's search over the corners of cells, outward from some goals. It serves whatever needs only a direction or a
// bound. It visits every corner once, on flat arrays, and so needs nothing to have been built before it.
import { AXIS_STEPS, STEP_LENGTH } from '../../geometry/lattice.ts';
import { lowestBit } from '../../grid/bit-grid.ts';
import { BucketQueue } from './bucket-queue.ts';
import { HAS_GATE, HAS_LANE, type Mesh, TIGHT_SHIFT, UNEVENNESS_SHIFT } from './mesh.ts';
import { ONWARD_OF_EIGHT, ONWARD_OF_SIXTEEN, WAYS_IN } from './onward.ts';

/**
 * The low bits of a vertex's status say how the flood came to it:
 * - below TIGHT_WAY: by the plain step of that number;
 * - TIGHT_WAY + n: by tight step n;
 * - OTHER_WAY: not by a step, and `otherWays` says from where.
 */
const WAY_BITS = WAYS_IN - 1;
const TIGHT_WAY = 16;
const OTHER_WAY = 31;
const IS_WAITING = 32;
const IS_WATCHED = 64;

/** In statistics and budgets, this many vertices count as one expansion. */
export const VERTICES_PER_EXPANSION = 64;

const HALF_LENGTHS = Float64Array.from(STEP_LENGTH, (length) => length / 2);

/** What lies between the vertices: goals, links and a disc's passages. Those are nodes too, with numbers below 0. */
export interface Surroundings {
  /** A vertex that is watched, or that has a gate, has got a new cost. */
  onVertex(vertex: number, hasGate: boolean): void;
  /** A node that is no vertex has come off the queue. */
  onOther(node: number): void;
}

export interface FloodOptions {
  readonly surroundings?: Surroundings;
  readonly neighbors?: 8 | 16;
  /**
   * The first and the last row of vertices that it can come to.
   * It takes memory for those alone.
   * By default they are all.
   */
  readonly rows?: readonly [first: number, last: number] | undefined;
  /**
   * With eight neighbours: a vertex to make for, as A* does.
   * The queue then holds each vertex by its cost plus its `lead`.
   */
  readonly focus?: number;
}

/** Costs are lengths on the cheapest ground. */
export class CellFlood {
  readonly mesh: Mesh;
  readonly queue = new BucketQueue();
  /** The vertex that `marks` and `status` begin with. */
  private readonly first: number;
  /**
   * For each vertex, 1 more than its cost.
   * So 0 means that it has not been reached, and fresh memory needs no filling.
   */
  private readonly marks: Float64Array;
  private readonly status: Uint8Array;
  /** The next node of each vertex that was not reached by a step. */
  private readonly otherWays = new Map<number, number>();
  private readonly surroundings: Surroundings | undefined;

  private readonly onward: Int32Array;
  /** The vertex that it makes for, or -1 if it spreads evenly. */
  private readonly focus: number;
  private readonly focusX: number;
  private readonly focusY: number;

  constructor(mesh: Mesh, { surroundings, neighbors = 16, focus = -1, rows }: FloodOptions) {
    this.mesh = mesh;
    this.surroundings = surroundings;
    this.onward = neighbors === 8 ? ONWARD_OF_EIGHT : ONWARD_OF_SIXTEEN;
    this.focus = focus;
    this.focusX = focus % mesh.stride;
    this.focusY = Math.floor(focus / mesh.stride);
    const [first, end] = rows ? mesh.verticesOfRows(...rows) : [0, mesh.size];
    this.first = first;
    this.marks = new Float64Array(end - first);
    this.status = new Uint8Array(end - first);
  }

  /** Every cost below this is final. It is Infinity once the flood has gone everywhere. */
  get reach(): number {
    return this.queue.floor;
  }

  /** The least cost so far, or Infinity. */
  costOf(vertex: number): number {
    return (this.marks[vertex - this.first] || Infinity) - 1;
  }

  /** No way from the goals to a vertex costs less, however far the flood has come. */
  leastCostOf(vertex: number): number {
    return Math.min(this.costOf(vertex), this.reachAt(vertex));
  }

  /** Every way to this vertex that costs less has been found. With no focus, it is the same everywhere. */
  reachAt(vertex: number): number {
    return this.reach - this.lead(vertex);
  }

  /** Has the surroundings told whenever this vertex gets a new cost. */
  watch(vertex: number): void {
    this.status[vertex - this.first] |= IS_WATCHED;
  }

  isWatched(vertex: number): boolean {
    return (this.status[vertex - this.first] & IS_WATCHED) !== 0;
  }

  /** The next node on the way from a vertex that has been reached. */
  nextOf(vertex: number): number {
    const came = this.status[vertex - this.first] & WAY_BITS;
    return came === OTHER_WAY ? (this.otherWays.get(vertex) as number) : vertex - this.mesh.deltas[came % TIGHT_WAY];
  }

  offer(vertex: number, cost: number, next: number): void {
    if (!(cost + 1 < (this.marks[vertex - this.first] || Infinity))) return;
    this.accept(vertex, cost + 1, OTHER_WAY);
    this.otherWays.set(vertex, next);
  }

  /** Takes up to `count` nodes off the queue, but none whose cost is certain to be above `limit`. */
  spread(count: number, limit: number): void {
    const { mesh, marks, status, first, queue, onward } = this;
    const { ground, flags, deltas, firstCells, secondCells } = mesh;
    const scale = 1 / mesh.map.cells.cheapest;
    for (let left = count; left > 0 && queue.findNext() && queue.floor <= limit;) {
      const node = queue.pop();
      if (node < 0) {
        this.surroundings?.onOther(node);
        left--;
        continue;
      }
      const own = status[node - first];
      if ((own & IS_WAITING) === 0) continue;
      status[node - first] = own ^ IS_WAITING;
      left--;
      const mark = marks[node - first];
      const kinds = flags[node] || mesh.survey(node);
      for (
        let open = kinds & onward[WAYS_IN * (kinds >> UNEVENNESS_SHIFT) + (own & WAY_BITS)];
        open !== 0;
        open &= open - 1
      ) {
        const step = lowestBit(open);
        const other = node + deltas[step];
        const known = marks[other - first] || Infinity;
        if (known <= mark) continue;
        const one = ground[node + firstCells[step]];
        const another = ground[node + secondCells[step]];
        // A border is charged the cheaper of its two sides.
        const price = (AXIS_STEPS >> step) & 1 ? Math.min(one, another) : (one + another) * HALF_LENGTHS[step];
        const offer = mark + price * scale;
        if (!(offer < known)) continue;
        if (kinds & HAS_LANE) this.takeStepAmongLanes(node, step, known);
        else this.accept(other, offer, step);
      }
      if ((kinds >> TIGHT_SHIFT) & 0xff) this.takeTightSteps(node, (kinds >> TIGHT_SHIFT) & 0xff);
      if (own & IS_WATCHED || kinds & HAS_GATE) this.surroundings?.onVertex(node, (kinds & HAS_GATE) !== 0);
    }
    queue.findNext();
  }

  private accept(vertex: number, mark: number, came: number): void {
    this.marks[vertex - this.first] = mark;
    this.status[vertex - this.first] = (this.status[vertex - this.first] & IS_WATCHED) | IS_WAITING | came;
    this.queue.push(vertex, mark - 1 + this.lead(vertex));
  }

  /** The shortest way by eight neighbours from a vertex to the focus. */
  private lead(vertex: number): number {
    if (this.focus < 0) return 0;
    const row = (vertex / this.mesh.stride) | 0;
    const dx = Math.abs(vertex - row * this.mesh.stride - this.focusX);
    const dy = Math.abs(row - this.focusY);
    return Math.max(dx, dy) + (Math.SQRT2 - 1) * Math.min(dx, dy);
  }

  private takeStepAmongLanes(vertex: number, step: number, known: number): void {
    const { mesh } = this;
    const offer = this.marks[vertex - this.first] + mesh.priceAmongLanes(vertex, step) / mesh.map.cells.cheapest;
    if (offer < known) this.accept(vertex + mesh.deltas[step], offer, step);
  }

  private takeTightSteps(vertex: number, steps: number): void {
    const { mesh, marks, first } = this;
    const mark = marks[vertex - first];
    for (let open = steps; open !== 0; open &= open - 1) {
      const step = lowestBit(open);
      const other = vertex + mesh.deltas[step];
      const known = marks[other - first] || Infinity;
      if (known <= mark) continue;
      const offer = mark + mesh.priceOfTightStep(vertex, step) / mesh.map.cells.cheapest;
      if (offer < known) this.accept(other, offer, TIGHT_WAY + step);
    }
  }
}
