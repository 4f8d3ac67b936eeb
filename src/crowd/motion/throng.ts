import { withRoom } from '../../grid/layer.ts';
import { RECORD } from './records.ts';

/** An object that owns a record, which lies at offset `at` of its throng's array. */
export interface Handle {
  throng: Throng;
  at: number;
}

/**
 * The records of a crowd's bodies.
 * Their order is of no account, except that a step is quicker if neighbours lie close.
 */
export class Throng<B extends Handle = Handle> {
  /** In the order of their records. */
  bodies: B[] = [];
  records = new Float64Array(0);
  private spare = new Float64Array(0);

  /** The offset after the last record. */
  get end(): number {
    return RECORD * this.bodies.length;
  }

  add(body: B): void {
    body.throng = this;
    body.at = this.end;
    this.bodies.push(body);
    this.records = withRoom(this.records, this.end).fill(0, body.at, this.end);
  }

  /** The body keeps a copy of its record, in a throng of its own, so that it can still be read. */
  remove(body: B): void {
    const { at } = body;
    const own = new Throng();
    own.add(body);
    own.records.set(this.records.subarray(at, at + RECORD));
    const last = this.bodies.pop();
    if (!last || last === body) return;
    this.records.copyWithin(at, last.at, last.at + RECORD);
    this.bodies[at / RECORD] = last;
    last.at = at;
  }

  /** Puts the records with these offsets first, in this order. */
  arrange(first: Iterable<number>): void {
    const { records, bodies } = this;
    const arranged = withRoom(this.spare, records.length);
    this.bodies = [...new Set([...Array.from(first, (at) => bodies[at / RECORD]), ...bodies])];
    for (const [index, body] of this.bodies.entries()) {
      for (let field = 0; field < RECORD; field++) arranged[RECORD * index + field] = records[body.at + field];
      body.at = RECORD * index;
    }
    this.records = arranged;
    this.spare = records;
  }
}
