// Keeps a project's files for a reload, so that its other levels can still be chosen.
import { get, update } from 'idb-keyval';
import * as v from 'valibot';
import { kept } from './kept.ts';
import { mayBeRead, type Placed } from './pile.ts';
import type { Project } from './project.ts';

/** The token says whose files these are. */
interface Stored {
  files: Placed[];
  token: number;
}

/** All tabs share one slot for a few projects, so that they cannot fill the disk. */
const SLOT = 'anyangle.files';
const MOST_PROJECTS = 4;
const MOST_BYTES = 2 ** 27;
const settings = kept('project', v.nullable(v.looseObject({ token: v.number() })), null);
let last: Stored | undefined;

export function keepFiles(project: Project | undefined): void {
  const { files, ...rest } = project ?? {};
  if (files && last?.files !== files) {
    last = { files, token: Math.random() };
    // If they cannot be kept, a reload still shows the map.
    store(last).catch(() => undefined);
  }
  settings.value = files && last ? { ...rest, token: last.token } : null;
}

/** A file only points to the disk, where it may change, so its bytes are copied. */
async function store({ files: all, token }: Stored): Promise<void> {
  const wanted = all.filter(mayBeRead);
  if (wanted.reduce((sum, { file }) => sum + file.size, 0) > MOST_BYTES) return;
  const files: Placed[] = [];
  for (const { path, file } of wanted) files.push({ path, file: new File([await file.arrayBuffer()], file.name) });
  await update<Stored[]>(SLOT, (others = []) => [{ files, token }, ...others].slice(0, MOST_PROJECTS));
}

export async function keptFiles(): Promise<Project | undefined> {
  if (!settings.value) return undefined;
  const { token, ...rest } = settings.value;
  const projects = await Promise.resolve(SLOT)
    .then(get<Stored[]>)
    .catch(() => undefined);
  last = projects?.find((stored) => stored.token === token);
  return last && { ...(rest as unknown as Project), files: last.files };
}
