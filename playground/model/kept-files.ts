// Keeps a project's files for a reload, so that its other levels can still be chosen.
import { get, set } from 'idb-keyval';
import * as v from 'valibot';
import { kept } from './kept.ts';
import { mayBeRead, type Opening, type Placed } from './pile.ts';

const MOST_BYTES = 2 ** 28;
/** All tabs share one slot, so that it cannot fill the disk. The token says whose files are in it. */
const SLOT = 'anyangle.files';
const settings = kept('opening', v.nullable(v.looseObject({ token: v.number() })), null);
let last: { files: Placed[]; token: number } | undefined;

export function keepFiles(opening: Opening | undefined): void {
  if (!opening) {
    settings.value = null;
    return;
  }
  const { files, ...rest } = opening;
  if (last?.files !== files) {
    last = { files, token: Math.random() };
    const slot = { ...last, files: files.filter(mayBeRead) };
    // If they cannot be kept, a reload still shows the map.
    if (slot.files.reduce((sum, { file }) => sum + file.size, 0) <= MOST_BYTES)
      Promise.resolve(slot)
        .then((value) => set(SLOT, value))
        .catch(() => undefined);
  }
  settings.value = { ...rest, token: last.token };
}

export async function keptFiles(): Promise<Opening | undefined> {
  if (!settings.value) return undefined;
  const { token, ...rest } = settings.value;
  const stored = await Promise.resolve(SLOT)
    .then(get<typeof last>)
    .catch(() => undefined);
  if (stored?.token !== token) return undefined;
  last = stored;
  return { ...(rest as unknown as Opening), files: stored.files };
}
