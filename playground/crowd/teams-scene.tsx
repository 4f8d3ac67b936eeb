import { signal } from '@preact/signals';
import type { Point } from 'anyangle';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Board } from '../canvas/board.tsx';
import { drawGround, drawWalls } from '../canvas/draw-map.ts';
import type { Hands } from '../canvas/gestures.ts';
import { markStale } from '../canvas/map-image.ts';
import { type Pen, square } from '../canvas/pen.ts';
import type { Camera } from '../canvas/viewport.ts';
import { Check, Figures, Key, Segments, Select } from '../controls.tsx';
import { BLOCK, FORMATIONS, Teams } from './teams.ts';
import { useFrames } from './use-frames.ts';

const HINTS = {
  Order: 'Click a unit or drag a box to select. Click the ground to send.',
  Build: 'Click to build a block, or to remove one of yours.',
};
/** A pointer that has moved less than this many pixels has clicked, and a click this many outside a unit is on it. */
const [CLICK, GRACE] = [20, 3];

const tool = signal<keyof typeof HINTS>('Order');
const formation = signal<(typeof FORMATIONS)[number]>('Cluster');
const avoids = signal(true);
const game = signal(new Teams());

function drawTeams(pen: Pen, { grid, teams, selected, blocks }: Teams): void {
  const { palette, viewport } = pen;
  drawGround(pen, grid);
  drawWalls(pen, grid);
  pen.lines(
    [...blocks.keys()].map(({ x, y }) => square({ x: x + BLOCK / 2, y: y + BLOCK / 2 }, BLOCK - 0.5)),
    palette.open,
    1.5,
  );
  pen.lines(
    selected.map(({ path }) => path),
    palette.pointer,
    1,
    [],
    0.35,
  );
  for (const [index, team] of teams.entries()) {
    for (const unit of team) {
      const { position, radius, state } = unit;
      const ring = selected.includes(unit) ? palette.ink : undefined;
      pen.discs(
        [position],
        radius * viewport.scale - 0.5,
        index === 0 ? palette.path : palette.rival,
        ring,
        pen.sized(0.07, 0.5, 1.4),
      );
      if (state === 'holding') pen.areas([square(position, 0.8 * radius)], palette.paper, 1);
    }
  }
}

export function TeamsScene(): JSX.Element {
  const teams = game.value;
  const { grid, crowd } = teams;
  const { wake } = useFrames(crowd);
  const [camera, onCamera] = useState<Camera>(null);
  /** Where the pointer or the cursor is, and the corner from which a box is being drawn to it. */
  const [pointer, setPointer] = useState<Point>();
  const [corner, setCorner] = useState<Point>();
  const command = (give: () => void) => () => {
    give();
    wake();
  };
  const click = (at: Point, grace: number): void => {
    if (tool.value === 'Build') markStale(grid, teams.build(at));
    else teams.click(at, grace, formation.value);
    wake();
  };

  const hands: Hands = {
    home: { col: 16, row: 13 },
    shapeAt: () => 'crosshair',
    onPoint: setPointer,
    grab(from, { scale }) {
      let to = from;
      setPointer(from);
      setCorner(from);
      const cancel = (): void => {
        setCorner(undefined);
      };
      const end = (): void => {
        cancel();
        if (tool.value === 'Build') click(to, 0);
        else if (Math.hypot(to.x - from.x, to.y - from.y) * scale < CLICK) click(from, GRACE / scale);
        else teams.select(from, to);
      };
      return { move: (at) => void (to = at), end, cancel };
    },
    onKey(key, { col, row }) {
      const at = { x: col + 0.5, y: row + 0.5 };
      if (key === 'Enter' && !corner) click(at, 0.25);
      else if (key !== ' ' && !(corner && (key === 'Enter' || key === 'Escape'))) return false;
      else if (corner && key !== 'Escape') teams.select(corner, at);
      setCorner(key === ' ' && !corner ? at : undefined);
      return true;
    },
  };

  const paint = (pen: Pen): void => {
    drawTeams(pen, teams);
    if (pointer && tool.value === 'Build') {
      const {
        corner: { x, y },
        isBuilt,
      } = teams.blockAt(pointer);
      const outline = [square({ x: x + BLOCK / 2, y: y + BLOCK / 2 }, BLOCK)];
      pen.areas(outline, isBuilt ? pen.palette.blocked : pen.palette.wall, 0.4);
      pen.lines(outline, isBuilt ? pen.palette.blocked : pen.palette.ink, 2);
    } else if (pointer && corner) {
      pen.lines(
        [[corner, { x: corner.x, y: pointer.y }, pointer, { x: pointer.x, y: corner.y }, corner]],
        pen.palette.ink,
        1.5,
        [5, 4],
      );
    }
  };
  const count = (...states: string[]): string =>
    String(crowd.units.filter(({ state }) => states.includes(state)).length);

  return (
    <>
      <div class="toolbar">
        <Segments
          label="Tool"
          value={tool.value}
          choices={(['Order', 'Build'] as const).map((value) => ({ value, label: value }))}
          onChange={(name) => (tool.value = name)}
        />
        <Select
          label="Formation"
          value={formation.value}
          choices={FORMATIONS.map((value) => ({ value, label: value }))}
          onChange={(name) => (formation.value = name)}
        />
        <button onClick={command(teams.hold.bind(teams))}>Hold ground</button>
        <div class="row end">
          <Check
            label="Avoid each other"
            checked={avoids.value}
            onChange={(checked) => {
              teams.setAvoiding((avoids.value = checked));
            }}
          />
          <button onClick={command(teams.swapSides.bind(teams))}>Swap sides</button>
          <button onClick={() => ([game.value, avoids.value] = [new Teams(), true])}>Start again</button>
        </div>
      </div>
      <section class="pane" aria-label="Crowd">
        <p class="hint">{HINTS[tool.value]}</p>
        <Board
          {...{ grid, hands, paint, camera, onCamera }}
          focus={teams.selected[0].position}
          label="Two teams, and a wall with three doors between them. Arrow keys move a cursor, Enter clicks there, and Space marks each corner of a box."
        />
        <Figures
          unit="cells"
          figures={{
            selected: String(teams.selected.length),
            'on their way': count('planning', 'moving', 'waiting'),
            arrived: count('arrived'),
            holding: count('holding'),
            blocked: count('blocked'),
          }}
        />
      </section>
      <p class="legend" aria-label="Legend">
        <Key kind="dear">mud</Key>
        <Key kind="cheap">road</Key>
      </p>
      <p class="hint keys">
        Keys: on the map, the arrows move a cursor, <kbd>Enter</kbd> clicks, and <kbd>Space</kbd> marks each corner of a
        box.
      </p>
    </>
  );
}
