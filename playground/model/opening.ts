// Opens the user's files as a map, and again with the options that they choose.
import { signal } from '@preact/signals';
import type { MapChoices, MapOptions } from 'anyangle/formats';
import { goTo, report, showMap } from './address.ts';
import { factsOf } from './compatibility.ts';
import { reread } from './maps.ts';
import { Finder, mapsAmong, nameOf, type Placed } from './pile.ts';
import { scenario } from './store.ts';

export interface Opening {
  files: Placed[];
  /** The paths of those that may be maps, and the one that is read. */
  maps: string[];
  path: string | undefined;
  options: MapOptions;
  choices: MapChoices;
  /** The names of the files that it links to and lacks. */
  missing: string[];
  /** Whether the race has been on this map, so that its settings are the user's own. */
  wasShown: boolean;
}

export const opening = signal<Opening | undefined>(undefined);

/** Files that the last ones were waiting for complete them. Any others replace them. */
export async function openFiles(given: Placed[]): Promise<void> {
  if (given.length === 0) return;
  goTo('race');
  // The message and the choices are at the top.
  scrollTo(0, 0);
  const old = opening.value;
  const ownMaps = await mapsAmong(given);
  const completes = old !== undefined && given.some(({ path }) => old.missing.includes(nameOf(path)));
  const keeps = old !== undefined && (completes || old.path === undefined);
  const files = keeps
    ? [...old.files.filter(({ path }) => !given.some((file) => file.path === path)), ...given]
    : given;
  const isSameMap = completes && !ownMaps.some((path) => nameOf(path) === nameOf(old.path ?? ''));
  await read(
    isSameMap
      ? { ...old, files }
      : { files, maps: ownMaps, path: ownMaps.at(0), options: {}, choices: {}, missing: [], wasShown: false },
  );
}

export function chooseMap(path: string): void {
  if (opening.value) void read({ ...opening.value, path, options: {}, choices: {}, wasShown: false });
}

export function chooseOptions(options: MapOptions): void {
  if (opening.value) void read({ ...opening.value, options });
}

async function read(next: Opening): Promise<void> {
  opening.value = next;
  const { files, path, options } = next;
  const finder = new Finder(files);
  const { readMap, choicesOf } = await import('anyangle/formats');
  let outcome: unknown;
  let { wasShown } = next;
  try {
    if (path === undefined)
      throw new Error('There is no map here, only a tileset or another part of one. Drop the map that uses it.');
    const reading = await readMap(path, finder.read.bind(finder), options);
    outcome = reading;
    if (opening.value !== next) return;
    const name = nameOf(path);
    if (factsOf(reading.grid).free === 0)
      throw new Error(`Read as a map, ${name} has no free cell. ${reading.notes.join(' ')}`);
    const opened = { ...reading, name };
    showMap(opened, wasShown && scenario.value.title === name ? reread(scenario.value, opened) : undefined);
    wasShown = true;
  } catch (error) {
    outcome ??= error;
    if (opening.value !== next) return;
    report(error);
  }
  const projects = files.flatMap((file) => (file.path.endsWith('.tiled-project') ? file.path : []));
  const offered = choicesOf(outcome);
  const choices = Object.keys(offered).length > 0 ? offered : next.choices;
  opening.value = {
    ...next,
    choices: choices.tiles ? { ...choices, project: projects } : choices,
    missing: [...finder.missing],
    wasShown,
  };
}
