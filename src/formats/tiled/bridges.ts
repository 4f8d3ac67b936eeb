// A bridge is a tile that is marked as free and lies over a wall tile.
// Some games let the top tile decide. In others, a wall on any layer blocks.
import { checkChoice } from '../../grid/check.ts';
import { quoted, type TiledOptions } from '../reading.ts';
import type { Chosen } from './choice.ts';
import { isCalledWalkable, judge } from './conventions.ts';
import type { FlatLayer } from './layers.ts';
import { matches } from './properties.ts';
import { isScenery } from './rules.ts';
import type { Catalog } from './tiles.ts';

/** Which tiles free the walls on the layers under them, and what to do when one does. */
export interface Bridges {
  isBridge(layer: FlatLayer, id: number): boolean;
  onCovering?(layer: FlatLayer): void;
}

export function bridgesFor(chosen: Chosen, catalog: Catalog, options: TiledOptions): Bridges | undefined {
  const { overlap, property, conventions } = options;
  if (overlap !== undefined && checkChoice('overlap', overlap, ['top', 'any']) === 'any') return undefined;
  if (overlap === 'top') {
    // A tile that says nothing, such as a lily on the water, does not decide.
    const isFree = (id: number): boolean => {
      const tile = catalog.tile(id);
      return (
        judge(tile)?.is === 'free' || [property ?? []].flat().some((each) => matches(tile.properties, each) === false)
      );
    };
    return { isBridge: (layer, id) => !isScenery(layer) && isFree(id) };
  }
  if (!chosen.isGuessed && !conventions) return undefined;
  // Decoration usually has `collides: false`, which is not meant to free what lies under it.
  // But `walkable: true` may be meant to, so the user is asked.
  return {
    isBridge: (layer, id) => !isScenery(layer) && catalog.knows(id) && isCalledWalkable(catalog.tile(id)),
    onCovering({ path }) {
      throw new Error(
        `A walkable tile on ${quoted(path)} lies over a wall. Set the option overlap to "top" if the top tile decides, as for a bridge, or to "any" if a wall on any layer blocks.`,
      );
    },
  };
}
