// Keeps the race for a reload. A link fits the tab's own storage; a map that is too detailed for one goes into IndexedDB.
import { get, set } from 'idb-keyval';
import * as v from 'valibot';
import { kept } from './kept.ts';
import { fromLink, fromStored, type LinkState, type StoredMap, storedSettings } from './link.ts';
import { message } from './store.ts';

const Session = v.nullable(v.union([v.string(), v.object({ settings: v.unknown(), token: v.number() })]));
const session = kept('race', Session, null);

/** All tabs share one slot, so that it cannot fill the disk. The token says whose map is in it. */
const SLOT = 'anyangle.map';
let last: { map: StoredMap; token: number } | undefined;

export function keepRace(state: LinkState, map: StoredMap, link: string | undefined): void {
  if (link === undefined && last?.map !== map) {
    const say = (kind: 'note' | 'error', text: string): void => {
      if (kind === 'error' || isFirst) message.value = { kind, text: `This map is too detailed for a link${text}` };
    };
    const isFirst = typeof session.value === 'string' || session.value === null;
    last = { map, token: Math.random() };
    Promise.resolve(last)
      .then((value) => set(SLOT, value))
      .then(
        () => {
          say('note', `, so only this tab keeps it. Export it to keep it for good. ${message.value?.text ?? ''}`);
        },
        () => {
          say('error', ', and this browser does not let it be kept. Export it before you reload.');
        },
      );
  }
  session.value = link ?? { settings: storedSettings(state), token: last?.token ?? 0 };
}

export function forgetRace(): void {
  session.value = null;
}

/** Nothing if this tab has had no race. */
export async function keptRace(): Promise<LinkState | undefined> {
  const { value } = session;
  if (value === null) return undefined;
  if (typeof value === 'string') return fromLink(value);
  const stored = await get<typeof last>(SLOT);
  if (stored?.token !== value.token)
    throw new Error('The map was too detailed for a link, and has not been kept. Open its file again.');
  return fromStored({ ...(value.settings as object), map: stored.map });
}
