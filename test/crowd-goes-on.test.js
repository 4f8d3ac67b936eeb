import { test } from 'vitest';
import { playPuzzle, playShuttles } from './support/long-crowds.js';
import { forSeeds, seeded } from './support/random.js';

test('two to four reach their goals whenever a search of their joint positions says that they can', () => {
  forSeeds(2000, (random) => playPuzzle(random));
});

test('workers keep shuttling to their docks, while doors shut, guards come and orders change', () => {
  forSeeds(100, (random) => playShuttles(random));
});

test.each([
  ['fellows who push one that is backing out of a held door turn back too', 89],
  ['those behind one that has turned back from a held door find that out too', 36],
  ['two who are wedged side by side in a dock do not both wait', 109],
  ['one that is pushed into the mouth of a door of its own width goes on through it', 348],
  ['two who have passed each other in a knot go their own ways again', 432],
])('%s', (_, seed) => {
  playShuttles(seeded(seed));
});
