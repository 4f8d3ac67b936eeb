import { effect } from '@preact/signals';
import { type JSX, render } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { CrowdView } from './crowd/crowd-view.tsx';
import { LearnView } from './learn/learn-view.tsx';
import { readingPlace } from './learn/progress.ts';
import { goTo, report, startAddressing } from './model/address.ts';
import { openFiles, startOpening } from './model/opening.ts';
import { placedIn } from './model/pile.ts';
import { loadPlugIns } from './model/plug-ins.ts';
import { startRacing } from './model/race.ts';
import { message, view } from './model/store.ts';
import { chosenTheme, dark, systemIsDark } from './model/theme.ts';
import { RaceView } from './race/race-view.tsx';
import { RobotsView } from './robots/robots-view.tsx';
import { SpaceView } from './space/space-view.tsx';

const VIEWS = {
  race: { label: 'Race', View: RaceView },
  learn: { label: 'Learn', View: LearnView },
  crowd: { label: 'Crowd', View: CrowdView },
  robots: { label: 'Robots', View: RobotsView },
  '3d': { label: '3D', View: SpaceView },
};

function App(): JSX.Element {
  const { View } = VIEWS[view.value];
  useLayoutEffect(() => {
    scrollTo(0, View === LearnView ? readingPlace.peek() : 0);
  }, [View]);
  return (
    <>
      <header class="top">
        <span class="brand">
          <svg viewBox="0 0 16 16" aria-hidden="true">
            <path d="M7 7h7v7H7z" />
            <path d="M2 14 6 6l8-4" />
          </svg>
          <span>anyangle</span>
        </span>
        <nav aria-label="Views">
          {Object.entries(VIEWS).map(([name, { label }]) => (
            <button
              aria-current={name === view.value && 'page'}
              onClick={() => {
                goTo(name as keyof typeof VIEWS);
              }}
            >
              {label}
            </button>
          ))}
        </nav>
        <button
          class="end"
          aria-label={dark.value ? 'Use the light theme' : 'Use the dark theme'}
          onClick={() => (chosenTheme.value = dark.value ? 'light' : 'dark')}
        >
          {dark.value ? 'Light' : 'Dark'}
        </button>
      </header>
      <div class="messages" role="status">
        {message.value && (
          <p class={`message ${message.value.kind}`}>
            <span>
              {message.value.kind === 'error' && <b>That did not work. </b>}
              {message.value.text}
            </span>
            <button onClick={() => (message.value = undefined)}>Dismiss</button>
          </p>
        )}
      </div>
      <View />
    </>
  );
}

const prefersDark = matchMedia('(prefers-color-scheme: dark)');
systemIsDark.value = prefersDark.matches;
prefersDark.addEventListener('change', ({ matches }) => (systemIsDark.value = matches));
effect(() => {
  document.documentElement.dataset.theme = dark.value ? 'dark' : 'light';
});
history.scrollRestoration = 'manual';
addEventListener('scroll', () => {
  if (view.value === 'learn' && document.querySelector('.learn')) readingPlace.value = scrollY;
});
// A button that kept the focus after a click would take the Space key from the race.
addEventListener('click', ({ detail, target }) => {
  if (detail > 0 && target instanceof Element) target.closest<HTMLElement>('button, summary')?.blur();
});
// What has been typed into a field counts before whatever the pointer does next.
addEventListener(
  'pointerdown',
  ({ target }) => {
    const field = document.activeElement;
    if (field instanceof HTMLInputElement && field !== target) field.blur();
  },
  { capture: true },
);
addEventListener('dragover', (event) => {
  event.preventDefault();
});
addEventListener('drop', (event) => {
  event.preventDefault();
  if (event.dataTransfer) placedIn(event.dataTransfer).then(openFiles).catch(report);
});

async function start(): Promise<void> {
  const failure = await loadPlugIns().catch((error: unknown) => error);
  await startOpening(await startAddressing());
  if (failure) report(failure);
  startRacing();
  render(<App />, document.getElementById('app') ?? document.body);
}

void start();
