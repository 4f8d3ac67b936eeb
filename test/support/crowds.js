import { gap } from './oracle.js';

export const FRAME = 1 / 60;
const isStill = ({ velocity, state }) =>
  velocity.x === 0 && velocity.y === 0 && !['moving', 'planning'].includes(state);

export function worstOverlap(units) {
  const discs = units.map(({ position, radius }) => ({ ...position, radius }));
  const overlaps = discs.map((a, index) =>
    Math.max(0, ...discs.slice(0, index).map((b) => 1 - gap(a, b) / (a.radius + b.radius))),
  );
  return Math.max(...overlaps);
}

/** Plays until all stand still, and returns the seconds that took. */
export function settle(crowd, most = 100) {
  for (let frames = 1; frames * FRAME < most; frames++) {
    crowd.update(FRAME);
    if (crowd.units.every(isStill)) return frames * FRAME;
  }
  return Infinity;
}

export function play(crowd, seconds, eachFrame, budget) {
  for (let frame = 0; frame * FRAME < seconds; frame++) {
    eachFrame?.(frame);
    crowd.update(FRAME, budget);
  }
}
