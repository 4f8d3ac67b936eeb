// The formats of the MovingAI benchmarks: grids, voxel maps and their scenarios.
import { checkSize, Grid } from '../grid/grid.ts';
import { VoxelGrid } from '../voxel/voxel-grid.ts';
import { filledLines, type Line } from './files.ts';
import type { QueryList, QueryRow } from './query-list.ts';
import { type MapReading, quoted } from './reading.ts';

/** The letters of free cells. `E` is a station, in maps for many robots. */
const FREE = '.GSEgse';
const WALL = '@OTWotw';
/** A title of up to this many lines may stand above a header. */
const MOST_TITLE_LINES = 5;

/** The lines from the first one at which a header begins, if that is near the top. */
export function fromHeader(text: string, header: RegExp): Generator<Line> | undefined {
  const top = Array.from(filledLines(text.slice(0, 4096)), (line) => line.text);
  const index = top.findIndex((line, at) => at <= MOST_TITLE_LINES && header.test(`${line}\n${top[at + 1] ?? ''}`));
  if (index < 0) return undefined;
  const lines = filledLines(text);
  for (let skipped = 0; skipped < index; skipped++) lines.next();
  return lines;
}

// `fromHeader` tests these patterns on two lines at once.
// One line is not enough, since a title such as "Type A" or "Version 2" looks like the first line of a header.
export const MAP_HEADER =
  /^(type[ \t]+(octile\S*\n|\S+\n(height|width)\s)|(height|width)[ \t]+\d+\n(height|width)[ \t]+\d+$)/i;
export const VOXEL_HEADER = /^voxel[ \t]+\d/i;
const VERSION_LINE = /^version[ \t]+[\d.]+\n/i;
/** The second line names a voxel map, or is a row: a bucket, the map's name, and numbers. */
const SCENARIO_HEADER = /^version[ \t]+[\d.]+\n(.*\.3dmap$|\d+\s+[^\d\s].*\s[\d.]+$|.*\.map\s)/i;
export const SCENARIO_NAME = /\.(3d)?scen(ario)?(\.gz)?$/i;

/** Nothing if the text is not a scenario. */
export function scenarioLines(name: string, text: string): Generator<Line> | undefined {
  return fromHeader(text, SCENARIO_NAME.test(name) ? VERSION_LINE : SCENARIO_HEADER);
}

export function readMovingAiMap(lines: Line[]): MapReading {
  const end = lines.slice(0, 5).findIndex((line) => /^map$/i.test(line.text));
  const header = new Map(
    lines.slice(0, end < 0 ? 3 : end).map((line) => line.text.toLowerCase().split(/\s+/) as [string, string]),
  );
  if ((header.get('type') ?? 'octile') !== 'octile')
    throw new Error(
      `MovingAI maps of type ${quoted(header.get('type') ?? '')} cannot be read, only those of type octile.`,
    );
  if (end < 0 || !header.has('height') || !header.has('width')) {
    throw new Error('The header is cut short: it needs the lines "height H", "width W" and "map".');
  }
  const width = Number(header.get('width'));
  const height = Number(header.get('height'));
  checkSize(width, height);
  const rows = lines.slice(end + 1);
  if (rows.length !== height)
    throw new Error(
      `The header says height ${height}, but ${rows.length} rows follow${rows.length < height ? ': the file is truncated' : ''}.`,
    );
  for (const { number, text } of rows) {
    if (text.length !== width)
      throw new Error(`Line ${number} has ${text.length} cells, but the header says width ${width}.`);
    const stray = new RegExp(`[^${FREE}${WALL}]`).exec(text);
    if (stray)
      throw new Error(
        `Line ${number} has ${quoted(stray[0])} in column ${stray.index + 1}. Free cells are . G S E, and walls are @ O T W.`,
      );
  }
  const grid = Grid.fromCosts(width, height, (col, row) => (WALL.includes(rows[row].text[col]) ? Infinity : 1));
  const wet = rows.some((row) => /[SW]/i.test(row.text));
  return { grid, notes: wet ? ['Swamp (S) is read as free ground, and water (W) as wall.'] : [] };
}

export function readMovingAiVoxels(lines: Generator<Line>): VoxelGrid {
  const triple = ({ number, text }: Line): number[] => {
    const match = /^(?:voxel\s+)?(\d+)\s+(\d+)\s+(\d+)$/i.exec(text);
    if (!match) throw new Error(`Line ${number} must hold three whole numbers, but is ${quoted(text)}.`);
    return match.slice(1).map(Number);
  };
  const [width, height, depth] = triple(lines.next().value as Line);
  const grid = new VoxelGrid(width, height, depth);
  for (const line of lines) {
    const [col, row, layer] = triple(line);
    if (col >= width || row >= height || layer >= depth) {
      throw new Error(
        `Line ${line.number} has the voxel ${col} ${row} ${layer}, outside the ${width} × ${height} × ${depth} of the header.`,
      );
    }
    grid.setBlocked(col, row, layer, true);
  }
  return grid;
}

export function readScenario([header, ...rest]: Iterable<Line>): QueryList {
  const lines = rest.filter(({ text }) => !text.startsWith('#'));
  if (Number(header.text.split(/\s+/)[1]) !== 1)
    throw new Error(`Scenarios of ${quoted(header.text)} cannot be read, only those of version 1.`);
  // A voxel scenario names its map on a line of its own.
  const voxels = lines.length > 0 && !/^\d+\s/.test(lines[0].text);
  const mapNames = new Set<string>();
  const rows = lines.slice(voxels ? 1 : 0).map(({ number: line, text }): QueryRow => {
    const fields = text.split(/\s+/);
    // The map's name may hold spaces, so fields are counted from the end.
    const values = fields.slice(voxels ? -8 : -7).map(Number);
    if ((voxels ? fields.length !== 8 : fields.length < 9) || !values.every(Number.isFinite)) {
      const expected = voxels
        ? 'start x y z, goal x y z, length, ratio'
        : 'bucket, map, width, height, start x y, goal x y, length';
      return { line, error: `The fields must be: ${expected}. Found ${quoted(text)}.` };
    }
    mapNames.add(voxels ? lines[0].text : fields.slice(1, -7).join(' '));
    if (voxels) return { line, start: values.slice(0, 3), goal: values.slice(3, 6), length: values[6] };
    return {
      line,
      mapSize: values.slice(0, 2),
      start: values.slice(2, 4),
      goal: values.slice(4, 6),
      length: values[6],
    };
  });
  return { isScenario: true, rows, mapNames: [...mapNames] };
}
