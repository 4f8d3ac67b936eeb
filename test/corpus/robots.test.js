// A robot of 0.3 m in the Willow Garage offices, whose doors it only just passes.
import { Planner } from 'anyangle';
import { loadMap } from 'anyangle/node';
import { expect, test } from 'vitest';
import { at } from '../support/routes.js';
import { corpus } from './folder.js';

test.each([
  [at(15.7, 29.25), at(18.75, 34.85), 11.4],
  [at(36, 35.15), at(24.45, 26.2), 22],
])('from %o to %o it needs at most %d m', async (start, goal, most) => {
  const { grid } = await loadMap(corpus('formats/ros/willow/willow-2010-02-18-0.10.yaml'));
  const planner = new Planner(grid, { radius: 0.3 });
  const { path, length } = planner.findPath(start, goal);
  expect(length).toBeLessThanOrEqual(most);
  expect(planner.isClear(path)).toBe(true);
});
