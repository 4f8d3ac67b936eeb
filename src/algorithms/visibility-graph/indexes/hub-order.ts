import { Frontier } from '../../../search/frontier.ts';
import { FIRST_CORNER } from '../graph/corners.ts';
import type { CornerDijkstra } from './dijkstra.ts';

/**
 * How many trees of shortest paths are sampled.
 * Thirty times as many made the labels of a map of rooms only 15% smaller.
 */
const SAMPLES = 48;
/** This share of a tree's corners, those nearest its root, lie on many of its paths by chance, and get no credit. */
const NEAR_ROOT = 0.02;
/**
 * The weight of a corner's first score, from before any path was covered.
 * It orders the corners that are left once every sampled path is covered.
 */
const PRIOR = 0.02;

/** A number that no corner has. It stands in a tree for the corners that get no credit. */
const NOBODY = 0;

/** A tree of shortest paths, laid out so that each corner's descendants follow it directly. */
interface Tree {
  /** The place of each corner, or -1. The other arrays are indexed by place. */
  placeOf: Int32Array;
  corners: Int32Array;
  parents: Int32Array;
  /** The size of this corner's subtree, itself included. */
  sizes: Int32Array;
  /** How many paths through this corner pass no hub yet. */
  uncovered: Int32Array;
}

/**
 * The corners, most important first. Each is the one that lies on the most sampled shortest paths which
 * the ones before it miss (Delling, Goldberg, Pajor and Werneck, ESA 2014).
 */
export function orderHubs(dijkstra: CornerDijkstra, onProgress: (fraction: number) => void): number[] {
  const { count } = dijkstra.graph.corners;
  const scores = new Float64Array(count);
  const trees: Tree[] = [];
  for (const root of dijkstra.graph.corners.sample(SAMPLES)) {
    const tree = growTree(dijkstra, root);
    for (let place = 1; place < tree.corners.length; place++) scores[tree.corners[place]] += tree.uncovered[place];
    onProgress(trees.push(tree) / SAMPLES);
  }

  // Scores only fall, so a corner whose score is still what it was queued with is the best.
  const queue = new Frontier(count);
  const firstScores = scores.slice();
  const rank = (corner: number): number => -scores[corner] - PRIOR * firstScores[corner];
  queue.reset('smaller-g');
  for (let corner = FIRST_CORNER; corner < count; corner++) queue.open(corner, corner, rank(corner), 0);
  const order: number[] = [];
  while (queue.size > 0) {
    const corner = queue.pop();
    if (queue.g[corner] !== rank(corner)) {
      queue.open(corner, corner, rank(corner), 0);
      continue;
    }
    order.push(corner);
    if (scores[corner] > 0) for (const tree of trees) cover(tree, tree.placeOf[corner], scores);
  }
  return order;
}

function growTree(dijkstra: CornerDijkstra, root: number): Tree {
  const { frontier } = dijkstra.search;
  const closed: number[] = [];
  dijkstra.run(root, true, (corner) => closed.push(corner) > 0);
  const sizeOf = new Int32Array(dijkstra.graph.corners.count).fill(1);
  for (let index = closed.length - 1; index > 0; index--)
    sizeOf[frontier.parent[closed[index]]] += sizeOf[closed[index]];

  const placeOf = new Int32Array(sizeOf.length).fill(-1);
  const corners = new Int32Array(closed.length);
  const parents = new Int32Array(closed.length);
  const sizes = new Int32Array(closed.length);
  const nextChild = new Int32Array(closed.length);
  for (const [rank, corner] of closed.entries()) {
    const parent = corner === root ? 0 : placeOf[frontier.parent[corner]];
    const place = nextChild[parent];
    nextChild[parent] += sizeOf[corner];
    placeOf[corner] = place;
    corners[place] = rank < NEAR_ROOT * closed.length ? NOBODY : corner;
    parents[place] = parent;
    sizes[place] = sizeOf[corner];
    nextChild[place] = place + 1;
  }
  return { placeOf, corners, parents, sizes, uncovered: sizes.slice() };
}

/** Takes the paths through one corner out of a tree. */
function cover({ corners, parents, sizes, uncovered }: Tree, place: number, scores: Float64Array): void {
  const paths = place > 0 ? uncovered[place] : 0;
  if (paths === 0) return;
  for (let above = parents[place]; above > 0; above = parents[above]) {
    uncovered[above] -= paths;
    scores[corners[above]] -= paths;
  }
  for (let below = place; below < place + sizes[place];) {
    const skip = uncovered[below] === 0 ? sizes[below] : 1;
    scores[corners[below]] -= uncovered[below];
    uncovered[below] = 0;
    below += skip;
  }
}
