// Maps with no format of their own: rows of letters, and matrices in JSON or CSV.
import { checkSize, Grid } from '../grid/grid.ts';
import { filledLines } from './files.ts';
import { type MapReading, messageOf, quoted } from './reading.ts';
import { isNumeric, readTable } from './table.ts';

const isLetterRow = (text: string): boolean =>
  text.replace(/[^.#1-9]/g, '').length > text.length / 2 && !/[,;\t| ]/.test(text);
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
  const isTitle = (line: { text: string }): boolean => /\p{L}{2}/u.test(line.text);
  if (first < 0 || !lines.slice(0, first).every(isTitle) || lines.every((line) => /^[01]$/.test(line.text)))
    return undefined;
  const rows = lines.slice(first);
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
  return { grid: Grid.fromRows(rows.map((row) => row.text)), notes: titleNote(first) };
}

export function readJsonMatrix(rows: unknown[]): MapReading {
  if (typeof rows[0] === 'string') return { grid: Grid.fromRows(rows as string[]), notes: [] };
  return fromValues(rows as number[][], []);
}

export function readCsvMatrix(text: string): MapReading {
  const table = readTable(text);
  let first = table.rows.findIndex(({ cells }) => cells.filter(isValue).length > cells.length / 2);
  if (first < 0) {
    throw new Error(
      'This is not a map that anyangle reads: MovingAI, ROS, Tiled, LDtk, an image, a matrix of numbers, or rows of . and #.',
    );
  }
  // Data frames write their column and row numbers along with the data.
  const counts = (cells: string[]): boolean =>
    cells.length > 2 &&
    ['0', '1'].includes(cells[0]) &&
    cells.every((cell, index) => cell === String(Number(cells[0]) + index));
  const top = table.rows[first].cells;
  const hasCorner = table.rows.length > first + 1 && !isValue(top[0]) && counts(top.slice(1));
  if (table.rows.length > first + 1 && (hasCorner || counts(top))) first++;
  const rows = table.rows.slice(first);
  const skip = hasCorner || (rows[0].cells.length > 1 && counts(rows.map((row) => row.cells[0]))) ? 1 : 0;
  checkSize(rows[0].cells.length - skip, rows.length);
  const values = rows.map(({ line, cells }) => {
    if (cells.length !== rows[0].cells.length)
      throw new Error(`Line ${line} has ${cells.length} values, but line ${rows[0].line} has ${rows[0].cells.length}.`);
    return cells.slice(skip).map((cell, col) => {
      try {
        return /^(true|false)$/i.test(cell) ? Number(/^t/i.test(cell)) : table.toNumber(cell);
      } catch (cause) {
        throw new Error(`Line ${line}, column ${col + skip + 1}: ${messageOf(cause)}`, { cause });
      }
    });
  });
  return fromValues(values, [
    ...titleNote(first),
    ...(skip ? ['The first column is read as row numbers, not as cells.'] : []),
  ]);
}

function fromValues(rows: (number | boolean)[][], notes: string[]): MapReading {
  const grid = Grid.fromMatrix(rows);
  const graded = rows.some((row) => row.some((value) => typeof value === 'number' && value > 0 && value !== 1));
  return { grid, notes: graded ? [...notes, 'Every value above 0 is read as a wall, not as a cost.'] : notes };
}
