// Shows the state in the address bar. The history's entries are only views: Back and Forward never change the scenario.
// An entry that the app has not marked as its own is a link that the user has brought.
import { batch, computed, effect } from '@preact/signals';
import * as v from 'valibot';
import { fromLink, type LinkState, storedMap, toLink, VIEWS } from './link.ts';
import { fetchServedMap, forRealMap, onMap, type OpenedMap } from './maps.ts';
import { firstPlugIn } from './plug-ins.ts';
import { entrant, type Scenario } from './scenario.ts';
import { keepRace, keptRace } from './session.ts';
import {
  amend,
  camera,
  dragging,
  frame,
  message,
  playing,
  replace,
  scenario,
  settledEdit,
  startWith,
  view,
} from './store.ts';
import { messageOf } from './words.ts';

const SETTLE_MS = 250;
const OwnEntry = v.object({ view: v.picklist(VIEWS) });
const map = computed(() => storedMap(settledEdit.value.grid));
const state = computed<LinkState>(() => ({
  view: view.value,
  frame: frame.value,
  camera: camera.value,
  scenario: scenario.value,
}));

export function report(error: unknown): void {
  message.value = { kind: 'error', text: messageOf(error) };
}

export function showMap(opened: OpenedMap, next = onMap(forRealMap(scenario.value), opened)): void {
  goTo('race');
  replace(next);
  if (opened.notes.length > 0) message.value = { kind: 'note', text: opened.notes.join(' ') };
}

/** Writes the state into the address and keeps it for a reload. Says whether it fits into a link. */
export function updateAddress(): boolean {
  const link = toLink(state.value, map.value);
  // A link to an earlier state would be worse than none.
  history.replaceState({ view: view.value }, '', location.pathname + (link ?? location.search));
  keepRace(state.value, map.value, link);
  return link !== undefined;
}

/** Goes to another view, so that the browser's Back button returns to this one. */
export function goTo(next: typeof view.value): void {
  if (next === view.value) return;
  history.pushState({ view: next }, '', location.href);
  [view.value, playing.value] = [next, false];
}

function adopt(linked: LinkState, put: (scenario: Scenario) => void): void {
  batch(() => {
    put(linked.scenario);
    [view.value, frame.value, camera.value] = [linked.view, linked.frame, linked.camera];
  });
}

/** Follows the entry that the browser has come to. A damaged link throws, and changes nothing. */
function followEntry(put: (scenario: Scenario) => void): void {
  const entry: unknown = history.state;
  const named = VIEWS.find((name) => location.hash === `#${name}`);
  if (v.is(OwnEntry, entry)) view.value = entry.view;
  else if (named) view.value = named;
  else if (location.hash.length > 1) adopt(fromLink(location.hash), put);
}

async function restore(): Promise<void> {
  const isOwn = v.is(OwnEntry, history.state);
  // A link replaces what was kept, unless it proves to be damaged.
  const kept = isOwn || location.hash !== '' ? await keptRace().catch(isOwn ? report : () => undefined) : undefined;
  if (kept) adopt(kept, startWith);
  else if (isOwn && location.hash.startsWith('#v')) adopt(fromLink(location.hash), startWith);
  else if (location.search === '?map' && location.hash === '') {
    const served = await fetchServedMap();
    startWith(onMap(forRealMap(scenario.value), served));
    if (served.notes.length > 0) message.value = { kind: 'note', text: served.notes.join(' ') };
  }
  followEntry(startWith);
}

export async function startAddressing(): Promise<void> {
  const plugIn = firstPlugIn();
  if (plugIn !== undefined) amend({ entrants: [entrant('theta'), entrant(plugIn)] });
  await restore().catch(report);
  history.replaceState({ view: view.value }, '');
  addEventListener('popstate', () => {
    playing.value = false;
    try {
      followEntry(replace);
    } catch (error) {
      report(error);
    }
    updateAddress();
  });
  // The address is left as it came until something changes.
  const first = state.value;
  addEventListener('pagehide', () => {
    if (state.value !== first || location.search !== '?map')
      keepRace(state.value, map.value, toLink(state.value, map.value));
  });
  effect(() => {
    const timer =
      state.value === first || playing.value || dragging.value ? undefined : setTimeout(updateAddress, SETTLE_MS);
    return () => {
      clearTimeout(timer);
    };
  });
}
