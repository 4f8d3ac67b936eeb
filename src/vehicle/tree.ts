// One half of a vehicle's search: Hybrid A* (Dolgov, Thrun, Montemerlo and Diebel, 2010), from the starts or back from the goals.
// A node is an exact pose. Of all that fall into one bin of position and heading, only the first is expanded.
//
// These things differ from the paper:
// - A step is swept only when it comes off the queue, since most never do.
// - Steps are long. One that is blocked is tried again later at half its length, with bins half the size.
// - If even the shortest turn is blocked, a spiral that begins more gently is tried.
// - A step that is blocked at the mouth of a narrow passage offers a way along the middle of that passage.
// - A tree that has run out of steps begins again with all of them halved.
import { after, type Move, type Stance } from '../geometry/moves.ts';
import type { Direction } from '../geometry/terrain.ts';
import { Frontier } from '../search/frontier.ts';
import { connect, type Curve, type Joint } from './connect.ts';
import type { Driver } from './driver.ts';
import type { Guide } from './guide.ts';
import { entryOf, type MiddleLine, Narrows } from './narrows.ts';
import { spiralFrom } from './spiral.ts';
import { gearOf, gearsOf, type Start, type Vehicle } from './vehicle.ts';

/** The guide's estimate counts this many times. That saves most of the search, and shortening wins back the length. */
const WEIGHT = 1.3;
/** The longest steps turn by at most this many radians. */
const WIDEST_STEP = Math.PI / 6;
/** Their bins have this many headings, and are this share of a stride wide, so that a straight step leaves its own. */
const HEADINGS = 24;
const BIN = 0.9;
/** Steps have at least this many sizes. They have more if the shortest would still be longer than the body is wide. */
const LEVELS = 3;
/** Each halving holds a step back by this many strides. So a detour of up to that length is tried first. */
const DELAY = 20;
/** A passage may be joined from the blocked step's node, or from this many before it. */
const RUN_UP = 12;
/** A tree begins again at most this often. */
const RESTARTS = 3;

/** Its `gear` is that of the move which joins it to its parent. */
export interface Node extends Joint {
  readonly parent: Node | undefined;
  /** What the vehicle drives between the parent and this node, in the order that it does. */
  readonly moves: readonly Move[];
  /** How often its step has been halved. */
  readonly level: number;
  /** The number of its step, which is swept when the node comes off the queue. A node that needs no sweep has none. */
  readonly step: number | undefined;
  /** From the root. Until a step has been swept, it is what that would cost on the cheapest ground. */
  price: number;
}

export class Tree {
  /** Estimates the cost from any stance to the leg's other end. */
  readonly guide: Guide;
  /** 1 if it grows the way that the vehicle drives, and -1 if it grows back in time. */
  readonly sign: number;
  private readonly driver: Driver;
  private readonly narrows: Narrows;
  private readonly roots: Node[] = [];
  private readonly nodes: Node[] = [];
  private readonly frontier = new Frontier(1024);
  private readonly takenBins = new Set<number>();
  private readonly takenLines = new Set<MiddleLine>();
  private restarts = 0;
  /** For each level, the steps from a node. Each is a list of one move, as a node holds it. */
  private steps: (readonly Move[])[][];

  constructor(driver: Driver, direction: Direction, guide: Guide) {
    this.driver = driver;
    this.sign = direction === 'forwards' ? 1 : -1;
    this.guide = guide;
    this.narrows = new Narrows(driver);
    this.steps = levelsOf(driver.vehicle, 1);
    this.frontier.reset('larger-g');
  }

  get isExhausted(): boolean {
    return this.frontier.size === 0;
  }

  /** What the best node on the queue is expected to make of the whole leg. With none it is Infinity. */
  get expectedPrice(): number {
    return this.frontier.leastF * this.driver.tariff.leastRate;
  }

  addRoot(start: Start): void {
    this.roots.push(rootAt(start));
    this.offer(this.roots[this.roots.length - 1]);
  }

  /** For a tree that is exhausted. It stays so if its steps are as short as they get. */
  restart(): void {
    if (this.restarts === RESTARTS) return;
    this.restarts++;
    this.steps = levelsOf(this.driver.vehicle, 1 / (1 << this.restarts));
    this.takenBins.clear();
    this.takenLines.clear();
    for (const root of this.roots) this.offer(root);
  }

  /** Takes the best offer off the queue. Returns it if it is a new node, which must then be expanded. */
  take(): Node | undefined {
    const { sweep, tariff } = this.driver;
    const node = this.nodes[this.frontier.pop()];
    const { parent, stance, moves, level, step } = node;
    if (!parent) return sweep.fits(stance) ? node : undefined;
    if (step === undefined) return node;
    const bin = this.binOf(stance, level);
    if (this.takenBins.has(bin)) return undefined;
    const [move] = moves;
    if (!sweep.isClear(parent.stance, move, this.sign)) {
      const isShortest = level + 1 === this.steps.length;
      if (!isShortest) this.offerStep(parent, level + 1, step);
      // A root tries its spiral at once. Or the tree would first run all along the wall, and leave it only at the far end.
      if (parent.parent ? isShortest : level === 0) this.offerSpiral(parent, this.steps[0][step][0]);
      this.offerMiddleLine(parent, node);
      return undefined;
    }
    this.takenBins.add(bin);
    const cost = tariff.costOf(this.sign > 0 ? parent.stance : stance, move);
    node.price = parent.price + tariff.tollOf(parent.gear, move) + cost;
    return node;
  }

  /** The steps grow longer again, one level at a time. */
  expand(node: Node): void {
    const level = Math.max(0, node.level - 1);
    for (let step = 0; step < this.steps[level].length; step++) this.offerStep(node, level, step);
  }

  /** A curve between one of this tree's nodes and a stance further on. */
  connect(node: Joint, further: Joint, limit: number): Curve | undefined {
    return this.sign > 0 ? connect(this.driver, node, further, limit) : connect(this.driver, further, node, limit);
  }

  private offerStep(parent: Node, level: number, step: number): void {
    const { sweep, tariff } = this.driver;
    const moves = this.steps[level][step];
    const [move] = moves;
    const stance = after(parent.stance, move, this.sign);
    if (sweep.isSurelyBlocked(stance)) {
      if (level + 1 < this.steps.length) this.offerStep(parent, level + 1, step);
    } else if (!this.takenBins.has(this.binOf(stance, level))) {
      const price = parent.price + tariff.tollOf(parent.gear, move) + tariff.leastCostOf(move);
      this.offer({ stance, gear: gearOf(move), parent, moves, level, step, price });
    }
  }

  /** Offers the end of a spiral that turns to the same side as a blocked step. */
  private offerSpiral(parent: Node, blocked: Move): void {
    const { sign } = this;
    const spiral = spiralFrom(this.driver, parent.stance, blocked, sign);
    if (!spiral) return;
    const { end, moves } = spiral;
    const gear = gearOf(moves[0]);
    const price = parent.price + this.driver.tariff.priceOf(sign > 0 ? parent.stance : end, moves, parent.gear, 0);
    this.offer({ stance: end, gear, parent, moves, level: 0, step: undefined, price });
  }

  /**
   * If a step was blocked at a narrow passage, the far end of that is offered, by a curve from the first ancestor that
   * has one.
   */
  private offerMiddleLine(parent: Node, { stance: blocked, gear }: Node): void {
    const { sweep, tariff, vehicle } = this.driver;
    const { sign } = this;
    const middle = gear === 0 ? undefined : this.narrows.lineBeyond(blocked, sign * gear);
    if (!middle || this.takenLines.has(middle)) return;
    for (let node: Node | undefined = parent, back = 0; node && back <= RUN_UP; node = node.parent, back++) {
      const { entry, line } = entryOf(middle, node.stance, vehicle.turnRadius);
      const curve =
        sweep.fits(entry) && sweep.isClear(entry, line) && this.connect(node, { stance: entry, gear }, Infinity);
      if (!curve) continue;
      const exit = after(entry, line);
      const driven = { length: sign * line.length, turn: 0 };
      const moves = sign > 0 ? [...curve.moves, driven] : [driven, ...curve.moves];
      const price = node.price + curve.price + tariff.costOf(sign > 0 ? entry : exit, driven);
      this.offer({ stance: exit, gear, parent: node, moves, level: 0, step: undefined, price });
      this.takenLines.add(middle);
      return;
    }
  }

  private offer(node: Node): void {
    const { driver, frontier, nodes } = this;
    const estimate = this.guide.costFrom(node.stance);
    if (estimate === Infinity) return;
    const id = nodes.push(node) - 1;
    frontier.reserve(nodes.length);
    // The queue rounds its keys, so they are given as lengths on the cheapest ground, whatever the costs are.
    const scale = 1 / driver.tariff.leastRate;
    frontier.open(id, id, scale * node.price, scale * WEIGHT * estimate + node.level * DELAY * driver.vehicle.stride);
  }

  /** Bins far apart may share a number. That is too rare to matter, and small whole numbers are quickest in a set. */
  private binOf({ x, y, yaw }: Stance, level: number): number {
    const halvings = this.restarts + level;
    const perCell = (1 << halvings) / (BIN * this.driver.vehicle.stride);
    const headings = HEADINGS << halvings;
    const turns = yaw / (2 * Math.PI) + 0.5 / headings;
    const heading = (headings * (turns - Math.floor(turns))) | 0;
    const place = Math.imul(Math.floor(x * perCell), 0x9e3779b1) ^ Math.imul(Math.floor(y * perCell), 0x85ebca6b);
    return (place + Math.imul(32 * heading + level, 0xc2b2ae35)) >> 2;
  }
}

export function rootAt({ stance, gear, price }: Start): Node {
  return { stance, gear, parent: undefined, moves: [], level: 0, step: undefined, price };
}

/** The steps of each level. Those of the first are a share of a stride long. */
function levelsOf(vehicle: Vehicle, firstShare: number): (readonly Move[])[][] {
  const { body, stride } = vehicle;
  const width = Math.max(1, body.most.y - body.least.y);
  const levels: (readonly Move[])[][] = [];
  for (let share = firstShare; levels.length < LEVELS || 2 * share * stride > width; share /= 2)
    levels.push(stepsOf(vehicle, share).map((move) => [move]));
  return levels;
}

/** Straight on, and as tightly as it can to either side, in each gear. `share` is of the longest steps. */
function stepsOf(vehicle: Vehicle, share: number): Move[] {
  const { turnRadius, stride } = vehicle;
  const turn = share * Math.min(WIDEST_STEP, stride / turnRadius);
  const gears = gearsOf(vehicle);
  const lines = gears.map((gear) => ({ length: gear * share * stride, turn: 0 }));
  const arcs = (turnRadius > 0 ? gears : [0]).flatMap((gear) =>
    [turn, -turn].map((own) => ({ length: gear * turn * turnRadius, turn: own })),
  );
  return [...lines, ...arcs];
}
