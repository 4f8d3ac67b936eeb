import { Grid } from 'anyangle';
import { seeded } from './random.js';

/** Square rooms, with a door in most walls. */
export function rooms(side, { room = 32, door = 2, frame } = {}) {
  const random = seeded(4);
  const grid = Grid.fromCosts(side, side, (col, row) => (col % room === 0 || row % room === 0 ? Infinity : 1), frame);
  for (let top = 0; top < side; top += room) {
    for (let left = 0; left < side; left += room) {
      const [across, down] = [random.integer(1, room - door), random.integer(1, room - door)];
      const [north, west] = [top > 0 && random.next() < 0.85, left > 0 && random.next() < 0.85];
      for (let step = 0; step < door; step++) {
        if (north) grid.setBlocked(left + across + step, top, false);
        if (west) grid.setBlocked(left, top + down + step, false);
      }
    }
  }
  return grid;
}
