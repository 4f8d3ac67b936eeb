/** A seeded source of test cases. Set FUZZ to run that many times as many. */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const integer = (least, most) => least + Math.floor(next() * (most - least + 1));
  const pick = (choices) => choices[integer(0, choices.length - 1)];
  /** Grid lines, centres and quarters are drawn often, since that is where geometry goes wrong. */
  const coordinate = (size) =>
    pick([
      () => integer(0, size),
      () => integer(0, size - 1) + 0.5,
      () => integer(0, 4 * size) / 4,
      () => next() * size,
    ])();
  return {
    next,
    integer,
    pick,
    /** A range or a radius: whole, a half, a quarter or any. */
    length: (most) => Math.min(most, coordinate(Math.ceil(most))),
    rows(width, height, walls = pick([0.05, 0.15, 0.25, 0.4]), ground = '.') {
      return Array.from({ length: height }, () =>
        Array.from({ length: width }, () => (next() < walls ? '#' : pick(ground))).join(''),
      );
    },
    point(rows) {
      if (next() < 0.25) return { x: integer(0, rows[0].length), y: integer(0, rows.length) };
      return { x: coordinate(rows[0].length), y: coordinate(rows.length) };
    },
    frame() {
      const origin = { x: 200 * next() - 100, y: 200 * next() - 100 };
      return pick([
        {},
        { cellSize: 32 },
        { cellSize: 0.05, origin },
        { cellSize: 0.1 + next(), origin, rotation: 7 * next() },
      ]);
    },
  };
}

/** For a test that counts or averages over its cases, and so cannot do with a share of them. */
export function forAllSeeds(count, check) {
  forSeeds(count, check, 1);
}

/** Runs `check` on seeded cases, and names the seed of one that fails. */
export function forSeeds(count, check, leastShare = 0) {
  for (let seed = 0; seed < count * Math.max(leastShare, Number(process.env.FUZZ ?? 1)); seed++) {
    try {
      check(seeded(seed), seed);
    } catch (error) {
      error.message = `seed ${seed}: ${error.message}`;
      throw error;
    }
  }
}

/** Conversions for a frame, written out apart from the library's. */
export function framing({ cellSize = 1, origin = { x: 0, y: 0 }, rotation = 0 }) {
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  return {
    cellSize,
    toWorld: ({ x, y }) => ({
      x: origin.x + (x * cos - y * sin) * cellSize,
      y: origin.y + (x * sin + y * cos) * cellSize,
    }),
    toCells(point) {
      const [x, y] = [(point.x - origin.x) / cellSize, (point.y - origin.y) / cellSize];
      const tidy = (value) => (Math.abs(value - Math.round(value)) < 1e-10 ? Math.round(value) + 0 : value);
      return { x: tidy(x * cos + y * sin), y: tidy(y * cos - x * sin) };
    },
  };
}
