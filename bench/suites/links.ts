// What links cost a query, and the questions that need no search.
import { Planner } from 'anyangle';
import { type BenchMap, freeCorner, type Query, spread } from '../maps.ts';
import { type Contender, race, warm } from '../measure.ts';
import { seeded } from '../random.ts';
import { byMap, printByMap } from '../report.ts';

const LINKS = 50;

export function links(maps: BenchMap[]): void {
  printByMap(`${LINKS} links, and connected, as multiples of a query's time`, byMap(maps, measure));
}

function measure({ grid, queries: all }: BenchMap): Record<string, number> {
  const queries = spread(all, 100);
  /** Stairs join points up to 20 cells apart at the default cost, and teleporters any two points for nothing. */
  const linked = (reach: number, cost: number | undefined): Contender => {
    const [copy, random] = [grid.clone(), seeded(8)];
    for (let count = 0; count < LINKS;) {
      const [from, to] = [freeCorner(copy, random), freeCorner(copy, random)];
      const gap = Math.hypot(from.x - to.x, from.y - to.y);
      if (gap === 0 || gap > reach) continue;
      copy.addLink(from, to, { cost });
      count++;
    }
    return warm(new Planner(copy), queries);
  };
  const [planner, edited] = [new Planner(grid), new Planner(grid.clone())];
  const building = ({ start, goal }: Query): { rect: Record<'x' | 'y' | 'width' | 'height', number> } => ({
    rect: { x: (start.x + goal.x) >> 1, y: (start.y + goal.y) >> 1, width: 3, height: 3 },
  });
  const scores = race(
    {
      plain: warm(planner, queries),
      stairs: linked(20, undefined),
      teleporters: linked(Infinity, 0),
      connected: ({ start, goal }) => +planner.connected(start, goal),
      without: (query) => +planner.connected(query.start, query.goal, { without: building(query) }),
      trial(query) {
        const zone = edited.grid.addZone(building(query));
        const { length } = edited.findPath(query.start, query.goal);
        zone.remove();
        return length;
      },
    },
    queries,
  );
  return {
    'no links, µs': 1000 * scores.plain.ms,
    'stairs ×': scores.stairs.ms / scores.plain.ms,
    'teleporters ×': scores.teleporters.ms / scores.plain.ms,
    'connected ×': scores.connected.ms / scores.plain.ms,
    'without, against an edit and a query ×': scores.without.ms / scores.trial.ms,
  };
}
