import type { Point } from 'anyangle';
import type { Palette } from './palette.ts';
import type { Viewport } from './viewport.ts';

/** Draws at positions in cells, with sizes in pixels. */
export class Pen {
  readonly context: CanvasRenderingContext2D;
  readonly viewport: Viewport;
  readonly palette: Palette;

  constructor(context: CanvasRenderingContext2D, viewport: Viewport, palette: Palette) {
    this.context = context;
    this.viewport = viewport;
    this.palette = palette;
    context.lineJoin = context.lineCap = 'round';
    context.textAlign = 'center';
    context.textBaseline = 'middle';
  }

  /** A size that grows with the cells, between two bounds. */
  sized(share: number, least: number, most: number): number {
    return Math.max(least, Math.min(most, share * this.viewport.scale));
  }

  lines(paths: Point[][], color: string, width: number, dash: number[] = [], opacity = 1): void {
    const { context } = this;
    this.outline(paths);
    Object.assign(context, { strokeStyle: color, lineWidth: width, globalAlpha: opacity });
    context.setLineDash(dash);
    context.stroke();
    context.setLineDash([]);
    context.globalAlpha = 1;
  }

  areas(outlines: Point[][], color: string, opacity: number): void {
    const { context } = this;
    this.outline(outlines);
    Object.assign(context, { fillStyle: color, globalAlpha: opacity });
    context.fill();
    context.globalAlpha = 1;
  }

  discs(centres: Point[], radius: number, fill: string | undefined, stroke?: string, width = 1.5): void {
    const { context } = this;
    context.beginPath();
    for (const { x, y } of centres.map((centre) => this.viewport.toScreen(centre))) {
      context.moveTo(x + radius, y);
      context.arc(x, y, radius, 0, 2 * Math.PI);
    }
    Object.assign(context, { fillStyle: fill, strokeStyle: stroke, lineWidth: width });
    if (fill) context.fill();
    if (stroke) context.stroke();
  }

  /** A letter on a disc. */
  badge(centre: Point, radius: number, color: string, letter: string): void {
    const { x, y } = this.viewport.toScreen(centre);
    this.discs([centre], radius, color, this.palette.paper, radius / 6);
    Object.assign(this.context, {
      fillStyle: this.palette.paper,
      font: `700 ${1.25 * radius}px system-ui, sans-serif`,
    });
    this.context.fillText(letter, x, y + radius / 12);
  }

  /** An image with one pixel to a cell. */
  cells(image: HTMLCanvasElement): void {
    const { context, viewport } = this;
    const corner = viewport.toScreen({ x: 0, y: 0 });
    context.save();
    context.imageSmoothingEnabled = viewport.scale < 1.5;
    context.transform(viewport.scale, 0, 0, viewport.scale * viewport.flip, corner.x, corner.y);
    context.drawImage(image, 0, 0);
    context.restore();
  }

  private outline(paths: Point[][]): void {
    const { context } = this;
    context.beginPath();
    for (const path of paths) {
      for (const [index, point] of path.entries()) {
        const { x, y } = this.viewport.toScreen(point);
        if (index === 0) context.moveTo(x, y);
        else context.lineTo(x, y);
      }
    }
  }
}

export function square({ x, y }: Point, side: number): Point[] {
  return [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
    [-1, -1],
  ].map(([dx, dy]) => ({ x: x + (dx * side) / 2, y: y + (dy * side) / 2 }));
}
