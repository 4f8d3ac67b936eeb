import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';

/** One setting of one algorithm. Dots of the same series are joined. */
export interface Dot {
  series: string;
  label: string;
  ms: number;
  /** Percent longer than the shortest path. */
  excess: number;
  /** Where the label goes, if not above. */
  side?: 'below' | 'right';
}

/** Plots time against length. */
export function writePlot(folder: string, name: string, title: string, dots: Dot[], scale: 'linear' | 'log'): void {
  const place = { x: 'ms', y: 'excess' };
  const labelled = (side: Dot['side'], offset: object): Plot.Markish =>
    Plot.text(
      dots.filter((dot) => dot.side === side),
      { ...place, text: 'label', ...offset },
    );
  const plot = Plot.plot({
    document: parseHTML('<html></html>').document,
    width: 760,
    height: 420,
    margin: 50,
    inset: 28,
    insetLeft: 50,
    insetRight: 70,
    grid: true,

    x: {
      type: scale,
      label: 'Milliseconds a query',
      ticks: scale === 'log' ? [0.1, 1, 10, 100, 1000] : undefined,
      tickFormat: String,
    },
    y: {
      type: scale === 'log' ? 'sqrt' : 'linear',
      zero: true,
      label: `${title}: percent longer than the shortest path`,
    },
    marks: [
      Plot.line(
        dots.filter((dot) => dots.some((other) => other !== dot && other.series === dot.series)),
        { ...place, stroke: 'series', z: 'series' },
      ),
      Plot.dot(dots, { ...place, fill: 'series', r: 5 }),
      labelled(undefined, { dy: -13 }),
      labelled('below', { dy: 14 }),
      labelled('right', { dx: 9, textAnchor: 'start' }),
    ],
  });
  plot.setAttribute('style', 'background: white; color: #1d2530; font: 12px sans-serif');
  plot.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), `${plot.outerHTML}\n`);
  console.log(`\nWrote ${join(folder, name)}`);
}
