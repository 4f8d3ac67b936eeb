// What a drag on the race's map does.
import { signal } from '@preact/signals';
import type { Cell, LinkData, Point } from 'anyangle';
import { settler } from './footing.ts';
import { isSame, type Lane, toCells, toWorld } from './scenario.ts';
import { amend, paint, past, scenario } from './store.ts';

export const TOOLS = ['Move', 'Wall', 'Erase', 'Cost', 'Lane', 'Link'] as const;
export const tool = signal<(typeof TOOLS)[number]>('Move');
export const brushCost = signal(3);
/** In cells. */
export const linkCost = signal(2);

/** In cells. */
export const laneWidth = signal(1);

/** A link lies on top of the cells whose centres are this near to its line, in cells. */
const LINK_REACH = 0.75;

/** The links and the lanes that there were when the drag began. */
const linksBefore = (): readonly LinkData[] => past.value.at(-1)?.scenario.links ?? [];
const lanesBefore = (): readonly Lane[] => past.value.at(-1)?.scenario.lanes ?? [];

function covers(line: LinkData | Lane, { col, row }: Cell): boolean {
  const { grid } = scenario.value;
  const [a, b] = [line.from, line.to].map((end) => toCells(grid, end));
  const x = col + 0.5 - a.x;
  const y = row + 0.5 - a.y;
  const dx = b.x - a.x;
  const dy = b.y - a.y;
  const along = Math.max(0, Math.min(1, (x * dx + y * dy) / (dx * dx + dy * dy)));
  const reach = 'width' in line ? Math.max(LINK_REACH, line.width / grid.cellSize / 2) : LINK_REACH;
  return Math.hypot(x - along * dx, y - along * dy) < reach;
}

/**
 * Paints or erases cells. One stroke of the eraser takes only what lies on top.
 * From the top down, that is: links, then walls and costs, then lanes.
 */
export function applyBrush(cells: Cell[]): void {
  if (tool.value !== 'Erase') {
    paint(cells, tool.value === 'Wall' ? Infinity : brushCost.value);
    return;
  }
  const underNoLink = cells.filter((cell) => !linksBefore().some((link) => covers(link, cell)));
  paint(underNoLink, 1);
  const rubbedOut = past.value.at(-1)?.cells ?? [];
  const bare = underNoLink.filter((cell) => !rubbedOut.some(({ col, row }) => col === cell.col && row === cell.row));
  const { links = [], lanes = [] } = scenario.value;
  const left = {
    links: links.filter((link) => !cells.some((cell) => covers(link, cell))),
    lanes: lanes.filter((lane) => !bare.some((cell) => covers(lane, cell))),
  };
  if (left.links.length < links.length || left.lanes.length < lanes.length) amend(left);
}

/**
 * Adds a lane to those that there were when the drag began.
 * Its edges lie between cells wherever it runs along the grid.
 */
export function stretchLane(first: Point, last: Point): void {
  const { grid, lanes: now } = scenario.value;
  const before = lanesBefore();
  const offset = (laneWidth.value % 2) / 2;
  const [from, to] = [first, last].map((end) => {
    const { x, y } = toCells(grid, end);
    return toWorld(grid, { x: Math.round(x - offset) + offset, y: Math.round(y - offset) + offset });
  });
  if (isSame(now?.at(before.length)?.to ?? from, to)) return;
  amend({ lanes: isSame(from, to) ? before : [...before, { from, to, width: laneWidth.value * grid.cellSize }] });
}

/** Adds a link to those that there were when the drag began, with its ends where the agent fits. */
export function stretchLink(first: Point, last: Point): void {
  const { grid, links: now } = scenario.value;
  const before = linksBefore();
  const settle = settler(scenario.value);
  const from = settle(first);
  const to = settle(last);
  if (isSame(now?.at(before.length)?.to ?? from, to)) return;
  amend({
    links: isSame(from, to) ? before : [...before, { from, to, cost: linkCost.value * grid.cellSize, oneWay: false }],
  });
}
