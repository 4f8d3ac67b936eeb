// Keeps the start, the goal and the links' ends where the agent can stand.
import { Planner, type Point } from 'anyangle';
import { isSame, type Scenario, snapped, toCells } from './scenario.ts';

/** For a point that was moved to make room: where the user had put it. It goes back there when it can. */
const putAt = new WeakMap<Point, Point>();

/**
 * Makes a function that moves a point onto a vertex, or to a place close by where the agent fits.
 * It never moves a point through a wall. If `snaps` is false, a point where the agent fits stays as it is.
 */
export function settler(scenario: Scenario, snaps = true): (point: Point) => Point {
  const { grid, rule, radius } = scenario;
  const agent = new Planner(grid, { rule, radius });
  const eye = new Planner(grid);
  const snap = (point: Point): Point => snapped(scenario, toCells(grid, point));
  return (point) => {
    const wanted = putAt.get(point) ?? point;
    const isFit = (place: Point): boolean =>
      Math.hypot(place.x - wanted.x, place.y - wanted.y) <= 4 * radius + grid.cellSize &&
      agent.isClear([place]) &&
      eye.isClear([wanted, place]);
    const nearest = isFit(snap(wanted)) ? wanted : (agent.nearestPoint(wanted) ?? wanted);
    const settled = { ...([...(snaps ? [] : [wanted]), snap(nearest), nearest].find(isFit) ?? wanted) };
    putAt.set(settled, wanted);
    return settled;
  };
}

/** The scenario's ends and links, settled for its rule and radius. A link whose ends would meet stays as it is. */
export function withFooting(scenario: Scenario, snaps: boolean): Scenario {
  const settle = settler(scenario, snaps);
  const links = scenario.links?.map((link) => {
    const from = settle(link.from);
    const to = settle(link.to);
    return isSame(from, to) ? link : { ...link, from, to };
  });
  return { ...scenario, start: settle(scenario.start), goal: settle(scenario.goal), links };
}

/** Is there a link that is of no use, because the agent cannot stand at one of its ends? */
export function hasTightLink({ grid, rule, radius, links = [] }: Scenario): boolean {
  const agent = links.length > 0 ? new Planner(grid, { rule, radius }) : undefined;
  return links.some(({ from, to }) => !agent?.isClear([from]) || !agent.isClear([to]));
}
