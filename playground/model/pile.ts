// The files that the user has handed over, judged together: which of them are maps, and which one a link means.

/** A file, and where it lies among the folders that came with it. */
export interface Placed {
  path: string;
  file: File;
}

const IMAGE = /\.(png|pgm|bmp|jpe?g|gif|webp|tiff?)$/i;
/** Maps that link to other files, or that could not be anything else. */
const PROJECT = /\.(ya?ml|tmx|tmj|ldtk|map|anyangle)(\.gz)?$/i;
const PART = /\.(tsx|tsj|tx|tj|tiled-project|tiled-session|world|scen)$/i;
const MOST_FILES = 10_000;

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
    } else if (!/^(\..*|node_modules)$/.test(entry.name)) {
      // A reader gives a folder's entries a batch at a time.
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      const next = (): Promise<FileSystemEntry[]> => new Promise(reader.readEntries.bind(reader));
      for (let batch = await next(); batch.length > 0; batch = await next()) entries.push(...batch);
    }
  }
  return placed;
}

export function placedFiles(files: FileList | null): Placed[] {
  return [...(files ?? [])].map((file) => ({ path: (file.webkitRelativePath || file.name).normalize(), file }));
}

async function kindOf({ path, file }: Placed): Promise<'project' | 'part' | 'plain' | 'image'> {
  if (IMAGE.test(path)) return 'image';
  if (PROJECT.test(path)) return 'project';
  if (PART.test(path)) return 'part';
  if (!/\.(json|xml)$/i.test(path)) return 'plain';
  const text = await file.text();
  if (/"(layers|defs|info|metadata|nodeSizeMeters)"\s*:|<map\b/.test(text)) return 'project';
  return /"(tilecount|tileset)"\s*:|<(tileset|template)\b/.test(text) ? 'part' : 'plain';
}

/** The paths of the files that may be the map. A picture or a text that comes with a map or a tileset belongs to that. */
export async function mapsAmong(files: Placed[]): Promise<string[]> {
  const kinds = await Promise.all(files.map(kindOf));
  const best = (['project', 'part', 'plain', 'image'] as const).find((kind) => kinds.includes(kind));
  return files.flatMap(({ path }, index) => (kinds[index] === best && best !== 'part' ? path : [])).sort();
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
    return new Uint8Array(await best.file.arrayBuffer());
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
