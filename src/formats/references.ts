// The files that a Tiled or LDtk map names, whether or not its walls depend on them.
import { linkedPaths, readBytes, toText } from './files.ts';
import type { Read } from './reading.ts';
import { parseJsonOrTmx } from './tiled/tmx.ts';

/** The fields that name a file which may name other files. */
const DOCUMENT = /^(source|template|externalRelPath)$/;
/** The fields that name a picture. */
const PICTURE = /^(image|relPath|bgRelPath|__tilesetRelPath)$/;
/**
 * Files are opened up to this many links from the map: a map names a template, which names a tileset.
 * The limit also ends links that run in a circle.
 */
const DEEPEST = 2;

/** Tilesets, templates, levels and pictures, and those that they name in turn. Some may not exist. */
export async function referencedFiles(name: string, read: Read): Promise<string[]> {
  const found = new Set<string>();
  const depths = new Map([[name, 0]]);
  for (const [path, depth] of depths) {
    // A file that cannot be read, or is of another kind, names nothing.
    const json = await readBytes(path, read)
      .then((bytes) => parseJsonOrTmx(toText(bytes)))
      .catch(() => undefined);
    for (const [field, link] of textsIn(json)) {
      if (!DOCUMENT.test(field) && !PICTURE.test(field)) continue;
      for (const linked of linkedPaths(path, link)) {
        if (DOCUMENT.test(field) && depth < DEEPEST && !depths.has(linked)) depths.set(linked, depth + 1);
        found.add(linked);
      }
    }
  }
  return [...found];
}

/** Every text in a JSON value, with the name of its field. A property of the type "file" counts as an image. */
function* textsIn(json: unknown): Generator<[string, string]> {
  for (const pending = [json]; pending.length > 0;) {
    const next = pending.pop();
    if (typeof next !== 'object' || next === null) continue;
    const isListOfNumbers = Array.isArray(next) && typeof next[0] === 'number';
    if (isListOfNumbers) continue;
    const isFileProperty = (next as { type?: unknown }).type === 'file';
    for (const [field, value] of Object.entries(next)) {
      if (typeof value === 'string') yield [isFileProperty && field === 'value' ? 'image' : field, value];
      else pending.push(value);
    }
  }
}
