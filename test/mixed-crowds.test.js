// The stress tests play the named scenes, each in every setting.
import { test } from 'vitest';
import { playMixed, playSaved } from './support/mixed-crowds.js';
import { forSeeds } from './support/random.js';

test('whatever the sizes, steps, orders and edits, the rules hold and the states are true', () => {
  forSeeds(1000, (random) => playMixed(random));
});

test('they hold among lanes too, and a saved crowd goes on as its original does', () => {
  forSeeds(150, (random) => playMixed(random, { hasLanes: true }));
  forSeeds(30, (random) => playSaved(random, { hasLanes: true }));
});
