// Vehicles on real maps, beside what Nav2's Smac Hybrid-A* made of the same trips.
import { readdirSync, readFileSync } from 'node:fs';
import { loadMap } from 'anyangle/node';
import { VehiclePlanner } from 'anyangle/vehicle';
import { expect, test } from 'vitest';
import { CAR, FORKLIFT, VehicleJudge } from '../support/vehicle-judge.js';
import { corpus } from './folder.js';

const VEHICLES = { forklift: FORKLIFT, car: CAR, forwards: { ...CAR, reverse: false } };
const sum = (values) => values.reduce((total, value) => total + value, 0);

async function driveAll(file) {
  const [, map, kind] = /(.*)-(\w+)\.csv/.exec(file);
  const yaml = readdirSync(corpus('formats/ros', map)).find((name) => name.endsWith('.yaml'));
  const { grid } = await loadMap(corpus('formats/ros', map, yaml));
  const planner = new VehiclePlanner(grid, VEHICLES[kind]);
  const judge = new VehicleJudge(grid, VEHICLES[kind]);
  const lines = readFileSync(corpus('vehicles', file), 'utf8').trim().split('\n').slice(1);
  return lines.map((line) => {
    const [x, y, yaw, goalX, goalY, goalYaw, length, cusps, , touches] = line.split(',').map(Number);
    const ends = [
      { x, y, yaw },
      { x: goalX, y: goalY, yaw: goalYaw },
    ];
    const route = planner.findPath(...ends);
    if (route.status === 'found') judge.check(route, ...ends);
    return { route, smac: { length, cusps, touches } };
  });
}

test('it solves 99% of what Smac drives clear of the walls, at most 2% longer in all, and with fewer cusps', async () => {
  const trips = [];
  for (const file of readdirSync(corpus('vehicles'))) if (file.endsWith('.csv')) trips.push(...(await driveAll(file)));
  const isFound = ({ route }) => route.status === 'found';
  const clear = trips.filter(({ smac }) => smac.length > 0 && !smac.touches);
  expect(clear.filter(isFound).length / clear.length).toBeGreaterThanOrEqual(0.99);
  const both = trips.filter((trip) => trip.smac.length > 0 && isFound(trip));
  const ratio = (key) => sum(both.map(({ route }) => route[key])) / sum(both.map(({ smac }) => smac[key]));
  expect(ratio('length')).toBeLessThanOrEqual(1.02);
  expect(ratio('cusps')).toBeLessThan(1);
});
