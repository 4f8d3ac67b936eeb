// `anyangle path` with a footprint.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Grid } from 'anyangle';
import { VehiclePlanner } from 'anyangle/vehicle';
import { expect, test } from 'vitest';
import { commandIn, folderWith } from './support/cli.js';
import { box } from './support/vehicle-judge.js';

const ROWS = [
  '............',
  '............',
  '............',
  '............',
  '#####..#####',
  '#####..#####',
  '#####..#####',
];
const folder = folderWith({ 'bay.txt': ROWS.join('\n') });
const run = (flags) => commandIn(folder)(`path ${flags}`);
const BODY = '--footprint [[-.5,-0.5],[1.5,-.5],[+1.5,.5],[-0.5,0.5]]';
const OUT = `bay.txt ${BODY} --turn-radius 1.5 --from 6,5,1.5 --to 2,2,3`;

test('it gives the route that the library does, with a yaw as a third number or as a flag', () => {
  const planner = new VehiclePlanner(Grid.fromRows(ROWS), {
    footprint: box(-0.5, 1.5, 0.5),
    turnRadius: 1.5,
    reverse: 3,
  });
  const route = planner.findPath(
    { x: 6, y: 5, yaw: 1.5 },
    { x: 2, y: 2, yaw: 3 },
    { via: [{ x: 9, y: 2, yaw: 3 }], yawWithin: 0.2 },
  );
  const flags = `--reverse 3 bay.txt ${BODY} --turn-radius 1.5 --from 6,5 --start-yaw 1.5 --to 2,2,3 --via 9,2,3 --yaw-within 0.2`;
  expect(JSON.parse(run(`${flags} --json`).stdout)).toEqual(JSON.parse(JSON.stringify(route)));
});

test('it tells where the gear changes, and writes poses and footprints', () => {
  const { stdout, status } = run(`--reverse ${OUT} --out way.csv`);
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/1 change of gear.*\nfrom 6,5 at yaw 1.5\nbackwards to .*\nforwards to 2,2 at yaw 3\n$/),
  ]);
  expect(readFileSync(join(folder, 'way.csv'), 'utf8')).toMatch(/^x,y,yaw,reverse\r?\n6,5,1.5,true/);
  run(`${OUT} --reverse --out way.svg`);
  expect(readFileSync(join(folder, 'way.svg'), 'utf8').match(/<polyline/g).length).toBeGreaterThan(4);
});

test('a disc that drives only forwards is a vehicle too, if its start has a yaw', () => {
  expect(run('bay.txt --radius 0.4 --turn-radius 1 --from 2,2,0 --to 9,2,0').stdout).toContain(
    'forwards to 9,2 at yaw 0',
  );
});

test('one that cannot reverse has no room to leave', () => {
  expect(run(OUT)).toMatchObject({ status: 1, stdout: expect.stringContaining('no path (no-room)') });
});

test.each([
  [`bay.txt ${BODY} --from 6,5,1 --to 2,2`, 'needs --turn-radius'],
  [`bay.txt ${BODY} --turn-radius 1 --from 6,5 --to 2,2`, 'needs a heading'],
  ['bay.txt --reverse --turn-radius 1 --from 6,5,1 --to 2,2', 'either --footprint or --radius'],
  ['bay.txt --footprint [[1,2],[3]] --from 6,5,1 --to 2,2', 'must look like "[[0.5, 0.3]'],
  ['bay.txt --footprint [[0,0],[1,1],[1,0],[0,1]] --turn-radius 1 --from 6,5,1 --to 2,2', 'crosses itself'],
  [`${OUT} --goal-yaw 1`, 'gives it another'],
  [`${OUT} --nearest 2`, '--nearest does not apply to a vehicle'],
  ['bay.txt --from 6,5 --to 2,2 --yaw-within 1', 'is for a vehicle'],
])('path %s is refused', (flags, message) => {
  expect(run(flags)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
