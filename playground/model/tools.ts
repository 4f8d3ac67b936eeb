// What a drag on the race's map does.
import { signal } from '@preact/signals';
import type { Cell, LinkData, Point } from 'anyangle';
import { settler } from './footing.ts';
import { toCells } from './scenario.ts';
import { amend, paint, past, scenario } from './store.ts';

export const TOOLS = ['Move', 'Wall', 'Erase', 'Cost', 'Link'] as const;
export const tool = signal<(typeof TOOLS)[number]>('Move');
export const brushCost = signal(3);
/** In cells. */
export const linkCost = signal(2);

/** A link lies on top of the cells whose centres are this near to its line, in cells. */
const LINK_REACH = 0.75;

/** The links that there were when the drag began. */
const linksBefore = (): readonly LinkData[] => past.value.at(-1)?.scenario.links ?? [];

function covers({ from, to }: LinkData, { col, row }: Cell): boolean {
  const [a, b] = [from, to].map((end) => toCells(scenario.value.grid, end));
  const [x, y, dx, dy] = [col + 0.5 - a.x, row + 0.5 - a.y, b.x - a.x, b.y - a.y];
  const along = Math.max(0, Math.min(1, (x * dx + y * dy) / (dx * dx + dy * dy)));
  return Math.hypot(x - along * dx, y - along * dy) < LINK_REACH;
}

/** The eraser takes what lies on top: a link goes in one stroke, and what is under it in the next. */
export function applyBrush(cells: Cell[]): void {
  const { links = [] } = scenario.value;
  const onTop = tool.value === 'Erase' ? linksBefore() : [];
  const bare = cells.filter((cell) => !onTop.some((link) => covers(link, cell)));
  paint(bare, tool.value === 'Wall' ? Infinity : tool.value === 'Cost' ? brushCost.value : 1);
  const left = links.filter((link) => !onTop.includes(link) || !cells.some((cell) => covers(link, cell)));
  if (left.length < links.length) amend({ links: left });
}

/** Adds a link to those that there were when the drag began, with its ends where the agent fits. */
export function stretchLink(first: Point, last: Point): void {
  const { grid, links: now } = scenario.value;
  const before = linksBefore();
  const settle = settler(scenario.value);
  const [from, to] = [settle(first), settle(last)];
  const isSame = (a: Point | undefined, b: Point): boolean => a?.x === b.x && a.y === b.y;
  if (isSame(now?.at(before.length)?.to ?? from, to)) return;
  amend({
    links: isSame(from, to) ? before : [...before, { from, to, cost: linkCost.value * grid.cellSize, oneWay: false }],
  });
}
