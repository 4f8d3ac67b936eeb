import type { Point } from 'anyangle';
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { dark } from '../model/store.ts';
import { draw, type Picture } from './draw.ts';
import { Gestures, type Handlers, type Surface } from './gestures.ts';
import { readPalette } from './palette.ts';
import { Pen } from './pen.ts';
import { type Camera, Viewport } from './viewport.ts';

interface Props extends Handlers {
  picture: Picture;
  label: string;
  camera?: Camera;
}

const ZOOM_STEP = 1.6;

/** A map with a search on it, whose endpoints can be dragged. */
export function MapCanvas({ picture, label, camera = null, ...handlers }: Props): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  const [, redraw] = useState({});
  const { scenario } = picture;
  const viewport = new Viewport(size.width, size.height, scenario, camera);
  const current: Surface = { ...handlers, scenario, viewport, zoomed: camera !== null };
  const surface = useRef(current);
  surface.current = current;
  const [gestures] = useState(() => new Gestures(() => surface.current));

  useEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => {
      setSize({ width: contentRect.width, height: contentRect.height });
    });
    if (canvas.current) observer.observe(canvas.current);
    return () => {
      observer.disconnect();
    };
  }, []);

  useLayoutEffect(() => {
    const context = canvas.current?.getContext('2d');
    if (!context || size.width === 0) return;
    const [width, height] = [size.width, size.height].map((side) => Math.round(side * devicePixelRatio));
    if (context.canvas.width !== width || context.canvas.height !== height)
      Object.assign(context.canvas, { width, height });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, size.width, size.height);
    draw(new Pen(context, viewport, readPalette()), picture, gestures.cursor);
  });

  const locate = ({ clientX, clientY }: { clientX: number; clientY: number }): Point => {
    const box = canvas.current?.getBoundingClientRect();
    return { x: clientX - (box?.left ?? 0), y: clientY - (box?.top ?? 0) };
  };
  const zoomBy = (factor: number, at?: Point): void => handlers.onCamera?.(viewport.moved(factor, at));
  const release = (event: PointerEvent): void => {
    gestures.up(event.pointerId);
  };
  const { width, height } = scenario.grid;

  return (
    <div
      class="map"
      data-theme={dark.value ? 'dark' : 'light'}
      style={{ aspectRatio: String(Math.max(1.15, Math.min(2.6, (width + 1) / (height + 1)))) }}
    >
      <canvas
        ref={canvas}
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
            : handlers.onPaint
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
