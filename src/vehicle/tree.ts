// One half of a vehicle's search: Hybrid A* (Dolgov, Thrun, Montemerlo and Diebel, 2010), from the starts or back from the goals.
// A node is an exact pose. Of all that fall into one bin of position and heading, only the first is expanded.
//
// Three things differ from the paper:
// - A step is swept only when it comes off the queue, since most never do.
// - Steps are long. One that is blocked is tried again later at half its length, with bins half the size.
// - A step that is blocked at the mouth of a narrow passage offers a way along the middle of that passage.
import { after, type Move, type Stance } from '../geometry/moves.ts';
import type { Direction } from '../geometry/terrain.ts';
import { Frontier } from '../search/frontier.ts';
import { connect, type Curve, type Joint } from './connect.ts';
import type { Driver } from './driver.ts';
import type { Guide } from './guide.ts';
import { entryOf, type Lane, Narrows } from './narrows.ts';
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

/** Its `gear` is the one on the side towards its parent. */
export interface Node extends Joint {
  readonly parent: Node | undefined;
  /** What the vehicle drives between the parent and this node, in the order that it does. */
  readonly moves: readonly Move[];
  /** Unless it is a root or comes out of a passage: how often its step has been halved, and the number of that step. */
  readonly level: number;
  readonly step: number | undefined;
  /** From the root. Until a step has been swept, it is what that would cost on the cheapest ground. */
  price: number;
}

export class Tree {
  readonly guide: Guide;
  /** 1 if it grows the way that the vehicle drives, and -1 if it grows back in time. */
  readonly sign: number;
  private readonly driver: Driver;
  private readonly narrows: Narrows;
  /** For each level, the steps from a node. Each is a list of one move, as a node holds it. */
  private readonly steps: (readonly Move[])[][];
  private readonly nodes: Node[] = [];
  private readonly frontier = new Frontier(1024);
  private readonly takenBins = new Set<number>();
  private readonly takenLanes = new Set<Lane>();

  /** `guide` leads to the other end. */
  constructor(driver: Driver, direction: Direction, guide: Guide) {
    const { body, stride } = driver.vehicle;
    this.driver = driver;
    this.sign = direction === 'forwards' ? 1 : -1;
    this.guide = guide;
    this.narrows = new Narrows(driver);
    this.steps = [];
    const width = Math.max(1, body.most.y - body.least.y);
    for (let share = 1; this.steps.length < LEVELS || 2 * share * stride > width; share /= 2)
      this.steps.push(stepsOf(driver.vehicle, share).map((move) => [move]));
    this.frontier.reset('larger-g');
  }

  get isExhausted(): boolean {
    return this.frontier.size === 0;
  }

  /** The least price of a whole leg that it still hopes for. */
  get hope(): number {
    return this.frontier.leastF * this.driver.tariff.leastRate;
  }

  addRoot(start: Start): void {
    this.offer(rootAt(start));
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
      this.offerStep(parent, level + 1, step);
      this.offerLane(parent, node);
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
    if (level === this.steps.length) return;
    const moves = this.steps[level][step];
    const [move] = moves;
    const stance = after(parent.stance, move, this.sign);
    if (sweep.isSurelyBlocked(stance)) this.offerStep(parent, level + 1, step);
    else if (!this.takenBins.has(this.binOf(stance, level))) {
      const price = parent.price + tariff.tollOf(parent.gear, move) + tariff.leastCostOf(move);
      this.offer({ stance, gear: gearOf(move), parent, moves, level, step, price });
    }
  }

  /** If a step was blocked at a narrow passage, the far end of that is offered, by a curve from the first ancestor that has one. */
  private offerLane(parent: Node, { stance: blocked, gear }: Node): void {
    const { sweep, tariff, vehicle } = this.driver;
    const { sign } = this;
    const lane = gear === 0 ? undefined : this.narrows.laneBeyond(blocked, sign * gear);
    if (!lane || this.takenLanes.has(lane)) return;
    for (let node: Node | undefined = parent, back = 0; node && back <= RUN_UP; node = node.parent, back++) {
      const { entry, line } = entryOf(lane, node.stance, vehicle.turnRadius);
      const curve =
        sweep.fits(entry) && sweep.isClear(entry, line) && this.connect(node, { stance: entry, gear }, Infinity);
      if (!curve) continue;
      const exit = after(entry, line);
      const driven = { length: sign * line.length, turn: 0 };
      const moves = sign > 0 ? [...curve.moves, driven] : [driven, ...curve.moves];
      const price = node.price + curve.price + tariff.costOf(sign > 0 ? entry : exit, driven);
      this.offer({ stance: exit, gear, parent: node, moves, level: 0, step: undefined, price });
      this.takenLanes.add(lane);
      return;
    }
  }

  private offer(node: Node): void {
    const { driver, frontier, nodes } = this;
    const estimate = this.guide.costFrom(node.stance);
    if (estimate === Infinity) return;
    const delay = node.level * DELAY * driver.vehicle.stride * driver.tariff.leastRate;
    const id = nodes.push(node) - 1;
    frontier.reserve(nodes.length);
    // The queue rounds its keys, so they are given in cells whatever the costs are.
    const scale = 1 / driver.tariff.leastRate;
    frontier.open(id, id, scale * node.price, scale * (WEIGHT * estimate + delay));
  }

  /** Bins far apart may share a number. That is too rare to matter, and small whole numbers are quickest in a set. */
  private binOf({ x, y, yaw }: Stance, level: number): number {
    const perCell = (1 << level) / (BIN * this.driver.vehicle.stride);
    const headings = HEADINGS << level;
    const turns = yaw / (2 * Math.PI) + 0.5 / headings;
    const heading = (headings * (turns - Math.floor(turns))) | 0;
    const place = Math.imul(Math.floor(x * perCell), 0x9e3779b1) ^ Math.imul(Math.floor(y * perCell), 0x85ebca6b);
    return (place + Math.imul(32 * heading + level, 0xc2b2ae35)) >> 2;
  }
}

export function rootAt({ stance, gear, price }: Start): Node {
  return { stance, gear, parent: undefined, moves: [], level: 0, step: undefined, price };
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
