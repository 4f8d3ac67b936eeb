// A map as a table of numbers. Whatever is not read as cells gets a note, or an error if it could be cells.
import { countFree } from '../grid/bit-grid.ts';
import { checkSize, Grid, LONGEST_SIDE, MOST_CELLS } from '../grid/grid.ts';
import { STATE } from '../grid/state.ts';
import { GRADED, isGraded, titleNote } from './matrix.ts';
import { type MapReading, quoted } from './reading.ts';
import {
  dropIndent,
  findSeparator,
  indentOf,
  isNumeric,
  isTruthValue,
  isValue,
  type TableRow,
  tableRows,
} from './table.ts';

/** The title and the header are looked for among this many rows. */
const HEAD_ROWS = 64;

// The kinds of cell in a `Row`.
const FREE = 0;
const WALL = 1;
/** A value above 0 that is not 1. It is a wall too, but earns a note, since it may have been meant as a cost. */
const GRADED_WALL = 2;

/** A row of the map at one byte a cell, so that a large table does not pile up as text. */
interface Row {
  line: number;
  /** The first cell as it is written, since it may be a row number. */
  first: string;
  cells: Uint8Array;
}

export function readCsvMatrix(text: string): MapReading {
  const separator = findSeparator(text);
  const head: TableRow[] = [];
  for (const row of tableRows(text, separator)) if (row.cells.length > 0 && head.push(row) === HEAD_ROWS) break;
  const indent = indentOf(head);
  for (const row of head) dropIndent(row, indent);
  const title = countTitleRows(head);
  const top = head[title].cells;
  const hasRowsBelowTop = head.length > title + 1;
  // A table with both row and column numbers begins with a blank or a label, and then the column numbers.
  const hasCorner = hasRowsBelowTop && !isValue(top[0]) && top.length > 2 && countsUp(top.slice(1));

  const rows: Row[] = [];
  /** The lines that have separators and nothing else. */
  const bare: number[] = [];
  let span = top.length;
  for (const row of tableRows(text, separator)) {
    const hasOnlySeparators = row.cells.length === 0 && row.span > 1;
    if (hasOnlySeparators && (separator !== '\t' || row.span >= top.length)) bare.push(row.line);
    if (row.cells.length === 0 || row.line < head[title + Number(hasCorner)].line) continue;
    dropIndent(row, indent);
    if (row.cells.length !== top.length)
      throw new Error(
        `Line ${row.line} has ${row.cells.length} values, but line ${head[title].line} has ${top.length}.`,
      );
    refuseIfTooLarge(top.length - 1, rows.length);
    rows.push(toRow(row));
    span = Math.max(span, row.span);
  }

  const hasHeader = !hasCorner && isNumbering(top, rows.slice(1));
  if (hasHeader) rows.shift();
  const firstColumn = rows.map((row) => row.first);
  const isHeadedAsIndex = title > 0 && /^(row|index|id|y|)$/i.test(head[title - 1].cells[0]) && countsUp(firstColumn);
  const hasIndex = hasCorner || isHeadedAsIndex || (top.length > 1 && isNumbering(firstColumn, rows));
  const skip = Number(hasIndex);
  checkSize(top.length - skip, rows.length);
  const grid = Grid.fromCosts(top.length - skip, rows.length, (col, row) =>
    rows[row].cells[col + skip] === FREE ? 1 : Infinity,
  );
  const notes = [
    ...titleNote(title),
    ...(hasCorner || hasHeader ? ['The first row is read as column numbers, not as cells.'] : []),
    ...(hasIndex ? ['The first column is read as row numbers, not as cells.'] : []),
    ...emptyCellNotes(grid, rows, bare, span > top.length),
    ...(rows.some(({ cells }) => cells.includes(GRADED_WALL, skip)) ? [GRADED] : []),
  ];
  return { grid, notes };
}

/** Do the cells run 0, 1, 2... or 1, 2, 3...? Data frames write such row and column numbers along with their data. */
function countsUp(cells: string[]): boolean {
  return ['0', '1'].includes(cells[0]) && cells.every((cell, index) => cell === String(Number(cells[0]) + index));
}

/**
 * Is `edge`, the first row or column, a numbering and not part of the map?
 * It is if it counts up and the other cells are all 0 or 1.
 * If it counts up and they have other values too, there is no telling, and this throws.
 */
function isNumbering(edge: string[], rows: Row[]): boolean {
  if (edge.length < 3 || rows.length === 0 || !countsUp(edge)) return false;
  if (!rows.some(({ cells }) => cells.includes(GRADED_WALL, 1))) return true;
  throw new Error(
    `The values ${edge.slice(0, 3).join(', ')}… at its edge could be cells, or could number them. Save walls as 1, with no row or column numbers.`,
  );
}

/**
 * Does a line read as a title or a header?
 * This is asked of lines as wide as the data. One that does not is a row of the map, though perhaps a bad one.
 */
function isWording(cells: string[]): boolean {
  const filled = cells.filter((cell) => cell !== '');
  if (new Set(filled).size < filled.length || filled.some((cell) => /^[+-]?(inf(inity)?|nan?|null)$/i.test(cell)))
    return false;
  return (
    !filled.some(isValue) || filled.filter((cell) => !isValue(cell) && /\p{L}{2}/u.test(cell)).length > cells.length / 2
  );
}

function countTitleRows(head: TableRow[]): number {
  const typical = head.find(({ cells }) => cells.filter(isValue).length > cells.length / 2);
  if (!typical) {
    throw new Error(
      'This is not a map that anyangle reads: MovingAI, ROS, Tiled, LDtk, an image, a matrix of numbers, or rows of . and #.',
    );
  }
  // A line with nothing but values is a row, however short.
  const isRow = ({ cells }: TableRow): boolean =>
    cells.every((cell) => cell === '' || isValue(cell)) || (cells.length === typical.cells.length && !isWording(cells));
  return head.findIndex(isRow);
}

function toRow({ line, cells }: TableRow): Row {
  const kinds = new Uint8Array(cells.length);
  for (let col = 0; col < cells.length; col++) {
    const cell = cells[col];
    if (cell === '0') continue;
    const value = cell === '1' ? 1 : valueOf(cell, `Line ${line}, column ${col + 1}`);
    kinds[col] = isGraded(value) ? GRADED_WALL : value > 0 ? WALL : FREE;
  }
  return { line, first: cells[0], cells: kinds };
}

function valueOf(cell: string, place: string): number {
  if (isTruthValue(cell)) return Number(/^t/i.test(cell));
  const value = Number(cell.replace(',', '.'));
  if (cell === '') throw new Error(`${place} is empty. Write 0 for a free cell, and 1 for a wall.`);
  if (!isNumeric(cell) || !Number.isFinite(value)) throw new Error(`${place}: ${quoted(cell)} is not a number.`);
  if (value >= 0) return value;
  // Tiled writes -1 for no tile, and a flipped tile's flags make its id a vast negative number.
  const advice =
    value === -1 || value < -(2 ** 27)
      ? `This looks like Tiled's own CSV export, whose numbers are tile ids that do not say what is a wall. Open the map itself, the .tmx or .tmj.`
      : 'Free cells are 0, and walls are above 0.';
  throw new Error(`${place}: ${cell} is negative. ${advice}`);
}

/**
 * A note on the empty rows and columns that were dropped, or an error if they could be part of the map.
 * Some sheets leave free cells empty, and to drop a row or column of those would shift the rest.
 */
function emptyCellNotes(grid: Grid, rows: Row[], bare: number[], hasEmptyColumns: boolean): string[] {
  const fix = 'Write 0 in each cell that is part of the map, and delete the others.';
  const inner = bare.find((line) => line > rows[0].line && line < rows[rows.length - 1].line);
  if (inner !== undefined)
    throw new Error(`Line ${inner} has only separators, so it could be a row of free cells or no row at all. ${fix}`);
  if (bare.length === 0 && !hasEmptyColumns) return [];
  if (countFree(grid[STATE].cells.walls) === 0)
    throw new Error(`The table has only walls, so the empty cells round it could be free cells. ${fix}`);
  return ['The empty rows or columns round the table are not read as cells.'];
}

/**
 * Stops a huge table while it is being read.
 * The caller leaves one row and one column out of the size, since those may be numberings.
 */
function refuseIfTooLarge(width: number, height: number): void {
  if (Math.max(width, height) > LONGEST_SIDE || width * height > MOST_CELLS)
    throw new Error(`The table is larger than a grid may be: ${LONGEST_SIDE} cells a side, and ${MOST_CELLS} in all.`);
}
