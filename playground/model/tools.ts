// What a drag on the race's map does.
import { signal } from '@preact/signals';
import type { Cell, Point } from 'anyangle';
import { toCells } from './scenario.ts';
import { amend, paint, past, scenario } from './store.ts';

export const TOOLS = ['Move', 'Wall', 'Erase', 'Cost', 'Link'] as const;
export const tool = signal<(typeof TOOLS)[number]>('Move');
export const brushCost = signal(3);
/** In cells. */
export const linkCost = signal(2);

export function applyBrush(cells: Cell[]): void {
  paint(cells, tool.value === 'Wall' ? Infinity : tool.value === 'Cost' ? brushCost.value : 1);
  const { grid, links = [] } = scenario.value;
  const isRubbed = (end: Point): boolean => {
    const { x, y } = toCells(grid, end);
    return cells.some(({ col, row }) => Math.max(Math.abs(col + 0.5 - x), Math.abs(row + 0.5 - y)) < 0.75);
  };
  const left = tool.value === 'Erase' ? links.filter(({ from, to }) => !isRubbed(from) && !isRubbed(to)) : links;
  if (left.length < links.length) amend({ links: left });
}

/** Adds a link to those that there were when the drag began. */
export function stretchLink(from: Point, to: Point): void {
  const { grid, links: now } = scenario.value;
  const before = past.value.at(-1)?.scenario.links ?? [];
  const isSame = (a: Point | undefined, b: Point): boolean => a?.x === b.x && a.y === b.y;
  if (isSame(now?.at(before.length)?.to ?? from, to)) return;
  amend({
    links: isSame(from, to) ? before : [...before, { from, to, cost: linkCost.value * grid.cellSize, oneWay: false }],
  });
}
