const NEGATION = /^(no|non|not|without)$/;

/** Is a word of this name of the given kind, with no "no" or "non" in it? `NoCollision` and `ground_2` have two words each. */
export function isNamed(name: string, kind: RegExp): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);
  return words.some((word) => kind.test(word)) && !words.some((word) => NEGATION.test(word));
}
