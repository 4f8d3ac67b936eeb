// The readers' options, as the page asks for them.
import type { MapChoices, MapOptions } from 'anyangle/formats';

export type Option = keyof MapOptions;

/** How each option is asked for: several of the file's candidates, one of them, yes or no, or numbers. */
export const QUESTIONS: Record<Option, [label: string, kind: 'several' | 'one' | 'flag' | 'number' | 'numbers']> = {
  level: ['Level', 'one'],
  layer: ['Layers with walls', 'several'],
  values: ['Values that are walls', 'several'],
  property: ['Properties of walls', 'several'],
  shapes: ['Collision shapes are walls', 'flag'],
  tiles: ['Tile ids of walls', 'numbers'],
  conventions: ['Keep clearly marked walls', 'flag'],
  overlap: ['Tile that decides', 'one'],
  costProperty: ['Property with costs', 'one'],
  project: ['Tiled project', 'one'],
  subdivide: ['Cells to a tile', 'number'],
  unknown: ['Unknown space', 'one'],
  costmap: ['It is a Nav2 costmap', 'flag'],
  threshold: ['Walls from occupancy', 'number'],
  weight: ['Weight', 'number'],
};

/** An LDtk level is read from one layer, and a Tiled map from several. */
export function questionOf(name: Option, choices: MapChoices): (typeof QUESTIONS)[Option] {
  return name === 'layer' && choices.level ? [QUESTIONS.layer[0], 'one'] : QUESTIONS[name];
}

/** A reader's message, with the page's labels in the place of the library's names. */
export function inPageWords(text: string): string {
  return text
    .replace(/Pick the walls with the option .*/, 'Pick the walls below.')
    .replace('fromCostmap, or ', '')
    .replace(/(?:the option|option:) (\w+)/g, (all, name: string) =>
      Object.hasOwn(QUESTIONS, name) ? `${all.startsWith('the') ? '' : 'see '}“${QUESTIONS[name as Option][0]}”` : all,
    );
}

/** The options, without the layers and values that this map or level lacks. A project is opened at its first level. */
export function fitted(options: MapOptions, choices: MapChoices): MapOptions {
  const result: Record<string, unknown> = { ...options };
  for (const name of ['level', 'layer', 'values', 'property', 'costProperty'] as const) {
    const candidates = choices[name];
    if (!candidates) continue;
    const known = [options[name] ?? []].flat().filter((value) => candidates.includes(String(value)));
    result[name] = questionOf(name, choices)[1] === 'several' && known.length > 0 ? known : known.at(0);
  }
  return { ...result, level: (result.level as string | undefined) ?? choices.level?.at(0) };
}
