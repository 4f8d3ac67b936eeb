// The errors and notes for a map whose walls are unclear, with advice on which options to pass.
// A user who follows the advice must not lose any wall that the conventions have found.
import { listed, quoted } from '../reading.ts';
import type { Conventions } from './by-convention.ts';
import { byOptions } from './by-options.ts';
import type { FlatLayer } from './layers.ts';
import { isTrue, leavesOf, optionFor } from './properties.ts';
import { findsWalls, layersOf, pathsOf, type WallChoice } from './rules.ts';
import type { Catalog } from './tiles.ts';

/** A refusal gives this many of its reasons. Its advice covers all of them. */
const MOST_REASONS = 3;

const distinct = <T>(values: T[]): T[] => [...new Set(values)];

export function reasonsOf(doubts: Conventions['doubts']): string {
  return distinct(doubts.map(({ reason }) => reason))
    .slice(0, MOST_REASONS)
    .join(' ');
}

export function notEvident(layers: FlatLayer[], catalog: Catalog, reason: string): Error {
  return new Error(`It is not evident what counts as a wall. ${reason} ${candidates(layers, catalog)}`);
}

/** The error for a map with doubts. It names the options that would turn each doubtful thing into a wall. */
export function refusalOf(conventions: Conventions, layers: FlatLayer[], catalog: Catalog): Error {
  const { doubts, rules } = conventions;
  const doubted = doubts.flatMap(({ property }) => property ?? []);
  const properties = doubted.length > 0 ? distinct([...conventions.properties, ...doubted]) : [];
  const named = distinct(doubts.flatMap(({ layer }) => layer ?? []));
  const tiles = distinct(doubts.flatMap((doubt) => doubt.tiles ?? []));
  const oneOrAll = (values: string[]): string => JSON.stringify(values.length > 1 ? values : values[0]);
  const passed = [
    ...(properties.length > 0 ? [`${oneOrAll(properties)} as property`] : []),
    ...(named.length > 0 ? [`${oneOrAll(named)} as layer`] : []),
    ...(tiles.length > 0 ? [`${JSON.stringify(tiles)} as tiles`] : []),
  ];
  // The advice must include the option `conventions` in two cases.
  // Without it the other options replace the conventions, which may lose walls.
  // And without it `layer` limits `property` and `tiles` to that layer, instead of adding to them.
  const byMarks = byOptions(layers, undefined, catalog, { properties, ...(tiles.length > 0 && { tiles }) });
  const needsConventions = losesWalls(conventions, byMarks) || (named.length > 0 && passed.length > 1);
  const advice = [
    reasonsOf(doubts),
    ...(passed.length > 0
      ? [`If so, pass ${passed.join(' and ')}${needsConventions ? ', and add the option conventions' : ''}.`]
      : []),
    ...(rules.length > 0
      ? [
          'Whatever else you pick, or if you pick nothing, the option conventions keeps the walls that are marked clearly.',
        ]
      : []),
  ];
  return notEvident(layers, catalog, advice.join(' '));
}

function losesWalls(conventions: Conventions, chosen: WallChoice): boolean {
  const losesVoid = conventions.needsGround === true && !chosen.needsGround;
  return losesVoid || conventions.rules.some((rule) => findsWalls(rule, chosen.rules));
}

/** Says where the options leave free what the conventions take for a wall. */
export function notesOnLostWalls(conventions: Conventions, chosen: WallChoice): string[] {
  const lost = layersOf(conventions.rules.filter((rule) => findsWalls(rule, chosen.rules)));
  const partly = lost.filter((layer) => layersOf(chosen.rules).includes(layer));
  const wholly = lost.filter((layer) => !partly.includes(layer));
  return [
    ...(wholly.length > 0 ? [`Nothing blocks on ${pathsOf(wholly)}, which may be walls too`] : []),
    ...(partly.length > 0 ? [`Other things on ${pathsOf(partly)} may be walls too, and do not block`] : []),
    ...(conventions.needsGround && !chosen.needsGround
      ? ['Cells with no tile do not block, as they do in Grid Engine']
      : []),
  ].map((note) => `${note} (option: conventions).`);
}

/** A sentence that lists the options which could pick this map's walls, with their possible values. */
export function candidates(layers: FlatLayer[], catalog: Catalog): string {
  const all = layers.filter((layer) => layer.kind !== 'image');
  const contents = all.flatMap((layer) => catalog.contentsOf(layer));
  const marks = contents.flatMap((traits) => leavesOf(traits.properties)).filter(({ value }) => isTrue(value));
  const properties = new Set(marks.map((mark) => quoted(optionFor(mark))));
  const choices = [
    `layer (${pathsOf(all)})`,
    ...(properties.size > 0 ? [`property (${listed([...properties])})`] : []),
    ...(contents.some(({ shapes }) => shapes.length > 0) ? [`shapes (the tiles' collision shapes)`] : []),
  ];
  return `Pick the walls with the option ${choices.join(', ')} or tiles (a list of tile ids).`;
}
