import * as v from 'valibot';
import type { Grid } from '../grid/grid.ts';
import type { Point } from '../grid/point.ts';

/** A map, and what its reader has to say about it. */
export interface MapReading {
  grid: Grid;
  /** Sentences about choices that the reader made. */
  notes: string[];
  /**
   * ROS maps: 1 for each cell of unknown space, row by row.
   * The array is replaced when the grid moves or grows, so read this property again after that.
   */
  readonly unknown?: Uint8Array;
  /** Tiled's objects and LDtk's entities, in the order of the file. */
  objects?: MapObject[];
  /** Isometric and oblique Tiled maps: from the grid's units to the pixels at which Tiled draws them. */
  toScreen?: (point: Point) => Point;
  /** Isometric and oblique Tiled maps: the inverse of `toScreen`. */
  fromScreen?: (point: Point) => Point;
}

/** A spawn point, a door, a pickup: whatever the map's maker has placed. */
export interface MapObject {
  /** In Tiled: the number by which other objects' properties refer to it. */
  id?: number;
  name: string;
  /** Its class in Tiled, or its entity's identifier in LDtk. */
  type: string;
  /** The layer's name, as `group/layer` if it is in one. */
  layer: string;
  /**
   * Where it is, in the grid's units.
   * In Tiled, that is the middle of its outline, or the feet of a tile object on an isometric map.
   * In LDtk, it is the entity's pivot.
   */
  point: Point;
  /** Its properties or fields, with those that it inherits. */
  properties: Record<string, unknown>;
}

export interface RosOptions {
  /** What unexplored space becomes. A number is its cost. Default `'blocked'`. */
  unknown?: 'blocked' | 'free' | number;
  /** The occupancy, 1 to 100, from which a cell is a wall. Default 65. */
  threshold?: number;
  /** Reads the map as a Nav2 costmap, in which 100 is a wall and 1 to 99 are costs. */
  costmap?: boolean;
  /** In a costmap, a value of 99 costs 1 + `weight`, and lower ones less in proportion. Default 2. */
  weight?: number;
}

export interface TiledOptions {
  /**
   * One or more layers, by name or as `group/layer`.
   * Without `property`, `tiles` or `shapes`, all the tiles and objects on them are walls.
   * On a map with several of Grid Engine's floors, it picks the floor to read.
   */
  layer?: string | readonly string[];
  /**
   * Tiles on which this property is true are walls.
   * With `name=value`, tiles on which it has that value are walls.
   * With a list, a tile needs to match only one entry.
   */
  property?: string | readonly string[];
  /** Tiles with these global ids are walls. */
  tiles?: readonly number[];
  /** The collision shapes drawn on tiles are walls. */
  shapes?: boolean;
  /**
   * Keeps the walls that the map marks clearly in the usual ways, such as a layer called Collisions.
   * `layer`, `property`, `tiles` and `shapes` then add to those walls instead of replacing them.
   */
  conventions?: boolean;
  /**
   * What happens where a tile that is marked as free lies over a wall.
   * With `'top'` the tile frees the cell, like a bridge. With `'any'` the wall still blocks.
   */
  overlap?: 'top' | 'any';
  /** The tile property that holds a cell's cost. */
  costProperty?: string;
  /**
   * A `.tiled-project`, whose classes give tiles, objects and layers their default properties. It is the file's
   * path, or for `fromTiled` its parsed JSON.
   */
  project?: string | object;
  /**
   * Splits each tile into this many cells a side.
   * By default, as many as the walls need to lie where they are drawn.
   */
  subdivide?: number;
}

export const TILED_OPTIONS = [
  'layer',
  'property',
  'tiles',
  'shapes',
  'conventions',
  'overlap',
  'costProperty',
  'project',
  'subdivide',
] as const;

export interface LdtkOptions {
  /** A level's name, `world/level`, `iid`, or index from 0. A list of levels that lie in one world becomes one grid. */
  level?: string | number | readonly (string | number)[];
  /** The IntGrid layer. */
  layer?: string | readonly string[];
  /** The IntGrid values that are walls, by number or name. */
  values?: readonly (number | string)[];
}

export interface MapOptions extends RosOptions, TiledOptions, LdtkOptions {}

/** Supplies a file: the map itself, or one that it links to. */
export type Read = (path: string) => Promise<Uint8Array>;

/** Checks data against a schema, and names the first field that is wrong. */
export function parse<T extends v.GenericSchema>(schema: T, data: unknown, what: string): v.InferOutput<T> {
  const result = v.safeParse(schema, data, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const field = v.getDotPath(issue);
  if (field && issue.input === undefined) throw new Error(`${what} has no "${field}".`);
  const expected = issue.type === 'custom' ? issue.message : (issue.expected ?? issue.type);
  throw new Error(
    `${what} is wrong${field ? ` at "${field}"` : ''}: expected ${expected}, found ${excerpt(issue.received)}.`,
  );
}

/** A piece of the user's file, cut short enough for a message. */
export function excerpt(text: string): string {
  return text.length > 40 ? `${text.slice(0, 40)}…` : text;
}

export function quoted(text: string): string {
  return JSON.stringify(excerpt(text));
}

export function listed(items: readonly string[]): string {
  return items.length > 24
    ? `${items.slice(0, 24).join(', ')} and ${items.length - 24} more`
    : items.join(', ') || 'none';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
