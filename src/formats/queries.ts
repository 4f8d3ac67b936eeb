import { checkLines, naming, readBytes, toText } from './files.ts';
import { readScenario, SCENARIO_NAME, scenarioLines } from './moving-ai.ts';
import type { QueryList, QueryRow } from './query-list.ts';
import { listed, messageOf, quoted, type Read } from './reading.ts';
import { isNumeric, readTable, type TableRow } from './table.ts';

/** The words by which a column's name may call the start, and those for the goal. */
const END_NAMES = [/^(start|from|source|src|origin|begin|s)$/, /^(goal|to|target|dest|destination|dst|end|g|t|e)$/];
const AXES = ['x', 'y', 'z'];
const IN_BRACKETS = /[([][^()[\]]*[)\]]/g;
/** The units that need no converting: seconds, a map's own unit of length, and that length per second. */
const OWN_UNITS = /^(s|secs?|seconds|(m|met(er|re)s|px|pixels|cells|units)(\/s)?)$/i;

/**
 * Reads a MovingAI scenario, or a table with a start and a goal in each row.
 * `further` names other columns of numbers to read, if the table has them.
 * Those names are matched loosely: `start_time` also finds `Start time (s)`.
 */
export async function readQueries(
  name: string,
  read: Read,
  dimensions: 2 | 3 = 2,
  further: readonly string[] = [],
): Promise<QueryList> {
  const bytes = await readBytes(name, read);
  return naming(name, () => {
    const text = toText(bytes);
    checkLines(text);
    const scenario = scenarioLines(name, text);
    if (!scenario && SCENARIO_NAME.test(name))
      throw new Error(
        'A scenario must begin with "version 1". Older ones without it have other columns, and cannot be read.',
      );
    const list = scenario ? readScenario(scenario) : readQueryTable(text, dimensions, further);
    if (list.rows.length === 0)
      throw new Error(`There are no queries in it. Each row needs ${columnNames(dimensions).join(', ')}.`);
    return list;
  });
}

function columnNames(dimensions: number): string[] {
  return ['start', 'goal'].flatMap((end) => AXES.slice(0, dimensions).map((axis) => `${end}_${axis}`));
}

/**
 * Is the row a query, and not a title or a header?
 * It is if it has enough numbers for one point, or nothing but numbers. A date or a time is not a number.
 */
function isData({ cells }: TableRow, dimensions: number): boolean {
  const figures = cells.filter((cell) => /^[+-]?[.,]?\d/.test(cell) && !/\d[-/:]\d/.test(cell));
  return (
    figures.length >= dimensions ||
    cells
      .join(' ')
      .trim()
      .split(/[\s;|]+/)
      .every(isNumeric)
  );
}

/** The index of the last row above the queries, or -1, and the columns that it names. */
function findHeader(rows: TableRow[], dimensions: number): { headerAt: number; columns?: number[] } {
  const count = 2 * dimensions;
  const firstWhole = rows.findIndex(({ cells }) => cells.filter(isNumeric).length >= count);
  for (const [headerAt, row] of (firstWhole < 0 ? rows : rows.slice(0, firstWhole)).entries()) {
    const columns = findColumns(row, dimensions);
    if (columns) return { headerAt, columns };
  }
  const firstData = rows.findIndex((row) => isData(row, dimensions));
  if (firstData < 0) return { headerAt: rows.length - 1 };
  const unclear = rows
    .slice(0, firstData)
    .find(
      (row, at) =>
        hintsAtOtherOrder(row) ||
        (at === firstData - 1 && row.cells.length >= count && !isInPlainOrder(row, dimensions)),
    );
  if (!unclear) return { headerAt: firstData - 1 };
  throw new Error(
    `Line ${unclear.line} has the columns ${listed(unclear.cells.map(quoted))}. Name the coordinates ${columnNames(dimensions).join(', ')}.`,
  );
}

function readQueryTable(text: string, dimensions: number, further: readonly string[]): QueryList {
  const table = readTable(text);
  const count = 2 * dimensions;
  const { headerAt, columns } = findHeader(table.rows, dimensions);
  const header = headerAt < 0 ? [] : table.rows[headerAt].cells;
  const nameColumn = columns ? header.findIndex((cell) => /^(id|name|label)$/i.test(cell)) : -1;
  const furtherColumns = columns ? findFurther(header, further) : [];

  const rows = table.rows.slice(headerAt + 1).flatMap(({ line, cells }): QueryRow[] => {
    const isRemark = cells[0].startsWith('#') && cells.filter(isNumeric).length < dimensions;
    if (isRemark || cells.join().toLowerCase() === header.join().toLowerCase()) return [];
    try {
      if (/^(total|sum)s?:?$/i.test(cells[0])) throw new Error('This is a row of totals, not a query.');
      // Cells beyond the header mean that the row has slipped, as when a decimal comma is not quoted.
      const hasWrongWidth = columns
        ? cells.length > header.length || cells.length <= Math.max(...columns)
        : cells.length !== count;
      if (hasWrongWidth) {
        throw new Error(
          `Found ${cells.length} values, but expected ${columns ? header.length : `${count}: ${columnNames(dimensions).join(', ')}`}.`,
        );
      }
      const values = (columns?.map((column) => cells[column]) ?? cells).map((cell) => table.toNumber(cell));
      const filled = furtherColumns.filter(({ column }) => cells.at(column));
      const own = Object.fromEntries(filled.map(({ name, column }) => [name, table.toNumber(cells[column])]));
      return [
        {
          line,
          start: values.slice(0, dimensions),
          goal: values.slice(dimensions),
          ...(nameColumn >= 0 && { name: cells[nameColumn] ?? '' }),
          ...(filled.length > 0 && { values: own }),
        },
      ];
    } catch (error) {
      return [{ line, error: messageOf(error) }];
    }
  });
  const read = columns && [...columns, nameColumn, ...furtherColumns.map(({ column }) => column)];
  const unreadColumns = header.filter((cell, column) => cell !== '' && read?.includes(column) === false);
  return { isScenario: false, rows, ...(unreadColumns.length > 0 && { unreadColumns }) };
}

function findFurther(header: string[], names: readonly string[]): { name: string; column: number }[] {
  return names.flatMap((name) => {
    const columns = header.flatMap((cell, column) => (plainName(cell) === plainName(name) ? column : []));
    if (columns.length > 1) throw new Error(`It has ${columns.length} columns for ${name}. Keep one.`);
    for (const column of columns) checkUnit(header[column]);
    return columns.map((column) => ({ name, column }));
  });
}

function checkUnit(cell: string): void {
  const unit = cell.match(IN_BRACKETS)?.[0].slice(1, -1).trim();
  if (unit && !OWN_UNITS.test(unit))
    throw new Error(
      `The column ${quoted(cell)} is in ${quoted(unit)}, but figures are read in seconds and the map's units. Convert it, and take the unit out of its name.`,
    );
}

/** A column's name in lower case, with no unit in brackets, and nothing but its letters and figures. */
function plainName(cell: string): string {
  return cell
    .toLowerCase()
    .replace(IN_BRACKETS, '')
    .replace(/[^\p{L}\d]/gu, '');
}

/**
 * For each column, its name without the axis: "start" for start_x.
 * A column that does not name this axis gives nothing.
 */
function endNames({ cells }: TableRow, axis: string): (string | undefined)[] {
  return cells.map((cell) => {
    const name = plainName(cell)
      .replace(/^col(umn)?|col(umn)?$/, 'x')
      .replace(/^row|row$/, 'y');
    if (name.startsWith(axis)) return name.slice(1);
    return name.endsWith(axis) ? name.slice(0, -1) : undefined;
  });
}

/**
 * The columns of the start's coordinates and then the goal's, if this row names them all.
 * It knows names such as start_x, X From, sx and x1.
 */
function findColumns(row: TableRow, dimensions: number): number[] | undefined {
  const first = endNames(row, 'x').includes('0') ? 0 : 1;
  const columns = END_NAMES.flatMap((end, index) =>
    AXES.slice(0, dimensions).map((axis) => {
      const matches = endNames(row, axis).flatMap((name = '', column) =>
        end.test(name) || name === String(first + index) ? [column] : [],
      );
      return matches.length === 1 ? matches[0] : -1;
    }),
  );
  return columns.includes(-1) ? undefined : columns;
}

/**
 * Does a line of the header suggest that the goal comes before the start, or y before x?
 * A header may take several lines, and any of them can say so.
 */
function hintsAtOtherOrder(row: TableRow): boolean {
  const xs = endNames(row, 'x');
  const ys = endNames(row, 'y');
  const first = xs[0] ?? row.cells[0].toLowerCase();
  return row.cells.length > 1 && (END_NAMES[1].test(first) || (ys[0] !== undefined && xs.includes(ys[0])));
}

/**
 * Do the columns run x, y, x, y, with no sign that the goal comes first?
 * Such a header is trusted even if its words for the start and the goal are unknown.
 */
function isInPlainOrder(header: TableRow, dimensions: number): boolean {
  const names = header.cells.map((_, column) => endNames(header, AXES[column % dimensions])[column]);
  return (
    names.length === 2 * dimensions &&
    names.every((name, column) => name !== undefined && !END_NAMES[column < dimensions ? 1 : 0].test(name))
  );
}
