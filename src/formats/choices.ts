import type { MapOptions } from './reading.ts';

/** The options that apply to a map, each with the values that the file suggests. A list of values may be empty. */
export type MapChoices = Partial<Record<keyof MapOptions, string[]>>;

const known = new WeakMap<object, MapChoices>();

/**
 * The options that could be set for a map, for a program that lets its user pick among them.
 * Pass the result of a reader, or the error that it threw.
 */
export function choicesOf(outcome: unknown): MapChoices {
  if (typeof outcome !== 'object' || outcome === null) return {};
  return known.get(outcome) ?? (outcome instanceof Error ? choicesOf(outcome.cause) : {});
}

/**
 * Runs `work`, and attaches `choices` to its result or its error, where `choicesOf` finds them.
 * Choices that `work` has attached itself are kept, and take precedence.
 */
export function offering<T extends object>(choices: MapChoices, work: () => T): T {
  const note = <O>(outcome: O): O => {
    if (outcome instanceof Object) known.set(outcome, { ...choices, ...known.get(outcome) });
    return outcome;
  };
  try {
    return note(work());
  } catch (error) {
    throw note(error);
  }
}
