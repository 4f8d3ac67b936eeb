// Maps with no format of their own: rows of letters, and matrices in JSON or CSV.
import { checkSize, Grid, LONGEST_SIDE, MOST_CELLS } from '../grid/grid.ts';
import { filledLines, type Line } from './files.ts';
import { type MapReading, messageOf, quoted } from './reading.ts';
import { isTruthValue, isValue, readTable, type TableRow } from './table.ts';

const DATE = /\d[-/]\d+[-/]\d/;
const isLetterRow = (text: string): boolean =>
  text.replace(/[^.#\d]/g, '').length > text.length / 2 && !/[,;\t| ]/.test(text) && !DATE.test(text);
const MOST_TITLE_LINES = 64;
const GRADED = 'Every value above 0 is read as a wall, not as a cost.';
const isGraded = (value: number): boolean => value > 0 && value !== 1;

function titleNote(lines: number): string[] {
  return lines > 0
    ? [`The first ${lines === 1 ? 'line is' : `${lines} lines are`} read as a title, not as cells.`]
    : [];
}

/** Rows of `.`, `#` and `1` to `9`, or nothing if the text is not of that kind. */
export function readLetterRows(text: string): MapReading | undefined {
  const lines = filledLines(text);
  const first = lines.findIndex((line) => isLetterRow(line.text));
  // Words make a title. A few letters over and over, as wide as the map, make a bad row.
  const isTitle = ({ text: line }: Line): boolean =>
    DATE.test(line) || (/\p{L}{2}/u.test(line) && (line.length !== lines[first].text.length || new Set(line).size > 3));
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

export function readJsonMatrix(rows: unknown[]): MapReading {
  if (typeof rows[0] === 'string') return { grid: Grid.fromRows(rows as string[]), notes: [] };
  const grid = Grid.fromMatrix(rows as number[][]);
  const graded = (rows as unknown[][]).some((row) => row.some((value) => isGraded(Number(value))));
  return { grid, notes: graded ? [GRADED] : [] };
}

/** Data frames write 0, 1, 2... or 1, 2, 3... along with their data. */
function countsUp(cells: string[]): boolean {
  return ['0', '1'].includes(cells[0]) && cells.every((cell, index) => cell === String(Number(cells[0]) + index));
}

/** A line as wide as the data is a title or a header only if it reads as one. Otherwise it is a row, and perhaps a bad one. */
function isWording(cells: string[]): boolean {
  const filled = cells.filter((cell) => cell !== '');
  if (new Set(filled).size < filled.length || filled.some((cell) => /^[+-]?(inf(inity)?|nan?|null)$/i.test(cell)))
    return false;
  return (
    !filled.some(isValue) || filled.filter((cell) => !isValue(cell) && /\p{L}{2}/u.test(cell)).length > cells.length / 2
  );
}

/** Sets apart a title, column names and row numbers. */
function findData(all: TableRow[]): { rows: TableRow[]; skip: number; notes: string[] } {
  const typical = all.find(({ cells }) => cells.filter(isValue).length > cells.length / 2);
  if (!typical) {
    throw new Error(
      'This is not a map that anyangle reads: MovingAI, ROS, Tiled, LDtk, an image, a matrix of numbers, or rows of . and #.',
    );
  }
  const title = all.findIndex(({ cells }) => cells.length === typical.cells.length && !isWording(cells));
  const [{ cells: top }, ...below] = all.slice(title);
  const hasCorner = below.length > 0 && !isValue(top[0]) && top.length > 2 && countsUp(top.slice(1));
  const isNumbered = (line: string[], others: TableRow[]): boolean => {
    if (line.length < 3 || others.length === 0 || !countsUp(line)) return false;
    if (others.every(({ cells }) => cells.every((cell, col) => col === 0 || !(Number(cell) > 1)))) return true;
    throw new Error(
      `The values ${line.slice(0, 3).join(', ')}… at its edge could be cells, or could number them. Save walls as 1, with no row or column numbers.`,
    );
  };
  const hasHeader = hasCorner || isNumbered(top, below);
  const rows = all.slice(hasHeader ? title + 1 : title);
  const firstColumn = rows.map(({ cells }) => cells[0]);
  const headedAsIndex =
    hasCorner || (title > 0 && /^(row|index|id|y|)$/i.test(all[title - 1].cells[0]) && countsUp(firstColumn));
  const hasIndex = headedAsIndex || (top.length > 1 && isNumbered(firstColumn, rows));
  const notes = [
    ...titleNote(title),
    ...(hasHeader ? ['The first row is read as column numbers, not as cells.'] : []),
    ...(hasIndex ? ['The first column is read as row numbers, not as cells.'] : []),
  ];
  return { rows, skip: Number(hasIndex), notes };
}

export function readCsvMatrix(text: string): MapReading {
  const table = readTable(text, refuseIfTooLarge);
  const { rows, skip, notes } = findData(table.rows);
  const width = rows[0].cells.length;
  checkSize(width - skip, rows.length);
  const ragged = rows.find(({ cells }) => cells.length !== width);
  if (ragged)
    throw new Error(`Line ${ragged.line} has ${ragged.cells.length} values, but line ${rows[0].line} has ${width}.`);
  const allNotes = new Set(notes);
  const grid = Grid.fromCosts(width - skip, rows.length, (col, row) => {
    const cell = rows[row].cells[col + skip];
    try {
      const value = isTruthValue(cell) ? Number(/^t/i.test(cell)) : table.toNumber(cell);
      if (value < 0) throw new Error(`${cell} is negative. Free cells are 0, and walls are above 0.`);
      if (isGraded(value)) allNotes.add(GRADED);
      return value > 0 ? Infinity : 1;
    } catch (cause) {
      throw new Error(`Line ${rows[row].line}, column ${col + skip + 1}: ${messageOf(cause)}`, { cause });
    }
  });
  return { grid, notes: [...allNotes] };
}

/** It leaves room for a title and for row numbers. */
function refuseIfTooLarge(columns: number, lines: number): void {
  const [width, height] = [columns - 1, lines - MOST_TITLE_LINES];
  if (Math.max(width, height) > LONGEST_SIDE || width * height > MOST_CELLS)
    throw new Error(`The table is larger than a grid may be: ${LONGEST_SIDE} cells a side, and ${MOST_CELLS} in all.`);
}
