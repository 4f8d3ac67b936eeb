import { test } from 'vitest';
import { playPuzzle, playShuttles } from './support/long-crowds.js';
import { forSeeds } from './support/random.js';

test('two to four reach their goals whenever a search of their joint positions says that they can', () => {
  forSeeds(2000, (random) => playPuzzle(random));
});

test('workers keep shuttling to their docks, while doors shut, guards come and orders change', () => {
  forSeeds(100, (random) => playShuttles(random));
});
