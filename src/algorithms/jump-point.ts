// Jump Point Search: Harabor and Grastien, "Online Graph Pruning for Pathfinding on Grid Maps", AAAI 2011.
// The rules are put in terms of legal steps, so that they hold for corners and for centres alike.
import { STEP_X, STEP_Y } from '../geometry/lattice.ts';
import { checkOptions } from '../grid/check.ts';
import { type PathAlgorithm, supporting } from './algorithm.ts';
import type { LatticeSearch, Strategy } from './lattice/search.ts';
import { latticeAlgorithm } from './lattice/solver.ts';
import { octileDistance } from './lattice/variants.ts';

/** The same lengths as grid A*, from far fewer expansions. Its paths keep to the eight grid directions. */
export function jumpPoint(options: Record<string, never> = {}): PathAlgorithm {
  checkOptions('jumpPoint', options, []);
  return latticeAlgorithm(
    { name: 'jps', options, supports: supporting('centers'), paths: 'grid' },
    { weight: 1, tieBreak: 'larger-g', estimate: octileDistance, strategy: (search) => new JumpPoint(search) },
  );
}

const NOTHING = -1;

/** The bit of the step that lies `eighths` of a turn from `step`. */
const turned = (step: number, eighths: number): number => 1 << ((step + eighths) & 7);

/** Where a wall beside a straight jump ends, the sideways and the forward diagonal step are forced. */
function forcedSteps(step: number, moves: number): number {
  let forced = 0;
  for (const side of [-1, 1]) {
    if ((moves & turned(step, 3 * side)) === 0) forced |= moves & (turned(step, side) | turned(step, 2 * side));
  }
  return forced;
}

class JumpPoint implements Strategy {
  /** `forcedSteps` for every step and set of moves. */
  private static forced: Uint8Array | undefined;
  private readonly search: LatticeSearch;
  private readonly forced: Uint8Array;

  constructor(search: LatticeSearch) {
    this.search = search;
    this.forced = JumpPoint.forced ??= Uint8Array.from({ length: 8 * 256 }, (_, at) => forcedSteps(at >> 8, at & 255));
  }

  expand(node: number): void {
    const { search } = this;
    const { frontier, lattice } = search;
    const x = search.x(node);
    const y = search.y(node);
    if (search.scratch.flags[node]) search.offerSteps(node, x, y, search.listJoined(node, 0, false));
    if (node >= lattice.size) return;
    const steps = this.prunedSteps(node, x, y);
    for (let step = 0; step < 8; step++) {
      if (((steps >> step) & 1) === 0) continue;
      const end = step & 1 ? this.jumpDiagonally(node, step) : this.jumpStraight(node, step);
      if (end === NOTHING || frontier.isClosed(end)) continue;
      const count = (end - node) / lattice.deltas[step];
      const g = frontier.g[node] + (step & 1 ? count * Math.SQRT2 : count);
      search.offer(end, x + count * STEP_X[step], y + count * STEP_Y[step], node, g);
    }
  }

  /** The steps worth taking from a vertex, one bit each: those that no equally short path from its parent covers. */
  private prunedSteps(vertex: number, x: number, y: number): number {
    const { frontier, lattice } = this.search;
    const moves = lattice.moves(vertex);
    const parent = frontier.parent[vertex];
    if (parent === vertex || parent >= lattice.size) return moves;
    const dx = Math.sign(x - lattice.x(parent));
    const dy = Math.sign(y - lattice.y(parent));
    let step = 0;
    while (STEP_X[step] !== dx || STEP_Y[step] !== dy) step++;
    // A diagonal step also goes on along its two axes. A straight one turns only where that is forced.
    const turns = step & 1 ? turned(step, -1) | turned(step, 1) : this.forced[(step << 8) | moves];
    return moves & (turned(step, 0) | turns);
  }

  /**
   * Repeats a straight step up to the first vertex that has a forced step or a flag. Returns NOTHING if there is none.
   * A flagged vertex is the goal, or leads to it.
   */
  private jumpStraight(from: number, step: number): number {
    const { forced } = this;
    const { lattice, scratch } = this.search;
    const { flags } = scratch;
    const delta = lattice.deltas[step];
    for (let vertex = from, moves = lattice.moves(from); (moves >> step) & 1;) {
      vertex += delta;
      moves = lattice.moves(vertex);
      if (forced[(step << 8) | moves] | flags[vertex]) return vertex;
    }
    return NOTHING;
  }

  private jumpDiagonally(from: number, step: number): number {
    const { lattice, scratch } = this.search;
    for (let vertex = from; (lattice.moves(vertex) >> step) & 1;) {
      vertex += lattice.deltas[step];
      if (scratch.flags[vertex]) return vertex;
      if (this.jumpStraight(vertex, step - 1) !== NOTHING || this.jumpStraight(vertex, (step + 1) & 7) !== NOTHING)
        return vertex;
    }
    return NOTHING;
  }
}
