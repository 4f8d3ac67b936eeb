import { Planner, type Route } from 'anyangle';
import { Key } from '../controls.tsx';
import { DEMOS } from '../model/demos.ts';
import { isLonger } from '../model/narration.ts';
import type { Event } from '../model/recording.ts';
import { entrant, sketched } from '../model/scenario.ts';
import { counted, excess, length } from '../model/words.ts';
import type { Lesson } from './figure.tsx';

const THETA = entrant('theta');
const WALL = [
  '..............',
  '..........G...',
  '......#.......',
  '......#.......',
  '......#.......',
  '......#.......',
  '.S............',
  '..............',
];
const BLOCKS = [
  '..............',
  '........##..G.',
  '...##...##....',
  '...##.........',
  '.......###....',
  '.......###....',
  '.S..#.........',
  '....#.........',
];

const has = (events: Event[], type: Event['type'], yes: boolean): boolean =>
  events.some((event) => event.type === type && event.yes === yes);
const lengthened = (route: Route, best: Route): string =>
  isLonger(route, best) ? `${excess(route.length, best.length)} longer` : 'just as short';
/** The worst case is a heading halfway between an axis and a diagonal. */
const WORST_DETOUR = 1 / Math.cos(Math.PI / 8);

export const LESSONS: Lesson[] = [
  {
    title: 'Why grid paths zig-zag',
    // Of the many grid paths that tie, this heuristic finds one that keeps near the straight line.
    make: () => ({
      ...DEMOS.openField.make(),
      title: 'Zig-zag',
      entrants: [entrant('astar', { heuristic: 'euclidean' }), THETA],
    }),
    shows: ['rival'],
    text: (
      <>
        <p>
          A* finds the shortest path in a graph. On a grid, that graph joins each cell to its eight neighbours, so a
          path can head in only eight directions. Any other heading has to be mixed from two of them.
        </p>
        <p>
          The mix is longer than the straight line, by up to {excess(WORST_DETOUR, 1)}, and it looks mechanical. Drag{' '}
          <b>S</b> or <b>G</b> to find the worst angle.
        </p>
      </>
    ),
    finding: ({ own, rival }) =>
      `A* walks ${length(own.length)} with ${counted(own.turns, 'turn')}. The straight line is ${length(rival.length)}, so the grid path is ${lengthened(own, rival)}.`,
  },
  {
    title: 'Theta* makes two offers',
    make: () => sketched('Two offers', 'centers', WALL, [THETA, entrant('astar')]),
    shows: ['search', 'rival'],
    opensOn: (events) => has(events, 'sight', true) && has(events, 'sight', false) && events[0].at.x > 6,
    text: (
      <>
        <p>
          A* keeps a queue of <Key kind="open">open</Key> vertices, ordered by f = g + h: the way so far plus an
          estimate of the rest. It takes the best, marks it <Key kind="closed">closed</Key>, and offers each neighbour a
          way through it. That offer is <b>Path 1</b>.
        </p>
        <p>
          Theta* first tries <b>Path 2</b>: skip this vertex, and come straight from its parent. If the neighbour is{' '}
          <Key kind="clear">in sight</Key> of the parent, that is never longer. If it is{' '}
          <Key kind="blocked">hidden</Key>, Path 1 stands, and the path gains a turn. That is the whole algorithm. Move
          the slider to watch it.
        </p>
      </>
    ),
    finding: ({ own, rival }) =>
      `Theta* ends with ${length(own.length)} and ${counted(own.turns, 'turn')}, against ${length(rival.length)} and ${counted(rival.turns, 'turn')} for A*. It asked ${counted(own.stats.sightChecks, 'sight check')} on the way.`,
  },
  {
    title: 'Line of sight must be exact',
    make: () =>
      sketched(
        'Line of sight',
        'centers',
        [
          '..............',
          '............G.',
          '...#..........',
          '..............',
          '.......#......',
          '.........#....',
          '.S............',
          '..............',
        ],
        [THETA, entrant('astar')],
      ),
    shows: ['sight'],
    text: (
      <>
        <p>
          All of this rests on one question: does this point see that one? It is tempting to answer with a line-drawing
          routine, which visits one cell in each column. But a line often clips a second cell, and if that one is a
          wall, the path goes through it.
        </p>
        <p>
          The right test visits every cell that the line touches. Between grid points it can be done with no rounding at
          all, so a near miss and a graze are never confused.
        </p>
      </>
    ),
    finding: ({ sight, scenario: { grid, start, goal } }) => {
      const from = grid.cellAt(start);
      const to = grid.cellAt(goal);
      const drawn = 1 + Math.max(Math.abs(to.col - from.col), Math.abs(to.row - from.row));
      return `This line touches ${counted(sight.cells.length, 'cell')}, where a drawing routine would visit ${drawn}. It is ${sight.clear ? 'clear' : 'blocked'}.`;
    },
  },
  {
    title: 'Why not smooth afterwards?',
    make: () => DEMOS.smoothing.make(),
    shows: ['search', 'rival'],
    text: (
      <>
        <p>
          A cheaper idea is to run A*, and then walk along its path, dropping each vertex whose neighbours see each
          other. That takes few checks, and helps.
        </p>
        <p>
          But A* has already chosen which side of each obstacle to pass, by the lengths of zig-zags. Smoothing only
          pulls the string tight. It cannot lift it over a wall.
        </p>
      </>
    ),
    finding: ({ own, rival }) =>
      `Smoothing spends ${counted(own.stats.sightChecks, 'check')} and reaches ${length(own.length)}, with ${counted(own.turns, 'turn')}. Theta* finds ${length(rival.length)}, with ${counted(rival.turns, 'turn')}.`,
  },
  {
    title: 'Lazy Theta* looks later',
    make: () => sketched('Looking later', 'centers', WALL, [entrant('lazy-theta'), THETA]),
    shows: ['search', 'rival'],
    opensOn: (events) => events.some(({ type, at }) => type === 'repair' && at.x > 6),
    text: (
      <>
        <p>
          Theta* checks sight for every neighbour, though many are never expanded. Lazy Theta* just assumes that Path 2
          is clear, and checks once, when the vertex comes off the queue.
        </p>
        <p>
          If the parent turns out to be <Key kind="blocked">hidden</Key>, the vertex repairs itself: its pointer jumps
          to the best closed neighbour.
        </p>
      </>
    ),
    finding: ({ own, rival }) =>
      `Lazy Theta* asks ${counted(own.stats.sightChecks, 'check')} where Theta* asks ${rival.stats.sightChecks}. Their paths measure ${length(own.length)} and ${length(rival.length)}.`,
  },
  {
    title: 'Theta* is not always shortest',
    make: () => DEMOS.notOptimal.make(),
    shows: ['search', 'shortest'],
    text: (
      <>
        <p>
          A vertex can inherit a parent only from a neighbour that has it. Where a wall hides the start from a whole
          band of vertices, the start drops out of the family line. Vertices further on may see it again, but nobody
          offers it to them.
        </p>
        <p>
          That can happen where the line of sight runs through a gap so slanted that it carries no chain of neighbours.
        </p>
      </>
    ),
    finding: ({ own, shortest = own }) =>
      `Theta* finds ${length(own.length)} with ${counted(own.turns, 'turn')}. The shortest path is ${length(shortest.length)}, so Theta*'s is ${lengthened(own, shortest)}.`,
  },
  {
    title: 'The shortest path, for reference',
    make: () => sketched('Visibility graph', 'touch', BLOCKS, [entrant('visibility-graph'), THETA]),
    shows: ['search'],
    text: (
      <>
        <p>
          Pull a string tight between two pegs, and it bends only at the corners of walls. So the shortest path is found
          by A* over just those corners, joining each pair that see each other: the <b>visibility graph</b>.
        </p>
        <p>
          It has a name for being slow, because it has so many edges. But a tight string can use only those that graze a
          wall at both ends, and they can be found when first needed, and kept. This is the library's default planner.
        </p>
      </>
    ),
    finding: ({ own, rival }) =>
      `It finds ${length(own.length)} in ${counted(own.stats.expansions, 'expansion')}. Theta* finds ${length(rival.length)} in ${rival.stats.expansions}.`,
  },
  {
    title: 'Corners or centres',
    make: () => ({
      ...sketched(
        'Corners or centres',
        'touch',
        [
          '..............',
          '....#.......G.',
          '.....#........',
          '......#.......',
          '.......#......',
          '........#.....',
          '.S.......#....',
          '..............',
        ],
        [entrant('visibility-graph'), THETA],
      ),
      start: { x: 2.5, y: 6.5 },
      goal: { x: 11.5, y: 1.5 },
    }),
    shows: ['rules'],
    text: (
      <>
        <p>
          “Shortest” depends on the rules. So far, most paths have turned at cell <b>centers</b> and kept off walls, as
          in tile games. The papers turn at cell corners, and let a path <b>touch</b> a wall.
        </p>
        <p>
          That raises a question: may it <b>squeeze</b> through the point where two walls meet diagonally? The Theta*
          paper says yes. Most games and robots would rather not. Try all three.
        </p>
      </>
    ),
    finding: ({ scenario: { grid, start, goal } }) => {
      const [touch, squeeze, centers] = (['touch', 'squeeze', 'centers'] as const).map((rule) => {
        const route = new Planner(grid, { rule }).findPath(start, goal);
        return route.status === 'no-path' ? 'no path' : length(route.length);
      });
      return `The default planner finds ${touch} under touch, ${squeeze} under squeeze and ${centers} under centers.`;
    },
  },
  {
    title: 'AP Theta* carries a window',
    make: () => sketched('Angle windows', 'touch', BLOCKS, [entrant('ap-theta'), THETA]),
    shows: ['search', 'rival'],
    opensOn: (events) =>
      events.some(
        ({ type, at, from, third, fourth }) =>
          type === 'window' && at.x - from.x > 3 && Math.abs(third.y - fourth.y) > 0,
      ),
    text: (
      <>
        <p>
          A sight check takes longer the further it looks. Angle-Propagation Theta* makes none. Each vertex keeps a{' '}
          <Key kind="wedge">window</Key> of directions in which its parent is known to see, narrowed by the walls beside
          it and handed on between neighbours.
        </p>
        <p>
          A neighbour inside the window gets Path 2. The window errs on the safe side, so a few clear lines are missed.
        </p>
      </>
    ),
    finding: ({ own, rival }) =>
      `AP Theta* finds ${length(own.length)} with ${counted(own.stats.sightChecks, 'sight check')}. Theta* finds ${length(rival.length)} with ${rival.stats.sightChecks}.`,
  },
  {
    title: 'Ground that costs more',
    make: () =>
      sketched(
        'Mud',
        'touch',
        [
          '.....333......',
          '.....333....G.',
          '.....333......',
          '.....333......',
          '.....333......',
          '.....333......',
          '.....333......',
          '.S...333......',
        ],
        [THETA, entrant('astar')],
      ),
    shows: ['rival'],
    text: (
      <>
        <p>
          Give each cell a cost for each unit of length, and a line costs the sum of its pieces. Now a clear Path 2 can
          be dearer than Path 1, so Theta* prices both and takes the cheaper.
        </p>
        <p>
          The path bends where it enters <Key kind="dear">mud</Key>, to cross it more squarely. Light does the same in
          glass, for the same reason.
        </p>
      </>
    ),
    finding: ({ own, rival }) =>
      `Theta* pays ${length(own.cost)} for a path of length ${length(own.length)}. A* pays ${length(rival.cost)}.`,
  },
  {
    title: 'Anya: exact, with nothing kept',
    make: () => sketched('Intervals', 'touch', BLOCKS, [entrant('anya'), entrant('visibility-graph')]),
    shows: ['search'],
    opensOn: (events) => events[0].type === 'interval' && Math.abs(events[0].third.x - events[0].at.x) > 1.5,
    text: (
      <>
        <p>
          Theta* lost sight of the start because it tracks single vertices. Anya tracks a whole{' '}
          <Key kind="wedge">interval</Key> of a row at once, with the last turning point, which sees all of it.
          Expanding an interval pushes it on to the next rows, like a beam of light.
        </p>
        <p>
          No line of sight is ever lost, so Anya is exact. It remembers nothing between queries, where the visibility
          graph gets quicker as it learns the map.
        </p>
      </>
    ),
    finding: ({ own, rival }) =>
      `Anya finds ${length(own.length)} in ${counted(own.stats.expansions, 'expansion')}. The visibility graph finds ${length(rival.length)} in ${rival.stats.expansions}.`,
  },
];
