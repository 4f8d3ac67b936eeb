import assert from 'node:assert/strict';
import { test } from 'vitest';
import { angleOf, directionOf } from '../src/geometry/angles.ts';
import { forSeeds } from './support/random.js';

test("angles and directions agree with the engine's own", () => {
  forSeeds(2000, (random) => {
    const [x, y] = [0, 1].map(() => random.pick([random.integer(-2, 2), 20 * random.next() - 10]));
    assert.ok(Math.abs(angleOf(x, y) - Math.atan2(y, x)) < 2e-15, `${x}, ${y}`);
    const angle = random.pick([x, (random.integer(-8, 8) * Math.PI) / 4]);
    const direction = directionOf(angle);
    assert.ok(Math.hypot(direction.x - Math.cos(angle), direction.y - Math.sin(angle)) < 2e-15, `${angle}`);
  });
});
