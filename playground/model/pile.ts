// The files that the user has handed over, judged together: which of them are maps, and which one a link means.

/** A file, and where it lies among the folders that came with it. */
export interface Placed {
  path: string;
  file: File;
}

const IMAGE = /\.(png|pgm|bmp|jpe?g|gif|webp|tiff?)$/i;
const PART = /\.(tsj|tx|tj|ldtkl|tiled-project|tiled-session|world|scen)$/i;
const PLAIN = /\.(txt|csv|tsv|json|xml|gz)$/i;
/**
 * How to know a map that links to other files, or a file that could be nothing but a map.
 * Other programs use some of these endings too. Those come with signs, all of which the file's text must match.
 */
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
/** A tileset may have the ending of a React component. */
const MAY_BE_TILESET = /\.tsx$/i;
/** Folders that hold no work of the user's own. */
const FOREIGN = /(^|\/)(\.[^/]*|node_modules)\//;
const MOST_FILES = 10_000;

/**
 * The kinds of file, from the likeliest to be the map.
 * A picture or a text that comes with a map or a tileset belongs to that.
 */
const KINDS = ['project', 'part', 'plain', 'image', 'other'] as const;
type Kind = (typeof KINDS)[number];

export const isImage = (path: string): boolean => IMAGE.test(path);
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
  // A file that has changed on the disk cannot be read. It goes by its name, and says what is wrong once it is chosen.
  const text =
    named.some(({ length }) => length > 1) || MAY_BE_TILESET.test(path) ? await file.text().catch(() => undefined) : '';
  if (text === undefined) return named.length > 0 ? 'project' : 'part';
  if (named.some(([, ...signs]) => signs.every((sign) => sign.test(text)))) return 'project';
  if (PART.test(path) || /"(tilecount|tileset)"\s*:|<(tileset|template)\b/.test(text)) return 'part';
  if (IMAGE.test(path)) return 'image';
  return PLAIN.test(path) ? 'plain' : 'other';
}

/** A README or a package.json has the ending of a plain map, but cannot be read as one. */
async function isReadable({ path, file }: Placed): Promise<boolean> {
  const { readMap } = await import('anyangle/formats');
  const read = async (): Promise<Uint8Array> => new Uint8Array(await file.arrayBuffer());
  return readMap(path, read).then(Boolean, () => false);
}

/**
 * The paths of the files that may be maps, sorted so that level 2 comes before level 10.
 * `'linking'` asks only for maps that may link to other files.
 */
export async function mapsAmong(files: Placed[], only?: 'linking'): Promise<string[]> {
  const kinds = await Promise.all(files.map(kindOf));
  const mustTellPlainApart = !only && files.length > 1 && !kinds.includes('project');
  if (mustTellPlainApart) {
    for (const [index, file] of files.entries())
      if (kinds[index] === 'plain' && !(await isReadable(file))) kinds[index] = 'other';
  }
  const kind = only ? 'project' : KINDS.find((each) => kinds.includes(each));
  const isMap = (path: string): boolean => kind !== 'part' || path.endsWith('.ldtkl');
  const maps = files.flatMap(({ path }, index) => (kinds[index] === kind && isMap(path) ? path : []));
  return maps.sort(new Intl.Collator('en', { numeric: true }).compare);
}

/** Does a path end with the folders and the name of a shorter one? Any `../` at the start of `ending` is ignored. */
export function endsWithPath(path: string, ending: string): boolean {
  return `/${path}`.endsWith(`/${ending.replace(/^(\.\.\/)+/, '')}`);
}

/** Leaves out a project's code, sound and the like. */
export function mayBeRead({ path }: Placed): boolean {
  return [IMAGE, PART, PLAIN, MAY_BE_TILESET, ...PROJECTS.map(([ending]) => ending)].some((ending) =>
    ending.test(path),
  );
}

/**
 * Finds the files that one map asks for. A file may have come without some of its folders, or the map without some of its own.
 * But where both have a folder, it must be the same: one floor's map.pgm is not another's.
 */
export class Finder {
  /** The paths that were asked for in vain. */
  readonly missing = new Set<string>();
  private readonly files: Placed[];
  /** The path that each file has stood in for. */
  private readonly roles = new Map<Placed, string>();

  constructor(files: Placed[]) {
    this.files = files;
  }

  get used(): string[] {
    return [...this.roles.keys()].map(({ path }) => path);
  }

  async read(given: string): Promise<Uint8Array> {
    const wanted = tidied(given.normalize());
    const fitOf = ({ path }: Placed): number => (path === wanted ? Infinity : Math.min(path.length, wanted.length));
    const [best, second] = this.files
      .filter(({ path }) => endsWithPath(wanted, path) || endsWithPath(path, wanted))
      .sort((a, b) => fitOf(b) - fitOf(a) || 0) as (Placed | undefined)[];
    const refuse = (advice: string): never => {
      this.missing.add(wanted);
      throw new Error(advice);
    };
    if (!best) return refuse('drop it now, or the folder that it is in.');
    const isTied = second !== undefined && fitOf(second) === fitOf(best);
    const standsForAnother = (this.roles.get(best) ?? wanted) !== wanted;
    if (isTied || standsForAnother)
      refuse(`several files are called ${nameOf(wanted)}, so drop the folders that they are in.`);
    this.roles.set(best, wanted);
    return new Uint8Array(
      await best.file
        .arrayBuffer()
        .catch(() => refuse('it has changed or moved since it was opened, so drop it again.')),
    );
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
