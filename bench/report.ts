import { geometricMean } from './measure.ts';

/** Three significant digits, and no exponent. */
export const figure = (value: number): string =>
  Number.isFinite(value) ? value.toLocaleString('en', { maximumSignificantDigits: 3 }) : '-';

/** Prints a Markdown table, so that it can go into the docs as it is. */
export function printTable(title: string, header: string[], rows: string[][]): void {
  const widths = header.map((name, column) => Math.max(3, name.length, ...rows.map((row) => row[column].length)));
  const line = (cells: string[]): string =>
    `| ${cells.map((cell, column) => (column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]))).join(' | ')} |`;
  const rule = widths.map((width, column) => (column === 0 ? '-'.repeat(width) : `${'-'.repeat(width - 1)}:`));
  console.log(`\n${title}\n\n${[header, rule, ...rows].map(line).join('\n')}`);
}

/** One row for each map. Columns whose name ends in × are ratios, and get a geometric mean. */
export function printByMap(title: string, rows: Map<string, Record<string, number>>, label = 'Map'): void {
  const values = [...rows.values()];
  const columns = Object.keys(values[0]);
  const means = columns.map((column) =>
    column.endsWith('×') ? figure(geometricMean(values.map((row) => row[column]).filter(Number.isFinite))) : '',
  );
  const body = [...rows].map(([name, row]) => [name, ...columns.map((column) => figure(row[column]))]);
  printTable(
    title,
    [label, ...columns],
    rows.size > 1 && means.some(Boolean) ? [...body, ['Geometric mean', ...means]] : body,
  );
}

export function progress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}\r`);
}

/** Measures each map in turn. */
export function byMap<M extends { name: string }, R>(maps: M[], measure: (map: M) => R): Map<string, R> {
  const results = new Map<string, R>();
  for (const [index, map] of maps.entries()) {
    progress(`${map.name} (${index + 1} of ${maps.length})`);
    results.set(map.name, measure(map));
  }
  progress('');
  return results;
}

export function column<R, K extends keyof R>(results: Map<string, R>, key: K): Map<string, R[K]> {
  return new Map([...results].map(([name, result]) => [name, result[key]]));
}

/** The parts that an `--only` flag names, or all of them. */
export function chosen<T>(parts: Record<string, T>, only: string | undefined): T[] {
  return (only?.split(',') ?? Object.keys(parts)).map((name) => {
    if (!Object.hasOwn(parts, name))
      throw new Error(`--only takes ${Object.keys(parts).join(', ')}, but has "${name}".`);
    return parts[name];
  });
}
