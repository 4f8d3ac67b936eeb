import type { Point } from '../grid/point.ts';

/** One event of a traced search. Points, `g` and `h` are in world units. */
export type Step =
  /** A vertex is taken off the queue. The start is its own parent. */
  | { type: 'expand'; at: Point; parent: Point; g: number; h: number }
  /** `at` is offered `parent` at the cost `g`, and accepts if that is below `previous`. */
  | { type: 'offer'; at: Point; parent: Point; g: number; h: number; previous: number; accepted: boolean }
  /** Does `from` see `to`? */
  | { type: 'sight'; from: Point; to: Point; clear: boolean }
  /** Lazy Theta* finds that `at` cannot keep its parent, and gives it this one. */
  | { type: 'repair'; at: Point; parent: Point; g: number }
  /** Anya takes off the queue the stretch `from`-`to` of a grid line, all of which `root` sees. */
  | { type: 'interval'; root: Point; from: Point; to: Point; g: number; h: number }
  /** Anya puts such a stretch on the queue. */
  | { type: 'queue'; root: Point; from: Point; to: Point; g: number; h: number }
  /** The portal graph's path, at the cost `g`: as the search found it, pulled taut, or with its turns nudged. */
  | { type: 'polish'; stage: 'rough' | 'pulled' | 'nudged'; path: Point[]; g: number }
  /** AP Theta* trusts the rays from `parent` that pass between `low` and `high`. A missing bound is open. */
  | { type: 'window'; at: Point; parent: Point; low?: Point; high?: Point }
  /** Smoothing drops the vertex `at` if `from` sees `to`. */
  | { type: 'smooth'; from: Point; at: Point; to: Point; dropped: boolean };
