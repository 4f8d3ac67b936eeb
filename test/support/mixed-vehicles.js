// Seeded vehicles on seeded maps, with every feature mixed.
import { framing } from './random.js';
import { box } from './vehicle-judge.js';

/** A body of up to about five cells: a box, an L, a fork, a triangle, a star, one that lies beside its origin, or a disc. */
export function randomBody(random, cellSize) {
  const size = () => 0.25 + random.length(2);
  const [back, front, half] = [-random.length(1), size(), size() / 2];
  const corners = random.integer(3, 9);
  const polygon = random.pick([
    box(back, front, half),
    box(back, front, half),
    [
      [back, -half],
      [front, -half],
      [front, 0],
      [front / 2, 0],
      [front / 2, half],
      [back, half],
    ],
    [
      [back, -half],
      [front, -half],
      [front, -half / 2],
      [front / 4, -half / 2],
      [front / 4, half / 2],
      [front, half / 2],
      [front, half],
      [back, half],
    ],
    [
      [back, half],
      [front, 0],
      [back, -half],
    ],
    Array.from({ length: corners }, (_, index) => {
      const [angle, radius] = [(2 * Math.PI * index) / corners, 0.3 + 1.2 * random.next()];
      return [radius * Math.cos(angle), radius * Math.sin(angle)];
    }),
    box(0.5, 0.5 + front, half),
    undefined,
  ]);
  if (!polygon) return { radius: cellSize * random.length(1.5) };
  const footprint = polygon.map((corner) => ({
    x: cellSize * (corner.x ?? corner[0]),
    y: cellSize * (corner.y ?? corner[1]),
  }));
  return { footprint: random.next() < 0.5 ? footprint : footprint.reverse() };
}

export function randomVehicle(random, cellSize) {
  return {
    ...randomBody(random, cellSize),
    turnRadius: cellSize * random.pick([0, 1, 2, random.length(4)]),
    reverse: random.pick([undefined, true, true, 1, 5]),
  };
}

/** Mostly open ground, with scattered cells and some straight walls. */
export function randomYard(random, ground = '.') {
  const [width, height] = [random.integer(12, 36), random.integer(12, 36)];
  const cells = random.rows(width, height, random.pick([0, 0.005, 0.02, 0.05]), ground).map((row) => [...row]);
  for (let count = random.integer(0, 4); count > 0; count--) {
    const [left, top] = [random.integer(0, width - 1), random.integer(0, height - 1)];
    const [across, down] = random.pick([
      [1, random.integer(2, 20)],
      [random.integer(2, 20), 1],
      [3, 3],
    ]);
    for (const row of cells.slice(top, top + down)) row.fill('#', left, left + across);
  }
  return cells.map((row) => row.join(''));
}

/** Often on a grid line or at a centre, and along one of the grid's axes. */
export function randomPose(random, rows, frame) {
  const yaw = random.pick([
    (random.integer(-4, 4) * Math.PI) / 2,
    (random.integer(0, 7) * Math.PI) / 4,
    14 * random.next() - 7,
  ]);
  return { ...framing(frame).toWorld(random.point(rows)), yaw: yaw + (frame.rotation ?? 0) };
}
