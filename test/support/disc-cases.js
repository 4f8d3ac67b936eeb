// Maps on which a disc only just fits, or only just does not.
import { clearance } from './oracle.js';

const rowsFrom = (width, height, isWall) =>
  Array.from({ length: height }, (_, row) =>
    Array.from({ length: width }, (_, col) => (isWall(col, row) ? '#' : '.')).join(''),
  );

function scattered(random, radius, side) {
  return random.rows(side(), side(), random.pick([0.1, 0.2, 0.35, 0.6]) / (2 * radius + 0.7) ** 2);
}

function boxes(random, radius, side) {
  const [width, height] = [side(), side()];
  const most = Math.ceil(2 + 3 * radius);
  const all = Array.from({ length: random.integer(2, 7) }, () => [
    random.integer(-1, width),
    random.integer(-1, height),
    random.pick([1, random.integer(1, most)]),
    random.pick([1, random.integer(1, most)]),
  ]);
  return rowsFrom(width, height, (col, row) =>
    all.some(([x, y, w, h]) => col >= x && col < x + w && row >= y && row < y + h),
  );
}

/** A corridor at any angle, about as wide as the disc, with or without rooms at its ends. */
function corridor(random, radius, side) {
  const size = side();
  const angle = random.pick([Math.PI / 4, Math.atan(0.5), Math.PI * random.next()]);
  const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
  const reach = radius + (Math.abs(sin) + Math.abs(cos)) / 2 + 0.7 * random.next() - 0.3;
  const length = random.pick([size, size / 4]);
  return rowsFrom(size, size, (col, row) => {
    const [x, y] = [col + 0.5 - size / 2, row + 0.5 - size / 2];
    return Math.abs(x * sin - y * cos) > reach && Math.abs(x * cos + y * sin) < length;
  });
}

/** `scale` makes the map that many times as wide. */
export function discCase(random, scale = 1) {
  const exactFit = Math.hypot(random.integer(1, 5), random.integer(0, 5)) / 2;
  const radius = random.pick([exactFit, exactFit, 0.5, 1, 0.6, 0.1 + 3.9 * random.next(), 0.1 + 1.4 * random.next()]);
  const side = () => scale * (random.integer(3, 8) + Math.ceil(6 * radius));
  const rows = random.pick([scattered, scattered, boxes, corridor])(random, radius, side);
  const room = (point) => clearance(rows, point, point, radius + 1);
  const fits = (point) => room(point) >= radius - 1e-9;
  /** Half of the points are the tightest of several. */
  const point = () => {
    const legal = [];
    for (let tries = 0, wanted = random.pick([1, 4]); tries < 100 && legal.length < wanted; tries++)
      legal.push(...[random.point(rows)].filter(fits));
    return legal.sort((a, b) => room(a) - room(b))[0] ?? random.point(rows);
  };
  return { radius, rows, fits, point };
}

/** A long corridor that the disc only just fits, which turns every few cells. `ends` are points along it. */
export function windingCase(random) {
  const width = random.pick([1, 1, 1, 2, 3]);
  const radius = width / 2 - random.pick([0, 0, 0.1, 0.45 * random.next()]);
  const size = 30 + 6 * width;
  const free = new Set();
  const ends = [];
  const longest = random.pick([1, 2, 4]) * random.pick([1, width]);
  let [col, row, isLevel] = [0, 0, true];
  for (; Math.max(col, row) < size - width - longest; isLevel = !isLevel) {
    const sign = !isLevel && row > longest && random.next() < 0.3 ? -1 : 1;
    for (let steps = random.integer(1, longest); steps > 0; steps--) {
      for (let cell = 0; cell < width * width; cell++)
        free.add(`${col + (cell % width)} ${row + Math.floor(cell / width)}`);
      ends.push({ x: col + width / 2, y: row + width / 2 });
      [col, row] = isLevel ? [col + 1, row] : [col, row + sign];
    }
  }
  return { radius, rows: rowsFrom(size, size, (x, y) => !free.has(`${x} ${y}`)), ends };
}
