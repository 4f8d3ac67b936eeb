import { signal, useSignal } from '@preact/signals';
import type { Point } from 'anyangle';
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { drawGround, drawWalls } from '../canvas/draw-map.ts';
import { markStale } from '../canvas/map-image.ts';
import type { Pen } from '../canvas/pen.ts';
import { useCanvas } from '../canvas/use-canvas.ts';
import { Check, Figures, Segments } from '../controls.tsx';
import { Game } from './game.ts';

const HINTS = {
  Order: 'Drag a box to select units, and click to send them.',
  Build: 'Click to build a wall, or to remove one.',
};
/** A pointer that has moved less than this many pixels has clicked. */
const CLICK = 8;

const tool = signal<keyof typeof HINTS>('Order');
const avoids = signal(true);
const game = signal(new Game(avoids.value));
/** Counts the user's commands, each of which sets the crowd going. */
const commands = signal(0);

function command(give: (current: Game) => void): void {
  give(game.value);
  commands.value++;
}

function drawGame(pen: Pen, { grid, teams, selected }: Game, box: Point[] | undefined): void {
  const { palette, viewport } = pen;
  drawGround(pen, grid);
  drawWalls(pen, grid);
  pen.lines(
    selected.map(({ path }) => path),
    palette.pointer,
    1,
    [],
    0.35,
  );
  for (const [index, team] of teams.entries()) {
    const color = index === 0 ? palette.path : palette.rival;
    for (const unit of team)
      pen.discs(
        [unit.position],
        unit.radius * viewport.scale - 0.5,
        color,
        selected.includes(unit) ? palette.ink : undefined,
        1.2,
      );
  }
  const [a, b] = box ?? [];
  if (box) pen.lines([[a, { x: a.x, y: b.y }, b, { x: b.x, y: a.y }, a]], palette.ink, 1.5, [5, 4]);
}

export function CrowdView(): JSX.Element {
  const current = game.value;
  const box = useSignal<Point[] | undefined>(undefined);
  const frames = useSignal(0);
  const dragged = box.value;
  const { ref, viewport, locate, frame } = useCanvas(current.grid, null, (pen) => {
    drawGame(pen, current, dragged);
  });
  useEffect(() => {
    let last = performance.now();
    let request = requestAnimationFrame(function tick(now) {
      if (current.advance(Math.max(1, now - last) / 1000)) request = requestAnimationFrame(tick);
      last = now;
      frames.value++;
    });
    return () => {
      cancelAnimationFrame(request);
    };
  }, [current, commands.value]);

  const release = (event: PointerEvent): void => {
    const [from, to] = [box.value?.[0], viewport.toCells(locate(event))];
    box.value = undefined;
    if (!from) return;
    command(() => {
      if (tool.value === 'Build') markStale(current.grid, current.build(to));
      else if (Math.hypot(to.x - from.x, to.y - from.y) * viewport.scale < CLICK) current.send(to);
      else current.select(from, to);
    });
  };
  const count = (...states: string[]): string =>
    String(current.units.filter(({ state }) => states.includes(state)).length);

  return (
    <main class="crowd" data-frames={frames.value}>
      <div class="lead">
        <h1>A crowd</h1>
        <p>Units of two sizes follow their paths, give way to each other, and go round what you build.</p>
      </div>
      <div class="toolbar">
        <Segments
          label="Tool"
          value={tool.value}
          choices={(['Order', 'Build'] as const).map((value) => ({ value, label: value }))}
          onChange={(name) => (tool.value = name)}
        />
        <span class="hint">{HINTS[tool.value]}</span>
        <div class="row end">
          <Check
            label="Avoid each other"
            checked={avoids.value}
            onChange={(checked) => (game.value = new Game((avoids.value = checked)))}
          />
          <button
            onClick={() => {
              command(current.swapSides.bind(current));
            }}
          >
            Swap sides
          </button>
          <button onClick={() => (game.value = new Game(avoids.value))}>Start again</button>
        </div>
      </div>
      <section class="pane" aria-label="Crowd">
        <div {...frame}>
          <canvas
            ref={ref}
            role="img"
            aria-label="Two teams of units, and a wall with three doors between them"
            onPointerDown={(event) => {
              event.currentTarget.setPointerCapture(event.pointerId);
              box.value = [0, 1].map(() => viewport.toCells(locate(event)));
            }}
            onPointerMove={(event) => {
              if (box.value && tool.value === 'Order') box.value = [box.value[0], viewport.toCells(locate(event))];
            }}
            onPointerUp={release}
            onPointerCancel={() => (box.value = undefined)}
          />
        </div>
        <Figures
          unit="cells"
          figures={{
            selected: String(current.selected.length),
            'on their way': count('planning', 'moving', 'waiting'),
            arrived: count('arrived'),
            blocked: count('blocked'),
          }}
        />
      </section>
    </main>
  );
}
