import { linkedPath, naming, parseJson, readBytes, toText } from '../files.ts';
import { messageOf, type Read } from '../reading.ts';
import { MOST_NESTING } from './layers.ts';
import { tmxToJson } from './tmx.ts';

type Fields = Record<string, unknown>;

const records = (list: unknown): Fields[] =>
  Array.isArray(list) ? list.filter((item): item is Fields => typeof item === 'object' && item !== null) : [];

export function parseTiledText(text: string): unknown {
  return text.trimStart().startsWith('<') ? tmxToJson(text) : parseJson(text);
}

/**
 * Copies external tilesets and templates into the map. A file that cannot be read leaves a `problem`
 * behind, which becomes an error only if the walls depend on it.
 */
export async function embedLinks(map: object, name: string, read: Read): Promise<void> {
  const files = new Map<string, Promise<Fields>>();
  const load = (path: string): Promise<Fields> => {
    const file =
      files.get(path) ??
      readBytes(path, read).then((bytes) => naming(path, () => ({ ...(parseTiledText(toText(bytes)) as Fields) })));
    files.set(path, file);
    return file;
  };
  /** The owner's own fields override those of the file. */
  const embed = async (
    owner: Fields,
    key: string,
    from: string,
    fieldsOf: (file: Fields, path: string) => Fields | Promise<Fields>,
  ): Promise<void> => {
    const link = owner[key];
    if (typeof link !== 'string') return;
    try {
      const path = linkedPath(from, link);
      Object.assign(owner, { ...(await fieldsOf(await load(path), path)), ...owner, [key]: undefined });
    } catch (error) {
      owner.problem = messageOf(error);
    }
  };
  const templateObject = async (template: Fields, path: string): Promise<Fields> => {
    const tileset = { ...(template.tileset as Fields | undefined) };
    await embed(tileset, 'source', path, (file) => file);
    return {
      ...(template.object as Fields),
      // A template numbers its tile by a tileset of its own, so the number means nothing in the map.
      gid: undefined,
      objectalignment: template.tileset ? (tileset.objectalignment ?? 'unspecified') : undefined,
    };
  };

  for (const tileset of records((map as Fields).tilesets)) await embed(tileset, 'source', name, (file) => file);
  let layers = records((map as Fields).layers);
  for (let depth = 0; depth <= MOST_NESTING; depth++, layers = layers.flatMap((layer) => records(layer.layers))) {
    for (const object of layers.flatMap((layer) => records(layer.objects)))
      await embed(object, 'template', name, templateObject);
  }
}
