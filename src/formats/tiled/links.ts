// Follows a Tiled map's links to tilesets, templates and its project, so that the rest of the reader needs no files.
import { linkedPaths, naming, parseJson, readBytes, readLinked, toText } from '../files.ts';
import { messageOf, type Read } from '../reading.ts';
import { MOST_NESTING } from './layers.ts';
import { parseJsonOrTmx } from './tmx.ts';

type Fields = Record<string, unknown>;

const records = (list: unknown): Fields[] =>
  Array.isArray(list) ? list.filter((item): item is Fields => typeof item === 'object' && item !== null) : [];

/** A tileset that only a template uses has no ids in the map. It gets some from here on, beyond the map's own. */
const FIRST_SPARE_ID = 2 ** 27;
/** Each such tileset gets this many ids. */
const SPARE_IDS = 2 ** 16;

/** The fields that say which kind of shape an object is. */
const SHAPE_KINDS = ['ellipse', 'capsule', 'point', 'polygon', 'polyline', 'text'];

interface Document {
  path: string;
  fields: Fields;
}

/**
 * Copies external tilesets and templates into the map. A file that cannot be read leaves a `problem`
 * behind, which becomes an error only if the walls may depend on it.
 */
export async function embedLinks(map: Fields, name: string, read: Read): Promise<void> {
  const documents = new Map<string, Promise<Document>>();
  const keyOf = (from: string, link: string): string => linkedPaths(from, link).at(-1) ?? link;
  const load = (from: string, link: string): Promise<Document> => {
    const document =
      documents.get(keyOf(from, link)) ??
      readLinked(from, link, read).then(({ path, bytes }) =>
        naming(path, () => ({ path, fields: { ...(parseJsonOrTmx(toText(bytes)) as Fields) } })),
      );
    documents.set(keyOf(from, link), document);
    return document;
  };
  /** Follows the link in `owner[key]`, if there is one. */
  const follow = async (
    owner: Fields,
    key: string,
    from: string,
    use: (linked: Document) => Promise<void>,
  ): Promise<void> => {
    const link = owner[key];
    if (typeof link !== 'string') return;
    try {
      await use(await load(from, link));
      owner[key] = undefined;
    } catch (error) {
      owner.problem = messageOf(error);
    }
  };

  /** The first id of each tileset file in the map's numbering. */
  const firstIds = new Map<string, number>();
  const embedTileset = async (tileset: Fields, from: string): Promise<void> => {
    let path = from;
    if (typeof tileset.source === 'string') firstIds.set(keyOf(from, tileset.source), Number(tileset.firstgid));
    await follow(tileset, 'source', from, (linked) => {
      path = linked.path;
      inherit(tileset, linked.fields);
      return Promise.resolve();
    });
    for (const { objectgroup } of records(Object.values(tileset.tiles ?? {}))) {
      for (const shape of records((objectgroup as Fields | undefined)?.objects)) await embedTemplate(shape, path);
    }
  };
  /** A template numbers its tile by a tileset of its own, so the number is changed to the map's. */
  const embedTemplate = (object: Fields, from: string): Promise<void> =>
    follow(object, 'template', from, async ({ path, fields }) => {
      const template = { ...(fields.object as Fields) };
      const { source, firstgid } = { ...(fields.tileset as Fields | undefined) };
      if (typeof source === 'string' && !firstIds.has(keyOf(path, source))) {
        const tileset = { source, firstgid: FIRST_SPARE_ID + firstIds.size * SPARE_IDS };
        map.tilesets = [...records(map.tilesets), tileset];
        await embedTileset(tileset, path);
      }
      template.gid =
        typeof source === 'string'
          ? Number(template.gid) - Number(firstgid) + Number(firstIds.get(keyOf(path, source)))
          : undefined;
      if (SHAPE_KINDS.some((kind) => object[kind])) for (const kind of SHAPE_KINDS) template[kind] = undefined;
      inherit(object, template);
    });

  for (const tileset of records(map.tilesets)) await embedTileset(tileset, name);
  let layers = records(map.layers);
  for (let depth = 0; depth <= MOST_NESTING; depth++, layers = layers.flatMap((layer) => records(layer.layers))) {
    for (const object of layers.flatMap((layer) => records(layer.objects))) await embedTemplate(object, name);
  }
}

/** The owner's own fields and properties override those that it inherits. */
function inherit(owner: Fields, inherited: Fields): void {
  const asList = (properties: unknown): unknown[] =>
    Array.isArray(properties)
      ? properties
      : Object.entries(properties ?? {}).map(([name, value]: [string, unknown]) => ({ name, value }));
  const properties = [...asList(inherited.properties), ...asList(owner.properties)];
  Object.assign(owner, { ...inherited, ...owner, properties });
}

/** A project is looked for at its path as given, and then from the map's folder. */
export async function readProject(map: string, path: string, read: Read): Promise<object> {
  const bytes = await readBytes(path, read).catch(async (error: unknown) => {
    const beside = await readLinked(map, path, read).catch(() => Promise.reject(error));
    return beside.bytes;
  });
  return naming(path, () => ({ ...(parseJson(toText(bytes)) as object) }));
}
