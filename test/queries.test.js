// Query options at round values, where rounding decides.
import assert from 'node:assert/strict';
import { aStar, Grid, Planner, resample, thetaStar } from 'anyangle';
import { toNavPath } from 'anyangle/formats';
import { expect, test } from 'vitest';
import { gap } from './support/oracle.js';
import { forSeeds, framing } from './support/random.js';
import { at, plannerOn, RULES } from './support/routes.js';

test.each([undefined, thetaStar()])('a round range on ground with costs is answered', (algorithm) => {
  const grid = new Grid(30, 30);
  grid.setCost(0, 29, 2);
  const route = new Planner(grid, { algorithm }).findPath(at(1, 1), at(20, 20), { within: 7 });
  expect([route.status, route.length]).toEqual(['found', expect.closeTo(19.8701, 4)]);
});
