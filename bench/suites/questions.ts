// The questions that need no search.
import { Planner } from 'anyangle';
import { type BenchMap, type Query, spread } from '../maps.ts';
import { race, warm } from '../measure.ts';
import { byMap, printByMap } from '../report.ts';

export function questions(maps: BenchMap[]): void {
  printByMap(`connected, as multiples of a query's time`, byMap(maps, measure));
}

function measure({ grid, queries: all }: BenchMap): Record<string, number> {
  const queries = spread(all, 100);
  const [planner, edited] = [new Planner(grid), new Planner(grid.clone())];
  const building = ({ start, goal }: Query): { rect: Record<'x' | 'y' | 'width' | 'height', number> } => ({
    rect: { x: (start.x + goal.x) >> 1, y: (start.y + goal.y) >> 1, width: 3, height: 3 },
  });
  const scores = race(
    {
      plain: warm(planner, queries),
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
    'connected ×': scores.connected.ms / scores.plain.ms,
    'without, against an edit and a query ×': scores.without.ms / scores.trial.ms,
  };
}
