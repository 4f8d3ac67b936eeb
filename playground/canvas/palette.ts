const NAMES = [
  'ground',
  'wall',
  'unknown',
  'line',
  'dear',
  'cheap',
  'closed',
  'open',
  'pointer',
  'path',
  'rival',
  'shortest',
  'clear',
  'blocked',
  'ink',
  'paper',
] as const;

/** The theme's colours, which style.css defines as #rrggbb. */
export type Palette = Record<(typeof NAMES)[number], string>;

export function readPalette(): Palette {
  const style = getComputedStyle(document.documentElement);
  // The minifier shortens #ffffff to #fff.
  const inFull = (color: string): string => (color.length === 4 ? color.replace(/\w/g, '$&$&') : color);
  return Object.fromEntries(NAMES.map((name) => [name, inFull(style.getPropertyValue(`--${name}`).trim())])) as Palette;
}

/** A mixture of two colours, as one pixel of an ImageData. */
export function pixelOf(from: string, to = from, share = 0): number {
  const channel = (at: number): number =>
    parseInt(from.slice(at, at + 2), 16) * (1 - share) + parseInt(to.slice(at, at + 2), 16) * share;
  return (0xff << 24) | (channel(5) << 16) | (channel(3) << 8) | channel(1);
}
