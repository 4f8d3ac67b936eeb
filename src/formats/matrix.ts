// Maps with no format of their own: rows of letters, and matrices in JSON or CSV.
import { checkSize, Grid } from '../grid/grid.ts';
import { filledLines, type Line } from './files.ts';
import { type MapReading, messageOf, quoted } from './reading.ts';
import { isNumeric, readTable, type TableRow } from './table.ts';

const isLetterRow = (text: string): boolean =>
  text.replace(/[^.#\d]/g, '').length > text.length / 2 && !/[,;\t| ]/.test(text);
const isValue = (cell: string): boolean => isNumeric(cell) || /^(true|false)$/i.test(cell);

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
    /\p{L}{2}/u.test(line) && (line.length !== lines[first].text.length || new Set(line).size > 3);
  // A single column of numbers is a matrix.
  if (first < 0 || lines.slice(first).every((line) => /^([01]|\d\.\d+)$/.test(line.text))) return undefined;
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
  return fromValues(rows as number[][], []);
}

/** Data frames write 0, 1, 2... or 1, 2, 3... along with their data. */
function countsUp(cells: string[]): boolean {
  return ['0', '1'].includes(cells[0]) && cells.every((cell, index) => cell === String(Number(cells[0]) + index));
}

/** Sets apart a title, column names and row numbers. */
function findData(all: TableRow[]): { rows: TableRow[]; skip: number; notes: string[] } {
  const typical = all.find(({ cells }) => cells.filter(isValue).length > cells.length / 2);
  if (!typical) {
    throw new Error(
      'This is not a map that anyangle reads: MovingAI, ROS, Tiled, LDtk, an image, a matrix of numbers, or rows of . and #.',
    );
  }
  // A line as wide as the data, with some values in it, is a bad row and no title.
  const title = all.findIndex(({ cells }) => cells.length === typical.cells.length && cells.some(isValue));
  const [{ cells: top }, ...below] = all.slice(title);
  const hasCorner = below.length > 0 && !isValue(top[0]) && top.length > 2 && countsUp(top.slice(1));
  const isNumbered = (line: string[], others: string[][]): boolean => {
    if (line.length < 3 || others.length === 0 || !countsUp(line)) return false;
    if (others.every((cells) => cells.every((cell) => !(Number(cell) > 1)))) return true;
    throw new Error(
      `The values ${line.slice(0, 3).join(', ')}… at its edge could be cells, or could number them. Save walls as 1, with no row or column numbers.`,
    );
  };
  const hasHeader =
    hasCorner ||
    isNumbered(
      top,
      below.map(({ cells }) => cells.slice(1)),
    );
  const rows = all.slice(hasHeader ? title + 1 : title);
  const firstColumn = rows.map(({ cells }) => cells[0]);
  const unnamedFirst = hasCorner || (title > 0 && all[title - 1].cells[0] === '' && countsUp(firstColumn));
  const hasIndex =
    unnamedFirst ||
    (top.length > 1 &&
      isNumbered(
        firstColumn,
        rows.map(({ cells }) => cells.slice(1)),
      ));
  const notes = [
    ...titleNote(title),
    ...(hasHeader ? ['The first row is read as column numbers, not as cells.'] : []),
    ...(hasIndex ? ['The first column is read as row numbers, not as cells.'] : []),
  ];
  return { rows, skip: Number(hasIndex), notes };
}

export function readCsvMatrix(text: string): MapReading {
  const table = readTable(text);
  const { rows, skip, notes } = findData(table.rows);
  checkSize(rows[0].cells.length - skip, rows.length);
  const values = rows.map(({ line, cells }) => {
    if (cells.length !== rows[0].cells.length)
      throw new Error(`Line ${line} has ${cells.length} values, but line ${rows[0].line} has ${rows[0].cells.length}.`);
    return cells.slice(skip).map((cell, col) => {
      try {
        const value = /^(true|false)$/i.test(cell) ? Number(/^t/i.test(cell)) : table.toNumber(cell);
        if (value < 0) throw new Error(`${cell} is negative. Free cells are 0, and walls are above 0.`);
        return value;
      } catch (cause) {
        throw new Error(`Line ${line}, column ${col + skip + 1}: ${messageOf(cause)}`, { cause });
      }
    });
  });
  return fromValues(values, notes);
}

function fromValues(rows: (number | boolean)[][], notes: string[]): MapReading {
  const grid = Grid.fromMatrix(rows);
  const graded = rows.some((row) => row.some((value) => typeof value === 'number' && value > 0 && value !== 1));
  return { grid, notes: graded ? [...notes, 'Every value above 0 is read as a wall, not as a cost.'] : notes };
}
