// Tables of numbers as spreadsheets save them.
import Papa from 'papaparse';
import { type Line, linesOf } from './files.ts';
import { quoted } from './reading.ts';

export interface TableRow {
  line: number;
  /** Trimmed, with no empty cells at the end, and without the empty columns to the left of the table. */
  cells: string[];
  /** How many cells the line has in all, the empty ones included. */
  span: number;
}

export interface Table {
  /** Empty rows are left out. */
  rows: TableRow[];
  /** Throws if the cell is not a number, or is one such as 1,234 whose comma could mean two things. */
  toNumber(cell: string): number;
}

/** On a tie the earlier one wins. The comma comes late, so that `1,5;2,5` is split at its semicolon. */
const SEPARATORS = ['\t', ';', '|', ',', ' '];
const SAMPLE_LINES = 60;
const SAMPLE_CHARACTERS = 500_000;
/** A quoted cell may run over this many lines. A quote that is never closed must not swallow the rows after it. */
const MOST_QUOTED_LINES = 32;
const TYPESET_MINUS = '\u2212';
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

export function readTable(text: string): Table {
  const separator = findSeparator(text);
  const rows = [...tableRows(text, separator)].filter(({ cells }) => cells.length > 0);
  const indent = indentOf(rows);
  for (const row of rows) dropIndent(row, indent);
  /** Does any cell use this mark in a way that can only be decimal, as 1,5 does? */
  const hasDecimal = (mark: string): boolean =>
    rows.some((row) => row.cells.some((cell) => cell.includes(mark) && isNumeric(cell) && !GROUPED.test(cell)));
  const hasDecimalCommas = hasDecimal(',');
  const hasDecimalPoints = hasDecimal('.');
  // A point is a decimal mark unless the table shows otherwise. A comma is one only if the table shows that it is.
  const isPointDecimal = hasDecimalPoints || !hasDecimalCommas;
  const isCommaDecimal = !hasDecimalPoints && (hasDecimalCommas || separator === ';');
  return {
    rows,
    toNumber(cell) {
      const value = Number(cell.replace(',', '.'));
      if (!isNumeric(cell) || !Number.isFinite(value)) throw new Error(`${quoted(cell)} is not a number.`);
      const isDecimal = cell.includes(',') ? isCommaDecimal : isPointDecimal;
      if (!isDecimal && GROUPED.test(cell))
        throw new Error(
          `${quoted(cell)} could be ${value} or ${cell.replace(/[.,]/, '')}. Save it with no thousands separator, and one kind of decimal mark.`,
        );
      return value;
    },
  };
}

/** The separator that gives the most values in the first lines. */
export function findSeparator(text: string): string {
  const sample = text
    .trimStart()
    .slice(0, SAMPLE_CHARACTERS)
    .split(/\r\n?|\n/, SAMPLE_LINES)
    .join('\n');
  const scores = SEPARATORS.map(
    (separator) => [...tableRows(sample, separator)].flatMap((row) => row.cells).filter(isValue).length,
  );
  return SEPARATORS[scores.indexOf(Math.max(...scores))];
}

/** Makes the spaces of a line fit for splitting. */
function withTidySpaces(line: string, separator: string): string {
  if (separator === ' ') return line.trim().replace(/[ \t]+/g, ' ');
  // The parser refuses spaces after a line's last closing quote.
  return line.includes('"') ? line.trimEnd() : line;
}

/** Every row, one at a time. An empty one has no cells. */
export function* tableRows(text: string, separator: string): Generator<TableRow> {
  const tidy = (line: string): string => withTidySpaces(line, separator).replaceAll(TYPESET_MINUS, '-');
  const parse = (record: string): Papa.ParseResult<string[]> =>
    Papa.parse<string[]>(record, { delimiter: separator, newline: '\n' });
  const lines = linesOf(text);
  const ahead: Line[] = [];
  /** Reads on until `ahead` holds this many lines. Returns false if the text ends first. */
  const peek = (count: number): boolean => {
    for (let next; ahead.length < count && !(next = lines.next()).done;) ahead.push(next.value);
    return ahead.length >= count;
  };
  while (peek(1)) {
    const first = tidy(ahead[0].text);
    let { data, errors } = first.includes('"') ? parse(first) : { data: [first.split(separator)], errors: [] };
    let taken = 1;
    // While a quote is open, try the row again with more lines.
    for (let count = 2; errors.at(0)?.code === 'MissingQuotes' && count <= MOST_QUOTED_LINES && peek(count); count++) {
      if (!ahead[count - 1].text.includes('"')) continue;
      const longer = parse(
        ahead
          .slice(0, count)
          .map((line) => tidy(line.text))
          .join('\n'),
      );
      ({ errors } = longer);
      if (errors.length === 0) {
        data = longer.data;
        taken = count;
      }
    }
    const cells = data[0].map((cell) => cell.trim());
    while (cells.at(-1) === '') cells.pop();
    const line = ahead[0].number;
    ahead.splice(0, taken);
    yield { line, cells, span: data[0].length };
  }
}

const firstFilled = ({ cells }: TableRow): number => cells.findIndex((cell) => cell !== '');

/**
 * How many empty columns lie to the left of a table. A row with only a first cell does not count, since that may be a title.
 * If all rows are like that, the answer is Infinity, and `dropIndent` then drops nothing.
 */
export function indentOf(rows: readonly TableRow[]): number {
  return rows.reduce((least, row) => (row.cells.length > 1 ? Math.min(least, firstFilled(row)) : least), Infinity);
}

export function dropIndent(row: TableRow, indent: number): void {
  row.cells.splice(0, Math.min(indent, firstFilled(row)));
}
