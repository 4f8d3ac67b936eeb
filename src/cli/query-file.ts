// A scenario or a table of queries, as points on a map.
import { readQueries } from '../formats/queries.ts';
import type { QueryRow } from '../formats/query-list.ts';
import { listed, messageOf, quoted } from '../formats/reading.ts';
import { STATE } from '../grid/state.ts';
import { readLocalFile } from '../node/read-file.ts';
import type { Flags } from './flags.ts';
import type { MapFile } from './map-file.ts';
import { isSameMap } from './map-folder.ts';
import { EXIT_BAD_INPUT, tell } from './output.ts';
import { type AnyPoint, toPoint } from './planners.ts';

export interface Job {
  line: number;
  name?: string;
  start: AnyPoint;
  goal: AnyPoint;
  /** For a fleet: the row's numbers in `ROBOT_COLUMNS`, by column name. */
  values?: Partial<Record<string, number>>;
}

/** The columns that give each robot of a fleet its own figures. */
const ROBOT_COLUMNS = ['speed', 'start_time', 'radius'];

/** A row that cannot be read is reported, and sets the exit status. The others are kept. */
export async function readJobs(
  map: MapFile,
  file: string,
  flags: Flags,
  forFleet = false,
  first = Infinity,
): Promise<Job[]> {
  const {
    rows,
    isScenario,
    mapNames = [],
    unreadColumns,
  } = await readQueries(file, readLocalFile, map.dimensions, forFleet ? ROBOT_COLUMNS : []);
  if (unreadColumns) tell('note', `These columns of ${file} are not read: ${listed(unreadColumns.map(quoted))}.`);
  const otherMaps = mapNames.filter((name) => !isSameMap(name, map.path));
  if (otherMaps.length > 0)
    tell(
      'note',
      `${file} was made for ${listed(otherMaps.map((name) => JSON.stringify(name)))}, but the map is ${map.path}.`,
    );
  // A scenario gives cell indices, which any-angle benchmarks read as the cells' corners.
  // Fleets, 3D maps and the rule 'centers' take the cells' centres instead.
  const onCentres = forFleet || map.dimensions === 3 || (flags.rule ?? map.saved?.[STATE].options.rule) === 'centers';
  if (first < Infinity && first > rows.length)
    throw new Error(`--first is ${first}, but ${file} has only ${rows.length} rows.`);
  return rows.slice(0, first).flatMap((row) => {
    try {
      return toJob(map, row, flags.cells === true || (isScenario && onCentres));
    } catch (error) {
      tell('error', `${file}, line ${row.line}: ${messageOf(error)}`);
      process.exitCode = EXIT_BAD_INPUT;
      return [];
    }
  });
}

function toJob(map: MapFile, row: QueryRow, asCells: boolean): Job {
  if ('error' in row) throw new Error(row.error);
  const size = [map.grid.width, map.grid.height].join(' × ');
  if (row.mapSize && row.mapSize.join(' × ') !== size)
    throw new Error(`It was made for a map of ${row.mapSize.join(' × ')}, but this one is ${size}.`);
  return {
    line: row.line,
    name: row.name,
    start: toPoint(map, row.start, asCells),
    goal: toPoint(map, row.goal, asCells),
    values: row.values,
  };
}
