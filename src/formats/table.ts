// Tables of numbers as spreadsheets save them.
import Papa from 'papaparse';
import { quoted } from './reading.ts';

export interface TableRow {
  line: number;
  /** Trimmed, and with no empty cells at the end. */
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
const NUMBER = /^[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/i;
/** 1,234 or 1.234: a fraction to some, and over a thousand to others. */
const GROUPED = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;

export function isNumeric(cell: string): boolean {
  return NUMBER.test(cell);
}

export function readTable(text: string): Table {
  const lines = text.replace(/\r\n?/g, '\n').replaceAll('−', '-');
  const sample = lines.split('\n', SAMPLE_LINES).join('\n');
  const scores = SEPARATORS.map(
    (separator) =>
      split(sample, separator)
        .flatMap((row) => row.cells)
        .filter((cell) => isNumeric(cell) || /^(true|false)$/i.test(cell)).length,
  );
  const separator = SEPARATORS[scores.indexOf(Math.max(...scores))];
  const rows = split(lines, separator);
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

function split(text: string, separator: string): TableRow[] {
  const source = separator === ' ' ? text.replace(/^[ \t]+/gm, '').replace(/[ \t]+/g, ' ') : text;
  const { data, errors } = Papa.parse<string[]>(source, { delimiter: separator, newline: '\n' });
  // A quote that is never closed would swallow every row after it.
  const records =
    errors.length > 0
      ? source.split('\n').map((line) => Papa.parse<string[]>(line, { delimiter: separator }).data.at(0) ?? [])
      : data;
  const rows: TableRow[] = [];
  let line = 1;
  for (const record of records) {
    const cells = record.map((cell) => cell.trim());
    while (cells.at(-1) === '') cells.pop();
    if (cells.length > 0) rows.push({ line, cells });
    line += record.join('').split('\n').length;
  }
  return rows;
}
