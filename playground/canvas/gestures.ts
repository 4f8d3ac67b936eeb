// Turns pointers, the wheel and keys on a canvas into moves, strokes and camera changes.
import type { Cell, Point } from 'anyangle';
import { type Scenario, snapped, toCells, toWorld } from '../model/scenario.ts';
import { handleRadius } from './draw.ts';
import type { Camera, Viewport } from './viewport.ts';

export type End = 'start' | 'goal';

export interface Handlers {
  onBegin?: () => void;
  onEnd?: () => void;
  /** The drag has turned out to be a pinch, and is to be taken back. */
  onCancel?: () => void;
  /** Set while the tool draws links. It is told of the one under the pointer, again and again. */
  onLink?: (from: Point, to: Point) => void;
  onMove: (end: End, point: Point) => void;
  /** Set while the tool is a brush. */
  onPaint?: (cells: Cell[]) => void;
  /** Set if the map may be panned and zoomed. */
  onCamera?: (camera: Camera) => void;
}

export interface Surface extends Handlers {
  scenario: Scenario;
  viewport: Viewport;
  zoomed: boolean;
}

/** Handles can be grabbed from this far outside them, in pixels. */
const GRACE = 9;
const ARROWS: Partial<Record<string, Point>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

const cellOf = ({ x, y }: Point): Cell => ({ col: Math.floor(x), row: Math.floor(y) });

export class Gestures {
  /** Where the keyboard acts. It appears with the first arrow key. */
  cursor: Cell | undefined;
  private readonly surface: () => Surface;
  private readonly pointers = new Map<number, Point>();
  private action: { kind: 'paint' | 'pan' } | { kind: 'link'; from: Point } | { kind: End; grip: Point } | undefined;

  constructor(surface: () => Surface) {
    this.surface = surface;
  }

  endAt(at: Point): End | undefined {
    const { scenario, viewport } = this.surface();
    const gap = (end: End): number => {
      const { x, y } = viewport.toScreen(toCells(scenario.grid, scenario[end]));
      return Math.hypot(x - at.x, y - at.y);
    };
    const nearer = gap('start') < gap('goal') ? 'start' : 'goal';
    return gap(nearer) <= handleRadius(viewport.scale) + (this.surface().onPaint ? 0 : GRACE) ? nearer : undefined;
  }

  /** A touch that would do nothing here is left to scroll the page. */
  wantsTouch(at: Point, fingers: number): boolean {
    const { onPaint, onLink, onCamera, zoomed } = this.surface();
    return (
      this.endAt(at) !== undefined ||
      (onPaint ?? onLink) !== undefined ||
      zoomed ||
      (fingers > 1 && onCamera !== undefined)
    );
  }

  down(id: number, at: Point, pans: boolean): void {
    const { scenario, viewport, onPaint, onLink, onBegin, onCancel } = this.surface();
    const end = pans ? undefined : this.endAt(at);
    this.pointers.set(id, at);
    this.cursor = undefined;
    if (this.pointers.size > 1 || pans || (!end && !onPaint && !onLink)) {
      if (this.action && this.action.kind !== 'pan') onCancel?.();
      this.action = { kind: 'pan' };
      return;
    }
    onBegin?.();
    const [held, under] = [toCells(scenario.grid, scenario[end ?? 'start']), viewport.toCells(at)];
    if (end) this.action = { kind: end, grip: { x: held.x - under.x, y: held.y - under.y } };
    else this.action = onLink ? { kind: 'link', from: snapped(scenario, under) } : { kind: 'paint' };
    if (!end) onPaint?.([cellOf(under)]);
  }

  /** With `freely`, an endpoint does not snap. */
  move(id: number, at: Point, freely: boolean): void {
    const { scenario, viewport, onMove, onPaint, onLink, onCamera } = this.surface();
    const { action } = this;
    const last = this.pointers.get(id);
    if (!last || !action) return;
    this.pointers.set(id, at);
    const [from, to] = [viewport.toCells(last), viewport.toCells(at)];
    if ('grip' in action) {
      const wanted = { x: to.x + action.grip.x, y: to.y + action.grip.y };
      const point = freely ? toWorld(scenario.grid, wanted) : snapped(scenario, wanted);
      if (point.x !== scenario[action.kind].x || point.y !== scenario[action.kind].y) onMove(action.kind, point);
    } else if (action.kind === 'link') {
      onLink?.(action.from, snapped(scenario, to));
    } else if (action.kind === 'paint') {
      const steps = Math.ceil(4 * Math.hypot(to.x - from.x, to.y - from.y)) || 1;
      onPaint?.(
        Array.from({ length: steps + 1 }, (_, step) =>
          cellOf({ x: from.x + ((to.x - from.x) * step) / steps, y: from.y + ((to.y - from.y) * step) / steps }),
        ),
      );
    } else {
      // With two fingers, the other one stays where it is on the map.
      const other = [...this.pointers].find(([otherId]) => otherId !== id)?.[1];
      const spread = (point: Point): number => (other ? Math.hypot(point.x - other.x, point.y - other.y) || 1 : 1);
      onCamera?.(viewport.moved(spread(at) / spread(last), last, at));
    }
  }

  up(id: number): void {
    if (!this.pointers.delete(id) || this.pointers.size > 0) return;
    if (this.action?.kind !== 'pan') this.surface().onEnd?.();
    this.action = undefined;
  }

  /** Returns whether the key meant something here. */
  key(key: string, far: boolean): boolean {
    const { scenario, viewport, onBegin, onEnd, onMove, onPaint, onCamera, zoomed } = this.surface();
    const { grid } = scenario;
    const { col, row } = this.cursor ?? grid.cellAt(scenario.start);
    const arrow = ARROWS[key];
    if (arrow) {
      const shift = (index: number, by: number, size: number): number =>
        Math.max(0, Math.min(size - 1, index + by * (far ? 10 : 1)));
      this.cursor = { col: shift(col, arrow.x, grid.width), row: shift(row, arrow.y * viewport.flip, grid.height) };
      if (zoomed)
        onCamera?.(
          viewport.moved(1, viewport.toScreen({ x: this.cursor.col, y: this.cursor.row }), {
            x: viewport.width / 2,
            y: viewport.height / 2,
          }),
        );
      return true;
    }
    if (!/^[sg]$/i.test(key) && !(key === 'Enter' && onPaint)) return false;
    onBegin?.();
    if (key === 'Enter') onPaint?.([{ col, row }]);
    else onMove(/s/i.test(key) ? 'start' : 'goal', snapped(scenario, { x: col + 0.25, y: row + 0.25 }));
    onEnd?.();
    return true;
  }
}
