import { STEP_LENGTH, STEP_X, STEP_Y } from '../../geometry/lattice.ts';
import { TIE } from '../../search/frontier.ts';
import type { LatticeSearch, Strategy } from '../lattice/search.ts';
import { agreed, BLOCKED, isFree, judgeFromAfar, PLAIN, SEEN, STEP_BACK } from './witnesses.ts';

const BIT_COUNT = Uint8Array.from({ length: 256 }, (_, bits) => bits.toString(2).replaceAll('0', '').length);

/**
 * Basic Theta* on eight neighbours again, making the same offers in the same order, but quicker. It is one
 * long function because calls cost more here than the work itself. There are three savings.
 *
 * 1. Each vertex has one number, its witness, which says which parent it was last tested against and with what
 *    verdict (see witnesses.ts). So one read tells whether a neighbour is closed, or has had this parent's best
 *    offer already.
 * 2. A sight test is skipped when even the straight line would not win.
 * 3. Most other tests follow from the witnesses of the two vertices behind the neighbour:
 *
 *                            a ---- n       The line from the parent to n passes between a and b. If the parent
 *        parent  . . . . .   |    /         sees both, and the step from n to b is legal, it sees n.
 *                            b  ´
 *
 * The invariant: a witness that bears the stamp of a parent holds the true verdict on the line from that parent.
 */
export class TunedThetaStar implements Strategy {
  private readonly search: LatticeSearch;
  private readonly plain: Strategy;
  /**
   * A node whose witness is at or below this has been closed by this search.
   * That holds because expanding a node negates its witness, and stamps rise from search to search.
   */
  private readonly closedMark: number;

  /**
   * `plain` expands the few special nodes: those at the ends of the search, and in the lattice's first and last rows.
   */
  constructor(search: LatticeSearch, plain: Strategy) {
    this.search = search;
    this.plain = plain;
    this.closedMark = -4 * search.frontier.firstStamp;
  }

  expand(vertex: number): void {
    const { search, closedMark } = this;
    const { frontier, lattice, scratch, terrain } = search;
    const { witness } = scratch;
    const { across, offset, size } = lattice;
    const parent = frontier.parent[vertex];
    const own = witness[vertex];
    witness[vertex] = own >= -closedMark ? -own : closedMark;
    const isAtEndOfSearch = parent === vertex || scratch.flags[vertex] !== 0;
    // The witnesses of all eight neighbours are read below, so all must lie within the lattice's numbers.
    const isAtTopOrBottom = vertex <= across || vertex >= size - across - 1;
    if (isAtEndOfSearch || isAtTopOrBottom) {
      this.plain.expand(vertex);
      return;
    }

    const stamp = frontier.stamp(parent) << 2;
    const settled = stamp | PLAIN;
    const east = witness[vertex + 1];
    const southEast = witness[vertex + across + 1];
    const south = witness[vertex + across];
    const southWest = witness[vertex + across - 1];
    const west = witness[vertex - 1];
    const northWest = witness[vertex - across - 1];
    const north = witness[vertex - across];
    const northEast = witness[vertex - across + 1];
    // One bit for each step to a neighbour that is not closed.
    let open =
      +(east > closedMark) |
      (+(southEast > closedMark) << 1) |
      (+(south > closedMark) << 2) |
      (+(southWest > closedMark) << 3);
    open |=
      (+(west > closedMark) << 4) |
      (+(northWest > closedMark) << 5) |
      (+(north > closedMark) << 6) |
      (+(northEast > closedMark) << 7);
    // One bit for each step to a neighbour that this parent may still improve.
    let unsettled =
      +(east !== settled) |
      (+(southEast !== settled) << 1) |
      (+(south !== settled) << 2) |
      (+(southWest !== settled) << 3);
    unsettled |=
      (+(west !== settled) << 4) |
      (+(northWest !== settled) << 5) |
      (+(north !== settled) << 6) |
      (+(northEast !== settled) << 7);
    open &= lattice.moves(vertex);
    search.context.sightChecks += BIT_COUNT[open];
    let steps = open & unsettled;
    if (steps === 0) return;

    const row = (vertex / across) | 0;
    const x = vertex - Math.imul(row, across) + offset;
    const y = row + offset;
    const parentX = search.x(parent);
    const parentY = search.y(parent);
    const g = frontier.g[vertex];
    const parentG = frontier.g[parent];
    do {
      const step = 31 - Math.clz32(steps & -steps);
      const neighbor = vertex + lattice.deltas[step];
      const toX = x + STEP_X[step];
      const toY = y + STEP_Y[step];
      const toBeat = frontier.costTo(neighbor) - TIE;
      let path1 = g + STEP_LENGTH[step];
      let path2 = Infinity;
      if ((witness[neighbor] & ~3) !== stamp) {
        const dx = toX - parentX;
        const dy = toY - parentY;
        const length = Math.sqrt(dx * dx + dy * dy);
        if (parentG + length >= toBeat) continue;
        // The steps back to a and b are found by arithmetic, since branches on the direction would often be mispredicted.
        const right = +(dx > 0);
        const down = +(dy > 0);
        const stepBack = STEP_BACK[right | (down << 1)];
        let verdict = BLOCKED;
        if (length > 1.5 && (lattice.moves(neighbor) >> stepBack) & 1) {
          const a = lattice.deltas[Math.abs(dx) >= Math.abs(dy) ? right << 2 : 2 | (down << 2)];
          verdict = agreed(witness[neighbor + a], witness[neighbor + lattice.deltas[stepBack]], stamp);
          if (
            terrain &&
            verdict === PLAIN &&
            !isFree(terrain.plain.walls, (toX | 0) - right, (toY | 0) - down, 1, 1, offset > 0)
          )
            verdict = SEEN;
        }
        if (verdict === BLOCKED) verdict = judgeFromAfar(search, parent, neighbor, stamp, (own & 3) === PLAIN);
        if (verdict !== BLOCKED) path2 = parentG + length;
        if (terrain && verdict === SEEN) {
          const cost =
            terrain.along(parentX, parentY, toX, toY, (toBeat + 3 * TIE - parentG) * search.cheapest) / search.cheapest;
          verdict = cost <= length * (1 + 1e-14) ? PLAIN : SEEN;
          path2 = parentG + cost;
        }
        witness[neighbor] = stamp | verdict;
      }
      if (terrain && path1 < toBeat && path1 + TIE < path2)
        path1 = g + (terrain.underStep(x, y, STEP_X[step], STEP_Y[step]) * STEP_LENGTH[step]) / search.cheapest;
      const straight = path2 <= path1 + TIE;
      const offer = straight ? path2 : path1;
      if (offer < toBeat)
        frontier.open(neighbor, straight ? parent : vertex, offer, search.estimateVertex(neighbor, toX, toY));
    } while ((steps &= steps - 1) !== 0);
  }
}
