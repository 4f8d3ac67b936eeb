// The lesson's last figures in 2D, on what real maps add.
import { Grid } from 'anyangle';
import { Key } from '../controls.tsx';
import { entrant, type Scenario, sketched } from '../model/scenario.ts';
import { counted, length, whole } from '../model/words.ts';
import type { Lesson } from './figure.tsx';

const DEFAULT_AND_THETA: Scenario['entrants'] = [entrant('default'), entrant('theta')];

const DOORS = [
  '.........#..........',
  '....................',
  '....................',
  '....................',
  '.........#..........',
  '....................',
  '....................',
  '.........#..........',
  '.........#..........',
  '...S............G...',
  '.........#..........',
  '.........#..........',
];

/** A forest with a lake in it, and a road that winds past. */
function countryside(): Scenario {
  const grid = Grid.fromCosts(64, 40, (col, row) => {
    if (Math.abs(row - 20 - 12 * Math.sin(col / 10)) < 1.3) return 0.5;
    if (Math.hypot(col - 36, row - 25) < 4.5) return Infinity;
    return Math.hypot(col - 20, 1.3 * (row - 17)) < 11 || Math.hypot(col - 48, row - 24) < 10 ? 3 : 1;
  });
  return {
    title: 'Portals',
    grid,
    start: { x: 3, y: 8 },
    goal: { x: 61, y: 34 },
    rule: 'touch',
    radius: 0,
    query: {},
    entrants: DEFAULT_AND_THETA,
  };
}

export const REAL_MAP_LESSONS: Lesson[] = [
  {
    title: 'Costs, quickly',
    make: countryside,
    shows: ['search', 'rival'],
    opensOn: (events) => events[0].type === 'polish',
    text: (
      <>
        <p>
          Where ground has costs, a path may bend anywhere, and Theta* prices a long line at every cell. The default
          planner cuts the map into blocks instead. It puts a few <Key kind="closed">portals</Key> on each border, where
          crossing is cheapest, and runs A* over those.
        </p>
        <p>
          That path is rough, so it is then polished: turns that save nothing are dropped, and the rest are nudged. The
          last steps of the slider show that. The result is near the cheapest, but is not known to be it.
        </p>
      </>
    ),
    finding: ({ own, rival }) =>
      `It pays ${length(own.cost)} after ${counted(own.stats.expansions, 'expansion')}. Theta* pays ${length(rival.cost)} after ${whole(rival.stats.expansions)}.`,
  },
  {
    title: 'An agent with a body',
    make: () => ({ ...sketched('Three doors', 'touch', DOORS, DEFAULT_AND_THETA), radius: 0.7 }),
    shows: ['radius'],
    text: (
      <>
        <p>
          So far the agent has been a point. A disc is the same as a point among walls that have all grown by its
          radius, with round corners. Its shortest path runs in straight lines from one of those circles to the next,
          and follows each for a bit.
        </p>
        <p>A door stays open until the disc is wider than it. Change the radius, and watch the path change doors.</p>
      </>
    ),
    finding: ({ own, scenario: { radius } }) =>
      `A disc that is ${length(2 * radius)} cells wide walks ${length(own.length)}.`,
  },
];
