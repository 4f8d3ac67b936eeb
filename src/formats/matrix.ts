// Maps with no format of their own: rows of letters, and matrices in JSON.
import * as v from 'valibot';
import { checkSize, Grid, LONGEST_SIDE } from '../grid/grid.ts';
import { filledLines, type Line } from './files.ts';
import { type MapReading, parse, quoted } from './reading.ts';

const DATE = /\d[-/]\d+[-/]\d/;
const isLetterRow = (text: string): boolean =>
  text.replace(/[^.#\d]/g, '').length > text.length / 2 && !/[,;\t| ]/.test(text) && !DATE.test(text);
export const GRADED = 'Every value above 0 is read as a wall, not as a cost.';
/** A value such as 0.5 or 7 is read as a wall, but may have been meant as a cost. */
export const isGraded = (value: number): boolean => value > 0 && value !== 1;

export function titleNote(lines: number): string[] {
  return lines > 0
    ? [`The first ${lines === 1 ? 'line is' : `${lines} lines are`} read as a title, not as cells.`]
    : [];
}

/** Rows of `.`, `#` and `1` to `9`, or nothing if the text is not of that kind. */
export function readLetterRows(text: string): MapReading | undefined {
  const lines = [...filledLines(text)];
  const first = lines.findIndex((line) => isLetterRow(line.text));
  // A line above the map is a title if it has a date or words.
  // But a line as wide as the map that repeats only a few letters is a bad row, and must be reported.
  const looksLikeRow = (line: string): boolean => line.length === lines[first].text.length && new Set(line).size <= 3;
  const isTitle = ({ text: line }: Line): boolean => DATE.test(line) || (/\p{L}{2}/u.test(line) && !looksLikeRow(line));
  // A single column of numbers is a matrix.
  if (first < 0 || lines.slice(first).every((line) => /^([01]|\d\.\d+)$/.test(line.text))) return undefined;
  // So is a table under a title such as v1.2.
  if (lines.length > first + 1 && lines.slice(first + 1).every((line) => /\d[,;\t| ]+\d/.test(line.text)))
    return undefined;
  const title = lines.slice(0, first).every(isTitle) ? first : 0;
  if (title === 0 && /[,;\t|]|\d \d/.test(lines[0].text)) return undefined;
  const rows = lines.slice(title);
  checkSize(rows[0].text.length, rows.length);
  for (const { number, text: row } of rows) {
    const stray = /[^.#1-9]/.exec(row);
    if (stray)
      throw new Error(
        `Line ${number} has ${quoted(stray[0])} in column ${stray.index + 1}. Cells are . (free), # (wall) or a cost from 1 to 9; a matrix of 0 and 1 needs separators.`,
      );
    if (row.length !== rows[0].text.length)
      throw new Error(`Line ${number} has ${row.length} cells, but line ${rows[0].number} has ${rows[0].text.length}.`);
  }
  return { grid: Grid.fromRows(rows.map((row) => row.text)), notes: titleNote(title) };
}

/** Parsing takes several times the text's memory, so a matrix that is too wide or too high is refused before it. */
export function checkJsonMatrix(text: string): void {
  for (let at = 0, rows = 0, commas = 0; at < text.length; at++) {
    if (text[at] === '[') {
      rows++;
      commas = 0;
    } else if (text[at] === ',') commas++;
    if (Math.max(rows - 1, commas) > LONGEST_SIDE)
      throw new Error(`The matrix is larger than a grid may be: ${LONGEST_SIDE} cells a side.`);
  }
}

const NavGrid = v.object({ nodeSizeMeters: v.pipe(v.number(), v.gtValue(0)), grid: v.array(v.array(v.boolean())) });

/** The navgrid.json of PathPlanner, for robot competitions. Its first row is the bottom of the field. */
export function readNavGrid(json: object): MapReading {
  const { nodeSizeMeters, grid } = parse(NavGrid, json, 'The PathPlanner grid');
  return { grid: Grid.fromMatrix(grid, { cellSize: nodeSizeMeters, yUp: true }), notes: [] };
}

export function readJsonMatrix(rows: unknown[]): MapReading {
  if (typeof rows[0] === 'string') return { grid: Grid.fromRows(rows as string[]), notes: [] };
  const grid = Grid.fromMatrix(rows as number[][]);
  const graded = (rows as unknown[][]).some((row) => row.some((value) => isGraded(Number(value))));
  return { grid, notes: graded ? [GRADED] : [] };
}
