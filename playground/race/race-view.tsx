import type { JSX } from 'preact';
import { Key, KEYS } from '../controls.tsx';
import { demoOf, DEMOS } from '../model/demos.ts';
import { unitOf } from '../model/scenario.ts';
import { replace, scenario } from '../model/store.ts';
import { AgentCard } from './agent-card.tsx';
import { LinksCard } from './links-card.tsx';
import { MapCard } from './map-card.tsx';
import { Pane } from './pane.tsx';
import { ReaderBar } from './reader-bar.tsx';
import { Toolbar } from './toolbar.tsx';
import { Transport } from './transport.tsx';

export function RaceView(): JSX.Element {
  const { title, grid } = scenario.value;
  const demos = Object.values(DEMOS);
  const shown = demoOf(scenario.value);
  return (
    <main class="race">
      <nav class="demos" aria-label="Demos">
        {demos.map((demo) => (
          <button
            aria-pressed={demo === shown}
            onClick={() => {
              replace(demo.make());
            }}
          >
            {demo.title}
          </button>
        ))}
      </nav>
      <div class="lead">
        <h1>{title}</h1>
        <p>
          {shown?.moral ??
            `${grid.width} × ${grid.height} cells${grid.cellSize === 1 ? '' : ` of ${Number(grid.cellSize.toPrecision(6))} ${unitOf(grid)}`}.`}
        </p>
      </div>
      <ReaderBar />
      <Toolbar />
      <div class="track">
        <Transport />
        <div class="panes">
          <Pane side={0} />
          <Pane side={1} />
        </div>
      </div>
      <p class="legend" aria-label="Legend">
        {Object.entries(KEYS).map(([kind, name]) => (
          <Key kind={kind as keyof typeof KEYS}>{name}</Key>
        ))}
      </p>
      <LinksCard />
      <div class="cards">
        <AgentCard />
        <MapCard />
      </div>
      <p class="hint keys">
        Keys: <kbd>Space</kbd> plays, <kbd>←</kbd> <kbd>→</kbd> or <kbd>,</kbd> <kbd>.</kbd> step, <kbd>Home</kbd>{' '}
        resets, <kbd>End</kbd> runs to the end, <kbd>+</kbd> <kbd>−</kbd> set the speed. On a map, the arrows move a
        cursor, <kbd>Enter</kbd> uses the brush or marks the end of a link or a lane, and <kbd>S</kbd> and <kbd>G</kbd>{' '}
        place the ends.
      </p>
    </main>
  );
}
