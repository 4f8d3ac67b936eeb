import { signal } from '@preact/signals';
import type { Point } from 'anyangle';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Board } from '../canvas/board.tsx';
import { drawCosts, drawGround, drawWalls } from '../canvas/draw-map.ts';
import { carried } from '../canvas/draw-vehicle.ts';
import type { Hands } from '../canvas/gestures.ts';
import { markStale } from '../canvas/map-image.ts';
import { type Pen, square } from '../canvas/pen.ts';
import { useFrames } from '../canvas/use-frames.ts';
import type { Camera } from '../canvas/viewport.ts';
import { Check, Figures, Key, Segments, Select } from '../controls.tsx';
import { BLOCK, FORMATIONS, isTank, Teams } from './teams.ts';

const HINTS = {
  Order: 'Click a unit or drag a box to select. Click the ground to send.',
  Build: 'Click to build a block, or to remove one of yours.',
};
/** A pointer that has moved less than this many pixels, and has no unit in its box, has clicked. */
const CLICK = 20;
/** A click this many pixels outside a unit is on it. */
const GRACE = 3;

const tool = signal<keyof typeof HINTS>('Order');
const formation = signal<(typeof FORMATIONS)[number]>('Cluster');
const avoids = signal(true);
const game = signal(new Teams());

function drawTeams(pen: Pen, { grid, teams, selected, blocks, foe }: Teams): void {
  const { palette, viewport } = pen;
  drawGround(pen, grid);
  drawWalls(pen, grid);
  drawCosts(pen, grid);
  if (foe) pen.badge(foe.position, foe.radius * viewport.scale, palette.blocked, '✗');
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
      const { position, radius, state, yaw } = unit;
      const ring = selected.includes(unit) ? palette.ink : undefined;
      pen.discs(
        [position],
        radius * viewport.scale - 0.5,
        index === 0 ? palette.path : palette.rival,
        ring,
        pen.sized(0.07, 0.5, 1.4),
      );
      if (isTank(unit))
        pen.lines(
          [[position, carried({ ...position, yaw }, { x: 1.3 * radius, y: 0 })]],
          palette.ink,
          pen.sized(0.2, 1.5, 5),
        );
      if (state === 'holding') pen.areas([square(position, 0.8 * radius)], palette.paper, 1);
    }
  }
}

export function TeamsScene(): JSX.Element {
  const teams = game.value;
  const { grid } = teams;
  const { wake } = useFrames(teams);
  const [camera, onCamera] = useState<Camera>(null);
  /** Where the pointer or the cursor is. */
  const [pointer, setPointer] = useState<Point>();
  /** The corner from which a box is being drawn to the pointer. */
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
        const isShort = Math.hypot(to.x - from.x, to.y - from.y) * scale < CLICK;
        if (tool.value === 'Build') click(to, 0);
        else if (!teams.select(from, to) && isShort) click(from, GRACE / scale);
      };
      return { move: (at) => void (to = at), end, cancel };
    },
    onKey(key, { col, row }) {
      const at = { x: col + 0.5, y: row + 0.5 };
      const endsBox = corner && (key === 'Enter' || key === 'Escape');
      if (key === 'Enter' && !corner) click(at, 0.25);
      else if (key !== ' ' && !endsBox) return false;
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
    String(teams.units.filter(({ state }) => states.includes(state)).length);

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
            label="A foe holds the gate"
            checked={teams.foe !== undefined}
            onChange={(checked) => {
              teams.setGateHeld(checked);
              wake();
            }}
          />
          <Check
            label="Avoid each other"
            checked={avoids.value}
            onChange={(checked) => {
              teams.setAvoiding((avoids.value = checked));
              wake();
            }}
          />
          <button title="Those that hold their ground stay." onClick={command(teams.swapSides.bind(teams))}>
            Swap sides
          </button>
          <button
            onClick={() => {
              game.value = new Teams();
              avoids.value = true;
            }}
          >
            Start again
          </button>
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
            'on their way': count('planning', 'moving'),
            waiting: count('waiting'),
            arrived: count('arrived'),
            holding: count('holding'),
            blocked: count('blocked'),
          }}
        />
      </section>
      <p class="legend" aria-label="Legend">
        <Key kind="dear">mud</Key>
        <Key kind="cheap">road</Key>
        <Key kind="blocked">foe</Key>
      </p>
      <p class="hint keys">
        Keys: on the map, the arrows move a cursor, <kbd>Enter</kbd> clicks, and <kbd>Space</kbd> marks each corner of a
        box.
      </p>
    </>
  );
}
