// The flow on ground with costs. The flood's ways go from corner to corner, so they are straightened as they are read:
// each node *aims* at a node further down its way, if the line to that is clear and no dearer. A point heads for the
// cheapest among the corners of its cell and their aims.
import type { AgentMap } from '../../geometry/agent-map.ts';
import { findEntry, movesStraight, onGrid, seesFromBox } from '../../geometry/endpoint.ts';
import { locate } from '../../geometry/free-space.ts';
import { sees } from '../../geometry/sight.ts';
import type { Terrain } from '../../geometry/terrain.ts';
import { type Box, distance, gapSquared, type Point } from '../../grid/point.ts';
import { TIE } from '../../search/frontier.ts';
import { type Flow, type Job, SAME_PLACE, type Signpost, type Turn, turnOf } from '../algorithm.ts';
import type { Hop } from '../links/links.ts';
import { GoalFlood } from './goal-flood.ts';
import { HAS_LANE, UNEVENNESS_SHIFT } from './mesh.ts';
import { EVEN, UNEVEN } from './onward.ts';

/**
 * A node looks this many steps down its way, so that pricing a line takes constant time.
 * Over even ground that is quicker, and it looks further.
 */
const FURTHEST_AIM = 8;
const FURTHEST_EVEN_AIM = 24;
/**
 * One target serves a whole cell if it costs no corner of the cell more than this share of the cell's cost beyond the
 * corner's own way.
 */
const MOST_LOSS = 0.45;
/**
 * Beside a wall or a step in cost it may lose only this much.
 * With more, the next cell would often send a unit back.
 */
const MOST_LOSS_IF_UNEVEN = 0.15;

/** In cells, along each axis. On a lane a point tries every node that is this near. */
const LANE_REACH = 4;
/** A cell's corners, in reading order. */
const CORNERS = [0, 1, 2, 3];

/** A node as a turn. What it aims at is worked out when that is asked. */
class NodeTurn implements Turn {
  readonly x: number;
  readonly y: number;
  readonly cost: number;
  readonly hop: Hop | undefined;
  readonly node: number;
  private readonly flow: CellFlow;

  constructor(flow: CellFlow, node: number) {
    const { x, y } = flow.flood.pointOf(node);
    this.x = x;
    this.y = y;
    this.cost = flow.flood.costOf(node);
    this.hop = flow.flood.spotOf(node)?.hop;
    this.node = node;
    this.flow = flow;
  }

  get next(): NodeTurn | undefined {
    const aim = this.flow.aimOf(this.node);
    return aim === undefined ? undefined : new NodeTurn(this.flow, aim);
  }
}

export class CellFlow implements Flow {
  readonly flood: GoalFlood;
  private readonly map: AgentMap;
  private readonly aims = new Map<number, number>();
  /** Scratch memory: the nodes of a way, and the costs of a cell's corners in reading order. */
  private readonly way = new Int32Array(FURTHEST_EVEN_AIM);
  private readonly cornerCosts = new Float64Array(4);

  constructor(map: AgentMap, job: Omit<Job, 'start'>) {
    this.map = map;
    this.flood = new GoalFlood(map, job);
  }

  turnAt(point: Point): Turn | undefined {
    const { map, flood } = this;
    const { space, cells } = map;
    const home = locate(space, point.x, point.y);
    const col = space.shift > 0 ? Math.floor(point.x + space.shift) : home?.col;
    const row = space.shift > 0 ? Math.floor(point.y + space.shift) : home?.row;
    const isPlain = home && col !== undefined && row !== undefined && col < cells.width && this.readCorners(col, row);
    const isNearLane = this.isNearLane(Math.floor(point.x + space.shift), Math.floor(point.y + space.shift));
    const turn = isNearLane
      ? this.byNodesInReach(point)
      : (isPlain && this.byBestCorner(point, col, row)) || this.byEntry(point);
    return flood.hasGaps ? undefined : turn;
  }

  /** If the polished route is past a field's limit, the flow's own way takes its place. */
  routeCostAtMost(cost: number): number {
    return cost + 1e-6;
  }

  /** Tries nodes on the way from the cell's cheapest corner, the furthest first. */
  signpostFor(col: number, row: number, box: Box): Signpost | undefined {
    const { map, flood, cornerCosts: costs, way } = this;
    if (this.isNearLane(col, row) || !this.readCorners(col, row) || flood.hasGaps) return undefined;
    const dearest = Math.max(costs[0], costs[1], costs[2], costs[3]);
    if (dearest === Infinity) return undefined;
    const first = this.cornerOf(col, row, costs.indexOf(Math.min(costs[0], costs[1], costs[2], costs[3])));
    const isUneven = CORNERS.some(
      (corner) => flood.mesh.flags[this.cornerOf(col, row, corner)] >> UNEVENNESS_SHIFT >= UNEVEN,
    );
    const loss = (isUneven ? MOST_LOSS_IF_UNEVEN : MOST_LOSS) * this.groundOf(col, row);
    for (let count = this.followWay(first); count > 0; count >>= 1) {
      const target = flood.pointOf(way[count - 1]);
      // A unit that has reached a target in the cell itself must be sent on.
      if (gapSquared(onGrid(map, target), col, row, 1) < SAME_PLACE) return undefined;
      const rest = flood.costOf(way[count - 1]);
      let isCheap = true;
      for (let corner = 0; corner < 4 && isCheap; corner++) {
        const x = corner & 1 ? box.right : box.left;
        const y = corner & 2 ? box.bottom : box.top;
        isCheap = this.priceOf(x, y, target, costs[corner] + loss - rest) < Infinity;
      }
      if (isCheap && seesFromBox(map, box, target))
        return { target: new NodeTurn(this, way[count - 1]), cost: dearest + loss };
    }
    return undefined;
  }

  /** A node far down the way from this one, up to a link or the goal, that a straight line does as well to. */
  aimOf(node: number): number | undefined {
    const { flood, way, aims } = this;
    const known = aims.get(node);
    if (known !== undefined) return known;
    const count = this.followWay(node);
    if (count === 0) return undefined;
    // The next node will always do. The last is tried first, and then the stretch between the two is halved.
    const from = flood.pointOf(node);
    let good = 0;
    let least = flood.costOf(node);
    for (let bad = count, tried = count - 1; tried > good + (good >> 2); tried = (good + bad) >> 1) {
      const rest = flood.costOf(way[tried]);
      const cost = rest + this.lineCost(from, flood.pointOf(way[tried]), least - rest + TIE);
      if (cost < Infinity) {
        good = tried;
        least = cost;
      } else bad = tried;
    }
    aims.set(node, way[good]);
    return way[good];
  }

  /** Fills `way` with the nodes after one, as far as it may aim. Returns their number. */
  private followWay(first: number): number {
    const { flood, way } = this;
    const { flags } = flood.mesh;
    const isAtLink = flood.spotOf(first)?.hop !== undefined;
    let isEven = true;
    let count = 0;
    for (let node = flood.nextOf(first); node !== undefined; node = flood.nextOf(node)) {
      way[count++] = node;
      isEven &&= node < 0 || flags[node] >> UNEVENNESS_SHIFT === EVEN;
      const isAtLane = node >= 0 && (flags[node] & HAS_LANE) !== 0;
      if (isAtLink || isAtLane || flood.spotOf(node)?.hop || count >= (isEven ? FURTHEST_EVEN_AIM : FURTHEST_AIM))
        break;
    }
    return count;
  }

  private cornerOf(col: number, row: number, corner: number): number {
    return this.flood.mesh.vertexAt(col + (corner & 1), row + (corner >> 1));
  }

  private isNearLane(col: number, row: number): boolean {
    return (
      (this.map.terrain as Terrain).lanesIn({ left: col - 1, top: row - 1, right: col + 1, bottom: row + 1 }) !== 'none'
    );
  }

  private hasCorner(col: number, row: number): boolean {
    return CORNERS.some((corner) => this.flood.mesh.isVertex(col + (corner & 1), row + (corner >> 1)));
  }

  /** The corners of the cell that holds a point, as far as they are vertices. */
  private verticesRound(point: Point): number[] {
    const { x, y } = onGrid(this.map, point);
    const col = Math.floor(x);
    const row = Math.floor(y);
    const corners = CORNERS.filter((corner) => this.flood.mesh.isVertex(col + (corner & 1), row + (corner >> 1)));
    return corners.map((corner) => this.cornerOf(col, row, corner));
  }

  private groundOf(col: number, row: number): number {
    return (this.map.terrain as Terrain).costOf(col, row) / this.map.cells.cheapest;
  }

  /**
   * Fills `cornerCosts`, and grows the flood as far as that needs.
   * Returns false if a goal, a link or a passage lies beside the cell.
   */
  private readCorners(col: number, row: number): boolean {
    const { flood, cornerCosts } = this;
    let isPlain = true;
    for (let corner = 0; corner < 4; corner++) {
      cornerCosts[corner] = Infinity;
      if (!flood.mesh.isVertex(col + (corner & 1), row + (corner >> 1))) continue;
      const vertex = this.cornerOf(col, row, corner);
      flood.settle(vertex);
      cornerCosts[corner] = flood.finalCostOf(vertex);
      isPlain &&= !flood.isBusy(vertex);
    }
    return isPlain;
  }

  /** Heads for the corner by which the way is cheapest, or past it if that is no dearer. Call `readCorners` first. */
  private byBestCorner(point: Point, col: number, row: number): Turn | undefined {
    const { flood, cornerCosts } = this;
    const ground = this.groundOf(col, row);
    // A point on a border may go along that for less than its own cell costs.
    const { x, y } = onGrid(this.map, point);
    const isInside = x !== col && y !== row && x !== col + 1 && y !== row + 1;
    let best = -1;
    let least = Infinity;
    for (let corner = 0; corner < 4; corner++) {
      if (cornerCosts[corner] >= least) continue;
      const vertex = this.cornerOf(col, row, corner);
      const at = flood.pointOf(vertex);
      // For a disc, the vertex at a wall's corner lies off that corner, and so may lie on other ground.
      const isOnOneGround = isInside && gapSquared(onGrid(this.map, at), col, row, 1) === 0;
      const lead = isOnOneGround ? ground * distance(point, at) : this.priceOf(point.x, point.y, at, Infinity);
      const cost = cornerCosts[corner] + lead;
      if (cost >= least) continue;
      best = vertex;
      least = cost;
    }
    // Every corner is out of reach. But a cell between pinches has none, and only a search can tell its way.
    if (best < 0) return isInside && this.hasCorner(col, row) ? turnOf(point, Infinity) : undefined;
    for (const node of [this.aimOf(best), flood.nextOf(best), best] as number[]) {
      const to = flood.pointOf(node);
      if (distance(point, to) < SAME_PLACE) return undefined;
      const rest = flood.costOf(node);
      const cost = rest + this.lineCost(point, to, node === best ? Infinity : least - rest + TIE);
      if (cost < Infinity) return turnOf(point, cost, new NodeTurn(this, node));
    }
    return undefined;
  }

  /** Some turns, the goals and links beside them, and what all those aim at. The cheapest come first. */
  private choicesAround(turns: NodeTurn[]): NodeTurn[] {
    const { flood } = this;
    const dearest = Math.max(...turns.map(({ cost }) => cost));
    const exits = turns.flatMap(({ node }) => flood.exitsAt(node)).filter((node) => flood.costOf(node) <= dearest);
    const near = [...turns, ...exits.map((node) => new NodeTurn(this, node))];
    const choices = new Map(near.map((turn) => [turn.node, turn]));
    for (const turn of near) {
      // A unit may already have passed any choice that is this near, and then needs the one after it.
      for (let aim: NodeTurn | undefined = turn; aim && !aim.hop && distance(aim, turn) <= Math.SQRT2;)
        if ((aim = aim.next)) choices.set(aim.node, aim);
    }
    return [...choices.values()].sort((a, b) => a.cost - b.cost);
  }

  private bestOf(point: Point, choices: readonly Turn[]): Turn {
    let cost = Infinity;
    let best: Turn | undefined;
    for (let choice of choices) {
      // A unit that stands on a choice needs the one after it.
      while (distance(point, choice) < SAME_PLACE && !choice.hop && choice.next) choice = choice.next;
      const total = choice.cost + this.lineCost(point, choice, cost - choice.cost - TIE);
      if (total < cost) {
        cost = total;
        best = choice;
      }
    }
    return turnOf(point, cost, best);
  }

  /** For any point. It is slower, and knows goals, links and a disc's passages. */
  private byEntry(point: Point): Turn | undefined {
    const { map, flood } = this;
    const entry = findEntry(map, point);
    const nodes = entry ? flood.joinsOf(entry, 'forwards').map(({ node }) => node) : [];
    if (!entry || nodes.length === 0) return undefined;
    // A disc that cuts across a corner of its free space must not lose sight of the way that it is on.
    if (entry.leadCost > 0) nodes.push(...this.verticesRound(point));
    for (const node of nodes) flood.settle(node);
    if (flood.hasGaps) return undefined;
    const choices = this.choicesAround(
      nodes.filter((node) => flood.finalCostOf(node) < Infinity).map((node) => new NodeTurn(this, node)),
    );
    const leadIn = entry.leadCost > 0 ? [...(entry.leadTurns ?? []), entry] : [];
    const onward: Turn[] = [];
    for (const turn of leadIn.reverse()) {
      const next = this.bestOf(turn, [...choices, ...onward]);
      if (next.next) onward.push(next);
    }
    return this.bestOf(entry.endpoint, [...choices, ...onward]);
  }

  /**
   * On a lane, a line may be far cheaper than the ways of the corners beside it. A unit that loses sight of its target
   * half way could then go round for ever. So there it heads for the best of all nodes within a fixed reach. That node stays
   * in reach as the unit comes nearer, and so the cost of its way only ever falls.
   */
  private byNodesInReach(point: Point): Turn | undefined {
    const { flood, map } = this;
    const { mesh } = flood;
    let best = this.byEntry(point);
    if (!best?.next) return best;
    flood.growPast(best.cost);
    const { x, y } = onGrid(map, point);
    const consider = (node: number, toBeat: number): Turn | undefined => {
      const to = flood.pointOf(node);
      const limit = toBeat - flood.costOf(node) - TIE;
      const gap = distance(point, to);
      const cost = gap < SAME_PLACE || gap > limit ? Infinity : this.lineCost(point, to, limit);
      return cost < Infinity ? turnOf(point, cost + flood.costOf(node), new NodeTurn(this, node)) : undefined;
    };
    for (let row = Math.max(0, Math.ceil(y - LANE_REACH)); row <= Math.min(map.cells.height, y + LANE_REACH); row++) {
      for (let col = Math.max(0, Math.ceil(x - LANE_REACH)); col <= Math.min(map.cells.width, x + LANE_REACH); col++) {
        const vertex = mesh.vertexAt(col, row);
        if (!(flood.finalCostOf(vertex) < best.cost) || !mesh.isVertex(col, row)) continue;
        best = consider(vertex, best.cost) ?? best;
        if (flood.isBusy(vertex)) for (const exit of flood.exitsAt(vertex)) best = consider(exit, best.cost) ?? best;
      }
    }
    return best;
  }

  /** Infinity if the line is blocked, or costs more than `limit`. */
  private lineCost(a: Point, b: Point, limit: number): number {
    const cost = this.priceOf(a.x, a.y, b, limit);
    return cost < Infinity && this.mayMove(a, b) ? cost : Infinity;
  }

  /**
   * May the agent go straight from `a` to `b`?
   * A disc can stand closer to a corner than its free space reaches, and must then step back into that space.
   * On a map with lanes, that step might run against one and undo the disc's progress.
   * So there a line between two points of the free space must stay in it, unless it leads to a passage.
   */
  private mayMove(a: Point, b: Point): boolean {
    const { map } = this;
    const { space } = map;
    const keepsToSpace =
      map.cells.lanes &&
      locate(space, a.x, a.y) &&
      locate(space, b.x, b.y) &&
      !map.passages?.graph.waypointsAt(b).length;
    return keepsToSpace ? sees(space, a.x, a.y, b.x, b.y) : movesStraight(map, a, b);
  }

  /** Infinity if the line costs more than `limit`. It need not be clear. */
  private priceOf(x: number, y: number, to: Point, limit: number): number {
    const { terrain, cells } = this.map;
    const cost = (terrain as Terrain).along(x, y, to.x, to.y, limit * cells.cheapest) / cells.cheapest;
    return cost <= limit ? cost : Infinity;
  }
}
