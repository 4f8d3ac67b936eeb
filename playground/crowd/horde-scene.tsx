import type { Point } from 'anyangle';
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { Board } from '../canvas/board.tsx';
import { drawGround, drawWalls } from '../canvas/draw-map.ts';
import type { Hands } from '../canvas/gestures.ts';
import { useFrames } from '../canvas/use-frames.ts';
import type { Camera } from '../canvas/viewport.ts';
import { Figures, Select } from '../controls.tsx';
import { whole } from '../model/words.ts';
import { Horde, HORDE_SIZES } from './horde.ts';

export function HordeScene(): JSX.Element {
  const [count, setCount] = useState(HORDE_SIZES[1]);
  const [camera, onCamera] = useState<Camera>(null);
  const horde = useMemo(() => new Horde(count), [count]);
  const { grid, chasers, bait } = horde;
  const { ms, wake } = useFrames(horde);
  const lure = (at: Point | undefined): void => {
    if (at) bait.teleport(at);
    wake();
  };
  const hands: Hands = {
    home: grid.cellAt(bait.position),
    shapeAt: () => 'crosshair',
    grab(at) {
      lure(at);
      return { move: lure, end: wake, cancel: wake };
    },
    onKey: () => false,
    onPoint: lure,
  };
  return (
    <>
      <div class="toolbar">
        <Select
          label="Units"
          value={count}
          choices={HORDE_SIZES.map((value) => ({ value, label: whole(value) }))}
          onChange={setCount}
        />
      </div>
      <section class="pane" aria-label="Crowd">
        <p class="hint">Move the pointer, a finger or the arrow keys over the map.</p>
        <Board
          {...{ grid, hands, camera, onCamera }}
          label="A horde among blocks. Arrow keys move what it chases."
          paint={(pen) => {
            drawGround(pen, grid);
            drawWalls(pen, grid);
            pen.discs(
              chasers.map(({ position }) => position),
              chasers[0].radius * pen.viewport.scale,
              pen.palette.path,
            );
            pen.discs([bait.position], 6, pen.palette.rival, pen.palette.paper, 2);
          }}
        />
        <Figures
          unit="cells"
          figures={{
            units: whole(chasers.length),
            'on their way': whole(chasers.filter(({ state }) => state === 'moving').length),
            'update, each frame': `${ms.toFixed(1)} ms`,
          }}
        />
      </section>
    </>
  );
}
