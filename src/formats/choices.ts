import type { MapOptions } from './reading.ts';

/** The options that apply to a map, each with the values that the file suggests. For some it suggests none. */
export type MapChoices = Partial<Record<keyof MapOptions, string[]>>;

const known = new WeakMap<object, MapChoices>();

/** The choices of a reading, or of the error that a reader has thrown. It is for a program that asks its user. */
export function choicesOf(outcome: unknown): MapChoices {
  if (typeof outcome !== 'object' || outcome === null) return {};
  return known.get(outcome) ?? (outcome instanceof Error ? choicesOf(outcome.cause) : {});
}

/** Does some work, and notes the choices for its result or its error, along with those that the work has noted. */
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
