// Results go to stdout or a file. Notes, progress and errors go to stderr.
import { fstatSync, writeFileSync } from 'node:fs';
import { Presets, SingleBar } from 'cli-progress';
import Papa from 'papaparse';
import { explain } from '../node/read-file.ts';

export const EXIT_NO_PATH = 1;
export const EXIT_BAD_INPUT = 2;
/** Work that is over sooner than this shows no progress bar. */
const PATIENCE_MS = 300;

/** Puts a text on one line and drops its control characters, so that text from a file cannot act on the terminal. */
export function oneLine(text: string): string {
  return text
    .replace(/\s*\n\s*/g, ' ')
    .replace(/\p{Cc}/gu, ' ')
    .trim();
}

export function tell(kind: 'note' | 'error', text: string): void {
  process.stderr.write(`${kind}: ${oneLine(text)}\n`);
}

const told = new Set<string>();

/** For a note that would be the same for each of many maps. */
export function tellOnce(note: string): void {
  if (!told.has(note)) tell('note', note);
  told.add(note);
}

/** Waits until stdout has taken the text, so that a slow reader does not make it pile up. */
export async function print(text: string): Promise<void> {
  if (!fstatSync(process.stdout.fd).isFile()) {
    await new Promise((resolve) => process.stdout.write(text, resolve));
    return;
  }
  try {
    // The stream would not notice that a full disk took only part of the text.
    writeFileSync(process.stdout.fd, text);
  } catch (cause) {
    throw new Error(`Cannot write the output: ${explain(cause).message}`, { cause });
  }
}

/** A number for people to read: `digits` decimals, or that many significant digits if it is below 1. */
export function tidy(value: number, digits = 4): string {
  if (!Number.isFinite(value)) return '-';
  return String(Number(Math.abs(value) < 1 ? value.toPrecision(digits) : value.toFixed(digits)));
}

/** Text that a spreadsheet would run as a formula is marked as text. */
export function toCsv(rows: (string | number | undefined)[][]): string {
  // Papa Parse's own pattern misses a formula that runs over several lines.
  return `${Papa.unparse(rows, { newline: '\n', escapeFormulae: /^[=+\-@\t\r]/ })}\n`;
}

/** The first column is set to the left, and the others to the right. */
function toTable(rows: string[][]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows
    .map(
      (row) =>
        `${row.map((cell, column) => (column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]))).join('  ')}\n`,
    )
    .join('');
}

/** A column's value for a record, and how a table for people writes it if it is a number. */
export type Column<T> = [value: (record: T, index: number) => string | number, format?: (value: number) => string];

/** Prints the records themselves as JSON, or their columns as CSV with every digit, or as a table. */
export function printRecords<T>(
  as: { json?: boolean; csv?: boolean },
  records: T[],
  columns: Record<string, Column<T>>,
): Promise<void> {
  if (as.json) return print(`${JSON.stringify(records)}\n`);
  const rows = records.map((record, index) =>
    Object.values(columns).map(([valueOf, format = String]) => {
      const value = valueOf(record, index);
      if (typeof value === 'string') return value;
      if (!Number.isFinite(value)) return as.csv ? '' : '-';
      return as.csv ? value : format(value);
    }),
  );
  const header = Object.keys(columns);
  return print(
    as.csv
      ? toCsv([header.map((name) => name.replaceAll(' ', '_')), ...rows])
      : toTable([header, ...(rows as string[][])]),
  );
}

/** Shows a bar on a terminal while `work` runs. */
export async function withProgress<T>(
  label: string,
  work: (report: (fraction: number) => void) => T | Promise<T>,
): Promise<T> {
  const format = `${label} {bar} {percentage}%`;
  const bar = new SingleBar(
    { format, clearOnComplete: true, linewrap: true, gracefulExit: false },
    Presets.shades_classic,
  );
  const began = performance.now();
  try {
    return await work((fraction) => {
      if (bar.isActive) bar.update(1000 * fraction);
      else if (performance.now() - began > PATIENCE_MS) bar.start(1000, 1000 * fraction);
    });
  } finally {
    bar.stop();
  }
}
