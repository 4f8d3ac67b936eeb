// The lesson's figures on many agents at once.
import { Planner, type Point } from 'anyangle';
import { planFleet, positionAt } from 'anyangle/fleet';
import { entrant, type Scenario, sketched } from '../model/scenario.ts';
import { counted, length } from '../model/words.ts';
import type { Display, Lesson } from './figure.tsx';

const DEFAULTS: Scenario['entrants'] = [entrant('default'), entrant('default')];
const YARD = [
  '................',
  '......#.........',
  '......#.....G...',
  '......#.........',
  '......######....',
  '................',
  '...##.....##....',
  '.S.##.....##....',
  '................',
];
const AISLES = ['.............', '.#####.#####.', 'S...........G', '.#####.#####.', '.............'];
/** The other robots' trips, as the columns and rows of their ends. */
const OTHER_TRIPS = [
  [11, 2, 0, 4],
  [6, 0, 6, 4],
  [9, 4, 3, 0],
];

function flowOf({ grid, start, goal }: Scenario): Display {
  const field = new Planner(grid).field(goal);
  const arrows: Point[][] = [];
  for (const { col, row } of field.cells()) {
    const from = grid.center(col, row);
    const to = field.next(from) ?? from;
    const gap = Math.hypot(to.x - from.x, to.y - from.y);
    const dx = (to.x - from.x) / gap;
    const dy = (to.y - from.y) / gap;
    const at = (ahead: number, aside: number): Point => ({
      x: from.x + ahead * dx - aside * dy,
      y: from.y + ahead * dy + aside * dx,
    });
    if (gap > 0) arrows.push([at(-0.3, 0), at(0.3, 0)], [at(0.1, 0.14), at(0.3, 0), at(0.1, -0.14)]);
  }
  const { expansions } = field.stats;
  const route = field.route(start);
  return {
    draw(pen) {
      pen.lines(arrows, pen.palette.closed, 1.5);
      pen.lines([route.path], pen.palette.path, 4);
    },
    finding: `One search of ${counted(expansions, 'expansion')} gives all ${arrows.length / 2} arrows. From S they lead to G in ${length(route.length)}.`,
  };
}

function fleetOf({ grid, radius, start, goal }: Scenario): Display {
  const planner = new Planner(grid, { radius });
  const isApart = (a: Point, b: Point): boolean => Math.hypot(a.x - b.x, a.y - b.y) >= 2 * radius;
  const trips = [{ start, goal }];
  /**
   * Two robots cannot share a start or a goal.
   * So where S or G is in the way, another robot's end takes the nearest free cell.
   */
  const placeFor = (end: 'start' | 'goal', col: number, row: number): Point => {
    const gapTo = ({ x, y }: Point): number => Math.hypot(x - col - 0.5, y - row - 0.5);
    return AISLES.flatMap((letters, y) => Array.from(letters, (_, x) => grid.center(x, y)))
      .filter((place) => planner.isClear([place]) && trips.every((trip) => isApart(trip[end], place)))
      .reduce((best, place) => (gapTo(place) < gapTo(best) ? place : best));
  };
  for (const [col, row, toCol, toRow] of OTHER_TRIPS)
    trips.push({ start: placeFor('start', col, row), goal: placeFor('goal', toCol, toRow) });
  const schedules = planFleet(trips.map((trip) => ({ ...trip, planner, speed: 1 })));
  const arrivals = schedules.map(({ points }) => points[points.length - 1].time);
  const alone = trips.map((trip) => planner.findPath(trip.start, trip.goal).cost);
  const sum = (times: number[]): number => times.reduce((total, time) => total + time, 0);
  return {
    duration: Math.max(1, ...arrivals),
    draw(pen, time) {
      const { palette, viewport } = pen;
      const colors = [palette.path, palette.rival, palette.shortest, palette.clear];
      for (const [index, { points }] of schedules.entries()) {
        pen.lines([points], colors[index], 2.5, [], 0.5);
        pen.discs(points.slice(-1), radius * viewport.scale, undefined, colors[index]);
      }
      for (const [index, schedule] of schedules.entries())
        pen.discs([positionAt(schedule, time)], radius * viewport.scale, colors[index]);
    },
    finding: schedules.every(({ status }) => status === 'found')
      ? `The times of the ${schedules.length} robots add up to ${length(sum(arrivals))} seconds. Each alone in the aisles, they would need ${length(sum(alone))}.`
      : 'Some robot finds no way among the others. It stays where it is, and they keep clear of it.',
  };
}

export const MANY_LESSONS: Lesson[] = [
  {
    title: 'One field for a thousand units',
    make: () => sketched('Flow field', 'touch', YARD, DEFAULTS),
    shows: [],
    display: flowOf,
    text: (
      <>
        <p>
          When many units have one goal, a search for each repeats the same work. Search once instead, outward from the
          goal. Every corner then knows its cost, and any point need only head for the best corner that it sees.
        </p>
        <p>
          That is a flow field. A unit keeps no path: wherever it is pushed, it reads the arrow there. Drag G, and all
          of them turn.
        </p>
      </>
    ),
  },
  {
    title: 'A fleet is planned in time',
    make: () => ({ ...sketched('Aisles', 'centers', AISLES, DEFAULTS), rule: 'touch', radius: 0.4 }),
    shows: [],
    display: fleetOf,
    text: (
      <>
        <p>
          Robots must not push, so they are planned one by one, each round the timed paths of those before it. The
          others cut each vertex's time into safe intervals, in which a robot may stand there.
        </p>
        <p>
          The search is Theta* again, over pairs of a vertex and an interval, and g is the time of arrival. A move may
          now begin with a wait. Slide the time, and see who waits and who goes round.
        </p>
      </>
    ),
  },
];
