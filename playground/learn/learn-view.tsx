import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { goTo } from '../model/address.ts';
import { counted, excess, length, whole } from '../model/words.ts';
import { makeScene, OPENING, routesBetween, settings } from '../space/scene.ts';
import { Stage } from '../space/stage.tsx';
import { Section } from './figure.tsx';
import { LESSONS as POINT_LESSONS } from './lessons.tsx';
import { MANY_LESSONS } from './many.tsx';
import { REAL_MAP_LESSONS } from './real-maps.tsx';
import { VEHICLE_LESSON } from './vehicles.tsx';
import { Key } from '../controls.tsx';

const LESSONS = [...POINT_LESSONS, ...REAL_MAP_LESSONS, ...MANY_LESSONS, VEHICLE_LESSON];

export function LearnView(): JSX.Element {
  return (
    <main class="learn">
      <div class="lead">
        <h1>How any-angle planning works</h1>
        <p>
          One idea at a time, from A* to the true shortest path, and on to costs, bodies, fleets and cars. Every figure
          is live: drag S and G, and the numbers in the text follow.
        </p>
      </div>
      {LESSONS.map((lesson, index) => (
        <Section lesson={lesson} number={index + 1} />
      ))}
      <SpaceSection number={LESSONS.length + 1} />
    </main>
  );
}

function SpaceSection({ number }: { number: number }): JSX.Element {
  const grid = useMemo(() => makeScene(OPENING.seed), []);
  const routes = useMemo(() => routesBetween(grid, OPENING.ends), [grid]);
  const { astar, theta, lazy } = routes;
  const [resets, setResets] = useState(0);
  return (
    <section class="lesson" aria-label="Into three dimensions">
      <div class="prose">
        <h2>
          <small>{number}</small> Into three dimensions
        </h2>
        <p>
          In a volume, each voxel has {3 ** 3 - 1} neighbours, so Theta* asks many more sight checks, and grid paths
          zig-zag in two ways at once. Nor can a visibility graph help, since a tight string may bend anywhere along an
          edge.
        </p>
        <p>This is what Lazy Theta* was made for: still one check for each expansion. Drag the scene to turn it.</p>
      </div>
      <figure>
        <Stage key={resets} grid={grid} ends={OPENING.ends} routes={routes} inText />
        <figcaption class="row">
          <Key kind="path">Lazy Theta* {length(lazy.length)}</Key>
          <Key kind="rival">A* {length(astar.length)}</Key>
          <button
            class="end"
            onClick={() => {
              setResets(resets + 1);
            }}
          >
            Reset
          </button>
          <button
            onClick={() => {
              settings.value = OPENING;
              goTo('3d');
            }}
          >
            Open in 3D
          </button>
        </figcaption>
      </figure>
      <p class="finding">
        A* is {excess(astar.length, lazy.length)} longer than Lazy Theta*, which asks{' '}
        {counted(lazy.stats.sightChecks, 'sight check')} where Theta* asks {whole(theta.stats.sightChecks)}. Those two
        weigh their heuristic by {OPENING.weights.lazy}.
      </p>
    </section>
  );
}
