// How map makers say that something is a wall, since Tiled itself has no such notion.
import { isCalledAWall, isNamed, WALL_WORD, wordsOf } from '../names.ts';
import type { FlatLayer } from './layers.ts';
import { isFalse, isTrue, leavesOf, type Property } from './properties.ts';
import type { Catalog, Traits } from './tiles.ts';

/**
 * What a tile, an object or a layer is marked as.
 * `'unclear'` is for a mark that speaks of walls but may mean something else, such as `collides_top`.
 */
export interface Verdict {
  is: 'wall' | 'free' | 'unclear';
  /** The property that says so, or else the class or name. */
  by: Property | string;
}

const FREE_WORD = /^(walk|walkable|passable)$/;
const NOT_FREE = /^(not|non|no) (walk|walkable|passable)$/;
const STOPS_WALKERS = /^blocks? (move|movement|walk|walking|path|paths|players?)$/;
/** A class or a list with such a word in its name is about stopping light or shots, say, and not walkers. */
const OTHER_TRAFFIC = /^(sight|vision|view|light|lighting|shadows?|sound|projectiles?|bullets?)$/;
/** These add nothing to a property's name: `isSolid`, `ge_collide`. */
const FILLER = /^(is|has|can|ge)$/;
const COLLISION_WORD = /^colli[sd]/;
const OBSTACLE_WORD = /^(colli[sd].*|obstacles?)$/;
const SOLID_LAYER = /^(solids?|block(ed|ers?|ing)|impassable|unwalkable)$/i;
const OVERHEAD_WORD = /^(above|overhead|foreground|roofs?|canopy)$/;
/** Things that act on whoever comes in, and stop nobody. */
const TRIGGER_WORD = /^(event|trigger|sensor|script|warp|teleport(er)?|interact(ion)?)s?$/;
const CROSSING_WORD = /^(enter|entry|exit|leave|pass|passable|walkable)$/;
const SIDE_WORD = /^(from|sides?|up|down|left|right|top|bottom|north|south|east|west)$/;
const PLAYER = /^((player|hero|spawn|start|point|position|character)s? ?)+$/;

const namesOf = ({ path }: FlatLayer): string[] => path.split('/');

/** Does it say by which sides a tile may be entered or left, as `enter_from` and `exit: "up,left"` do? */
function isAboutSides({ name, value }: Property): boolean {
  const words = wordsOf(name);
  if (words.join('').includes('oneway')) return !isFalse(value);
  const listed = typeof value === 'string' ? wordsOf(value) : [];
  const isSide = (word: string): boolean => SIDE_WORD.test(word);
  const hasSides = words.some(isSide) || (words.length === 1 && listed.length > 0);
  return (
    hasSides &&
    words.some((word) => CROSSING_WORD.test(word)) &&
    listed.every((word) => isSide(word) || isTrue(word) || isFalse(word))
  );
}

function judgeValue(property: Property): Verdict['is'] | undefined {
  const { name, chosen } = property;
  const value = chosen ? chosen.join() : property.value;
  const words = wordsOf(name).filter((word) => !FILLER.test(word));
  const isOneWord = words.length === 1;
  if (isOneWord && FREE_WORD.test(words[0])) {
    if (isFalse(value)) return 'wall';
    return isTrue(value) ? 'free' : 'unclear';
  }
  const isWallPhrase = [NOT_FREE, STOPS_WALKERS].some((mark) => mark.test(words.join(' ')));
  if ((isOneWord && WALL_WORD.test(words[0])) || isWallPhrase) {
    if (isTrue(value)) return 'wall';
    // An empty value is unclear, not free. The property may be a tag, which counts by being there.
    return isFalse(value) ? 'free' : 'unclear';
  }
  const kinds = chosen ?? (/^(type|kind|class|tag|flag)s?$/.test(words.at(-1) ?? '') ? String(value).split(',') : []);
  // Excalibur's `collisionType` is a wall if it is `Fixed`, and is spelt in any letter case.
  const isKindOfWall = kinds.length > 0 && !isFalse(value) && isNamed(name, COLLISION_WORD);
  const isTrueOfWalls = isTrue(value) && isNamed(name, WALL_WORD);
  const namesWall = isTrueOfWalls || isKindOfWall || kinds.some(isCalledAWall);
  const hints = namesWall || isAboutSides(property);
  return hints ? 'unclear' : undefined;
}

/**
 * The verdicts of one property. A class or a list has those of its parts.
 * If the parts give none but its own name or type speaks of walls, it is unclear.
 */
function judgeProperty(property: Property): Verdict[] {
  const { name, type, value, parts } = property;
  if (parts && wordsOf(name).some((word) => OTHER_TRAFFIC.test(word))) return [];
  const is = parts ? undefined : judgeValue(property);
  const verdicts = is ? [{ is, by: property }] : (parts ?? []).flatMap(judgeProperty);
  const isEmptyList = Array.isArray(value) && value.length === 0;
  const isAboutWalls = (!isEmptyList && [name, type].some(isCalledAWall)) || CROSSING_WORD.test(wordsOf(name)[0] ?? '');
  const mayBeWall = parts && verdicts.length === 0 && isAboutWalls;
  return mayBeWall ? [{ is: 'unclear', by: property }] : verdicts;
}

/**
 * What a tile, an object or a layer is marked as.
 * Its properties outweigh its class, and its class outweighs its name.
 */
export function judge({ labels, properties }: Pick<Traits, 'labels' | 'properties'>): Verdict | undefined {
  const stated = properties.flatMap(judgeProperty);
  const found = (is: Verdict['is']): Verdict | undefined => stated.find((verdict) => verdict.is === is);
  const isTrigger = (label: string): boolean => TRIGGER_WORD.test(wordsOf(label).at(-1) ?? '');
  const label = labels.find((each) => isTrigger(each) || isCalledAWall(each));
  const byLabel: Verdict | undefined = label === undefined || isTrigger(label) ? undefined : { is: 'wall', by: label };
  return found('wall') ?? found('unclear') ?? found('free') ?? byLabel;
}

/** Is it free by a true property such as `walkable`, and not merely by a false one such as `collides`? */
export function isCalledWalkable(traits: Pick<Traits, 'labels' | 'properties'>): boolean {
  const stated = traits.properties.flatMap(judgeProperty);
  return judge(traits)?.is === 'free' && stated.some(({ by }) => typeof by !== 'string' && isTrue(by.value));
}

/** Grid Engine, whose properties all begin with `ge_`, lets nobody onto a cell that has no tile. */
export function isForGridEngine(layers: FlatLayer[], catalog: Catalog): boolean {
  const properties = [...catalog.tileProperties(), ...layers.flatMap((layer) => catalog.layer(layer).properties)];
  return leavesOf(properties).some(({ name }) => name.startsWith('ge_'));
}

/** Is everything on this layer a wall? The layer's properties and class outweigh its name. */
export function isWallLayer(layer: FlatLayer, catalog: Catalog): boolean {
  const verdict = judge(catalog.layer(layer));
  if (verdict && verdict.is !== 'unclear') return verdict.is === 'wall';
  return namesOf(layer).some((name) => isNamed(name, OBSTACLE_WORD) || SOLID_LAYER.test(name));
}

/** A name such as `Walls` is given to walls and to pictures of walls alike. */
export function mayBeWallLayer(layer: FlatLayer, catalog: Catalog): boolean {
  const verdict = judge(catalog.layer(layer));
  return verdict ? verdict.is === 'unclear' : namesOf(layer).some((name) => isNamed(name, WALL_WORD));
}

export function isCollisionLayer(layer: FlatLayer): boolean {
  return namesOf(layer).some((name) => isNamed(name, COLLISION_WORD));
}

/** Games draw such layers over the player, who walks under their tiles whatever those tiles' properties say. */
export function isOverhead(layer: FlatLayer): boolean {
  return namesOf(layer).some((name) => OVERHEAD_WORD.test(wordsOf(name).at(0) ?? ''));
}

/** Is this the player's own object? That is often marked as colliding, but it is not a wall. */
export function isPlayer({ labels }: Traits, layer: FlatLayer): boolean {
  const names = [...labels, layer.name].map((name) => wordsOf(name).join(' '));
  return names.some((name) => PLAYER.test(name) && /player|hero|spawn/.test(name));
}
