import type { Grid, Point } from 'anyangle';
import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { Gestures, type Hands, type Surface } from './gestures.ts';
import { type Pen, square } from './pen.ts';
import { useCanvas } from './use-canvas.ts';
import type { Camera } from './viewport.ts';

interface Props {
  grid: Grid;
  /** For screen readers: what the map shows, and which keys it takes. */
  label: string;
  paint: (pen: Pen) => void;
  hands: Hands;
  camera?: Camera;
  /** The point, in cells, that the zoom button closes in on. By default that is the middle. */
  focus?: Point;
  onCamera?: (camera: Camera) => void;
}

const ZOOM_STEP = 1.6;

/** A map that takes pointers and keys. With `onCamera`, it can be panned and zoomed. */
export function Board({ grid, label, paint, hands, camera = null, focus, onCamera }: Props): JSX.Element {
  const [, redraw] = useState({});
  const { ref, viewport, locate, frame } = useCanvas(grid, camera, (pen) => {
    const { cursor } = gestures;
    paint(pen);
    if (cursor)
      pen.lines(
        [square({ x: cursor.col + 0.5, y: cursor.row + 0.5 }, Math.max(1, 8 / viewport.scale))],
        pen.palette.rival,
        3,
      );
  });
  const current: Surface = { ...hands, grid, viewport, camera, onCamera };
  const surface = useRef(current);
  surface.current = current;
  const [gestures] = useState(() => new Gestures(() => surface.current));

  const zoomBy = (factor: number, at?: Point): void => onCamera?.(viewport.moved(factor, at));
  const release = (event: PointerEvent): void => {
    gestures.up(event.pointerId);
  };

  return (
    <div {...frame}>
      <canvas
        ref={ref}
        tabIndex={0}
        role="application"
        aria-label={label}
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          gestures.down(event.pointerId, locate(event), event.button !== 0);
        }}
        onPointerMove={(event) => {
          event.currentTarget.style.cursor = gestures.shapeAt(locate(event)) ?? (camera ? 'move' : '');
          gestures.move(event.pointerId, locate(event), event.altKey);
        }}
        onPointerUp={release}
        onPointerCancel={release}
        onPointerLeave={() => hands.onPoint?.(undefined)}
        onTouchStart={(event) => {
          if (gestures.wantsTouch(locate(event.touches[0]), event.touches.length)) event.preventDefault();
        }}
        onWheel={(event) => {
          // Where the whole map is easy to see, the wheel scrolls the page.
          const wheelZooms = event.ctrlKey || camera || viewport.scale < 9;
          if (!onCamera || !wheelZooms) return;
          event.preventDefault();
          zoomBy(Math.exp(-event.deltaY / 400), locate(event));
        }}
        onKeyDown={(event) => {
          const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
          if (isShortcut || !gestures.key(event.key, event.shiftKey)) return;
          event.preventDefault();
          event.stopPropagation();
          redraw({});
        }}
        onBlur={() => {
          gestures.cursor = undefined;
          hands.onPoint?.(undefined);
          redraw({});
        }}
      />
      {onCamera && (viewport.scale < 16 || camera) && (
        <div class="zoom" role="group" aria-label="Zoom">
          <button
            aria-label="Zoom in"
            onClick={() => {
              zoomBy(ZOOM_STEP, focus && viewport.toScreen(focus));
            }}
          >
            +
          </button>
          <button
            aria-label="Zoom out"
            disabled={!camera}
            onClick={() => {
              zoomBy(1 / ZOOM_STEP);
            }}
          >
            −
          </button>
          <button
            disabled={!camera}
            onClick={() => {
              zoomBy(0);
            }}
          >
            Fit
          </button>
        </div>
      )}
    </div>
  );
}
