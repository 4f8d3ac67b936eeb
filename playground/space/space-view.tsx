import type { VoxelRoute } from 'anyangle/3d';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { Figures, Key, NumberField, Slider } from '../controls.tsx';
import { length, REASONS, whole } from '../model/words.ts';
import { makeScene, routesBetween, settings, SIZE } from './scene.ts';
import { Stage } from './stage.tsx';

const PLANNERS = [
  ['lazy', 'Lazy Theta*', 'path'],
  ['astar', 'A*', 'rival'],
] as const;

function figuresOf({ length: total, turns, stats }: VoxelRoute): Record<string, string> {
  return {
    length: length(total),
    turns: whole(turns),
    expansions: whole(stats.expansions),
    'sight checks': whole(stats.sightChecks),
  };
}

export function SpaceView(): JSX.Element {
  const { seed, ends, weights } = settings.value;
  const change = (changes: Partial<typeof settings.value>): void => {
    settings.value = { ...settings.value, ...changes };
  };
  const grid = useMemo(() => makeScene(seed), [seed]);
  const routes = useMemo(() => routesBetween(grid, ends, weights), [grid, ends, weights]);
  return (
    <main>
      <div class="lead">
        <h1>Through a volume</h1>
        <p>
          A* and Lazy Theta* on voxels. Drag to orbit, and move the ends with the sliders. A weight above 1 saves
          expansions, so compare those at equal weights.
        </p>
      </div>
      <div class="space">
        <section class="pane" aria-label="Scene">
          <Stage grid={grid} ends={ends} routes={routes} />
        </section>
        <div class="side">
          {PLANNERS.map(([key, name, kind]) => (
            <section class="card" aria-label={name}>
              <div class="row heading">
                <h2>
                  <Key kind={kind}>{name}</Key>
                </h2>
                <NumberField
                  label="Heuristic weight"
                  value={weights[key]}
                  max={100}
                  step={0.1}
                  onChange={(weight) => {
                    change({ weights: { ...weights, [key]: weight } });
                  }}
                />
              </div>
              <Figures figures={figuresOf(routes[key])} unit="voxels" />
            </section>
          ))}
          <section class="card" aria-label="Ends">
            <h2>● Start and ◆ goal</h2>
            {(['start', 'goal'] as const).flatMap((end) =>
              (['x', 'y', 'z'] as const).map((axis) => (
                <Slider
                  label={`${end} ${axis}`}
                  value={ends[end][axis]}
                  max={SIZE[axis] - 1}
                  onChange={(value) => {
                    change({ ends: { ...ends, [end]: { ...ends[end], [axis]: value } } });
                  }}
                />
              )),
            )}
            <NumberField
              label="Scene seed"
              value={seed}
              onChange={(value) => {
                change({ seed: Math.round(value) });
              }}
            />
            {routes.lazy.status === 'no-path' && <p class="problem">{REASONS[routes.lazy.reason]}</p>}
          </section>
        </div>
      </div>
    </main>
  );
}
