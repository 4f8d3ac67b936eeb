// A disc's true shortest path, by A* over the tangents between the circles at the walls' corners.
//
// The solvers measure a disc's way roughly: round square corners, and through the middle of tight gaps. On a short
// trip that can make them choose the wrong side of a wall. This search then puts it right. It tries every pair of
// corners, so it is for trips with few of them.
import { angleBetween, type Disc, type Pivot, type Tangent, tangent, turnBetween } from '../geometry/disc/belt.ts';
import { discSweeps } from '../geometry/disc/sweep.ts';
import { cornersIn, isBeforeCorner, type WallCorner } from '../geometry/disc/wall-corners.ts';
import { distance, type Point } from '../grid/point.ts';
import { Frontier, TIE } from '../search/frontier.ts';

const MOST_CORNERS = 256;

/** A pivot with the tangents that leave it, which are worked out when it is first reached. */
interface Circle extends Pivot {
  readonly corner: WallCorner | undefined;
  readonly toGoal: number;
  edges: Edge[] | undefined;
  /** The corners that are too near for the disc to pass between them and this one. */
  blockers: Point[] | undefined;
}

/** The search's nodes are the tangents, since the cost of going on depends on where a path meets its circle. */
interface Edge {
  readonly line: Tangent;
  readonly target: Circle;
  readonly node: number;
  readonly estimate: number;
}

/** The shortest belt between two legal points, if it is shorter than `limit` and there are not too many corners. */
export function shortestBelt(disc: Disc, start: Point, goal: Point, limit: number): Pivot[] | undefined {
  const { walls, radius, clearance } = disc;
  const corners = cornersInEllipse(disc, start, goal, limit + 2 * radius);
  if (corners.length > MOST_CORNERS) return undefined;
  const circleAt = ({ x, y }: Point, signed: number, corner: WallCorner | undefined): Circle => {
    const toGoal = distance({ x, y }, goal);
    return { x, y, radius: signed, number: NaN, corner, toGoal, edges: undefined, blockers: undefined };
  };
  const end = circleAt(goal, 0, undefined);
  const circles = [end];
  for (const corner of corners) for (const signed of [-radius, radius]) circles.push(circleAt(corner, signed, corner));

  const edges: Edge[] = [];
  const frontier = new Frontier(256);
  /** `g` is at least that of any path which leaves this circle. */
  const edgesFrom = (circle: Circle, g: number): Edge[] => {
    const first = edges.length;
    for (const target of circles) {
      const gap = distance(circle, target);
      if (gap === 0 || gap < Math.abs(target.radius - circle.radius) - 1e-6) continue;
      if (g + gap + target.toGoal - 3 * radius >= limit) continue;
      const line = tangent(circle, target);
      if (touches(circle, line.from) && touches(target, line.to))
        edges.push({ line, target, node: edges.length, estimate: distance(line.to, goal) });
    }
    frontier.reserve(edges.length);
    return edges.slice(first);
  };
  const offer = ({ node, line, estimate }: Edge, parent: number, g: number): void => {
    if (g + line.length + estimate < limit && g + line.length < frontier.costTo(node) - TIE && !frontier.isClosed(node))
      frontier.open(node, parent, g + line.length, estimate);
  };

  const root = circleAt(start, 0, undefined);
  frontier.reset('larger-g');
  for (const edge of edgesFrom(root, 0)) offer(edge, edge.node, 0);
  while (frontier.size > 0) {
    const { line, target, node } = edges[frontier.pop()];
    // Most tangents are never taken off the queue, so only now is this one tested.
    if (!discSweeps(walls, line.from, line.to, clearance)) continue;
    if (target === end) return [root, ...frontier.chain(node).map((step) => edges[step].target)];
    const g = frontier.g[node];
    // A later path to this circle has no less f. It meets the circle at most a quarter turn from here.
    target.edges ??= edgesFrom(target, g - Math.SQRT2 * radius);
    target.blockers ??= blockersOf(disc, target);
    for (const edge of target.edges) {
      if (target.radius * turnBetween(line, edge.line) < -1e-9 || isCut(target, line, edge.line)) continue;
      offer(edge, node, g + radius * angleBetween(line, edge.line));
    }
  }
  return undefined;
}

/** It stops once there are too many. */
function cornersInEllipse({ walls }: Disc, a: Point, b: Point, length: number): WallCorner[] {
  const halfWidth = Math.sqrt(length * length - (a.y - b.y) * (a.y - b.y)) / 2;
  const halfHeight = Math.sqrt(length * length - (a.x - b.x) * (a.x - b.x)) / 2;
  const [x, y] = [(a.x + b.x) / 2, (a.y + b.y) / 2];
  const corners: WallCorner[] = [];
  for (let line = Math.ceil(y - halfHeight); line <= y + halfHeight && corners.length <= MOST_CORNERS; line += 8)
    for (const corner of cornersIn(walls, x - halfWidth, line, x + halfWidth, line + 7))
      if (distance(a, corner) + distance(corner, b) < length) corners.push(corner);
  return corners;
}

function touches(circle: Circle, point: Point): boolean {
  return !circle.corner || isBeforeCorner(circle.corner, point.x - circle.x, point.y - circle.y);
}

function blockersOf({ walls, radius, clearance }: Disc, circle: Circle): Point[] {
  const { x, y } = circle;
  return cornersIn(walls, x - 2 * radius, y - 2 * radius, x + 2 * radius, y + 2 * radius).filter(
    (other) => touches(circle, other) && distance(other, circle) > 0 && distance(other, circle) < radius + clearance,
  );
}

/** Does the arc between two tangents pass a blocker? That lies ahead of the first, and behind the second. */
function isCut({ x, y, blockers = [] }: Circle, first: Tangent, second: Tangent): boolean {
  for (const other of blockers) {
    const [dx, dy] = [other.x - x, other.y - y];
    if (dx * first.dx + dy * first.dy > 0 && dx * second.dx + dy * second.dy < 0) return true;
  }
  return false;
}
