import { test } from 'vitest';
import { forSeeds } from './support/random.js';
import { mixedShift } from './support/shifts.js';

test('in mixed shifts no two robots touch, no limit is broken, and every job ends', () => {
  forSeeds(150, (random) => mixedShift(random));
});
