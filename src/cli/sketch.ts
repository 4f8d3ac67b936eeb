import type { Grid } from '../grid/grid.ts';
import type { Point } from '../grid/point.ts';
import { STATE } from '../grid/state.ts';

const MOST_COLUMNS = 60;
const MOST_ROWS = 40;

/** A small map with a path on it, two letters to a cell. Larger maps give nothing. */
export function sketch(grid: Grid, path: Point[]): string {
  if (grid.width > MOST_COLUMNS || grid.height > MOST_ROWS) return '';
  const rows = Array.from({ length: grid.height }, (_, row) =>
    Array.from({ length: grid.width }, (_, col): string => {
      const cost = grid.getCost(col, row);
      if (cost === Infinity) return '██';
      return arrowOf(grid, col, row) ?? (cost > 1 ? '░░' : '  ');
    }),
  );
  const cells = grid.cellsAlong(path);
  for (const [index, { col, row }] of cells.entries()) {
    if (index === 0) rows[row][col] = 'S ';
    else rows[row][col] = index === cells.length - 1 ? 'G ' : '• ';
  }
  const edge = '─'.repeat(2 * grid.width);
  return [`┌${edge}┐`, ...(grid.yUp ? rows.reverse() : rows).map((row) => `│${row.join('')}│`), `└${edge}┘\n`].join(
    '\n',
  );
}

/** The nearest of eight directions to that of the cell's lane, as it looks on the screen. */
function arrowOf(grid: Grid, col: number, row: number): string | undefined {
  const { x, y } = grid[STATE].cells.driftOf(col, row);
  if (x === 0 && y === 0) return undefined;
  const eighths = Math.round((4 * Math.atan2(grid.yUp ? -y : y, x)) / Math.PI);
  return `${'→↘↓↙←↖↑↗'[eighths & 7]} `;
}
