// The state of the app, and the edits to it that can be undone.
import { batch, computed, signal } from '@preact/signals';
import type { Cell, Grid } from 'anyangle';
import { factsOf } from './compatibility.ts';
import { DEMOS } from './demos.ts';
import type { LinkState } from './link.ts';
import { layOut, type Scenario } from './scenario.ts';

export const view = signal<LinkState['view']>('race');
export const scenario = signal<Scenario>(DEMOS.rooms.make());
export const camera = signal<LinkState['camera']>(null);
/** The frame on show, or null for the finished race. */
export const frame = signal<number | null>(null);
export const playing = signal(false);
/** While the user drags or draws, only the answers are kept up. */
export const dragging = signal(false);
export const message = signal<{ kind: 'note' | 'error'; text: string } | undefined>(undefined);

/** Changes whenever the map's cells do. `cells` lists those that did, unless the whole map is new. */
export const mapEdit = signal<{ grid: Grid; cells?: Cell[] }>({ grid: scenario.value.grid });
/** The last edit before the pointer was lifted. Work that reads the whole map waits for it. */
export const settledEdit = signal(mapEdit.value);
export const mapFacts = computed(() => factsOf(settledEdit.value.grid));

interface Memory {
  scenario: Scenario;
  cells: (Cell & { cost: number })[];
}

const REMEMBERED = 100;
export const past = signal<Memory[]>([]);
export const future = signal<Memory[]>([]);
let beforeDrag: { past: Memory[]; future: Memory[] } | undefined;

/** Marks the point that the next undo goes back to. */
function remember(): void {
  past.value = [...past.value.slice(1 - REMEMBERED), { scenario: scenario.value, cells: [] }];
  future.value = [];
}

/** Changes the scenario as part of the step that was last remembered. */
export function amend(changes: Partial<Scenario>, cells?: Cell[]): void {
  show({ ...scenario.value, ...changes }, cells);
}

function show(next: Scenario, cells?: Cell[]): void {
  layOut(next);
  batch(() => {
    if (next.grid !== scenario.value.grid) camera.value = null;
    if (cells ?? next.grid !== scenario.value.grid) mapEdit.value = { grid: next.grid, cells };
    if (!dragging.value) settledEdit.value = mapEdit.value;
    scenario.value = next;
    frame.value = null;
    playing.value = false;
  });
}

export function change(changes: Partial<Scenario>): void {
  remember();
  amend(changes);
}

export function replace(next: Scenario): void {
  message.value = undefined;
  remember();
  show(next);
}

/** Begins with a scenario that has nothing before it to undo. */
export function startWith(next: Scenario): void {
  show(next);
}

export function paint(cells: Cell[], cost: number): void {
  const { grid } = scenario.value;
  const changed = cells.filter(
    ({ col, row }) => col >= 0 && row >= 0 && col < grid.width && row < grid.height && grid.getCost(col, row) !== cost,
  );
  for (const { col, row } of changed) {
    past.value.at(-1)?.cells.push({ col, row, cost: grid.getCost(col, row) });
    grid.setCost(col, row, cost);
  }
  if (changed.length > 0) amend({}, changed);
}

/** A drag is one step of the history, unless it changes nothing. */
export function beginDrag(): void {
  beforeDrag = { past: past.value, future: future.value };
  remember();
  dragging.value = true;
}

export function endDrag(): void {
  if (beforeDrag && past.value.at(-1)?.scenario === scenario.value) {
    past.value = beforeDrag.past;
    future.value = beforeDrag.future;
  }
  beforeDrag = undefined;
  batch(() => {
    dragging.value = false;
    settledEdit.value = mapEdit.value;
  });
}

/** Takes back all that the drag has done, as if it had not begun. */
export function cancelDrag(): void {
  if (!beforeDrag) return;
  const before = beforeDrag;
  const shown = frame.value;
  travel(past, future);
  endDrag();
  past.value = before.past;
  future.value = before.future;
  frame.value = shown;
}

function travel(from: typeof past, to: typeof past): void {
  const memory = from.value.at(-1);
  if (!memory) return;
  // A note is about the step that is being left.
  if (memory.scenario.grid !== scenario.value.grid) message.value = undefined;
  const { grid } = memory.scenario;
  const cells = memory.cells.toReversed().map(({ col, row, cost }) => {
    const now = grid.getCost(col, row);
    grid.setCost(col, row, cost);
    return { col, row, cost: now };
  });
  to.value = [...to.value, { scenario: scenario.value, cells }];
  from.value = from.value.slice(0, -1);
  show(memory.scenario, cells.length > 0 ? cells : undefined);
}

/** A drag is writing the last step of the history, so neither this nor `redo` acts during one. */
export function undo(): void {
  if (!dragging.value) travel(past, future);
}

export function redo(): void {
  if (!dragging.value) travel(future, past);
}
