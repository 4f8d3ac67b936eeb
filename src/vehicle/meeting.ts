// The search for one leg of a vehicle's trip. Hybrid A* floods the map when its goal is in a tight place, but it leaves a tight
// place easily. So two trees grow in turns, one from each end, until a curve joins them. An end that is shut in soon ends it.
import type { Move } from '../geometry/moves.ts';
import { distance } from '../grid/point.ts';
import type { SearchContext } from '../search/best-first.ts';
import type { Task } from '../search/budget.ts';
import { connect } from './connect.ts';
import type { Driver } from './driver.ts';
import { Guide } from './guide.ts';
import { Partners, SQUARE } from './partners.ts';
import { aimsAt, circleOfCore, exactly, isMet, isOnePose, type Target } from './targets.ts';
import { type Node, rootAt, Tree } from './tree.ts';
import type { Leg, Start } from './vehicle.ts';

/**
 * The search gives up after this many expansions in which neither tree has come nearer to the other end than before.
 */
const PATIENCE = 20_000;
/**
 * Once there is a way, a better one is looked for at most this share of the search so far, and this many expansions
 * more.
 */
const AFTERTHOUGHT_SHARE = 0.5;
const AFTERTHOUGHT = 800;
/** One curve from end to end needs no search, if its price is at most this many times that of the straight line. */
const GOOD_ENOUGH = 1.1;

/** A tree, and what the meeting knows of it. */
interface Side {
  readonly tree: Tree;
  readonly partners: Partners;
  /** The guide's least estimate for any of its nodes. */
  nearest: number;
}

/**
 * A whole leg: a node of the forward tree, a curve, and a node of the backward tree unless the curve ends at a target.
 */
interface Joining {
  readonly before: Node;
  readonly moves: readonly Move[];
  readonly beyond: Node | undefined;
}

export class Meeting {
  private readonly driver: Driver;
  private readonly starts: readonly Start[];
  private readonly targets: readonly Target[];
  private readonly context: SearchContext;
  /** The targets of which the backward tree has only a sample. So the forward tree makes for them too. */
  private readonly ranges: readonly Target[];
  private best: Joining | undefined;
  private bestPrice = Infinity;

  /** The body must fit at the starts. */
  constructor(driver: Driver, starts: readonly Start[], targets: readonly Target[], context: SearchContext) {
    this.driver = driver;
    this.starts = starts;
    this.targets = targets;
    this.context = context;
    this.ranges = targets.filter((target) => !isOnePose(target));
  }

  *run(): Task<Leg | undefined> {
    const { starts, targets } = this;
    const root = rootAt(starts[0]);
    const gapTo = (target: Target): number => Math.max(0, distance(target, root.stance) - target.within);
    const nearest = targets.reduce((a, b) => (gapTo(b) < gapTo(a) ? b : a));
    this.makeFor(root, nearest);
    const straight = gapTo(nearest) * this.driver.tariff.leastRate;
    if (this.bestPrice > GOOD_ENOUGH * straight) yield* this.search(...(yield* this.plant()));
    return this.best && legOf(this.best);
  }

  private *plant(): Task<[Tree, Tree]> {
    const { driver, starts, targets, context } = this;
    const { core } = driver.vehicle.body;
    const stances = starts.map(({ stance }) => stance);
    const sources = stances.map((stance) => circleOfCore(exactly(stance), core));
    const sinks = targets.map((target) => circleOfCore(target, core));

    const toTargets = new Guide(driver, 'backwards', sinks, sources[0]);
    yield* toTargets.spreadTo(stances, context);
    const forwards = new Tree(driver, 'forwards', toTargets);
    for (const start of starts) forwards.addRoot(start);

    const toStarts = new Guide(driver, 'forwards', sources, sinks.length === 1 ? sinks[0] : undefined);
    yield* toStarts.spreadUpTo(Math.min(...stances.map((stance) => toTargets.costFrom(stance))), context);
    const backwards = new Tree(driver, 'backwards', toStarts);
    for (const { samples } of targets) {
      for (const stance of samples) backwards.addRoot({ stance, gear: 0, price: 0 });
      if (context.mustPauseAfter(samples.length / 32)) yield;
    }
    return [forwards, backwards];
  }

  private *search(forwards: Tree, backwards: Tree): Task<void> {
    const { driver, context } = this;
    const sides = [forwards, backwards].map((tree): Side => ({
      tree,
      partners: new Partners(driver),
      nearest: Infinity,
    }));
    for (let turn = 0, lastTurn = PATIENCE; turn < lastTurn && this.isWorthGoingOn(forwards, backwards); turn++) {
      while (!context.meter.take()) yield;
      context.expansions++;
      const own = backwards.isExhausted ? 0 : turn % 2;
      const side = sides[own];
      const { tree } = side;
      const node = tree.take();
      if (node && !tree.guide.knows(node.stance)) yield* tree.guide.spreadTo([node.stance], context);
      if (node) tree.expand(node);
      if (tree.isExhausted && !this.best) tree.restart();
      if (!node) continue;
      this.meet(node, side, sides[1 - own]);

      const estimate = tree.guide.costFrom(node.stance);
      if (this.best) lastTurn = Math.min(lastTurn, (1 + AFTERTHOUGHT_SHARE) * turn + AFTERTHOUGHT);
      else if (estimate < side.nearest - driver.vehicle.stride * driver.tariff.leastRate) {
        side.nearest = estimate;
        lastTurn = turn + PATIENCE;
      }
    }
  }

  private isWorthGoingOn(forwards: Tree, backwards: Tree): boolean {
    const mayBeat = (tree: Tree): boolean => tree.expectedPrice < this.bestPrice;
    return mayBeat(forwards) && (mayBeat(backwards) || (backwards.isExhausted && this.ranges.length > 0));
  }

  private meet(node: Node, { tree, partners }: Side, other: Side): void {
    partners.add(node);
    const partner = other.partners.bestFor(node, tree.sign * (node.gear || 1), this.bestPrice - node.price);
    const spent = node.price + (partner?.price ?? 0);
    const curve = partner && tree.connect(node, partner, this.bestPrice - spent);
    if (curve) {
      const [before, beyond] = tree.sign > 0 ? [node, partner] : [partner, node];
      this.note({ before, moves: curve.moves, beyond }, spent + curve.price);
    }
    if (tree.sign < 0) return;
    const near = SQUARE * this.driver.vehicle.stride;
    for (const range of this.ranges) if (distance(range, node.stance) < range.within + near) this.makeFor(node, range);
  }

  /** Tries to end the leg with one curve from a node of the forward tree, or with none. */
  private makeFor(before: Node, target: Target): void {
    const { driver } = this;
    if (isMet(target, before.stance)) this.note({ before, moves: [], beyond: undefined }, before.price);
    for (const stance of aimsAt(target, before.stance, driver.vehicle)) {
      const curve = connect(driver, before, { stance, gear: 0 }, this.bestPrice - before.price);
      if (curve) this.note({ before, moves: curve.moves, beyond: undefined }, before.price + curve.price);
    }
  }

  private note(joining: Joining, price: number): void {
    if (price >= this.bestPrice) return;
    this.best = joining;
    this.bestPrice = price;
  }
}

function legOf({ before, moves, beyond }: Joining): Leg {
  const pieces = [moves];
  let start = before;
  for (; start.parent; start = start.parent) pieces.push(start.moves);
  pieces.reverse();
  for (let node = beyond; node; node = node.parent) pieces.push(node.moves);
  return { start, moves: pieces.flat() };
}
