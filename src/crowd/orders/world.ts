import type { Planner } from '../../planner/planner.ts';
import { IS_STALE } from '../motion/records.ts';
import { Throng } from '../motion/throng.ts';
import type { Knot } from '../standstill/knots.ts';
import { EditWatch } from './edit-watch.ts';
import type { Label, Member, UnitState } from './member.ts';
import { Neighbours } from './neighbours.ts';
import type { Aim } from './order.ts';

/** Once nobody has got anywhere for this many seconds, nothing more is tried, and those who are held up wait. */
const GIVES_UP_AFTER = 15;
/** A crowd sleeps once nobody has moved for this many seconds. By then every unit has looked round since the last change. */
const FALLS_ASLEEP_AFTER = 0.5;

/** All that the units of one crowd share. */
export class World {
  readonly avoid: boolean;
  /** The seconds that have been played. */
  clock = 0;
  /** How many units, and how many orders, there have been. */
  added = 0;
  ordered = 0;
  /** When something last happened that was not a chase: an order, an edit, or a unit getting further than ever before. */
  stirredAt = 0;
  /** When a chaser last got nearer than it had been since then. */
  chasedAt = 0;
  /** When anything last moved or changed. */
  activeAt = 0;
  /** When the heaps are next worked out. */
  heapsDue = 0;
  /** A group that goes together may have lost its slowest unit. */
  hasRegrouped = true;
  readonly knots = new Set<Knot>();
  readonly edits = new EditWatch(this);

  // The rest follows from the units.
  /** In the order in which they were added. */
  readonly members = new Set<Member>();
  readonly throng = new Throng<Member>();
  readonly neighbours = new Neighbours(this.throng);
  /** By their goals, as text. */
  readonly aims = new Map<string, Aim[]>();
  /** Those whose goals must be in sight. */
  readonly sightedAims = new Set<Aim>();
  /** Those with enough members for a chart. */
  readonly sharedAims = new Set<Aim>();
  /** Those who need a way, or have a question. */
  readonly needy = new Set<Member>();
  /** Those whose state has changed in this update, each with the one before. */
  readonly changed = new Map<Member, UnitState>();
  /** A number for each team, which motion can compare. */
  readonly teams = new Map<Label, number>();
  private roll: { all: Member[]; planners: Planner[]; layerCount: number } | undefined;

  constructor(avoid: boolean) {
    this.avoid = avoid;
  }

  get all(): readonly Member[] {
    return this.callRoll().all;
  }

  get layerCount(): number {
    return this.callRoll().layerCount;
  }

  get planners(): readonly Planner[] {
    return this.callRoll().planners;
  }

  get hasGivenUp(): boolean {
    return this.clock > Math.max(this.stirredAt, this.chasedAt) + GIVES_UP_AFTER;
  }

  get isAsleep(): boolean {
    return this.clock > this.activeAt + FALLS_ASLEEP_AFTER && this.needy.size === 0;
  }

  stir(): void {
    this.stirredAt = this.activeAt = this.clock;
  }

  /** Call it when a unit has come, gone, or got another planner. */
  forgetRoll(): void {
    this.roll = undefined;
    this.neighbours.forget();
  }

  private callRoll(): NonNullable<World['roll']> {
    if (this.roll) return this.roll;
    const all = [...this.members];
    const layers = new Map<Label, number>();
    for (const member of all) {
      const number = numberIn(layers, member.layer);
      if (number !== member.layerNumber) member.mark(IS_STALE);
      member.layerNumber = number;
    }
    return (this.roll = { all, planners: [...new Set(all.map(({ planner }) => planner))], layerCount: layers.size });
  }
}

/** Numbers labels in the order in which they come. */
export function numberIn(numbers: Map<Label, number>, label: Label): number {
  const number = numbers.get(label) ?? numbers.size;
  numbers.set(label, number);
  return number;
}
