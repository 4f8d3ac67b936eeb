// Answers most of Theta*'s sight checks from earlier ones. A vertex that a parent is known to see is a witness for
// the lines that pass close by it.
//
//                  ___...--- a · · · · n     a and b are neighbours, and p sees both. No wall fits into the
//      ___...---'''          |    box  :     triangle p-a-b, which is thinner than a cell, without cutting one of
//   p ---------------------- b · · · · ·     those two lines. The line from p to n runs inside the triangle, and
//                                            then through the box. So if the box is free, p sees n.
//
// The same argument, with dearer cells for walls, shows when a line crosses only the cheapest ground, and so
// needs no integral.
import { closedPinch, EPSILON, leavesOnPlusSide } from '../../geometry/free-space.ts';
import { isOpen } from '../../geometry/sight.ts';
import type { BitGrid } from '../../grid/bit-grid.ts';
import type { LatticeSearch } from '../lattice/search.ts';

/**
 * A node's witness is 4 × stamp + verdict.
 * The stamp is that of the last parent that the node was tested against, and the verdict is one of these three.
 * The witness is negated when the node is expanded.
 */
export const BLOCKED = 0;
export const SEEN = 1;
/** Seen, and across nothing but the cheapest ground. No other path through that parent can do better. */
export const PLAIN = 2;

/**
 * The long side of the box in `judgeFromAfar`, in cells.
 * It is long enough that the witnesses at its far end have been tested, and short enough that the box is often free.
 */
const FAR = 8;
const ROUNDING = 1e-12;

/**
 * The worse of two witnesses' verdicts on the parent with this stamp.
 * If either was last tested against another parent, nothing is known, and the answer is BLOCKED.
 */
export function agreed(a: number, b: number, stamp: number): number {
  const first = (Math.abs(a) - stamp) >>> 0;
  const second = (Math.abs(b) - stamp) >>> 0;
  return first <= PLAIN && second <= PLAIN ? Math.min(first, second) : BLOCKED;
}

/** The diagonal step that leads back towards a parent, by the quadrant that the line from it heads into. */
export const STEP_BACK = [1, 3, 7, 5];

/** The verdict on the line from a closed parent to a vertex of the lattice, which then becomes a witness. */
export function judge(search: LatticeSearch, parent: number, vertex: number): number {
  const { witness } = search.scratch;
  const stamp = search.frontier.stamp(parent) << 2;
  if ((witness[vertex] & ~3) === stamp) return witness[vertex] & 3;
  const { lattice, terrain } = search;
  const x = lattice.x(vertex);
  const y = lattice.y(vertex);
  const dx = x - search.x(parent);
  const dy = y - search.y(parent);
  const right = +(dx > 0);
  const down = +(dy > 0);
  const stepBack = STEP_BACK[right | (down << 1)];
  let verdict = BLOCKED;
  if (dx * dx + dy * dy > 2.25 && (lattice.moves(vertex) >> stepBack) & 1) {
    const a = lattice.deltas[Math.abs(dx) >= Math.abs(dy) ? right << 2 : 2 | (down << 2)];
    verdict = agreed(witness[vertex + a], witness[vertex + lattice.deltas[stepBack]], stamp);
    if (
      terrain &&
      verdict === PLAIN &&
      !isFree(terrain.plain.walls, (x | 0) - right, (y | 0) - down, 1, 1, lattice.offset > 0)
    )
      verdict = SEEN;
  }
  if (verdict === BLOCKED) verdict = judgeFromAfar(search, parent, vertex, stamp, true);
  witness[vertex] = stamp | verdict;
  return verdict;
}

/**
 * The verdict on a vertex when the witnesses next to it do not settle it.
 * It asks two witnesses further back, and makes a full test if those do not settle it either.
 * `likelyPlain` only chooses which test comes first.
 */
export function judgeFromAfar(
  search: LatticeSearch,
  parent: number,
  vertex: number,
  stamp: number,
  likelyPlain: boolean,
): number {
  const { lattice, space, terrain } = search;
  const { across, offset, size } = lattice;
  const { witness } = search.scratch;
  const row = (vertex / across) | 0;
  const col = vertex - Math.imul(row, across);
  const parentX = search.x(parent);
  const parentY = search.y(parent);
  const dx = col + offset - parentX;
  const dy = row + offset - parentY;
  // Only an endpoint can lie on a closed pinch.
  const side = parent < size ? 0 : closedPinch(space, parentX, parentY);
  if (side !== 0 && !leavesOnPlusSide(side, dx, dy)) return BLOCKED;

  const wide = Math.abs(dx);
  const tall = Math.abs(dy);
  const share = Math.min(1, FAR / Math.max(wide, tall));
  const cols = ((wide * share - ROUNDING) | 0) + 1;
  const rows = ((tall * share - ROUNDING) | 0) + 1;
  const left = dx > 0 ? col - cols : col;
  const top = dy > 0 ? row - rows : row;

  // A box that reaches the parent needs no witness.
  let verdict = PLAIN;
  if (share < 1) {
    const backX = dx > 0 ? -1 : 1;
    const backY = dy > 0 ? -across : across;
    const b = vertex + cols * backX + rows * backY;
    verdict = agreed(witness[b - (wide >= tall ? backY : backX)], witness[b], stamp);
  }
  if (verdict === PLAIN && isFree((terrain?.plain ?? space).walls, left, top, cols, rows, offset > 0)) return PLAIN;
  if (terrain && verdict !== BLOCKED && isFree(space.walls, left, top, cols, rows, offset > 0)) return SEEN;

  if (terrain && likelyPlain && isOpen(terrain.plain, parentX, parentY, col + offset, row + offset, EPSILON))
    return PLAIN;
  if (!isOpen(space, parentX, parentY, col + offset, row + offset, EPSILON)) return BLOCKED;
  return terrain ? SEEN : PLAIN;
}

/**
 * Is a box of the lattice free of walls?
 * A box between centres touches one more cell each way than one between corners.
 */
export function isFree(
  walls: BitGrid,
  left: number,
  top: number,
  cols: number,
  rows: number,
  onCentres: boolean,
): boolean {
  return !walls.anyWallInRows(top, rows + Number(onCentres), left, left + cols - Number(!onCentres));
}
