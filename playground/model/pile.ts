// The files that the user has handed over, judged together: which of them are maps, and which one a link means.
import type { MapChoices, MapOptions } from 'anyangle/formats';

/** A file, and where it lies among the folders that came with it. */
export interface Placed {
  path: string;
  file: File;
}

/** Some files, and how a map is read from them. */
export interface Opening {
  files: Placed[];
  /** The paths of those that may be maps, and the one that is read. */
  maps: string[];
  path: string | undefined;
  options: MapOptions;
  choices: MapChoices;
  /** The names of the files that it links to and lacks. */
  missing: string[];
}

const IMAGE = /\.(png|pgm|bmp|jpe?g|gif|webp|tiff?)$/i;
const PART = /\.(tsx|tsj|tx|tj|ldtkl|tiled-project|tiled-session|world|scen)$/i;
const PLAIN = /\.(txt|csv|tsv|json|xml|gz)$/i;
/** Maps that link to other files, or that could not be anything else. Programs use some of these endings too, so those have signs that the text must bear. */
const PROJECTS: [ending: RegExp, ...signs: RegExp[]][] = [
  [/\.(tmx|tmj|ldtk|anyangle|(tmx|tmj|ldtk|map|ya?ml)\.gz)$/i],
  [/\.map$/i, /^\W*(type|height|width)\s+\w+\s*$/im],
  [/\.ya?ml$/i, /^\W*image\W*:/m, /^\W*resolution\W*:/m],
  [/\.json$/i, /"layers"\s*:/, /"tilewidth"\s*:/],
  [/\.json$/i, /"defs"\s*:/, /"levels"\s*:/],
  [/\.json$/i, /"resolution"\s*:/, /"data"\s*:/],
  [/\.json$/i, /"nodeSizeMeters"\s*:/],
  [/\.xml$/i, /<map\b/],
];
/** Folders that hold no work of the user's own. */
const FOREIGN = /(^|\/)(\.[^/]*|node_modules)\//;
const MOST_FILES = 10_000;

/** From the likeliest to be the map. A picture or a text that comes with a map or a tileset belongs to that. */
const KINDS = ['project', 'part', 'plain', 'image', 'other'] as const;
export type Kind = (typeof KINDS)[number];

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** Both the files and the folders of a drop. It must be called before the event's handler returns. */
export async function placedIn({ items, files }: DataTransfer): Promise<Placed[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  const placed = entries.length > 0 ? [] : placedFiles(files);
  for (const entry of entries) {
    if (entries.length > MOST_FILES)
      throw new Error(
        `These folders hold more than ${MOST_FILES.toLocaleString('en')} files. Drop only the maps and what they link to.`,
      );
    if (entry.isFile) {
      const file = await new Promise<File>((entry as FileSystemFileEntry).file.bind(entry as FileSystemFileEntry));
      placed.push({ path: entry.fullPath.slice(1).normalize(), file });
    } else if (!FOREIGN.test(`${entry.name}/`)) {
      // A reader gives a folder's entries a batch at a time.
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      const next = (): Promise<FileSystemEntry[]> => new Promise(reader.readEntries.bind(reader));
      for (let batch = await next(); batch.length > 0; batch = await next()) entries.push(...batch);
    }
  }
  return placed;
}

export function placedFiles(files: FileList | null): Placed[] {
  return [...(files ?? [])]
    .map((file) => ({ path: (file.webkitRelativePath || file.name).normalize(), file }))
    .filter(({ path }) => !FOREIGN.test(path.slice(path.indexOf('/') + 1)));
}

async function kindOf({ path, file }: Placed): Promise<Kind> {
  const named = PROJECTS.filter(([ending]) => ending.test(path));
  const text = named.some(({ length }) => length > 1) ? await file.text() : '';
  if (named.some(([, ...signs]) => signs.every((sign) => sign.test(text)))) return 'project';
  if (PART.test(path) || /"(tilecount|tileset)"\s*:|<(tileset|template)\b/.test(text)) return 'part';
  return IMAGE.test(path) ? 'image' : PLAIN.test(path) ? 'plain' : 'other';
}

/** The paths of the files that may be the map, and what kind they are. */
export async function mapsAmong(files: Placed[]): Promise<{ maps: string[]; kind: Kind | undefined }> {
  const kinds = await Promise.all(files.map(kindOf));
  const kind = KINDS.find((each) => kinds.includes(each));
  const isMap = (path: string): boolean => kind !== 'part' || path.endsWith('.ldtkl');
  return { maps: files.flatMap(({ path }, index) => (kinds[index] === kind && isMap(path) ? path : [])).sort(), kind };
}

/** Leaves out a project's code, sound and the like. */
export function mayBeRead({ path }: Placed): boolean {
  return [IMAGE, PART, PLAIN, ...PROJECTS.map(([ending]) => ending)].some((ending) => ending.test(path));
}

/** Finds the files that one map asks for. Files that were chosen without their folders can be told only by their names. */
export class Finder {
  /** The names that were asked for in vain. */
  readonly missing = new Set<string>();
  private readonly files: Placed[];
  /** The path that each file has stood in for. */
  private readonly roles = new Map<Placed, string>();

  constructor(files: Placed[]) {
    this.files = files;
  }

  async read(given: string): Promise<Uint8Array> {
    const wanted = tidied(given.normalize());
    const ending = (path: string): number => {
      const [own, other] = [path, wanted].map((each) => each.split('/').reverse());
      const differs = own.findIndex((part, index) => part !== other[index]);
      return path === wanted ? Infinity : differs < 0 ? own.length : differs;
    };
    const [best, second] = this.files
      .filter(({ path }) => ending(path) > 0)
      .sort((a, b) => ending(b.path) - ending(a.path) || 0) as (Placed | undefined)[];
    const isAmbiguous =
      best && ((second && ending(second.path) === ending(best.path)) || (this.roles.get(best) ?? wanted) !== wanted);
    if (!best || isAmbiguous) {
      this.missing.add(nameOf(wanted));
      throw new Error(
        isAmbiguous
          ? `several files are called ${nameOf(wanted)}, so drop the folders that they are in.`
          : 'drop it now, or the folder that it is in.',
      );
    }
    this.roles.set(best, wanted);
    const bytes = await best.file.arrayBuffer().catch((cause: unknown) => {
      throw new Error('it has changed or moved since it was opened, so drop it again.', { cause });
    });
    return new Uint8Array(bytes);
  }
}

function tidied(path: string): string {
  const parts: string[] = [];
  for (const part of path.split('/')) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '.') parts.push(part);
  }
  return parts.join('/');
}
