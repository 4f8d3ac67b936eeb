import type { VoxelGrid } from 'anyangle/3d';
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { dark } from '../model/theme.ts';
import type { Renderer } from './renderer.ts';
import type { Ends, Routes } from './scene.ts';

/**
 * A voxel scene that can be turned.
 * One that is `inText` leaves the wheel, and a finger that moves up or down, to the page.
 */
export function Stage({
  grid,
  ends,
  routes,
  inText = false,
}: {
  grid: VoxelGrid;
  ends: Ends;
  routes: Routes;
  inText?: boolean;
}): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [renderer, setRenderer] = useState<Renderer>();
  const [failed, setFailed] = useState(false);

  useEffect(() => {
    let made: Renderer | undefined;
    const load = async (): Promise<void> => {
      const module = await import('./renderer.ts');
      if (canvas.current) setRenderer((made = new module.Renderer(canvas.current, inText)));
    };
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      load().catch(() => {
        setFailed(true);
      });
    });
    if (canvas.current) observer.observe(canvas.current);
    return () => {
      observer.disconnect();
      made?.dispose();
    };
  }, []);
  useEffect(() => renderer?.show(grid, ends, routes), [renderer, grid, ends, routes, dark.value]);

  return (
    <div class="map stage" data-ready={renderer !== undefined}>
      <canvas
        ref={canvas}
        tabIndex={0}
        role="application"
        aria-label="A 3D scene with both paths. Drag it, or use the left and right arrows, to turn it."
        onKeyDown={(event) => renderer?.turn(Number(event.key === 'ArrowLeft') - Number(event.key === 'ArrowRight'))}
      />
      {failed && <p class="sentence problem">This browser cannot draw with WebGL. The figures are still computed.</p>}
    </div>
  );
}
