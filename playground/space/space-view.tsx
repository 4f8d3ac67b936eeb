import type { VoxelRoute } from 'anyangle/3d';
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { Figures, Key, NumberField, Slider } from '../controls.tsx';
import { length, REASONS, whole } from '../model/words.ts';
import { makeScene, OPENING_ENDS, routesBetween, SIZE } from './scene.ts';
import { Stage } from './stage.tsx';

function figuresOf({ length: total, turns, stats }: VoxelRoute): Record<string, string> {
  return {
    length: length(total),
    turns: whole(turns),
    expansions: whole(stats.expansions),
    'sight checks': whole(stats.sightChecks),
  };
}

export function SpaceView(): JSX.Element {
  const [seed, setSeed] = useState(1);
  const [ends, setEnds] = useState(OPENING_ENDS);
  const grid = useMemo(() => makeScene(seed), [seed]);
  const routes = useMemo(() => routesBetween(grid, ends), [grid, ends]);
  return (
    <main>
      <div class="lead">
        <h1>Through a volume</h1>
        <p>A* and Lazy Theta* on voxels. Drag to orbit, and move the two ends with the sliders.</p>
      </div>
      <div class="space">
        <section class="pane" aria-label="Scene">
          <Stage grid={grid} ends={ends} routes={routes} />
        </section>
        <div class="side">
          <section class="card" aria-label="Lazy Theta*">
            <h2>
              <Key kind="path">Lazy Theta*</Key>
            </h2>
            <Figures figures={figuresOf(routes.lazy)} />
            {routes.lazy.status === 'no-path' && <p class="problem">{REASONS[routes.lazy.reason]}</p>}
          </section>
          <section class="card" aria-label="A*">
            <h2>
              <Key kind="rival">A*</Key>
            </h2>
            <Figures figures={figuresOf(routes.astar)} />
          </section>
          <section class="card" aria-label="Ends">
            <h2>● Start and ◆ goal</h2>
            {(['start', 'goal'] as const).flatMap((end) =>
              (['x', 'y', 'z'] as const).map((axis) => (
                <Slider
                  label={`${end} ${axis}`}
                  value={ends[end][axis]}
                  max={SIZE[axis] - 1}
                  onChange={(value) => {
                    setEnds({ ...ends, [end]: { ...ends[end], [axis]: value } });
                  }}
                />
              )),
            )}
            <NumberField
              label="Scene seed"
              value={seed}
              onChange={(value) => {
                setSeed(Math.round(value));
              }}
            />
          </section>
        </div>
      </div>
    </main>
  );
}
