// Keeps the state in the address bar, and follows it from there.
import { batch, computed, effect } from '@preact/signals';
import { costRuns, fromLink, toLink } from './link.ts';
import { fetchServedMap, forRealMap, onMap, type OpenedMap } from './maps.ts';
import { firstPlugIn } from './plug-ins.ts';
import { entrant } from './scenario.ts';
import { amend, camera, dragging, frame, message, playing, replace, scenario, settledEdit, view } from './store.ts';
import { messageOf } from './words.ts';

const SETTLE_MS = 250;
const runs = computed(() => costRuns(settledEdit.value.grid));

export function report(error: unknown): void {
  message.value = { kind: 'error', text: messageOf(error) };
}

export function showMap(map: OpenedMap): void {
  replace(onMap(forRealMap(scenario.value), map));
  view.value = 'race';
  if (map.notes.length > 0) message.value = { kind: 'note', text: map.notes.join(' ') };
}

/** Writes the state into the address, and says whether it fits. */
export function updateAddress(): boolean {
  const link = toLink(
    { view: view.value, frame: frame.value, camera: camera.value, scenario: scenario.value },
    runs.value,
  );
  // A link to an earlier state would be worse than none.
  history.replaceState(null, '', link ? location.pathname + link : location.pathname + location.search);
  return link !== undefined;
}

/** Goes to another view, so that the browser's Back button returns to this one. */
export function goTo(next: typeof view.value): void {
  if (next === view.value) return;
  updateAddress();
  history.pushState(null, '', location.href);
  [view.value, playing.value] = [next, false];
  updateAddress();
}

function follow(): void {
  if (location.hash === '#learn' || location.hash === '#3d') view.value = location.hash === '#learn' ? 'learn' : '3d';
  else if (location.hash.length > 1) {
    try {
      const state = fromLink(location.hash);
      batch(() => {
        replace(state.scenario);
        [view.value, frame.value, camera.value] = [state.view, state.frame, state.camera];
      });
    } catch (error) {
      report(error);
    }
  }
}

export function startAddressing(): void {
  const plugIn = firstPlugIn();
  if (plugIn !== undefined) amend({ entrants: [entrant('theta'), entrant(plugIn)] });
  follow();
  addEventListener('hashchange', follow);
  if (location.search === '?map' && location.hash === '') fetchServedMap().then(showMap).catch(report);
  const state = computed(() => [view.value, frame.value, camera.value, scenario.value]);
  // The address is left as it came until something changes.
  const first = state.value;
  effect(() => {
    const timer =
      state.value === first || playing.value || dragging.value ? undefined : setTimeout(updateAddress, SETTLE_MS);
    return () => {
      clearTimeout(timer);
    };
  });
}
