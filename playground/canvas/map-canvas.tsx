import type { Point } from 'anyangle';
import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { draw, type Picture } from './draw.ts';
import { Gestures, type Handlers, type Surface } from './gestures.ts';
import { useCanvas } from './use-canvas.ts';
import type { Camera } from './viewport.ts';

interface Props extends Handlers {
  picture: Picture;
  label: string;
  camera?: Camera;
}

const ZOOM_STEP = 1.6;

/** A map with a search on it, whose endpoints can be dragged. */
export function MapCanvas({ picture, label, camera = null, ...handlers }: Props): JSX.Element {
  const [, redraw] = useState({});
  const { scenario } = picture;
  const { ref, viewport, locate, frame } = useCanvas(scenario.grid, camera, (pen) => {
    draw(pen, picture, gestures.cursor);
  });
  const current: Surface = { ...handlers, scenario, viewport, zoomed: camera !== null };
  const surface = useRef(current);
  surface.current = current;
  const [gestures] = useState(() => new Gestures(() => surface.current));

  const zoomBy = (factor: number, at?: Point): void => handlers.onCamera?.(viewport.moved(factor, at));
  const release = (event: PointerEvent): void => {
    gestures.up(event.pointerId);
  };

  return (
    <div {...frame}>
      <canvas
        ref={ref}
        tabIndex={0}
        role="application"
        aria-label={`${label}. Arrow keys move a cursor; S and G put the start and the goal there${handlers.onCamera ? '; Enter uses the brush' : ''}.`}
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          gestures.down(event.pointerId, locate(event), event.button !== 0);
        }}
        onPointerMove={(event) => {
          event.currentTarget.style.cursor = gestures.endAt(locate(event))
            ? 'grab'
            : (handlers.onPaint ?? handlers.onLink)
              ? 'crosshair'
              : camera
                ? 'move'
                : '';
          gestures.move(event.pointerId, locate(event), event.altKey);
        }}
        onPointerUp={release}
        onPointerCancel={release}
        onTouchStart={(event) => {
          if (gestures.wantsTouch(locate(event.touches[0]), event.touches.length)) event.preventDefault();
        }}
        onWheel={(event) => {
          // Where the whole map is easy to see, the wheel scrolls the page.
          if (!handlers.onCamera || !(event.ctrlKey || camera || viewport.scale < 9)) return;
          event.preventDefault();
          zoomBy(Math.exp(-event.deltaY / 400), locate(event));
        }}
        onKeyDown={(event) => {
          if (event.ctrlKey || event.metaKey || event.altKey || !gestures.key(event.key, event.shiftKey)) return;
          event.preventDefault();
          event.stopPropagation();
          redraw({});
        }}
        onBlur={() => {
          gestures.cursor = undefined;
          redraw({});
        }}
      />
      {handlers.onCamera && (viewport.scale < 16 || camera) && (
        <div class="zoom" role="group" aria-label="Zoom">
          <button
            aria-label="Zoom in"
            onClick={() => {
              zoomBy(ZOOM_STEP);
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
