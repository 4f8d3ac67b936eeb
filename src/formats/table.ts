// Tables of numbers as spreadsheets save them.
import Papa from 'papaparse';
import { quoted } from './reading.ts';

export interface TableRow {
  line: number;
  /** Trimmed, with no empty cells at the end, and without the empty columns to the left of the table. */
  cells: string[];
}

export interface Table {
  /** Empty rows are left out. */
  rows: TableRow[];
  /** Throws if the cell is not a number, or could be either of two. */
  toNumber(cell: string): number;
}

/** On a tie the earlier one wins, since a comma may be a decimal mark. */
const SEPARATORS = ['\t', ';', '|', ',', ' '];
const SAMPLE_LINES = 60;
const SAMPLE_LETTERS = 500_000;
const NUMBER = /^[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/i;
/** 1,234 or 1.234: a fraction to some, and over a thousand to others. */
const GROUPED = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;

export function isNumeric(cell: string): boolean {
  return NUMBER.test(cell);
}

export function isTruthValue(cell: string): boolean {
  return /^(true|false)$/i.test(cell);
}

export function isValue(cell: string): boolean {
  return isNumeric(cell) || isTruthValue(cell);
}

/** Told of the table's size so far after every row, so that it can refuse one that is too large before all is read. */
type SizeCheck = (columns: number, rows: number) => void;

export function readTable(text: string, checkSize?: SizeCheck): Table {
  const lines = text.replace(/\r\n?/g, '\n').replaceAll('−', '-');
  const sample = lines.slice(0, SAMPLE_LETTERS).split('\n', SAMPLE_LINES).join('\n');
  const scores = SEPARATORS.map(
    (separator) =>
      split(sample, separator, checkSize)
        .flatMap((row) => row.cells)
        .filter(isValue).length,
  );
  const separator = SEPARATORS[scores.indexOf(Math.max(...scores))];
  const rows = split(lines, separator, checkSize);
  dropEmptyColumns(rows);
  const proves = (mark: string): boolean =>
    rows.some((row) => row.cells.some((cell) => cell.includes(mark) && isNumeric(cell) && !GROUPED.test(cell)));
  const [commas, points] = [proves(','), proves('.')];
  return {
    rows,
    toNumber(cell) {
      const value = Number(cell.replace(',', '.'));
      if (!isNumeric(cell) || !Number.isFinite(value)) throw new Error(`${quoted(cell)} is not a number.`);
      const isDecimal = cell.includes(',') ? !points && (commas || separator === ';') : points || !commas;
      if (!isDecimal && GROUPED.test(cell))
        throw new Error(
          `${quoted(cell)} could be ${value} or ${cell.replace(/[.,]/, '')}. Save it with no thousands separator, and one kind of decimal mark.`,
        );
      return value;
    },
  };
}

function split(text: string, delimiter: string, checkSize: SizeCheck | undefined): TableRow[] {
  const source = delimiter === ' ' ? text.replace(/^[ \t]+/gm, '').replace(/[ \t]+/g, ' ') : text;
  let rows: TableRow[] = [];
  let line = 1;
  const add = (record: string[]): void => {
    const cells = record.map((cell) => cell.trim());
    while (cells.at(-1) === '') cells.pop();
    if (cells.length > 0) rows.push({ line, cells });
    checkSize?.(cells.length, rows.length);
    line += record.join('').split('\n').length;
  };
  const faults: Papa.ParseError[] = [];
  Papa.parse<string[]>(source, {
    delimiter,
    newline: '\n',
    step({ data, errors }) {
      faults.push(...errors.slice(0, 1));
      add(data);
    },
  });
  if (faults.length === 0) return rows;
  // A quote that is never closed would swallow every row after it.
  [rows, line] = [[], 1];
  for (const single of source.split('\n')) add(Papa.parse<string[]>(single, { delimiter }).data.at(0) ?? []);
  return rows;
}

/** A table need not begin in a sheet's first column, even if its title does. */
function dropEmptyColumns(rows: TableRow[]): void {
  const indentOf = ({ cells }: TableRow): number => cells.findIndex((cell) => cell !== '');
  const indent = rows.reduce((least, row) => (row.cells.length > 1 ? Math.min(least, indentOf(row)) : least), Infinity);
  for (const row of rows) row.cells.splice(0, Math.min(indent, indentOf(row)));
}
