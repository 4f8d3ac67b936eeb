import type { Grid, Point } from 'anyangle';
import type { RefObject } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { dark } from '../model/theme.ts';
import { readPalette } from './palette.ts';
import { Pen } from './pen.ts';
import { type Camera, Viewport } from './viewport.ts';

export interface Canvas {
  ref: RefObject<HTMLCanvasElement | null>;
  viewport: Viewport;
  /** From a pointer's place on the page to the canvas's pixels. */
  locate: (event: { clientX: number; clientY: number }) => Point;
  /** For the box round the canvas. */
  frame: { class: string; 'data-theme': string; style: { aspectRatio: string } };
}

/** A canvas that shows a grid, fills its box, and is painted whenever its component is drawn or the theme changes. */
export function useCanvas(grid: Grid, camera: Camera, paint: (pen: Pen) => void): Canvas {
  const ref = useRef<HTMLCanvasElement>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  const viewport = new Viewport(size.width, size.height, grid, camera);

  useEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => {
      setSize({ width: contentRect.width, height: contentRect.height });
    });
    if (ref.current) observer.observe(ref.current);
    return () => {
      observer.disconnect();
    };
  }, []);

  useLayoutEffect(() => {
    const context = ref.current?.getContext('2d');
    if (!context || size.width === 0) return;
    const [width, height] = [size.width, size.height].map((side) => Math.round(side * devicePixelRatio));
    if (context.canvas.width !== width || context.canvas.height !== height)
      Object.assign(context.canvas, { width, height });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, size.width, size.height);
    paint(new Pen(context, viewport, readPalette()));
  });

  const locate: Canvas['locate'] = ({ clientX, clientY }) => {
    const box = ref.current?.getBoundingClientRect();
    return { x: clientX - (box?.left ?? 0), y: clientY - (box?.top ?? 0) };
  };
  const aspectRatio = String(Math.max(1.15, Math.min(2.6, (grid.width + 1) / (grid.height + 1))));
  return {
    ref,
    viewport,
    locate,
    frame: { class: 'map', 'data-theme': dark.value ? 'dark' : 'light', style: { aspectRatio } },
  };
}
