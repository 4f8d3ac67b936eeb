// Sets a race up on another map: a file, a generated one, or the one that `anyangle play` was given.
import { type Grid, Planner, type Point } from 'anyangle';
import { lanesOf } from './file-lanes.ts';
import { settler } from './footing.ts';
import { fromBase64, MOST_CELLS } from './link.ts';
import { firstPlugIn } from './plug-ins.ts';
import { copyOf, entrant, type Scenario, unknownOf } from './scenario.ts';

export interface OpenedMap {
  name: string;
  grid: Grid;
  unknown?: Uint8Array;
  /** From a saved planner, or from the last level. */
  agent?: Partial<Pick<Scenario, 'rule' | 'radius' | 'margin' | 'query'>>;
  notes: string[];
}

const TRIES = 24;

export async function fetchServedMap(): Promise<OpenedMap> {
  const response = await fetch('./map.json');
  if (!response.ok) throw new Error('This playground was started without a map.');
  const { saved, ...rest } = (await response.json()) as Omit<OpenedMap, 'grid'> & { saved: string };
  const { readMap } = await import('anyangle/formats');
  return { ...(await readMap(rest.name, () => Promise.resolve(fromBase64(saved)))), ...rest };
}

/** The same race on another map, between two points that are far apart and connected. */
export function onMap(scenario: Scenario, opened: OpenedMap, redraw = (fresh: Scenario): Scenario => fresh): Scenario {
  return withNewEnds(
    redraw({ ...scenario, ...groundOf(opened), radius: 0, margin: undefined, query: {}, ...opened.agent }),
  );
}

/**
 * The same race on another reading of its map, once `redraw` has been over it.
 * The ends stay if they are still on free ground.
 */
export function reread(scenario: Scenario, opened: OpenedMap, redraw: (fresh: Scenario) => Scenario): Scenario {
  const moved = redraw({ ...scenario, ...groundOf(opened) });
  return [moved.start, moved.goal].every((end) => moved.grid.costAt(end) < Infinity) ? moved : withNewEnds(moved);
}

function groundOf({ name, grid: read, unknown }: OpenedMap): Pick<Scenario, 'title' | 'grid' | 'links' | 'lanes'> {
  if (read.width * read.height > MOST_CELLS)
    throw new Error(`${name} has more than ${MOST_CELLS.toLocaleString('en')} cells, which is too many to show.`);
  // The scenario owns the links and the lanes, so that they can be rubbed out.
  const lanes = lanesOf(read);
  const grid = read.links.length + lanes.length > 0 ? copyOf(read) : read;
  if (unknown) unknownOf.set(grid, unknown);
  return { title: name, grid, links: read.links, lanes: lanes.length > 0 ? lanes : undefined };
}

function withNewEnds(scenario: Scenario): Scenario {
  const [start, goal] = farApart(scenario).map(settler(scenario));
  return { ...scenario, start, goal };
}

/** A map from a file is shown with the planners that one would use on it. */
export function forRealMap(scenario: Scenario): Scenario {
  return { ...scenario, rule: 'touch', entrants: [entrant('default'), entrant(firstPlugIn() ?? 'theta')] };
}

function farApart({ grid, radius }: Scenario): Point[] {
  const planner = new Planner(grid, { radius });
  const stride = Math.ceil(Math.sqrt((grid.width * grid.height) / 4096));
  const free: { point: Point; along: number; room: number }[] = [];
  for (let row = 0; row < grid.height; row += stride) {
    for (let col = 0; col < grid.width; col += stride) {
      const walls = [-1, 0, 1].flatMap((dy) => [-1, 0, 1].filter((dx) => grid.isBlocked(col + dx, row + dy)));
      if (planner.isClear([grid.center(col, row)]))
        free.push({ point: grid.center(col, row), along: col - row, room: 9 - walls.length });
    }
  }
  const roomy = free.filter(({ room }) => room === 9);
  const points = (roomy.length > free.length / 3 ? roomy : free)
    .sort((a, b) => a.along - b.along)
    .map(({ point }) => point);
  for (let attempt = 0; attempt < TRIES && points.length > 0; attempt++) {
    const skip = Math.floor(points.length * (attempt / TRIES) ** 2 * 0.5);
    const pair = [points[skip], points[points.length - 1 - skip]];
    if (planner.connected(pair[0], pair[1])) return pair;
  }
  return [points.at(0) ?? grid.center(0, 0), points.at(-1) ?? grid.center(0, 0)];
}
