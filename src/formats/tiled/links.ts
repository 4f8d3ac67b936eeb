import { linkedPath, naming, readBytes, toText } from '../files.ts';
import { messageOf, type Read } from '../reading.ts';
import { MOST_NESTING } from './layers.ts';
import { parseJsonOrTmx } from './tmx.ts';

type Fields = Record<string, unknown>;

const records = (list: unknown): Fields[] =>
  Array.isArray(list) ? list.filter((item): item is Fields => typeof item === 'object' && item !== null) : [];

/** A tileset that only a template uses is numbered from here on, beyond the map's own, with this many ids to each. */
const FIRST_SPARE_ID = 2 ** 27;
const SPARE_IDS = 2 ** 16;

/**
 * Copies external tilesets and templates into the map. A file that cannot be read leaves a `problem`
 * behind, which becomes an error only if the walls depend on it.
 */
export async function embedLinks(map: object, name: string, read: Read): Promise<void> {
  const files = new Map<string, Promise<Fields>>();
  const load = (path: string): Promise<Fields> => {
    const file =
      files.get(path) ??
      readBytes(path, read).then((bytes) => naming(path, () => ({ ...(parseJsonOrTmx(toText(bytes)) as Fields) })));
    files.set(path, file);
    return file;
  };
  /** The owner's own fields and properties override those of the file. */
  const embed = async (owner: Fields, key: string, from: string, fieldsOf?: typeof templateObject): Promise<void> => {
    const link = owner[key];
    if (typeof link !== 'string') return;
    try {
      const path = linkedPath(from, link);
      const file = await load(path);
      const fields = (await fieldsOf?.(file, path)) ?? file;
      const lists = [fields.properties, owner.properties];
      Object.assign(owner, { ...fields, ...owner, [key]: undefined });
      if (lists.every(Array.isArray)) owner.properties = lists.flat();
    } catch (error) {
      owner.problem = messageOf(error);
    }
  };
  const firstIds = new Map<string, number>();
  /** A template numbers its tile by a tileset of its own, so the number is changed to the map's. */
  const templateObject = async (template: Fields, path: string): Promise<Fields> => {
    const object = { ...(template.object as Fields) };
    const { source, firstgid } = { ...(template.tileset as Fields | undefined) };
    if (typeof source !== 'string') return { ...object, gid: undefined };
    const tilesetPath = linkedPath(path, source);
    if (!firstIds.has(tilesetPath)) {
      const tileset = { source, firstgid: FIRST_SPARE_ID + firstIds.size * SPARE_IDS };
      firstIds.set(tilesetPath, tileset.firstgid);
      Object.assign(map, { tilesets: [...records((map as Fields).tilesets), tileset] });
      await embed(tileset, 'source', path);
    }
    return { ...object, gid: Number(object.gid) - Number(firstgid) + Number(firstIds.get(tilesetPath)) };
  };

  for (const tileset of records((map as Fields).tilesets)) {
    const { source } = tileset;
    await embed(tileset, 'source', name);
    if (typeof source === 'string' && !tileset.problem)
      firstIds.set(linkedPath(name, source), Number(tileset.firstgid));
  }
  let layers = records((map as Fields).layers);
  for (let depth = 0; depth <= MOST_NESTING; depth++, layers = layers.flatMap((layer) => records(layer.layers))) {
    for (const object of layers.flatMap((layer) => records(layer.objects)))
      await embed(object, 'template', name, templateObject);
  }
}
