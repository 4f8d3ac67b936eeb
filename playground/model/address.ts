// Shows the state in the address bar, and follows the browser's history.
//
// - Each entry of the history is one view (Race, Learn and so on) of one "scene".
// - A new scene begins when the user opens a link. The app knows such an entry because it has not marked it as its own.
// - Within a scene, Back and Forward change only the view.
// - Between scenes, the address says what is shown.
import { batch, computed, effect } from '@preact/signals';
import * as v from 'valibot';
import { kept } from './kept.ts';
import { fromLink, type LinkState, storedMap, toLink, VIEWS } from './link.ts';
import { fetchServedMap, forRealMap, onMap } from './maps.ts';
import { firstPlugIn } from './plug-ins.ts';
import { entrant, type Scenario } from './scenario.ts';
import { forgetRace, keepRace, keptRace } from './session.ts';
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
const OwnEntry = v.object({ view: v.picklist(VIEWS), scene: v.number() });
/** The id of the scene that is shown. The tab keeps that scene for a reload. */
const scene = kept('scene', v.number(), 0);
/** The scenes that were left, as they were then. An older entry's address may lack their last edits. */
const left = new Map<number, LinkState>();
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

/** Writes the state into the address and keeps it for a reload. Says whether it fits into a link. */
export function updateAddress(): boolean {
  const link = toLink(state.value, map.value);
  // A link to an earlier state would be worse than none.
  history.replaceState({ view: view.value, scene: scene.value }, '', location.pathname + (link ?? location.search));
  keepRace(state.value, map.value, link);
  return link !== undefined;
}

/** Goes to another view, so that the browser's Back button returns to this one. */
export function goTo(next: typeof view.value): void {
  if (next === view.value) return;
  history.pushState({ view: next, scene: scene.value }, '', location.href);
  view.value = next;
  playing.value = false;
  message.value = undefined;
}

function adopt(linked: LinkState, put: (scenario: Scenario) => void): void {
  batch(() => {
    put(linked.scenario);
    view.value = linked.view;
    frame.value = linked.frame;
    camera.value = linked.camera;
  });
}

/** Follows the entry that the browser has come to. A damaged link throws, and changes nothing. */
function followEntry(put: (scenario: Scenario) => void): void {
  const entry: unknown = history.state;
  const named = VIEWS.find((name) => location.hash === `#${name}`);
  const own = v.is(OwnEntry, entry) ? entry : undefined;
  const isOtherScene = own ? own.scene !== scene.value : !named && location.hash.length > 1;
  if (isOtherScene) {
    const lacksLink = own && !location.hash.startsWith('#v');
    const next = (own && left.get(own.scene)) ?? (lacksLink ? undefined : fromLink(location.hash));
    left.set(scene.value, state.value);
    if (next) adopt(next, put);
    scene.value = own?.scene ?? Math.random();
  }
  view.value = own?.view ?? named ?? view.value;
}

async function restore(): Promise<boolean> {
  const entry: unknown = history.state;
  const isOwn = v.is(OwnEntry, entry);
  const isReload = isOwn && entry.scene === scene.value;
  // A link replaces what was kept, unless it proves to be damaged.
  const race =
    isReload || location.hash !== '' ? await keptRace().catch(isReload ? report : () => undefined) : undefined;
  if (race) adopt(race, startWith);
  else if (isReload && location.hash.startsWith('#v')) adopt(fromLink(location.hash), startWith);
  else if (location.search === '?map' && location.hash === '') {
    // Until something changes, the server is the only source of this race. A reload must not bring back an earlier one.
    forgetRace();
    const served = await fetchServedMap();
    startWith(onMap(forRealMap(scenario.value), served));
    const { notes } = served;
    if (notes.length > 0) message.value = { kind: 'note', text: notes.join(' ') };
  }
  if (!race && !isOwn) scene.value = Math.random();
  followEntry(startWith);
  return race?.scenario === scenario.value;
}

/**
 * Restores the state from the address or the tab's storage, and keeps both up to date.
 * Returns whether the race came from storage.
 */
export async function startAddressing(): Promise<boolean> {
  const plugIn = firstPlugIn();
  if (plugIn !== undefined) amend({ entrants: [entrant('theta'), entrant(plugIn)] });
  const isKept = await restore().catch(report);
  history.replaceState({ view: view.value, scene: scene.value }, '');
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
  return isKept === true;
}
