// The stress tests play every scene in every setting, and many more mixed crowds.
import { test } from 'vitest';
import { playScene } from './support/crowd-scenes.js';
import { playMixed } from './support/mixed-crowds.js';
import { forSeeds } from './support/random.js';
import { Stage } from './support/stage.js';

test.each(['In line', 'Scout'])('%s', (name) => {
  playScene(name, new Stage(), () => new Stage());
});

test('whatever the sizes, steps, orders and edits, the five rules hold and the states are true', () => {
  forSeeds(150, (random) => playMixed(random));
});
