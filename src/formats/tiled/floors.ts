// Maps for Grid Engine may have several floors, of which a grid holds one.
// A layer with the property `ge_charLayer` is the top of a floor. The floor reaches down to the next such layer.
import { listed, quoted } from '../reading.ts';
import type { FlatLayer } from './layers.ts';

export interface Floor {
  /** The layers that are read. */
  layers: FlatLayer[];
  /** Those of them that the option `layer` names as holding walls. */
  named: FlatLayer[] | undefined;
  notes: string[];
}

const floorOf = ({ properties }: FlatLayer): unknown =>
  properties.findLast(({ name }) => name === 'ge_charLayer')?.value || undefined;

/** A map with several floors is refused, unless the option `layer` picks one of them or names the walls itself. */
export function pickFloor(all: FlatLayer[], named: FlatLayer[] | undefined): Floor {
  const marked = all.filter((layer) => layer.kind === 'tiles' && floorOf(layer) !== undefined);
  const tops = marked.filter(
    (layer, index) => index + 1 === marked.length || floorOf(marked[index + 1]) !== floorOf(layer),
  );
  const picked = new Set(marked.filter((layer) => named?.includes(layer)).map(floorOf));
  if (tops.length < 2 || (named && picked.size === 0)) return { layers: all, named, notes: [] };
  if (picked.size !== 1)
    throw new Error(
      `The property "ge_charLayer" makes ${tops.length} floors of its layers, and a grid holds only one. Pick one with the option layer: ${listed(tops.map(({ path }) => quoted(path)))}.`,
    );
  const floor = tops.findIndex((top) => picked.has(floorOf(top)));
  const first = floor > 0 ? all.indexOf(tops[floor - 1]) + 1 : 0;
  const last = all.indexOf(tops[floor]);
  const walls = named?.filter((layer) => !marked.includes(layer)) ?? [];
  // Objects belong to no floor, so their walls stand on all.
  const layers = all.filter(
    (layer, index) => (index >= first && index <= last) || layer.kind === 'objects' || walls.includes(layer),
  );
  return {
    layers,
    named: walls.length > 0 ? walls : undefined,
    notes: [`Only the floor ${quoted(tops[floor].path)} is read.`],
  };
}
