// The one search over a graph, be it of corners or of portals. Forwards it is A*, and backwards it floods.
//
//     source ==== node ---- node ---- node ==== link's near end . . . far end ==== node ---- node ==== target
//            \__________ direct _____________/                                \______ direct ______/
//
// A graph says how a place is joined to its nodes (====) and how a node is expanded (----). The rest is here. A link
// is an edge from a place to a place, and its far end is one more source. A flood runs from the goals, and so
// takes every link backwards.
import type { Entry } from '../../geometry/free-space.ts';
import type { Direction } from '../../geometry/terrain.ts';
import type { Point } from '../../grid/point.ts';
import type { SearchContext } from '../../search/best-first.ts';
import type { Task } from '../../search/budget.ts';
import { Frontier, TIE } from '../../search/frontier.ts';
import type { Job, Solution } from '../algorithm.ts';
import { GoalSet } from '../goal-set.ts';
import { boundAmong, type Heuristic } from '../links/bound.ts';
import { type Hop, type LinkEnd, type Links, NO_LINKS } from '../links/links.ts';
import { type Access, type DirectWay, Exits } from './exits.ts';

/** A stretch on foot from one entry to another, without their lead-ins, and the link that is taken at its end. */
export interface RoughLeg extends Solution {
  readonly start: Entry;
  readonly hop?: Hop | undefined;
}

/** A part of a place that is joined to the graph in one go. */
export interface Part<A> {
  /** Where the part lies, if it is one point. */
  readonly at?: Point;
  /** Joins the part to the graph. Without `isKept`, the access is valid only until the next one is asked for. */
  access(isKept?: boolean): A;
}

/** A place that the search sets out from. */
export interface Source {
  readonly place: GoalSet;
  /** The cost at which the search has reached the place. */
  readonly g: number;
  /** If the place is the end of a link: the hop that led here. */
  readonly hop: Hop | undefined;
  /** How the other end of that hop was reached. A way that ties with this one may replace it. */
  arrival: Arrival | undefined;
}

/** How a place was reached: from a node, or directly from a source. */
export type Arrival = { node: number; access: Access } | { source: Source; way: DirectWay };

/** How the ends of all links are joined to one graph. It is built bit by bit, and kept while the links hold. */
class Junctions<A extends Access> {
  readonly ends = new Map<LinkEnd, { place: GoalSet; accesses?: A[] }>();
  /**
   * One table for each direction of search.
   * `exits` leads to the near end of each hop, which is the end that the search comes to first.
   * `count` is the number of hops whose exits have been added so far.
   */
  readonly tables = {
    forwards: { exits: new Exits<A>(), count: 0 },
    backwards: { exits: new Exits<A>(), count: 0 },
  };
}

/** The places that a search can arrive at are numbered: each hop by its index, and the target by this. */
export const TARGET = -1;
/** Trying this many direct ways takes about as long as an expansion. */
const WAYS_PER_EXPANSION = 32;

export abstract class GraphSearch<A extends Access> {
  /** A node that was reached straight from a source has a negative parent: `~index` of its access in `roots`. */
  readonly frontier = new Frontier(256);
  protected context!: SearchContext;
  protected direction: Direction = 'backwards';
  /** A flood has no heuristic. */
  protected heuristic: Heuristic | undefined;
  /** The exits from nodes to the target. */
  protected readonly exits = new Exits<A>();
  /** The exits from nodes to the near ends of hops, if there are links. */
  protected linkExits: Exits<A> | undefined;
  /** Where the search is heading: the goals for A*, and the start that is being asked about for a flood. */
  protected target: GoalSet | undefined;
  /** The cost of the best way to the target so far. */
  protected least = Infinity;
  /** No way that costs more is of use. */
  protected limit = Infinity;
  /** How the best way so far reaches the target. */
  private best: Arrival | undefined;
  private links = NO_LINKS;
  private junctions!: Junctions<A>;
  /** What a unit of length costs. A hop's cost is divided by this before it is added to a g. */
  private ground = 1;
  /** The queue of hops that have been reached. A hop's g includes the cost of taking it. */
  private readonly hopQueue = new Frontier(0);
  /** For each hop, how its near end was reached. */
  private readonly arrivals: Arrival[] = [];
  /** The work that comes before a flood's first expansion. It may take several slices. */
  private rooting!: Task<void>;
  sources: Source[] = [];
  /** Each access by which the search has entered the graph, with the source that it leads from. */
  private roots: { source: Source; access: A }[] = [];
  /** Nodes are expanded up to this f. A way to the target, or a hop that is due, lowers it. */
  protected horizon = Infinity;

  /** Identifies the graph. The links keep their junctions with the graph under this key. */
  protected abstract get key(): object;
  /** The cost above which no way to these goals is of use. */
  protected abstract limitFor(goals: GoalSet): number;
  /** Splits a place into the parts that are joined to the graph. `isGoal` is set if the place is the target of A*. */
  protected abstract partsOf(place: GoalSet, isGoal?: boolean): Iterable<Part<A>>;
  /**
   * The best way between two places that passes no node. `from` has no circles.
   * A way whose cost is not below `limit` need not be returned.
   */
  protected abstract directWay(from: GoalSet, to: GoalSet, limit: number): DirectWay | undefined;
  /** Offers the nodes of an access, whose place has been reached at the cost `g`. */
  protected abstract setOut(access: A, g: number, parent: number): void;
  /**
   * Offers the node's edges.
   * It may then expand up to `more` further nodes, as long as they lie within the horizon and have no exit.
   * Returns how many further nodes it expanded.
   */
  abstract expand(node: number, more?: number): number;
  abstract point(node: number): Point;
  protected abstract estimate(node: number): number;
  /** Adds the points of a chain of nodes to a path that ends at the first of them. */
  protected abstract addChain(points: Point[], nodes: number[]): void;

  /**
   * Does a new way to a place win over the best so far?
   * By default, if the two are equal but for rounding, the first stays.
   */
  protected beats?(g: number, arrival: Arrival, previous: number, rival: Arrival | undefined): boolean;

  /** The same place, with the entries at which it joins the graph. The other methods take places in this form. */
  protected placeOf(place: GoalSet): GoalSet {
    return place;
  }

  /**
   * A* from the start to the goals.
   * With `joinsAllGoals`, every goal is joined to the graph at once, and not only when the search has come near it.
   */
  protected *route(start: GoalSet, goals: GoalSet, job: Job, joinsAllGoals: boolean): Task<RoughLeg[] | undefined> {
    const { context, links, ground = 1 } = job;
    this.direction = 'forwards';
    this.heuristic = links.hops.length > 0 ? boundAmong(links.hops, goals, ground) : goals;
    this.target = goals;
    this.limit = this.limitFor(goals);
    if (links.hops.length > 0) yield* this.joinLinks(links, ground);
    while (!context.meter.take()) yield;
    const source = this.leave({ place: start, g: 0, hop: undefined, arrival: undefined });
    // Of many goals, most are too far to matter. Each is joined only when f has risen to its distance.
    const parts = source ? this.goalsInTurn(start, goals, !joinsAllGoals, ground) : [];
    for (let next = 0; source;) {
      const isFirst = next === 0;
      for (const f = parts.at(next)?.bound ?? 0; next < parts.length && parts[next].bound <= f; next++) {
        this.addExits(parts[next].part.access());
        if (next > 0 && context.mustPauseAfter(1)) yield;
      }
      if (isFirst) for (const part of this.partsOf(start)) this.setOutBy(source, part.access());
      const bound = parts.at(next)?.bound ?? Infinity;
      while (!this.advance(Math.min(this.limit, bound - 2 * TIE))) yield;
      if (bound >= Math.min(this.least, this.limit)) break;
    }
    if (!this.best) return undefined;
    while (!context.meter.take()) yield;
    context.expansions++;
    const legs = this.legsTo(this.best).reverse();
    if (context.watch)
      this.report('expand', legs.at(-1)?.points.at(-1) as Point, this.lastBefore(this.best), this.least, 0);
    return legs;
  }

  /** The parts of the goals, each with a bound on the cost of any way there, the least first. */
  private goalsInTurn(
    start: GoalSet,
    goals: GoalSet,
    mayWait: boolean,
    ground: number,
  ): { part: Part<A>; bound: number }[] {
    const parts = this.partsOf(goals, true) as Part<A>[];
    if (!mayWait || parts.length < 2) return parts.map((part) => ({ part, bound: 0 }));
    const backwards = this.links.hops.map((hop) => ({ ...hop, from: hop.to, to: hop.from }));
    const fromStart = boundAmong(backwards, start, ground);
    const boundAt = (at?: Point): number => (at ? fromStart.lowerBound(at.x, at.y) : 0);
    return parts.map((part) => ({ part, bound: boundAt(part.at) })).sort((a, b) => a.bound - b.bound);
  }

  /**
   * Prepares Dijkstra's search from the goals.
   * All who ask the flood share it, so work that one budget leaves half done is taken up by the next.
   */
  flood({ goals, links }: Omit<Job, 'start'>): this {
    this.rooting = this.root(this.placeOf(goals), links);
    return this;
  }

  /** Dijkstra's search from one node, for a landmark. Grow it by `floodTo`. */
  floodFromNode(node: number, direction: Direction, links: Links): this {
    this.direction = direction;
    this.limit = Infinity;
    this.frontier.open(node, node, 0, 0);
    this.rooting = this.joinLinks(links, 1);
    return this;
  }

  /** Grows the flood as far as this start needs. */
  *solveFrom(entry: Entry): Task<RoughLeg[] | undefined> {
    const start = this.placeOf(GoalSet.origin(entry));
    const { expansions } = this.context;
    while (!this.floodTo(Infinity, start)) yield;
    // The choice among equal ways is made once all are known, so that it does not depend on how far the flood had grown.
    if (this.context.expansions > expansions) this.aimFloodAt(start);
    return this.best && this.legsTo(this.best);
  }

  /**
   * Grows the flood up to the cost `reach`. With a `start`, it stops once the best way from there is known.
   * Returns `reach`, or Infinity if nothing is left to flood within the limit, or 0 if the budget ran out.
   */
  floodTo(reach: number, start?: GoalSet): number {
    if (!this.rooting.next().done) return 0;
    this.aimFloodAt(start);
    if (!this.advance(Math.min(reach, this.limit))) return 0;
    return reach >= this.limit || this.frontier.size + this.hopQueue.size === 0 ? Infinity : reach;
  }

  /** Forgets the last search. */
  protected reset(context: SearchContext): void {
    this.context = context;
    this.direction = 'backwards';
    this.heuristic = this.target = this.linkExits = this.best = undefined;
    this.least = Infinity;
    this.links = NO_LINKS;
    this.sources = [];
    this.roots = [];
    this.exits.clear();
    this.frontier.reset('larger-g');
    this.hopQueue.reset('larger-g');
  }

  /** Offers the target, or a hop, the way that has reached it at the cost `g`. */
  protected arrive(place: number, g: number, arrival: Arrival): void {
    const { hopQueue, heuristic } = this;
    const hop = this.links.hops[place] as Hop | undefined;
    const previous = hop ? hopQueue.costTo(place) : this.least;
    const total = hop ? g + hop.cost / this.ground : g;
    if (!hop && this.context.watch) this.report('offer', this.endOf(arrival), this.lastBefore(arrival), g, 0, previous);
    if (hop && this.context.watch) this.reportHop(hop, total, previous);
    const rival = hop ? this.arrivals[place] : this.best;
    if (!(this.beats?.(total, arrival, previous, rival) ?? total < previous - TIE)) return;
    // A hop that has been taken at this very cost is not taken again, so its source must learn of the way that has won.
    const taken = total === previous && hop && this.sources.find((source) => source.hop === hop && source.g === total);
    if (taken) taken.arrival = this.arrivals[place] = arrival;
    else if (hop) {
      const { x, y } = hop.to.entry.endpoint;
      hopQueue.open(place, place, total, heuristic?.lowerBound(x, y) ?? 0);
      this.arrivals[place] = arrival;
    } else {
      this.least = total;
      this.best = arrival;
    }
    this.horizon = Math.min(this.horizon, hopQueue.leastF, this.enough);
  }

  /** Does the search go on until it has seen every way that ties with the best? */
  protected get seesAllTies(): boolean {
    return this.direction === 'backwards';
  }

  protected hasExit(node: number): boolean {
    return this.exits.first(node) > 0 || (this.linkExits !== undefined && this.linkExits.first(node) > 0);
  }

  /** Reports a step to the trace, if there is one. */
  protected report(type: 'expand' | 'offer', at: Point, parent: Point, g: number, h: number, previous = NaN): void {
    const step = { at, parent, g, h };
    this.context.watch?.(
      type === 'expand' ? { type, ...step } : { type, ...step, previous, accepted: g < previous - TIE },
    );
  }

  protected parentPoint(parent: number): Point {
    return parent >= 0 ? this.point(parent) : this.roots[~parent].source.place.entries[0];
  }

  /** The end of a hop that the search comes to. */
  private get nearEnd(): 'from' | 'to' {
    return this.direction === 'forwards' ? 'from' : 'to';
  }

  /** The end of a hop that the search goes on from. */
  private get farEnd(): 'from' | 'to' {
    return this.direction === 'forwards' ? 'to' : 'from';
  }

  /** No f above this can give the target a better way. */
  private get enough(): number {
    return this.least + (this.seesAllTies ? 2 : -2) * TIE;
  }

  /** Expands nodes and takes hops while their f is at most `limit`. Returns false if the budget ran out first. */
  private advance(limit: number): boolean {
    const { hopQueue, context } = this;
    const { meter } = context;
    for (;;) {
      this.horizon = Math.min(limit, hopQueue.leastF, this.enough);
      while (this.frontier.leastF <= this.horizon && this.frontier.size > 0) {
        const granted = meter.grant();
        if (granted === 0) return false;
        const expansions = this.expandUpTo(granted);
        context.expansions += expansions;
        meter.spend(expansions);
      }
      if (hopQueue.size === 0 || hopQueue.leastF > Math.min(limit, this.enough)) return true;
      if (!meter.take()) return false;
      const index = hopQueue.pop();
      const hop = this.links.hops[index];
      const end = hop[this.farEnd];
      const source = this.leave({
        place: this.junction(end).place,
        g: hopQueue.g[index],
        hop,
        arrival: this.arrivals[index],
      });
      for (const access of source ? this.accessesOf(end) : []) this.setOutBy(source as Source, access);
    }
  }

  /** Expands at least one node and at most `most`, stopping at the horizon. Returns how many it has expanded. */
  private expandUpTo(most: number): number {
    const { frontier, exits, linkExits } = this;
    const isWatched = this.context.watch !== undefined;
    let count = 0;
    do {
      const node = frontier.pop();
      if (isWatched) this.reportExpansion(node);
      this.takeExits(exits, node);
      if (linkExits !== undefined) this.takeExits(linkExits, node);
      count += this.expand(node, isWatched ? 0 : most - count - 1);
    } while (++count < most && frontier.size > 0 && frontier.leastF <= this.horizon);
    return count;
  }

  private reportExpansion(node: number): void {
    const { g, parent } = this.frontier;
    this.report('expand', this.point(node), this.parentPoint(parent[node]), g[node], this.estimate(node));
  }

  /** To a trace, a link is an edge to its far end, which is expanded when the hop is taken. */
  private reportHop(hop: Hop, g: number, previous: number): void {
    const [far] = this.junction(hop[this.farEnd]).place.entries;
    const h = this.heuristic?.lowerBound(far.endpoint.x, far.endpoint.y) ?? 0;
    this.report('offer', far, hop[this.nearEnd].entry, g, h, previous);
  }

  private takeExits(exits: Exits<A>, node: number): void {
    for (let exit = exits.first(node); exit > 0; exit = exits.next(exit))
      this.takeExit(node, exits.accesses[exits.numberOf(exit)], exits.places[exits.numberOf(exit)]);
  }

  private takeExit(node: number, access: A, place: number): void {
    const toBeat =
      place === TARGET ? this.least : this.hopQueue.costTo(place) - this.links.hops[place].cost / this.ground;
    const g = this.frontier.g[node] <= toBeat ? this.frontier.g[node] + access.costOf(node) : Infinity;
    if (g < Infinity && (g <= toBeat || this.context.watch)) this.arrive(place, g, { node, access });
  }

  /** Joins a part of the target. Nodes that have been expanded already take their new exits now. */
  protected addExits(access: A): void {
    this.exits.add(access, TARGET);
    for (let index = 0; index < access.size; index++)
      if (this.frontier.isClosed(access.nodeAt(index))) this.takeExit(access.nodeAt(index), access, TARGET);
  }

  /**
   * Tries the direct ways from a source, to the target and to the hops.
   * Returns the source if the search should go on from it into the graph.
   * Returns nothing if the best way so far is as good as any way through the graph from there can be.
   */
  private leave(source: Source): Source | undefined {
    const { heuristic, hopQueue } = this;
    const { hops } = this.links;
    const first = source.place.entries[0];
    const h = heuristic?.lowerBound(first.endpoint.x, first.endpoint.y) ?? 0;
    this.sources.push(source);
    this.context.expansions++;
    if (this.context.watch) this.report('expand', first, source.hop?.from.entry ?? first, source.g, h);
    if (this.target) this.goDirectly(source, TARGET, this.target, this.least);
    if (heuristic && source.g + h >= this.least - TIE) return undefined;
    if (hops.length === 0) return source;
    const region = source.hop?.[this.farEnd].region;
    for (const index of region ? this.links.hopsAt(this.nearEnd, region) : hops.keys()) {
      const { to, cost, link } = hops[index];
      // To go straight back through the same link never pays.
      if (link === source.hop?.link) continue;
      const rest =
        heuristic && this.least < Infinity ? heuristic.lowerBound(to.entry.endpoint.x, to.entry.endpoint.y) : -Infinity;
      const toBeat = Math.min(hopQueue.costTo(index), this.least - rest) - cost / this.ground;
      this.goDirectly(source, index, this.junction(hops[index][this.nearEnd]).place, toBeat);
      this.context.meter.spend(1 / WAYS_PER_EXPANSION);
    }
    return source;
  }

  /** Offers a place its direct way from a source. `number` is the place's: TARGET, or the index of a hop. */
  private goDirectly(source: Source, number: number, place: GoalSet, toBeat: number): void {
    const from = this.direction === 'forwards' ? source.place : place;
    const to = this.direction === 'forwards' ? place : source.place;
    const limit = Math.min(toBeat, this.limit + 2 * TIE) - source.g;
    const { x, y } = from.entries[0].endpoint;
    const mayBeBelowLimit = to.lowerBound(x, y) < limit + (to.only?.leadCost ?? 0);
    const way = mayBeBelowLimit ? this.directWay(from, to, limit) : undefined;
    if (way) this.arrive(number, source.g + way.cost, { source, way });
  }

  private setOutBy(source: Source, access: A): void {
    this.setOut(access, source.g, ~(this.roots.push({ source, access }) - 1));
  }

  private *joinLinks(links: Links, ground: number): Task<void> {
    const { hops } = links;
    if (hops.length === 0) return;
    this.junctions = links.keep(this.key, () => new Junctions<A>());
    const table = this.junctions.tables[this.direction];
    while (table.count < hops.length) {
      for (const access of this.accessesOf(hops[table.count][this.nearEnd])) table.exits.add(access, table.count);
      table.count++;
      if (this.context.mustPauseAfter(1)) yield;
    }
    this.links = links;
    this.ground = ground;
    this.linkExits = table.exits;
    this.hopQueue.reserve(hops.length);
  }

  private junction(end: LinkEnd): { place: GoalSet; accesses?: A[] } {
    const { ends } = this.junctions;
    let junction = ends.get(end);
    if (!junction) {
      junction = { place: this.placeOf(end.place) };
      ends.set(end, junction);
    }
    return junction;
  }

  private accessesOf(end: LinkEnd): A[] {
    const junction = this.junction(end);
    return (junction.accesses ??= Array.from(this.partsOf(junction.place), (part) => part.access(true)));
  }

  /** Begins a flood, with the goals as its first source. */
  private *root(goals: GoalSet, links: Links): Task<void> {
    this.limit = this.limitFor(goals);
    yield* this.joinLinks(links, 1);
    const source = { place: goals, g: 0, hop: undefined, arrival: undefined };
    while (!this.context.meter.take()) yield;
    if (goals.entries.length > 0) this.leave(source);
    for (const part of this.partsOf(goals)) {
      this.setOutBy(source, part.access());
      if (this.roots.length > 1 && this.context.mustPauseAfter(1)) yield;
    }
  }

  /** Makes a start the target, and offers it every way that the flood has found so far. */
  private aimFloodAt(start: GoalSet | undefined): void {
    this.exits.clear();
    this.target = start;
    this.least = Infinity;
    this.best = undefined;
    if (!start || this.sources.length === 0) return;
    const [first, ...others] = this.sources;
    this.goDirectly(first, TARGET, start, Infinity);
    for (const part of this.partsOf(start)) this.addExits(part.access());
    for (const source of others) this.goDirectly(source, TARGET, start, this.least);
  }

  /** The legs from a place back to where the search began. Each runs the way that the agent goes. */
  private legsTo(last: Arrival): RoughLeg[] {
    const legs: RoughLeg[] = [];
    const isForwards = this.direction === 'forwards';
    for (let arrival: Arrival | undefined = last, later: Hop | undefined; arrival;) {
      const nodes: number[] = [];
      let parent = 'node' in arrival ? arrival.node : -1;
      for (; parent >= 0; parent = this.frontier.parent[parent]) nodes.push(parent);
      const source: Source = 'node' in arrival ? this.roots[~parent].source : arrival.source;
      const hop = isForwards ? later : source.hop;
      if ('node' in arrival) {
        const root = this.roots[~parent].access;
        const exit = arrival.access;
        legs.push(
          isForwards ? this.legThrough(root, nodes.reverse(), exit, hop) : this.legThrough(exit, nodes, root, hop),
        );
      } else legs.push({ start: arrival.way.start, points: [...arrival.way.points], goal: arrival.way.goal, hop });
      arrival = source.arrival;
      later = source.hop;
    }
    return legs;
  }

  private legThrough(entrance: Access, nodes: number[], exit: Access, hop: Hop | undefined): RoughLeg {
    const { points, goal: start } = entrance.wayFrom(nodes[0]);
    const end = exit.wayFrom(nodes[nodes.length - 1]);
    this.addChain(points.reverse(), nodes);
    for (let index = 1; index < end.points.length; index++) points.push(end.points[index]);
    return { start: start as Entry, points, goal: end.goal, hop };
  }

  private endOf(arrival: Arrival): Point {
    return ('way' in arrival ? arrival.way : arrival.access.wayFrom(arrival.node)).points.at(-1) as Point;
  }

  private lastBefore(arrival: Arrival): Point {
    return 'way' in arrival ? arrival.way.start : this.point(arrival.node);
  }
}
