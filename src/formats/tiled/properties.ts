// Works out custom properties as Tiled's editor shows them.
// A map's file has only those members of a class that were set by hand, and may have an enum as a number.
// The project's file has the default members and the enums' names.
import { parse, quoted } from '../reading.ts';
import { type PropertyType, type SavedProperty, TiledProject } from './schema.ts';

const MOST_NESTING = 64;
/**
 * The limit on the default members of one tile, object or layer.
 * Classes that hold classes multiply, so a small project could otherwise give any number of them.
 */
const MOST_DEFAULTS = 4096;

/** A property, a member of a class, or an item of a list, which goes by the list's name. */
export interface Property {
  readonly name: string;
  /** The names from the outermost property down, joined by dots. */
  readonly path: string;
  /** A class is an object with all its members, and a list is an array. */
  readonly value: unknown;
  /** The name of its class or enum, or ''. */
  readonly type: string;
  /** For a class or a list. */
  readonly parts?: readonly Property[];
  /** For an enum: the names that are chosen. There are none if they are saved as a number, and there is no project. */
  readonly chosen?: readonly string[];
}

export class PropertyTypes {
  private readonly types: Map<string, PropertyType>;

  constructor(project: string | object | undefined) {
    if (typeof project === 'string')
      throw new Error('fromTiled reads no files. Pass the parsed JSON as project, or use readMap.');
    const types = project === undefined ? [] : parse(TiledProject, project, 'The Tiled project').propertyTypes;
    this.types = new Map(types.map((type) => [type.name, type]));
  }

  defaultsOf(className: string | undefined): SavedProperty[] {
    return this.types.get(className ?? '')?.members ?? [];
  }

  /** Fills in the defaults of classes and the names of enums. Of two properties with one name, the later holds. */
  resolve(saved: SavedProperty[]): Property[] {
    let defaultCount = 0;
    const resolve = (
      { name, propertytype: type = '', value }: SavedProperty,
      path: string,
      depth: number,
    ): Property => {
      if (depth > MOST_NESTING || defaultCount > MOST_DEFAULTS)
        throw new Error(
          `The property ${quoted(path)} is nested more than ${MOST_NESTING} deep, or its classes have more than ${MOST_DEFAULTS} members in all.`,
        );
      if (Array.isArray(value)) {
        const parts = value.map((item: unknown) =>
          resolve(isObject(item) && 'value' in item ? { ...item, name } : { name, value: item }, path, depth + 1),
        );
        return { name, path, type, parts, value: parts.map((item) => item.value) };
      }
      if (!isObject(value)) return { name, path, type, value, chosen: type ? this.chosen(type, value) : undefined };
      const members = byName(this.defaultsOf(type));
      defaultCount += members.size;
      for (const [key, own] of Object.entries(value)) members.set(key, { ...members.get(key), name: key, value: own });
      const parts = [...members.values()].map((member) => resolve(member, `${path}.${member.name}`, depth + 1));
      return { name, path, type, parts, value: valuesOf(parts) };
    };
    return [...byName(saved).values()].map((property) => resolve(property, property.name, 0));
  }

  private chosen(type: string, value: unknown): string[] {
    if (typeof value !== 'number') return String(value).split(',');
    const { values = [], valuesAsFlags = false } = this.types.get(type) ?? {};
    return values.filter((_, index) => (valuesAsFlags ? (value >>> index) & 1 : index === value));
  }
}

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;
const byName = (saved: SavedProperty[]): Map<string, SavedProperty> => new Map(saved.map((each) => [each.name, each]));

export function valuesOf(properties: readonly Property[]): Record<string, unknown> {
  return Object.fromEntries(properties.map(({ name, value }) => [name, value]));
}

/** The properties that hold a plain value, however deep they lie in classes and lists. */
export function leavesOf(properties: readonly Property[]): Property[] {
  return properties.flatMap((property) => (property.parts ? leavesOf(property.parts) : property));
}

/**
 * The plain values that an option names.
 * A member of a class is found by its dotted path, or by its own name if no property has that path.
 */
export function propertiesCalled(properties: readonly Property[], name: string): Property[] {
  const leaves = leavesOf(properties);
  const exact = leaves.filter(({ path }) => path === name);
  return exact.length > 0 ? exact : leaves.filter((leaf) => leaf.name === name);
}

/**
 * Do the properties match one entry of the option `property`?
 * The entry is a name, which asks for a true value, or `name=value`.
 * Returns nothing if there is no property of that name.
 */
export function matches(properties: readonly Property[], option: string): boolean | undefined {
  const named = propertiesCalled(properties, option);
  if (named.length > 0) return named.some(({ value }) => isTrue(value));
  const [name, ...rest] = option.split('=');
  const wanted = rest.join('=').toLowerCase();
  const valued = propertiesCalled(properties, name);
  if (valued.length === 0) return undefined;
  return valued.some(({ value, chosen = [] }) =>
    [String(value), ...chosen].some((each) => each.toLowerCase() === wanted),
  );
}

/** What to pass as the option `property` to pick the tiles that have this property with this value. */
export function optionFor({ path, value, chosen }: Property): string {
  return isTrue(value) && !chosen ? path : `${path}=${chosen?.length === 1 ? chosen[0] : String(value)}`;
}

/** Older files have every value as text, and "false" must not count as true. */
export function isTrue(value: unknown): boolean {
  return value === true || value === 1 || (typeof value === 'string' && /^(true|yes|1)$/i.test(value.trim()));
}

export function isFalse(value: unknown): boolean {
  return value === false || value === 0 || (typeof value === 'string' && /^(false|no|none|0)$/i.test(value.trim()));
}
