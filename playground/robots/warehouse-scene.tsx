import type { Point } from 'anyangle';
import type { RobotState } from 'anyangle/fleet';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Board } from '../canvas/board.tsx';
import { drawGround, drawWalls } from '../canvas/draw-map.ts';
import { carried } from '../canvas/draw-vehicle.ts';
import type { Hands } from '../canvas/gestures.ts';
import { markStale } from '../canvas/map-image.ts';
import { type Pen, square } from '../canvas/pen.ts';
import { useFrames } from '../canvas/use-frames.ts';
import type { Camera } from '../canvas/viewport.ts';
import { Figures, Key } from '../controls.tsx';
import { type Aisle, ROBOT_RADIUS, Warehouse } from './warehouse.ts';

/** A click this many pixels outside a robot is on it. It is generous, since robots move. */
const GRACE = 8;

/** It is made when it is first shown, and then outlives visits to other views. */
let kept: Warehouse | undefined;

const cornersOf = ({ x, y, width, height }: Aisle): Point[] => [
  { x, y },
  { x: x + width, y },
  { x: x + width, y: y + height },
  { x, y: y + height },
];

function drawWarehouse(pen: Pen, { grid, fleet, stations, shut }: Warehouse): void {
  const { palette, viewport } = pen;
  const radius = ROBOT_RADIUS * viewport.scale;
  drawGround(pen, grid);
  pen.areas(
    stations.map((station) => square(station, 1)),
    palette.cheap,
    0.6,
  );
  drawWalls(pen, grid);
  pen.areas([...shut.keys()].map(cornersOf), palette.blocked, 0.3);
  pen.lines(
    fleet.robots.map(({ cleared }) => cleared),
    palette.path,
    2 * radius,
    [],
    0.15,
  );
  for (const { position, yaw, state, stopsMade } of fleet.robots) {
    pen.discs([position], radius, stopsMade > 0 ? palette.rival : palette.path);
    pen.lines([[position, carried({ ...position, yaw }, { x: 0.8 * ROBOT_RADIUS, y: 0 })]], palette.paper, 2);
    if (state === 'halted') pen.badge(position, Math.max(6, radius), palette.blocked, '✗');
  }
}

export function WarehouseScene(): JSX.Element {
  const warehouse = (kept ??= new Warehouse());
  const { grid, fleet } = warehouse;
  useFrames(warehouse);
  const [camera, onCamera] = useState<Camera>(null);

  /** What a click at a point would do. */
  const actionAt = (at: Point, grace: number): (() => void) | undefined => {
    const robot = warehouse.robotAt(at, grace);
    const aisle = warehouse.aisleAt(at);
    if (robot) return warehouse.toggleRobot.bind(warehouse, robot);
    return (
      aisle &&
      (() => {
        markStale(grid, warehouse.toggleAisle(aisle));
      })
    );
  };
  const hands: Hands = {
    home: { col: 17, row: 7 },
    shapeAt: (at, { scale }) => actionAt(at, GRACE / scale) && 'pointer',
    // A robot drives on while the button is down, so it is the press that says which is meant.
    grab: (at, { scale }) => ({
      move: () => undefined,
      end: actionAt(at, GRACE / scale) ?? (() => undefined),
      cancel: () => undefined,
    }),
    onKey(key, { col, row }) {
      if (key === 'Enter') actionAt(grid.center(col, row), 0.5)?.();
      return key === 'Enter';
    },
  };
  const count = (...states: RobotState[]): string =>
    String(fleet.robots.filter(({ state }) => states.includes(state)).length);

  return (
    <>
      <div class="toolbar">
        <button
          onClick={() => {
            const sound = fleet.robots.filter(({ state }) => state !== 'halted');
            (sound.find(({ state }) => state === 'driving') ?? sound.at(0))?.halt();
          }}
        >
          Break a robot down
        </button>
        <button
          disabled={count('halted') === '0'}
          onClick={() => {
            for (const robot of fleet.robots) robot.resume();
          }}
        >
          Mend them all
        </button>
        <button class="end" onClick={() => (kept = new Warehouse())}>
          Start again
        </button>
      </div>
      <section class="pane" aria-label="Warehouse">
        <p class="hint">Click an aisle to shut or open it, and a robot to break or mend it.</p>
        <Board
          {...{ grid, hands, camera, onCamera }}
          label="Robots among shelves. Arrow keys move a cursor, and Enter shuts the aisle or breaks down the robot there."
          paint={(pen) => {
            drawWarehouse(pen, warehouse);
          }}
        />
        <Figures
          unit="m"
          figures={{
            'jobs done': String(warehouse.jobsDone),
            working: count('planning', 'driving', 'dwelling'),
            waiting: count('waiting'),
            'shut in': count('blocked'),
            'broken down': count('halted'),
            'aisles shut': String(warehouse.shut.size),
          }}
        />
      </section>
      <p class="legend" aria-label="Legend">
        <Key kind="empty">empty</Key>
        <Key kind="loaded">loaded</Key>
        <Key kind="cheap">station</Key>
        <Key kind="blocked">broken down</Key>
      </p>
    </>
  );
}
