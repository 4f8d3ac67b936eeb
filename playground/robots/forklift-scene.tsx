import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Board } from '../canvas/board.tsx';
import { drawGround, drawWalls } from '../canvas/draw-map.ts';
import { carried, drawBody, drawDrive } from '../canvas/draw-vehicle.ts';
import type { Hands } from '../canvas/gestures.ts';
import type { Pen } from '../canvas/pen.ts';
import { useFrames } from '../canvas/use-frames.ts';
import type { Camera } from '../canvas/viewport.ts';
import { Check, Figures, Key, Slider } from '../controls.tsx';
import { length, REASONS } from '../model/words.ts';
import { CELLS_A_METRE, type End, FOOTPRINT, KNOB, Yard } from './yard.ts';

/** A handle can be grabbed from this far outside it, in pixels. */
const GRACE = 14;
/** A knob turns a pose in steps of 5°. */
const KNOB_STEP = Math.PI / 36;
/** A key turns it in steps of 15°. */
const KEY_STEP = Math.PI / 12;

/** It is made when it is first shown, and then outlives visits to other views. */
let kept: Yard | undefined;

function drawYard(pen: Pen, yard: Yard): void {
  const { palette } = pen;
  drawGround(pen, yard.grid);
  drawWalls(pen, yard.grid);
  drawDrive(pen, yard.poses, FOOTPRINT);
  if (yard.driving) drawBody(pen, yard.driving, FOOTPRINT, palette.path, 0.5);
  for (const end of ['start', 'goal'] as const) {
    const pose = yard.ends[end];
    const color = yard.fits(end) ? palette.ink : palette.blocked;
    const knob = carried(pose, KNOB);
    drawBody(pen, pose, FOOTPRINT, color, 0.15);
    pen.lines([[carried(pose, { x: FOOTPRINT[0].x, y: 0 }), knob]], color, 1.5);
    pen.discs([knob], 6, palette.paper, color, 2);
    pen.badge(pose, pen.sized(3, 7, 11), color, end === 'start' ? 'S' : 'G');
  }
}

export function ForkliftScene(): JSX.Element {
  const yard = (kept ??= new Yard());
  const { grid, route } = yard;
  const { wake } = useFrames(yard);
  const [camera, onCamera] = useState<Camera>(null);
  /** The end that the keys turn. */
  const [active, setActive] = useState<End>('goal');
  const place: Yard['place'] = (end, pose) => {
    yard.place(end, pose);
    setActive(end);
    wake();
  };

  const hands: Hands = {
    home: grid.cellAt({ x: grid.width / 2, y: grid.height / 2 }),
    shapeAt: (at, { scale }) => yard.handleAt(at, GRACE / scale) && 'grab',
    grab(from, { scale }) {
      const { end, turns } = yard.handleAt(from, GRACE / scale) ?? { end: active, turns: false };
      const held = yard.ends[end];
      return {
        move({ x, y }, freely) {
          const yaw = Math.atan2(y - held.y, x - held.x);
          const moved = { ...held, x: held.x + x - from.x, y: held.y + y - from.y };
          const turned = { ...held, yaw: freely ? yaw : KNOB_STEP * Math.round(yaw / KNOB_STEP) };
          place(end, turns ? turned : moved);
        },
        end: wake,
        cancel() {
          place(end, held);
        },
      };
    },
    onKey(key, { col, row }) {
      const end = /^s$/i.test(key) ? 'start' : 'goal';
      const pose = yard.ends[active];
      if (/^[sg]$/i.test(key)) place(end, { ...yard.ends[end], ...grid.center(col, row) });
      else if (/^[qe]$/i.test(key)) place(active, { ...pose, yaw: pose.yaw + (/q/i.test(key) ? -KEY_STEP : KEY_STEP) });
      else return false;
      return true;
    },
  };
  const setVehicle: Yard['setVehicle'] = (turnRadius, mayReverse) => {
    yard.setVehicle(turnRadius, mayReverse);
    wake();
  };
  const isFound = route.status !== 'no-path';

  return (
    <>
      <div class="toolbar">
        <Check label="May reverse" checked={yard.mayReverse} onChange={setVehicle.bind(undefined, yard.turnRadius)} />
        <Slider
          label="Turning radius"
          value={yard.turnRadius}
          max={30}
          onChange={(radius) => {
            setVehicle(radius, yard.mayReverse);
          }}
        >
          {(yard.turnRadius / CELLS_A_METRE).toFixed(1)} m
        </Slider>
      </div>
      <section class="pane" aria-label="Forklift">
        <p class={isFound ? 'hint' : 'hint problem'}>
          {isFound ? 'Drag S or G to move it, and its knob to turn it.' : REASONS[route.reason]}
        </p>
        <Board
          {...{ grid, hands, camera, onCamera }}
          label="A forklift among racking. Arrow keys move a cursor, S and G put the start and the goal there, and Q and E turn the last of those."
          paint={(pen) => {
            drawYard(pen, yard);
          }}
        />
        <Figures
          unit="m"
          figures={{
            length: length(route.length / CELLS_A_METRE),
            'changes of gear': isFound ? String(route.cusps) : '–',
            'planned in': `${yard.ms.toFixed(1)} ms`,
          }}
        />
      </section>
      <p class="legend" aria-label="Legend">
        <Key kind="path">forwards</Key>
        <Key kind="shortest">backwards</Key>
      </p>
      <p class="hint keys">
        Keys: on the map, the arrows move a cursor, <kbd>S</kbd> and <kbd>G</kbd> place the ends, and <kbd>Q</kbd> and{' '}
        <kbd>E</kbd> turn the last that was placed.
      </p>
    </>
  );
}
