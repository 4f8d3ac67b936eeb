// Rewrites Tiled's XML (maps, tilesets and templates) in the shape of its JSON, so that one reader serves both.
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { parseJson } from '../files.ts';

type Fields = Record<string, unknown>;
type XmlNode = Record<string, XmlNode[] | undefined> & { ':@'?: Record<string, string>; '#text'?: string };

interface Element {
  tag: string;
  attributes: Record<string, string>;
  children: Element[];
  text: string;
}

const NUMBERS = new Set(
  'x y width height tilewidth tileheight offsetx offsety parallaxx parallaxy firstgid id gid rotation skewx skewy'.split(
    ' ',
  ),
);
const LAYER_TYPES: Partial<Record<string, string>> = {
  layer: 'tilelayer',
  objectgroup: 'objectgroup',
  imagelayer: 'imagelayer',
  group: 'group',
};

export function parseJsonOrTmx(text: string): unknown {
  return text.trimStart().startsWith('<') ? tmxToJson(text) : parseJson(text);
}

function tmxToJson(text: string): Fields {
  if (/^\s*<(!doctype html|html)/i.test(text))
    throw new Error('This is a web page, which servers often send for a wrong path. Check the address.');
  // The parser alone accepts mismatched tags.
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- its successor is a separate package that does the same
  const verdict = XMLValidator.validate(text.trimStart());
  if (verdict !== true)
    throw new Error(
      `The XML is damaged at line ${verdict.err.line}: ${verdict.err.msg.replace(/\s+/g, ' ').slice(0, 120)}`,
    );
  const parser = new XMLParser({
    preserveOrder: true,
    ignoreAttributes: false,
    attributeNamePrefix: '',
    parseTagValue: false,
    trimValues: false,
    // Despite its name, this is what turns on numeric entities.
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- a decoder of our own would lose the parser's expansion limits
    htmlEntities: true,
    ignorePiTags: true,
    ignoreDeclaration: true,
  });
  const root = toElements(parser.parse(text) as XmlNode[]).at(0);
  if (!root || !['map', 'tileset', 'template'].includes(root.tag))
    throw new Error(`This XML is not from Tiled: its root is <${root?.tag ?? ''}>, not <map>.`);
  return { ...toJson(root), type: root.tag };
}

function toElements(nodes: XmlNode[]): Element[] {
  return nodes.flatMap((node) => {
    const tag = Object.keys(node).find((key) => key !== ':@' && key !== '#text');
    const inside = (tag && node[tag]) || [];
    return tag
      ? {
          tag,
          attributes: node[':@'] ?? {},
          children: toElements(inside),
          text: inside.map((child) => child['#text'] ?? '').join(''),
        }
      : [];
  });
}

function toJson({ tag, attributes, children }: Element): Fields {
  const fields: Fields = Object.fromEntries(
    Object.entries(attributes).map(([key, value]) => [key, NUMBERS.has(key) ? Number(value) : value]),
  );
  const add = (list: string, item: Fields): unknown =>
    ((fields[list] = Array.isArray(fields[list]) ? fields[list] : []) as Fields[]).push(item);
  if (tag === 'map') Object.assign(fields, { infinite: attributes.infinite === '1', layers: [] });
  for (const child of children) {
    const layerType = tag === 'tile' ? undefined : LAYER_TYPES[child.tag];
    if (layerType) add('layers', { ...toJson(child), type: layerType });
    else if (child.tag === 'properties') fields.properties = child.children.map(toProperty);
    else if (child.tag === 'data') Object.assign(fields, tileData(child));
    else if (child.tag === 'polygon' || child.tag === 'polyline') fields[child.tag] = pointsOf(child.attributes.points);
    else if (child.tag === 'image')
      Object.assign(fields, {
        image: child.attributes.source,
        imagewidth: Number(child.attributes.width) || undefined,
        imageheight: Number(child.attributes.height) || undefined,
      });
    else if (['ellipse', 'capsule', 'point', 'text'].includes(child.tag)) fields[child.tag] = true;
    else if (tag !== 'template' && ['tileset', 'tile', 'object'].includes(child.tag))
      add(`${child.tag}s`, toJson(child));
    else if (['tileset', 'object', 'objectgroup', 'tileoffset', 'grid'].includes(child.tag))
      fields[child.tag] = toJson(child);
  }
  return fields;
}

/**
 * A property, or an item of a list.
 * As in JSON, a class is an object of bare values, and a list is an array of items.
 */
function toProperty({ attributes, children, text }: Element): Fields {
  const { type = '', value = text } = attributes as Partial<Record<string, string>>;
  if (type === 'list') return { ...attributes, value: children.map(toProperty) };
  if (type === 'class') {
    const members = children.flatMap((child) => child.children.map(toProperty));
    return { ...attributes, value: Object.fromEntries(members.map((member) => [member.name as string, member.value])) };
  }
  if (type === 'bool' && /^(true|false)$/.test(value)) return { ...attributes, value: value === 'true' };
  const isNumber = ['int', 'float', 'object'].includes(type) && value.trim() !== '' && Number.isFinite(Number(value));
  return { ...attributes, value: isNumber ? Number(value) : value };
}

function tileData(data: Element): Fields {
  const { encoding, compression } = data.attributes as Partial<Record<string, string>>;
  const content = ({ text, children }: Element): string | number[] => {
    if (encoding === undefined) return children.map((tile) => Number((tile.attributes.gid as string | undefined) ?? 0));
    return encoding === 'csv' ? Array.from(text.matchAll(/[^,\s]+/g), Number) : text;
  };
  const chunks = data.children.filter((child) => child.tag === 'chunk');
  if (chunks.length === 0) return { compression, data: content(data) };
  return {
    compression,
    chunks: chunks.map((chunk) => ({ ...toJson({ ...chunk, children: [] }), data: content(chunk) })),
  };
}

function pointsOf(text = ''): Fields[] {
  return (text.match(/\S+/g) ?? []).map((pair) => ({ x: Number(pair.split(',')[0]), y: Number(pair.split(',')[1]) }));
}
