// Finds the units near a point. They are filed by the square that they stand in, when first asked for after a move.
import { withRoom } from '../../grid/layer.ts';
import { norm, type Point } from '../../grid/point.ts';
import type { Body } from '../motion/body.ts';
import { RADIUS, RECORD, X, Y } from '../motion/records.ts';
import type { Throng } from '../motion/throng.ts';

/** A square's side is this many times the units' mean radius. */
const SIDE = 6;

export class Neighbours<Member extends Body & { canMeet(other: Member): boolean }> {
  private readonly throng: Throng<Member>;
  private isFiled = false;
  private side = 1;
  private largestRadius = 0;
  /** A hash table of linked lists: the first body of each slot, and the next after each body, or -1. */
  private firsts = new Int32Array(0);
  private nexts = new Int32Array(0);
  private mask = 0;

  constructor(throng: Throng<Member>) {
    this.throng = throng;
  }

  /** Call it when bodies or their records have moved. */
  forget(): void {
    this.isFiled = false;
  }

  /** Those whose bodies come within some distance of a point, on any layer, in the order in which they were added. */
  near({ x, y }: Point, within: number): Member[] {
    if (!this.isFiled) this.file();
    const { side, firsts, nexts } = this;
    const { records, bodies } = this.throng;
    const found: Member[] = [];
    const offer = (index: number): void => {
      const at = RECORD * index;
      if (norm(records[at + X] - x, records[at + Y] - y) <= within + records[at + RADIUS]) found.push(bodies[index]);
    };
    const reach = within + this.largestRadius;
    const left = Math.floor((x - reach) / side);
    const right = Math.floor((x + reach) / side);
    const top = Math.floor((y - reach) / side);
    const bottom = Math.floor((y + reach) / side);
    const areFewSquares =
      (right - left + 1) * (bottom - top + 1) <= bodies.length && Math.abs(left) + Math.abs(top) < 2 ** 50;
    if (!areFewSquares) for (let index = 0; index < bodies.length; index++) offer(index);
    for (let row = top; areFewSquares && row <= bottom; row++) {
      for (let col = left; col <= right; col++) {
        for (let index = firsts[this.slotOf(col, row)]; index >= 0; index = nexts[index]) {
          const at = RECORD * index;
          if (Math.floor(records[at + X] / side) === col && Math.floor(records[at + Y] / side) === row) offer(index);
        }
      }
    }
    return found.sort((a, b) => a.id - b.id);
  }

  /** Those that a unit would run into, were it within some distance of them. */
  meeting(member: Member, point: Point, within: number): Member[] {
    return this.near(point, within).filter((other) => member.canMeet(other));
  }

  private file(): void {
    const { records, bodies, end } = this.throng;
    let sum = 0;
    this.largestRadius = 0;
    for (let at = 0; at < end; at += RECORD) {
      sum += records[at + RADIUS] || bodies[at / RECORD].planner.grid.cellSize;
      if (records[at + RADIUS] > this.largestRadius) this.largestRadius = records[at + RADIUS];
    }
    const side = (this.side = (SIDE * sum) / bodies.length || 1);
    this.mask = 2 ** (32 - Math.clz32(bodies.length)) - 1;
    const firsts = (this.firsts = withRoom(this.firsts, this.mask + 1).fill(-1));
    const nexts = (this.nexts = withRoom(this.nexts, bodies.length));
    for (let index = 0; index < bodies.length; index++) {
      const at = RECORD * index;
      const slot = this.slotOf(Math.floor(records[at + X] / side), Math.floor(records[at + Y] / side));
      nexts[index] = firsts[slot];
      firsts[slot] = index;
    }
    this.isFiled = true;
  }

  private slotOf(col: number, row: number): number {
    return (col + Math.imul(row, 0x9e3779b1)) & this.mask;
  }
}
