import type { Cell, Point } from 'anyangle';
import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { snapped, toCells, toWorld } from '../model/scenario.ts';
import { Board } from './board.tsx';
import { draw, handleRadius, type Picture } from './draw.ts';
import type { Drag, Hands } from './gestures.ts';
import type { Camera, Viewport } from './viewport.ts';

type End = 'start' | 'goal';

export interface LineTool {
  /** Called with the ends of the line, each time that the pointer moves. */
  stretch: (from: Point, to: Point) => void;
  /** Whether the ends go to the planners' vertices. */
  snaps: boolean;
}

interface Props {
  picture: Picture;
  label: string;
  camera?: Camera;
  onCamera?: (camera: Camera) => void;
  /** Called before each drag, and before each key that changes something. */
  onBegin?: () => void;
  /** Called after that drag or key. */
  onEnd?: () => void;
  /** Called instead of `onEnd` for a drag that is to be taken back. */
  onCancel?: () => void;
  onMove: (end: End, point: Point) => void;
  /** Set while the tool is a brush. */
  onPaint?: (cells: Cell[]) => void;
  /** Set while the tool draws links or lanes. */
  onLine?: LineTool;
}

/** Handles can be grabbed from this far outside them, in pixels. */
const GRACE = 9;

function cellsBetween(from: Point, to: Point): Cell[] {
  const steps = Math.ceil(4 * Math.hypot(to.x - from.x, to.y - from.y)) || 1;
  return Array.from({ length: steps + 1 }, (_, step) => ({
    col: Math.floor(from.x + ((to.x - from.x) * step) / steps),
    row: Math.floor(from.y + ((to.y - from.y) * step) / steps),
  }));
}

/** A map with a search on it, whose endpoints can be dragged. */
export function MapCanvas(props: Props): JSX.Element {
  const { picture, label, camera, onCamera, onBegin, onEnd, onCancel, onMove, onPaint, onLine } = props;
  const { scenario } = picture;
  const { grid } = scenario;
  // A drag outlives the render in which it began, so it reads the latest props from here.
  const latest = useRef(props);
  latest.current = props;
  /** The first end of a line that is being drawn by two taps, or by the keyboard. */
  const [anchor, setAnchor] = useState<{ point: Point; scenario: typeof scenario }>();
  const from = onLine && anchor?.scenario === scenario ? anchor.point : undefined;

  const endAt = (at: Point, { scale }: Viewport): End | undefined => {
    const gap = (end: End): number => {
      const { x, y } = toCells(grid, scenario[end]);
      return scale * Math.hypot(x - at.x, y - at.y);
    };
    const nearer = gap('start') < gap('goal') ? 'start' : 'goal';
    return gap(nearer) <= handleRadius(scale) + ((onPaint ?? onLine) ? 0 : GRACE) ? nearer : undefined;
  };

  /** A link that begins or ends on S or G does so at their very middle. */
  const lineEndAt = (at: Point, viewport: Viewport): Point => {
    const end = endAt(at, viewport);
    return onLine?.snaps ? snapped(scenario, end ? toCells(grid, scenario[end]) : at) : toWorld(grid, at);
  };

  const moveFrom = (at: Point, viewport: Viewport): Drag['move'] => {
    const end = endAt(at, viewport);
    if (onLine) {
      return (to) => {
        onLine.stretch(from ?? lineEndAt(at, viewport), lineEndAt(to, viewport));
      };
    }
    if (!end) {
      let last = at;
      return (to) => onPaint?.(cellsBetween(last, (last = to)));
    }
    const held = toCells(grid, scenario[end]);
    return (to, freely) => {
      const wanted = { x: to.x + held.x - at.x, y: to.y + held.y - at.y };
      const point = freely ? toWorld(grid, wanted) : snapped(scenario, wanted);
      const { x, y } = latest.current.picture.scenario[end];
      if (to !== at && (point.x !== x || point.y !== y)) latest.current.onMove(end, point);
    };
  };

  const hands: Hands = {
    home: grid.cellAt(scenario.start),
    shapeAt: (at, viewport) => (!onLine && endAt(at, viewport) ? 'grab' : (onPaint ?? onLine) && 'crosshair'),
    grab(at, viewport) {
      onBegin?.();
      const move = moveFrom(at, viewport);
      move(at, false);
      const end = (): void => {
        const hasDrawn = latest.current.picture.scenario !== scenario;
        onEnd?.();
        setAnchor(onLine && !from && !hasDrawn ? { point: lineEndAt(at, viewport), scenario } : undefined);
      };
      return { move, end, cancel: () => onCancel?.() };
    },
    onKey(key, cell) {
      const inCell = { x: cell.col + 0.25, y: cell.row + 0.25 };
      const point = key === 'Enter' && onLine?.snaps === false ? toWorld(grid, inCell) : snapped(scenario, inCell);
      const beginsLine = key === 'Enter' && !from;
      const abandonsLine = key === 'Escape' && from;
      if (onLine && (beginsLine || abandonsLine)) {
        setAnchor(from ? undefined : { point, scenario });
        return true;
      }
      if (!/^[sg]$/i.test(key) && !(key === 'Enter' && (onPaint ?? onLine))) return false;
      onBegin?.();
      if (key !== 'Enter') onMove(/s/i.test(key) ? 'start' : 'goal', point);
      else if (from) onLine?.stretch(from, point);
      else onPaint?.([cell]);
      onEnd?.();
      setAnchor(undefined);
      return true;
    },
  };

  return (
    <Board
      {...{ grid, hands, camera, onCamera }}
      label={`${label}. Arrow keys move a cursor; S and G put the start and the goal there${onCamera ? '; Enter uses the brush, or marks each end of a link or a lane' : ''}.`}
      paint={(pen) => {
        draw(pen, picture);
        if (from)
          pen.discs([toCells(grid, from)], handleRadius(pen.viewport.scale) + 3, undefined, pen.palette.shortest, 3);
      }}
    />
  );
}
