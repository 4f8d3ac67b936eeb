// Opens the user's files, and puts a level of them into the race.
import { computed, effect, signal } from '@preact/signals';
import type { Grid } from 'anyangle';
import type { MapOptions, MapReading } from 'anyangle/formats';
import { goTo } from './address.ts';
import { drawnOn, withDrawing } from './drawing.ts';
import { keepFiles, keptFiles } from './kept-files.ts';
import { forRealMap, onMap, reread } from './maps.ts';
import { mapsAmong, nameOf, type Placed } from './pile.ts';
import { askedFor, atLevel, levelOf, newProject, type Project, withFiles } from './project.ts';
import { inPageWords } from './questions.ts';
import { readLevel } from './reading.ts';
import { unitOf } from './scenario.ts';
import { message, replace, scenario } from './store.ts';
import { messageOf } from './words.ts';

/** The project whose level the panes show. */
export const shown = signal<Project | undefined>(undefined);
/** A project whose level cannot be shown until it gets a file or a choice. Meanwhile the panes keep what they have. */
export const waiting = signal<Project | undefined>(undefined);
/** Where each map came from, and its cells before anything was drawn on them. Undo brings back the map with these. */
const sources = new WeakMap<Grid, { project: Project; asRead: Grid | undefined }>();
/** The project that was last asked to be read. If several are being read at once, only this one counts. */
let latest: Project | undefined;

/** After a reload, `isKept` says whether the race is still on the map whose files were kept. */
export async function startOpening(isKept: boolean): Promise<void> {
  const kept = isKept ? await keptFiles() : undefined;
  if (kept) sources.set(scenario.value.grid, { project: kept, asRead: (await readLevel(kept)).reading?.grid });
  computed(() => scenario.value.grid).subscribe((grid) => {
    shown.value = sources.get(grid)?.project;
    waiting.value = undefined;
  });
  effect(() => {
    keepFiles(shown.value);
  });
}

export async function openFiles(given: Placed[]): Promise<void> {
  if (given.length === 0) return;
  goTo('race');
  // The message and the choices are at the top.
  scrollTo(0, 0);
  // If a project waits for a file and this drop brings it, that project goes on.
  // Any other drop starts from the one shown.
  const pending = waiting.value;
  const goesOn = pending && (pending.id !== shown.value?.id || given.some((file) => askedFor(pending, file)));
  for (const project of [goesOn ? pending : undefined, shown.value]) {
    const merged = project && (await withFiles(project, given));
    if (merged) return read(merged.project, merged.note);
  }
  // An image or a tileset may come before the map that links to it.
  const last = waiting.value ?? shown.value;
  const parts = last && (await mapsAmong(last.files, 'linking')).length === 0 ? last.files : [];
  const project = await newProject(given);
  const isOwn = ({ path }: Placed): boolean => given.some((file) => nameOf(file.path) === nameOf(path));
  const mayLink = (await mapsAmong(given, 'linking')).length > 0;
  return read({ ...project, files: [...(mayLink ? parts.filter((part) => !isOwn(part)) : []), ...given] });
}

/** The project that the reader's choices are about. */
export const asked = computed(() =>
  waiting.value?.missing.length === 0 && waiting.value.path !== undefined ? waiting.value : shown.value,
);

export function chooseLevel(path: string | undefined, level?: string): void {
  if (asked.value) void read(atLevel(asked.value, path, level));
}

export function chooseOptions(options: MapOptions): void {
  if (asked.value) void read({ ...asked.value, options });
}

export function giveUpWaiting(): void {
  waiting.value = message.value = undefined;
}

async function read(wanted: Project, note = ''): Promise<void> {
  latest = wanted;
  // A choice shows at once, though its reading takes a moment.
  const before = waiting.value;
  const isDrop = wanted.files !== asked.value?.files;
  if (!isDrop) waiting.value = { ...wanted, missing: [] };
  const { project, reading, error } = await readLevel(wanted);
  if (latest !== wanted) return;
  try {
    if (!reading) throw error;
    show(project, reading, note);
  } catch (cause) {
    const text = inPageWords(messageOf(cause));
    const asksForChoice = / Pick (one|them|the walls) |name it with/.test(text);
    // The project waits only if a file or a choice could mend the error.
    // Otherwise it is forgotten, and changes nothing.
    const needsFile = project.missing.length > 0 || project.path === undefined;
    const hasOtherChoices = Object.keys(project.choices).length > 0 || project.maps.length > 1;
    const isBadReplacement = isDrop && project.id === shown.value?.id;
    const mayBeMended = needsFile || asksForChoice || (hasOtherChoices && !isBadReplacement);
    waiting.value = mayBeMended ? project : before;
    message.value = { kind: asksForChoice ? 'note' : 'error', text };
  }
}

/**
 * Puts a level into the race. How much of the race is kept depends on what has changed:
 * - Another project starts a new race.
 * - Another level of the same project keeps the settings.
 * - Another reading of the same level keeps the start and the goal too.
 */
function show(given: Project, reading: MapReading, note: string): void {
  const now = scenario.value;
  const { project: old, asRead } = sources.get(now.grid) ?? {};
  const level = levelOf(given);
  const isSameProject = old?.id === given.id;
  const isReplaced = given.works[level] === null;
  const lastDrawing = asRead && drawnOn(now, asRead);
  const left =
    isSameProject && given.works[levelOf(old)] !== null
      ? { [levelOf(old)]: { options: old.options, drawing: lastDrawing } }
      : {};
  const { [level]: work, ...works } = { ...given.works, ...left };
  const source = { project: { ...given, works }, asRead: reading.grid.clone() };

  const opened = { ...reading, name: nameOf(given.path ?? '') };
  const redraw = (fresh: typeof now): typeof now => withDrawing(fresh, work?.drawing);
  const isSameLevel = isSameProject && !isReplaced && levelOf(old) === level;
  // A radius in pixels means nothing on a map in metres.
  const { radius, margin, query } = now;
  const agent = isSameProject && unitOf(now.grid) === unitOf(reading.grid) ? { radius, margin, query } : undefined;
  const race = isSameLevel
    ? reread(now, opened, redraw)
    : onMap(isSameProject ? now : forRealMap(now), { ...opened, agent }, redraw);
  sources.set(race.grid, source);
  replace(race);

  const isDrawingLeft = lastDrawing && (!isSameProject || (isReplaced && levelOf(old) === level));
  const notes = [
    note,
    note && isReplaced && given.used.length > 1
      ? `It is read from ${new Intl.ListFormat('en').format(given.used.map(nameOf))}. If any of those belongs to another map, drop the right one.`
      : '',
    work?.drawing ? 'What you drew is kept.' : '',
    isDrawingLeft ? 'Undo brings back the last map, with what you drew on it.' : '',
    ...reading.notes,
  ].filter(Boolean);
  if (notes.length > 0) message.value = { kind: 'note', text: inPageWords(notes.join(' ')) };
}
