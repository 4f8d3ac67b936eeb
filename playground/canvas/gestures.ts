// Turns pointers and keys on a canvas into drags, a cursor and camera changes. What a drag does is up to the view.
import type { Cell, Grid, Point } from 'anyangle';
import type { Camera, Viewport } from './viewport.ts';

/** One press of a pointer. Points are in cells. */
export interface Drag {
  /** With `freely`, nothing snaps. */
  move(to: Point, freely: boolean): void;
  end(): void;
  /** Takes the drag back, because a second pointer has made it a pinch. */
  cancel(): void;
}

/** What a view does with its map. Points are in cells. */
export interface Hands {
  /** The pointer's shape over a point, or nothing if a press there only pans. */
  shapeAt: (at: Point, viewport: Viewport) => string | undefined;
  grab: (at: Point, viewport: Viewport) => Drag;
  /** Returns whether the key meant something, with the cursor on that cell. */
  onKey: (key: string, cell: Cell) => boolean;
  /** Is told where the pointer or the cursor is, and when it has left. */
  onPoint?: (at: Point | undefined) => void;
  /** Where the cursor first appears. */
  home: Cell;
}

export interface Surface extends Hands {
  grid: Grid;
  viewport: Viewport;
  camera: Camera;
  /** Set if the map may be panned and zoomed. */
  onCamera?: (camera: Camera) => void;
}

const ARROWS: Partial<Record<string, Point>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

export class Gestures {
  /** Where the keyboard acts. It appears with the first key. */
  cursor: Cell | undefined;
  private readonly surface: () => Surface;
  /** Where each pointer that is down is, in pixels. */
  private readonly pointers = new Map<number, Point>();
  /** While pointers are down and there is no drag, they pan. */
  private drag: Drag | undefined;

  constructor(surface: () => Surface) {
    this.surface = surface;
  }

  shapeAt(at: Point): string | undefined {
    const { viewport, shapeAt } = this.surface();
    return shapeAt(viewport.toCells(at), viewport);
  }

  /** A touch that would do nothing here is left to scroll the page. */
  wantsTouch(at: Point, fingers: number): boolean {
    const { onCamera, camera } = this.surface();
    return this.shapeAt(at) !== undefined || camera !== null || (fingers > 1 && onCamera !== undefined);
  }

  down(id: number, at: Point, pans: boolean): void {
    const { viewport, grab } = this.surface();
    this.pointers.set(id, at);
    this.cursor = undefined;
    this.drag?.cancel();
    const grabs = this.pointers.size === 1 && !pans && this.shapeAt(at) !== undefined;
    this.drag = grabs ? grab(viewport.toCells(at), viewport) : undefined;
  }

  move(id: number, at: Point, freely: boolean): void {
    const { viewport, onCamera, onPoint } = this.surface();
    const last = this.pointers.get(id);
    onPoint?.(viewport.toCells(at));
    if (!last) return;
    this.pointers.set(id, at);
    // With two fingers, the other one stays where it is on the map.
    const other = [...this.pointers].find(([otherId]) => otherId !== id)?.[1];
    const spread = (point: Point): number => (other ? Math.hypot(point.x - other.x, point.y - other.y) || 1 : 1);
    if (this.drag) this.drag.move(viewport.toCells(at), freely);
    else onCamera?.(viewport.moved(spread(at) / spread(last), last, at));
  }

  up(id: number): void {
    if (!this.pointers.delete(id)) return;
    this.drag?.end();
    this.drag = undefined;
  }

  /** Returns whether the key meant something here. */
  key(key: string, far: boolean): boolean {
    const { grid, viewport, camera, home, onCamera, onKey, onPoint } = this.surface();
    const arrow = ARROWS[key];
    const shift = (index: number, by: number, size: number): number =>
      Math.max(0, Math.min(size - 1, index + by * (far ? 10 : 1)));
    const { col, row } = this.cursor ?? home;
    const cell = {
      col: shift(col, arrow?.x ?? 0, grid.width),
      row: shift(row, (arrow?.y ?? 0) * viewport.flip, grid.height),
    };
    if (!arrow && !onKey(key, cell)) return false;
    this.cursor = cell;
    const at = { x: cell.col + 0.5, y: cell.row + 0.5 };
    onPoint?.(at);
    if (camera) onCamera?.(viewport.moved(1, viewport.toScreen(at), { x: viewport.width / 2, y: viewport.height / 2 }));
    return true;
  }
}
