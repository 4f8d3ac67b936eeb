// A project is the files that the user has open, and what they have done with each of its levels.
//
// - A dropped file that the project has, or has asked for, replaces or completes it.
// - Any other map begins a new project.
// - Choices and a drawing belong to one level of one project.
import type { MapChoices, MapOptions } from 'anyangle/formats';
import type { Drawing } from './drawing.ts';
import { endsWithPath, isImage, mapsAmong, nameOf, type Placed } from './pile.ts';

/** What the user has done with a level. */
export interface Work {
  options: MapOptions;
  drawing?: Drawing | undefined;
}

/** It is never changed in place, so that Undo can go back to it. */
export interface Project {
  /** It stays the same when files are replaced or added. */
  id: number;
  files: Placed[];
  /** The paths of the files that may be maps. */
  maps: string[];
  /** The path of the map that is read. */
  path: string | undefined;
  /** How that map is read. */
  options: MapOptions;
  /** The values that its reader offers for each option. */
  choices: MapChoices;
  /** The paths of the files that the map was read from. */
  used: string[];
  /** The paths that the map has asked for in vain. */
  missing: string[];
  /**
   * The work on each level that the user has left, keyed by `levelOf`.
   * Null marks a level whose file has been replaced by what may be another map.
   */
  works: Partial<Record<string, Work | null>>;
}

/** A level is a map file, or one level of an LDtk file. */
export function levelOf({ path, options, choices }: Pick<Project, 'path' | 'options' | 'choices'>): string {
  return JSON.stringify([path, options.level ?? choices.level?.at(0)]);
}

export async function newProject(files: Placed[]): Promise<Project> {
  const maps = await mapsAmong(files);
  return {
    id: Math.random(),
    files,
    maps,
    path: maps.at(0),
    options: {},
    choices: {},
    used: [],
    missing: [],
    works: {},
  };
}

/** A dropped file, under the path that it takes in a project. */
interface Fit {
  placed: Placed;
  /** The file that it replaces. */
  old: Placed | undefined;
  /** It has the old file's name, but may be another map. */
  isOnlyNamesake: boolean;
}

const isRosMap = (path = ''): boolean => /\.ya?ml$/i.test(path);

/**
 * Could a file with a known name belong to another map?
 * Nearly every ROS map is called maps/map.yaml, so not even its folder says which it is.
 * An LDtk file is a whole game, whose levels have names of their own.
 * Any other is known by its folder, and a loose one has none.
 */
function mayBeStranger({ path }: Placed, project: Project): boolean {
  return isRosMap(project.path) || !(path.includes('/') || /\.ldtk$/i.test(path));
}

/** Is a dropped file at a path that the project has asked for in vain? Returns that path. */
export function askedFor({ missing }: Project, { path: given }: Placed): string | undefined {
  return missing.findLast((path) => endsWithPath(path, given) || endsWithPath(given, path));
}

function fitInto(project: Project, given: Placed): Fit | undefined {
  const { files, used } = project;
  const isLoose = !given.path.includes('/');
  const namesakes = files.filter(({ path }) => (isLoose ? nameOf(path) === given.path : path === given.path));
  const asked = askedFor(project, given);
  if (asked !== undefined) {
    const path = isLoose ? asked : given.path;
    return { placed: { ...given, path }, old: files.find((file) => file.path === path), isOnlyNamesake: false };
  }
  const inUse = namesakes.filter(({ path }) => used.includes(path));
  const [old, another] = (inUse.length > 0 ? inUse : namesakes) as (Placed | undefined)[];
  return old && !another
    ? { placed: { ...given, path: old.path }, old, isOnlyNamesake: mayBeStranger(given, project) }
    : undefined;
}

export interface Merged {
  project: Project;
  note: string;
}

/** The project with some more files, or nothing if they are not its own. */
export async function withFiles(project: Project, given: Placed[]): Promise<Merged | undefined> {
  const fits = given.map((file) => fitInto(project, file));
  const givenMaps = await mapsAmong(given, 'linking');
  // A folder that comes again may have gained a level. A loose map that is new is another project, whatever comes with it.
  const isOwnMap = (path: string): boolean => fits[given.findIndex((file) => file.path === path)] !== undefined;
  const areOwn = givenMaps.length > 0 ? givenMaps.some(isOwnMap) : fits.some(Boolean);
  if (!areOwn) return undefined;

  const placed = given.map((file, index) => fits[index]?.placed ?? file);
  const files = [...project.files.filter(({ path }) => !placed.some((file) => file.path === path)), ...placed];
  const found = await mapsAmong(files);
  const maps = project.path === undefined || found.includes(project.path) ? found : [...found, project.path];
  // The map that is dropped is the one that is shown, unless the open one is among them.
  const dropped = placed.map(({ path }) => path).filter((path) => maps.includes(path));
  const path = dropped.length > 0 && !dropped.includes(project.path ?? '') ? dropped[0] : (project.path ?? maps.at(0));
  let merged = atLevel({ ...project, files, maps }, path);

  const changed = [];
  for (const fit of fits) if (fit?.old && !(await haveSameBytes(fit.old.file, fit.placed.file))) changed.push(fit);
  const isGround = ({ placed: { path: own } }: Fit): boolean => own === path || (isImage(own) && isRosMap(path));
  if (changed.some((fit) => fit.isOnlyNamesake && isGround(fit))) {
    const levels = [
      ...Object.keys(merged.works).filter((level) => (JSON.parse(level) as string[])[0] === path),
      levelOf(merged),
    ];
    const forgotten = Object.fromEntries(levels.map((level) => [level, null]));
    // A Tiled map's options name its layers, and are dropped later if the new file lacks those.
    // Nothing in a ROS map says whether it is a costmap, so its options are dropped here.
    const options = isRosMap(path) ? {} : merged.options;
    merged = { ...merged, options, works: { ...merged.works, ...forgotten } };
  }
  return {
    project: merged,
    note: noteOn(
      changed.map((fit) => fit.placed.path),
      fits.flatMap((fit) => (fit && !fit.old ? fit.placed.path : [])),
    ),
  };
}

function noteOn(replaced: string[], added: string[]): string {
  const list = (paths: string[]): string =>
    paths.length > 3 ? `${paths.length} files` : new Intl.ListFormat('en').format(paths.map(nameOf));
  const sentences = [];
  if (replaced.length > 0) sentences.push(`The open project has a new version of ${list(replaced)}.`);
  if (added.length > 0) sentences.push(`The open project now has ${list(added)} too.`);
  return sentences.join(' ');
}

/** A file that has changed on the disk cannot be read any more, and so differs. */
async function haveSameBytes(one: File, other: File): Promise<boolean> {
  if (one.size !== other.size) return false;
  const [old, now] = await Promise.all([one, other].map((file) => file.arrayBuffer().catch(() => undefined)));
  const bytes = new Uint8Array(now ?? new ArrayBuffer(0));
  return old !== undefined && new Uint8Array(old).every((byte, index) => byte === bytes[index]);
}

/**
 * The project at another level. A level that was open before gets its own options back.
 * Any other takes the options of the level being left, if the two have the same format.
 */
export function atLevel(project: Project, path: string | undefined, level?: MapOptions['level']): Project {
  if (path === project.path && level === undefined) return project;
  const endingOf = (name = ''): string => name.slice(name.lastIndexOf('.')).toLowerCase();
  const isSameFile = path === project.path;
  const inherited = endingOf(path) === endingOf(project.path) ? { ...project.options, level } : {};
  const left = Object.entries(project.works).findLast(([key]) => {
    const [ownPath, ownLevel] = JSON.parse(key) as unknown[];
    return ownPath === path && (level === undefined || ownLevel === level);
  });
  const options = left?.[1]?.options ?? inherited;
  return {
    ...project,
    path,
    options: level === undefined ? options : { ...options, level },
    choices: isSameFile ? project.choices : {},
  };
}
