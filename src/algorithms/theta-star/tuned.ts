import { EPSILON } from '../../geometry/floor.ts';
import { STEP_X, STEP_Y } from '../../geometry/lattice.ts';
import { isOpen, sees } from '../../geometry/sight.ts';
import { TIE } from '../../search/frontier.ts';
import type { LatticeSearch, Strategy } from '../lattice/search.ts';

/**
 * A node's witness is the stamp of the last parent that it was tested against, times four, plus one of these.
 * It is negated when the node is expanded.
 */
const BLOCKED = 0;
const SEEN = 1;
/** Seen, and across nothing but the cheapest ground. No other path through that parent can do better. */
const PLAIN = 2;

const DX = Int32Array.from(STEP_X);
const DY = Int32Array.from(STEP_Y);
const BIT_COUNT = Uint8Array.from({ length: 256 }, (_, bits) => bits.toString(2).replaceAll('0', '').length);

/**
 * Basic Theta* on eight neighbours again, making the same offers in the same order, but quicker. It is one
 * long function because calls cost more here than the work itself. There are three savings.
 *
 * 1. One word a neighbour tells whether it is closed, or has had this parent's best offer already.
 * 2. A sight test is skipped when even the straight line would not win.
 * 3. Most other tests follow from two earlier ones:
 *
 *                    ___...--- a · · n     If p sees a and b, nothing stands between them: the triangle is
 *        ___...---'''          |  .'       thinner than a cell. The line to n runs inside it, and then through
 *     p ---------------------- b'          the last square. So if that is free, p sees n.
 *
 *    The same argument shows when a line crosses only the cheapest ground, and so needs no integral.
 */
export class TunedThetaStar implements Strategy {
  private readonly search: LatticeSearch;
  private readonly plain: Strategy;
  /** The witnesses of the nodes that this search has expanded are at most this. Those of earlier searches are not. */
  private readonly closedMark: number;

  /** `plain` takes the few nodes at the ends of the search and the edge of the map. */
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
    if (parent === vertex || scratch.flags[vertex] !== 0 || vertex <= across || vertex >= size - across - 1) {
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
    search.work.sightChecks += BIT_COUNT[open];
    let steps = open & unsettled;
    if (steps === 0) return;

    const row = (vertex / across) | 0;
    const x = vertex - row * across + offset;
    const y = row + offset;
    const parentRow = (parent / across) | 0;
    const parentX = parent < size ? parent - parentRow * across + offset : search.x(parent);
    const parentY = parent < size ? parentRow + offset : search.y(parent);
    const g = frontier.g[vertex];
    const parentG = frontier.g[parent];
    do {
      const step = 31 - Math.clz32(steps & -steps);
      const neighbor = vertex + DY[step] * across + DX[step];
      const toX = x + DX[step];
      const toY = y + DY[step];
      const dx = toX - parentX;
      const dy = toY - parentY;
      const toBeat = frontier.costTo(neighbor) - TIE;
      const length = Math.sqrt(dx * dx + dy * dy);
      let path1 = g + (step & 1 ? Math.SQRT2 : 1);
      let path2 = Infinity;
      if ((witness[neighbor] & ~3) !== stamp) {
        if (parentG + length >= toBeat) continue;
        const backX = dx > 0 ? -1 : 1;
        const backY = dy > 0 ? -across : across;
        const shallow = Math.abs(dx) >= Math.abs(dy);
        const stepBack = dy > 0 ? (dx > 0 ? 5 : 7) : dx > 0 ? 3 : 1;
        let verdict = BLOCKED;
        if (length > 1.5 && (lattice.moves(neighbor) >> stepBack) & 1) {
          const a = Math.abs(witness[neighbor + (shallow ? backX : backY)]) - stamp;
          const b = Math.abs(witness[neighbor + backX + backY]) - stamp;
          if (a >>> 0 <= PLAIN && b >>> 0 <= PLAIN) verdict = a < b ? a : b;
        }
        if (verdict === BLOCKED) {
          const clear =
            parent < size
              ? isOpen(search.floor, parentX, parentY, toX, toY, EPSILON)
              : sees(search.floor, parentX, parentY, toX, toY);
          if (clear) verdict = SEEN;
        }
        if (verdict === SEEN && !terrain) verdict = PLAIN;
        if (verdict !== BLOCKED) path2 = parentG + length;
        if (
          terrain &&
          verdict !== BLOCKED &&
          (verdict === SEEN ||
            !terrain.isCheapestUnder(dx > 0 ? toX - 1 : toX, dy > 0 ? toY - 1 : toY, search.cheapest))
        ) {
          const cost =
            terrain.along(parentX, parentY, toX, toY, (toBeat + 3 * TIE - parentG) * search.cheapest) / search.cheapest;
          verdict = cost <= length * (1 + 1e-14) ? PLAIN : SEEN;
          path2 = parentG + cost;
        }
        witness[neighbor] = stamp | verdict;
      }
      if (terrain && path1 < toBeat && path1 + TIE < path2)
        path1 = g + terrain.along(x, y, toX, toY, Infinity) / search.cheapest;
      const straight = path2 <= path1 + TIE;
      const offer = straight ? path2 : path1;
      if (offer < toBeat)
        frontier.open(neighbor, straight ? parent : vertex, offer, search.estimateVertex(neighbor, toX, toY));
    } while ((steps &= steps - 1) !== 0);
  }
}
