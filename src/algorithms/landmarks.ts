import type { Direction } from '../geometry/terrain.ts';

/**
 * Lower bounds from the triangle inequality (Goldberg and Harrelson, SODA 2005).
 *
 * A landmark is a node whose distance to every other node is stored. If a node is 3 from a landmark and the goal is 10
 * from it, then the two are at least 7 apart. The table holds `count` distances for each node, one for each landmark.
 *
 * A goal need not be a node. It is then reached from some nodes, and the cost of that last stretch is the node's *exit*.
 *
 * In a directed graph, a distance from a landmark gives a bound only if the goal is farther from it than the node is.
 * A distance to a landmark gives one only if the goal is nearer. So half the landmarks store each kind: see `directionOf`.
 */
export class LandmarkBound {
  private readonly table: Float32Array;
  private readonly count: number;
  private readonly rounding: number;
  /** For each landmark: the least of distance + exit, over the nodes that lead to a goal. */
  private readonly near: number[] = [];
  /** For each landmark: the greatest of distance - exit, over the same nodes. */
  private readonly far: number[] = [];
  /** The landmarks that are in use. `focus` narrows them down. */
  private active: number[] = [];

  /** Pass `roundingOf(table)` as `rounding`. It is taken off every bound. */
  constructor(table: Float32Array, count: number, rounding: number, isDirected = false) {
    this.rounding = rounding;
    this.table = table;
    this.count = count;
    for (let landmark = 0; landmark < count; landmark++) {
      // In a directed graph, only one of `near` and `far` is valid for a landmark.
      // The other starts at the infinity that `addExit` never replaces, and so never gives a bound.
      this.near.push(isDirected && directionOf(landmark) === 'backwards' ? -Infinity : Infinity);
      this.far.push(isDirected && directionOf(landmark) === 'forwards' ? Infinity : -Infinity);
      this.active.push(landmark);
    }
  }

  /** A goal lies `exit` beyond this node. */
  addExit(node: number, exit: number): void {
    for (let landmark = 0; landmark < this.count; landmark++) {
      const distance = this.table[node * this.count + landmark];
      if (!(distance < Infinity)) continue;
      this.near[landmark] = Math.min(this.near[landmark], distance + exit);
      this.far[landmark] = Math.max(this.far[landmark], distance - exit);
    }
  }

  /**
   * Keeps only the landmarks that give the best bounds from this node.
   * Little is lost, since those are nearly always the best on the rest of the way too.
   */
  focus(node: number, most: number): void {
    const { table, count, near, far } = this;
    const bounds = near.map((_, landmark) => {
      const distance = table[node * count + landmark];
      return distance < Infinity ? Math.max(near[landmark] - distance, distance - far[landmark]) : 0;
    });
    this.active = this.active.sort((a, b) => bounds[b] - bounds[a] || a - b).slice(0, most);
  }

  /** 0 for a node that the landmarks do not reach, and Infinity for one that they show to be cut off from the goals. */
  from(node: number): number {
    const { table, count, near, far, active } = this;
    const first = node * count;
    // A node that an edit of the map has added has no row in the table. Its number is negative, or past the end.
    if (node < 0 || !(table[first] < Infinity)) return 0;
    let bound = 0;
    for (let index = 0; index < active.length; index++) {
      const landmark = active[index];
      const distance = table[first + landmark];
      const outward = near[landmark] - distance;
      const inward = distance - far[landmark];
      if (outward > bound) bound = outward;
      if (inward > bound) bound = inward;
    }
    return bound - this.rounding;
  }
}

/** In a directed graph, a landmark's distances are those from it if it is searched forwards, and else those to it. */
export function directionOf(landmark: number): Direction {
  return landmark % 2 === 0 ? 'forwards' : 'backwards';
}

/** How many of `wanted` landmarks fit in `maxBytes`. */
export function landmarksThatFit(nodes: number, wanted: number, maxBytes: number): number {
  return Math.min(wanted, Math.floor(maxBytes / (Float32Array.BYTES_PER_ELEMENT * nodes)));
}

/** The most that storing them as 32-bit floats can have changed the difference of two distances. */
export function roundingOf(table: Float32Array): number {
  let longest = 0;
  for (let at = 0; at < table.length; at++) if (table[at] > longest && table[at] < Infinity) longest = table[at];
  return longest * 2 ** -22;
}

/** A table's floats end at 3e38, and Infinity means "cut off". Capped distances still obey the triangle inequality. */
function storable(distance: number): number {
  return distance < Infinity ? Math.min(distance, 1e38) : distance;
}

/** Searches from a node, and returns the way to look up each node's distance. */
type Measure = (from: number, direction: Direction) => (node: number) => number;

const SEED_SAMPLES = 64;

/** One of `nodes` that lies in the largest connected part of the graph, as far as an even sample of them shows. */
function seedInLargestPart(nodes: readonly number[], measure: Measure): number {
  let untried = Array.from(
    { length: SEED_SAMPLES },
    (_, at) => nodes[Math.floor(((at + 0.5) / SEED_SAMPLES) * nodes.length)],
  );
  let seed = untried[0];
  let most = 0;
  // It ends when too few samples are left to outnumber the best part so far.
  while (untried.length > most) {
    const distanceTo = measure(untried[0], 'forwards');
    const others = untried.filter((node) => distanceTo(node) === Infinity);
    const reached = untried.length - others.length;
    if (reached > most) {
      seed = untried[0];
      most = reached;
    }
    untried = others;
  }
  return seed;
}

/**
 * Chooses landmarks one by one, and keeps their distances. Each is the node with the best score: its distance to the
 * nearest landmark so far, times the fifth power of the sum of its distances to all.
 *
 * A landmark gives its best bounds when the goal lies between it and the start. That is most often so at the rim of the map.
 * The sum draws landmarks to the rim. Lower powers of it save fewer expansions.
 */
export class LandmarkChooser {
  readonly table: Float32Array;
  /**
   * How many landmarks have their distances in the table.
   * It starts at -1, because the first search is not from a landmark. It only finds the first one.
   */
  chosen = -1;
  private readonly nearest: Float32Array;
  private readonly sums: Float64Array;

  constructor(nodes: number, count: number) {
    this.table = new Float32Array(nodes * count);
    this.nearest = new Float32Array(nodes);
    this.sums = new Float64Array(nodes);
  }

  /**
   * Returns the node to search from next, or -1 once there are enough landmarks.
   * Pass the distances from the node that the last call returned. For the first call, any node will do.
   */
  add(distanceTo: (node: number) => number): number {
    const { table, nearest, sums } = this;
    const count = table.length / sums.length;
    const landmark = this.chosen;
    this.chosen++;
    let next = -1;
    let best = -1;
    for (let node = 0; node < sums.length; node++) {
      const distance = storable(distanceTo(node));
      if (landmark >= 0) table[node * count + landmark] = distance;
      nearest[node] = landmark <= 0 ? distance : Math.min(nearest[node], distance);
      const sum = (sums[node] = landmark <= 0 ? distance : sums[node] + distance);
      const score = nearest[node] * sum * sum * sum * sum * sum;
      if (score > best && distance < Infinity) {
        best = score;
        next = node;
      }
    }
    return this.chosen < count ? next : -1;
  }
}

/** The table of landmarks in the largest connected part of a graph, whose nodes are numbered below `size`. */
export function buildLandmarks(
  nodes: readonly number[],
  size: number,
  count: number,
  measure: Measure,
  onProgress: (fraction: number) => void,
): Float32Array {
  const chooser = new LandmarkChooser(size, count);
  for (let from = seedInLargestPart(nodes, measure); from >= 0;) {
    from = chooser.add(measure(from, directionOf(chooser.chosen)));
    onProgress((chooser.chosen + 1) / (count + 1));
  }
  return chooser.table;
}
