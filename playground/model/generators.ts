import { Grid } from 'anyangle';

type Below = (limit: number) => number;

/** Whole numbers from 0 up to a limit, the same for the same seed. */
export function seeded(seed: number): Below {
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  return (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * limit);
  };
}

function scattered(width: number, height: number, below: Below): Grid {
  return Grid.fromCosts(width, height, () => (below(100) < 18 ? Infinity : 1));
}

function pillars(width: number, height: number, below: Below): Grid {
  const grid = new Grid(width, height);
  for (let top = 1; top + 4 < height; top += 5) {
    for (let left = 2; left + 4 < width; left += 5) {
      const col = left + below(3);
      const row = top + below(3);
      for (let cell = 0; cell < 4; cell++) grid.setBlocked(col + (cell & 1), row + (cell >> 1), true);
    }
  }
  return grid;
}

function rooms(width: number, height: number, below: Below): Grid {
  const side = 7;
  const isWall = (index: number, size: number): boolean => index % side === side - 1 && index < size - 2;
  const grid = Grid.fromCosts(width, height, (col, row) => (isWall(col, width) || isWall(row, height) ? Infinity : 1));
  for (let top = 0; top < height; top += side) {
    for (let left = 0; left < width; left += side) {
      if (left + side <= width) grid.setBlocked(left + side - 1, Math.min(height - 1, top + below(side - 1)), false);
      if (top + side <= height) grid.setBlocked(Math.min(width - 1, left + below(side - 1)), top + side - 1, false);
    }
  }
  return grid;
}

/** A depth-first maze with corridors two cells wide. */
function maze(width: number, height: number, below: Below): Grid {
  const grid = Grid.fromCosts(width, height, () => Infinity);
  const dig = (col: number, row: number): void => {
    for (let cell = 0; cell < 4; cell++)
      grid.setBlocked(Math.min(width - 1, col + (cell & 1)), Math.min(height - 1, row + (cell >> 1)), false);
  };
  dig(0, 0);
  for (const trail = [[0, 0]]; trail.length > 0;) {
    const [col, row] = trail[trail.length - 1];
    const ways = [
      [col + 3, row],
      [col - 3, row],
      [col, row + 3],
      [col, row - 3],
    ].filter(([x, y]) => x >= 0 && y >= 0 && x < width && y < height && grid.isBlocked(x, y));
    const next = ways.at(below(ways.length));
    if (next) {
      dig(Math.round((col + next[0]) / 2), Math.round((row + next[1]) / 2));
      dig(next[0], next[1]);
      trail.push(next);
    } else trail.pop();
  }
  return grid;
}

export const GENERATORS = {
  'Scattered walls': scattered,
  Pillars: pillars,
  Rooms: rooms,
  Maze: maze,
  Empty: (width: number, height: number): Grid => new Grid(width, height),
};
