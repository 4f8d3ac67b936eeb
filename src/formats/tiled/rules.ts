// What is a wall on each layer, however that was decided.
import { listed, quoted } from '../reading.ts';
import { isOverhead } from './conventions.ts';
import type { FlatLayer } from './layers.ts';
import type { Shape } from './schema.ts';

/** How much of a tile or an object is a wall: all of it, or some of its tile's collision shapes, which may be none. */
export type Part = 'whole' | Shape[];

/** The walls on one layer. */
export interface WallRule {
  layer: FlatLayer;
  /** `'square'` is the tile's place on the map, however large its picture is. */
  ofTile(id: number): Part | 'square';
  ofObject(object: Shape): Part;
}

export interface WallChoice {
  rules: WallRule[];
  notes: string[];
  /** Whether a cell is a wall if no layer has a tile there. */
  needsGround?: boolean;
}

export const pathsOf = (layers: FlatLayer[]): string => listed([...new Set(layers)].map((layer) => quoted(layer.path)));
export const layersOf = (rules: WallRule[]): FlatLayer[] => rules.map((rule) => rule.layer);
export const isSomething = (part: Part | 'square'): boolean => part.length > 0;

export function everything(layer: FlatLayer): WallRule {
  return { layer, ofTile: () => 'square', ofObject: () => 'whole' };
}

/** Does the rule make a wall of anything on its layer that none of the `others` does? */
export function findsWalls(rule: WallRule, others: WallRule[] = []): boolean {
  const { used, objects } = rule.layer;
  const rivals = others.filter(({ layer }) => layer === rule.layer);
  const isAlone = (partBy: (each: WallRule) => Part | 'square'): boolean =>
    isSomething(partBy(rule)) && !rivals.some((rival) => isSomething(partBy(rival)));
  return (
    [...used.keys()].some((id) => isAlone((each) => each.ofTile(id))) ||
    objects.some((object) => isAlone((each) => each.ofObject(object)))
  );
}

/**
 * Drops the rules for scenery: layers that are drawn over the player, or that scroll with parallax.
 * They are kept if the map has walls nowhere else.
 */
export function withoutScenery(found: WallRule[]): WallChoice {
  const rules = found.filter(({ layer }) => !isScenery(layer));
  if (rules.length === 0) return { rules: found, notes: [] };
  const scenery = layersOf(found).filter(isScenery);
  const notes = [
    { layers: scenery.filter((layer) => !layer.hasParallax), reason: 'are taken to be overhead' },
    { layers: scenery.filter((layer) => layer.hasParallax), reason: 'scroll with parallax' },
  ]
    .filter(({ layers }) => layers.length > 0)
    .map(({ layers, reason }) => `Those on ${pathsOf(layers)} ${reason}, and do not block. ${ADD_LAYER}`);
  return { rules, notes };
}

export const isScenery = (layer: FlatLayer): boolean => layer.hasParallax || isOverhead(layer);

/** This advice includes the option `conventions`, since `layer` alone would replace all the other walls. */
export const ADD_LAYER =
  'To block all that is on a layer, name it in the option layer, and add the option conventions.';
