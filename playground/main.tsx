import { effect } from '@preact/signals';
import { type JSX, render } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { LearnView } from './learn/learn-view.tsx';
import { goTo, report, startAddressing } from './model/address.ts';
import { loadPlugIns } from './model/plug-ins.ts';
import { startRacing } from './model/race.ts';
import { dark, message, view } from './model/store.ts';
import { chooseFiles } from './race/map-card.tsx';
import { RaceView } from './race/race-view.tsx';
import { SpaceView } from './space/space-view.tsx';

const VIEWS = {
  race: { label: 'Race', View: RaceView },
  learn: { label: 'Learn', View: LearnView },
  '3d': { label: '3D', View: SpaceView },
};

/** How far down the lesson was read. */
let placeInLesson = 0;

function App(): JSX.Element {
  const { View } = VIEWS[view.value];
  useLayoutEffect(() => {
    scrollTo(0, View === LearnView ? placeInLesson : 0);
  }, [View]);
  return (
    <>
      <header class="top">
        <span class="brand">
          <svg viewBox="0 0 16 16" aria-hidden="true">
            <path d="M7 7h7v7H7z" />
            <path d="M2 14 6 6l8-4" />
          </svg>
          anyangle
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
          onClick={() => (dark.value = !dark.value)}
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
dark.value = prefersDark.matches;
prefersDark.addEventListener('change', ({ matches }) => (dark.value = matches));
effect(() => {
  document.documentElement.dataset.theme = dark.value ? 'dark' : 'light';
});
history.scrollRestoration = 'manual';
addEventListener('scroll', () => {
  if (view.value === 'learn') placeInLesson = scrollY;
});
// A button that kept the focus after a click would take the Space key from the race.
addEventListener('click', ({ detail, target }) => {
  if (detail > 0 && target instanceof Element) target.closest<HTMLElement>('button, summary')?.blur();
});
addEventListener('dragover', (event) => {
  event.preventDefault();
});
addEventListener('drop', (event) => {
  event.preventDefault();
  chooseFiles(event.dataTransfer?.files);
});

void loadPlugIns()
  .then(
    () => undefined,
    (error: unknown) => error,
  )
  .then((error) => {
    startAddressing();
    if (error) report(error);
    startRacing();
    render(<App />, document.getElementById('app') ?? document.body);
  });
