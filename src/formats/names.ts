// What the names that map makers give to layers, classes and values say about walls.
const NEGATION = /^(no|non|not|without)$/;

/** A word that calls a thing a wall. */
export const WALL_WORD = /^(walls?|solids?|colli[sd].*|block(ed|ers?|ing)|obstacles?|barriers?|impassable|unwalkable)$/;

/** The words of a name, in lower case and without digits. `NoCollision` and `stone_wall 2` have two words each. */
export function wordsOf(name: string): string[] {
  return (
    name
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z]+/g) ?? []
  );
}

/** Does the name have a word that matches `kind`, and no word of negation such as "no" or "non"? */
export function isNamed(name: string, kind: RegExp): boolean {
  const words = wordsOf(name);
  return words.some((word) => kind.test(word)) && !words.some((word) => NEGATION.test(word));
}

/**
 * Does the name call a thing a wall? The last word decides: a `StoneWall` is a wall, and a `WallTorch` is not.
 * A word for collision counts anywhere in the name, so a `CollisionBox` is a wall too.
 */
export function isCalledAWall(name: string): boolean {
  return isNamed(name, /^colli[sd]/) || (isNamed(name, WALL_WORD) && WALL_WORD.test(wordsOf(name).at(-1) ?? ''));
}
