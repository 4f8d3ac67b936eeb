// How map makers say that something is a wall, since Tiled itself has no such notion.
import { isCalledAWall, isNamed, WALL_WORD, wordsOf } from '../names.ts';
import type { FlatLayer } from './layers.ts';
import { isFalse, isTrue, type Properties } from './schema.ts';
import type { Catalog, Traits } from './tiles.ts';

/** `'unclear'` is for a mark that speaks of walls and may mean something else, such as `collides_top`. */
export interface Verdict {
  is: 'wall' | 'free' | 'unclear';
  /** The property or class that says so. */
  by: string;
}

const FREE_WORD = /^(walkable|passable)$/;
/** These add nothing to a property's name: `isSolid`, `ge_collide`. */
const FILLER = /^(is|has|can|ge)$/;
const COLLISION_WORD = /^colli[sd]/;
const OBSTACLE_WORD = /^(colli[sd].*|obstacles?)$/;
const SOLID_LAYER = /^(solids?|block(ed|ers?|ing)|impassable|unwalkable)$/i;
const OVERHEAD_WORD = /^(above|overhead|foreground|roofs?|canopy)$/;
const PLAYER = /^((player|hero|spawn|start|point|position|character)s? ?)+$/;

const namesOf = ({ path }: FlatLayer): string[] => path.split('/');

/** The members of a property whose type is a class count as properties too. */
function withMembers(properties: Properties): [string, unknown][] {
  const entries = [...properties];
  for (const [, value] of entries) {
    if (typeof value === 'object' && value !== null && !Array.isArray(value)) entries.push(...Object.entries(value));
  }
  return entries.filter(([, value]) => typeof value !== 'object');
}

function judgeProperty(name: string, value: unknown): Verdict['is'] | undefined {
  const words = wordsOf(name).filter((word) => !FILLER.test(word));
  if (words.length === 1 && FREE_WORD.test(words[0]))
    return isFalse(value) ? 'wall' : isTrue(value) ? 'free' : undefined;
  if (words.length === 1 && WALL_WORD.test(words[0]))
    return isTrue(value) ? 'wall' : isFalse(value) || value === '' ? 'free' : 'unclear';
  const hints = isTrue(value)
    ? isNamed(name, WALL_WORD)
    : /^(type|kind|class|tag)$/i.test(name) && isCalledAWall(String(value));
  return hints ? 'unclear' : undefined;
}

/** What a tile, an object or a layer says of itself. Its properties outweigh its class. */
export function judge({ labels, properties }: Pick<Traits, 'labels' | 'properties'>): Verdict | undefined {
  const stated = withMembers(properties).map(([name, value]) => ({ is: judgeProperty(name, value), name }));
  const label = labels.find(isCalledAWall);
  const found = (is: Verdict['is']): Verdict | undefined => {
    const name = stated.find((property) => property.is === is)?.name;
    return name === undefined
      ? undefined
      : {
          is,
          by: `whose property ${JSON.stringify(name)} is ${FREE_WORD.test(wordsOf(name).at(-1) ?? '') ? 'false' : 'true'}`,
        };
  };
  const byLabel: Verdict | undefined =
    label === undefined ? undefined : { is: 'wall', by: `called ${JSON.stringify(label)}` };
  return found('wall') ?? found('unclear') ?? found('free') ?? byLabel;
}

/** Is everything on this layer a wall? Its own word on the matter outweighs its name. */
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

/** The player's own object collides with walls, and is none. */
export function isPlayer({ labels }: Traits, layer: FlatLayer): boolean {
  const names = [...labels, layer.name].map((name) => wordsOf(name).join(' '));
  return names.some((name) => PLAYER.test(name) && /player|hero|spawn/.test(name));
}
