// A search by steps gets through a passage with little to spare only if a step happens to line up with it. So where a step is
// blocked between two walls, the walls are asked: the line half way between them is one that the vehicle should join.
//
//                           ####a###############
//        o--._                  :
//             `--o==============+=======+=======+======>        a and b are the nearest points of the two walls.
//      node    entry            :                   exit         The line runs through the middles of such pairs.
//                           ####b###############
import { headingOf } from '../geometry/angles.ts';
import { after, carried, type Move, type Stance, stanceAt } from '../geometry/moves.ts';
import { distance, lerp, type Point } from '../grid/point.ts';
import type { Driver } from './driver.ts';

/** A passage is narrow up to this many times the body's width, and one cell more. */
const NARROW = 1.4;
/** The two walls' nearest points are found by going back and forth between them this often. */
const ROUNDS = 3;
/** A passage is followed for at most this many body lengths. */
const FURTHEST = 6;

/** A vehicle needs this many turning radii along a middle line to swing onto it. */
const RUN_IN = 2;
/** The walls are looked for from this share of the body's width inside each of its sides. */
const FEELER_INSET = 0.2;

/** A straight way through a passage. */
export interface MiddleLine {
  /** The body's leading end is just at the mouth. */
  readonly mouth: Stance;
  /** How far it can move on from there. It is negative if the body's rear leads. */
  readonly length: number;
}

/** Where a passage is narrowest, and its direction there. */
interface Neck extends Point {
  readonly yaw: number;
}

/** The middle lines that one search has come across. */
export class Narrows {
  private readonly driver: Driver;
  private readonly width: number;
  private readonly bodyLength: number;
  private readonly middleY: number;
  private readonly known = new Map<string, MiddleLine | undefined>();

  constructor(driver: Driver) {
    const { least, most } = driver.vehicle.body;
    this.driver = driver;
    this.width = most.y - least.y;
    this.bodyLength = Math.max(most.x - least.x, 1);
    this.middleY = (least.y + most.y) / 2;
  }

  /**
   * The middle line just beyond the body's front, or with a `way` of -1 beyond its rear.
   * From about the same place, it is always the same object.
   */
  lineBeyond(stance: Stance, way: number): MiddleLine | undefined {
    const { least, most } = this.driver.vehicle.body;
    const lead = way > 0 ? most.x : least.x;
    const neck = this.neckAt(stance, lead);
    if (!neck) return undefined;
    const key = [neck.x, neck.y, 16 * neck.yaw, way].map(Math.round).join();
    if (!this.known.has(key)) this.known.set(key, this.lineFrom(neck, lead, way));
    return this.known.get(key);
  }

  /** Follows the passage, and takes the longest line along it that the body can drive. */
  private lineFrom(first: Neck, lead: number, way: number): MiddleLine | undefined {
    const { sweep } = this.driver;
    const standAt = (yaw: number): Stance =>
      stanceAt(carried(stanceAt(first, yaw), { x: -lead, y: -this.middleY }), yaw);
    const guesses = [{ yaw: first.yaw, depth: 0 }];
    for (let hop = 1; hop <= 2 * FURTHEST; hop++) {
      const neck = this.neckAt(standAt(guesses[0].yaw), lead + (way * hop * this.bodyLength) / 2);
      if (!neck || distance(first, neck) < guesses[0].depth + this.bodyLength / 4) break;
      guesses.unshift({ yaw: way > 0 ? headingOf(first, neck) : headingOf(neck, first), depth: distance(first, neck) });
    }
    for (const { yaw, depth } of guesses) {
      const mouth = standAt(yaw);
      if (!sweep.fits(mouth)) continue;
      for (const beyond of [1, 0.5]) {
        const length = way * (depth + beyond * this.bodyLength);
        if (sweep.isClear(mouth, { length, turn: 0 })) return { mouth, length };
      }
    }
    return undefined;
  }

  /** Looks from the body's two sides, at some distance ahead of its origin. */
  private neckAt(stance: Stance, ahead: number): Neck | undefined {
    const { room, vehicle } = this.driver;
    const widest = NARROW * this.width + 1;
    const { least, most } = vehicle.body;
    const inset = FEELER_INSET * this.width;
    let a = room.nearestWall(carried(stance, { x: ahead, y: most.y - inset }), widest / 2);
    let b = a && room.nearestWall(carried(stance, { x: ahead, y: least.y + inset }), widest / 2);
    // A point just short of half way sees one wall. Straight out from that wall, and just past half way, it sees the other.
    for (let round = 0; round < ROUNDS && a && b && distance(a, b) > this.width / 2; round++) {
      const probe = lerp(a, b, 0.45);
      a = room.nearestWall(probe, widest);
      b =
        a && distance(a, probe) > 0
          ? room.nearestWall(lerp(a, probe, (0.6 * distance(a, b)) / distance(a, probe)), widest)
          : undefined;
    }
    if (!a || !b || distance(a, b) < this.width - 1e-5 || distance(a, b) > widest) return undefined;
    const { x, y } = lerp(a, b, 0.5);
    return { x, y, yaw: headingOf(b, a) - Math.PI / 2 };
  }
}

/**
 * The pose at which a vehicle that comes from some stance should join a middle line, and the move from there to its
 * end.
 */
export function entryOf(
  { mouth, length }: MiddleLine,
  from: Stance,
  turnRadius: number,
): { entry: Stance; line: Move } {
  const way = Math.sign(length);
  const lead = way * ((mouth.x - from.x) * mouth.cos + (mouth.y - from.y) * mouth.sin);
  const early = way * Math.max(0, lead - RUN_IN * turnRadius);
  return { entry: after(mouth, { length: -early, turn: 0 }), line: { length: early + length, turn: 0 } };
}
