import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DOMParser } from 'linkedom';
import { expect, test } from 'vitest';
import { commandIn, folderWith } from './support/cli.js';
import { assertApart } from './support/fleet-judge.js';

const HEADER = 'name,start_x,start_y,goal_x,goal_y\n';
const folder = folderWith({
  'bay.txt': '##.##\n.....\n',
  'swap.csv': `${HEADER}=west,0.5,1.5,4.5,1.5\n<east>,4.5,1.5,0.5,1.5\n`,
  'swap.scen': 'version 1\n0\tbay.txt\t5\t2\t0\t1\t4\t1\t4\n0\tbay.txt\t5\t2\t4\t1\t0\t1\t4\n',
  'stuck.csv': `${HEADER}a,0.5,1.5,4.5,1.5\nb,3.5,1.5,0.5,0.5\n`,
  'overlap.csv': `${HEADER}a,0.5,1.5,4.5,1.5\n\nb,1,1.5,3.5,1.5\n`,
  'own.csv':
    'start_x;start_y;goal_x;goal_y;Speed (m/s);start_time;radius;dwell\n0,5;1,5;1,5;1,5;0,5;3;0,25;1\n4,5;1,5;3,5;1,5;;;;1\n',
  'slow.csv': 'start_x,start_y,goal_x,goal_y,speed\n0.5,1.5,1.5,1.5,0\n',
  'units.csv': 'start_x,start_y,goal_x,goal_y,speed (km/h)\n0.5,1.5,1.5,1.5,3.6\n',
  'formula.csv': `${HEADER}"=1+1\n+2",0.5,1.5,4.5,1.5\n`,
  'other.scen': 'version 1\n0\tmaps/yard.map\t5\t2\t0\t1\t4\t1\t4\n',
  'broken.csv': `${HEADER}a,0.5,1.5,4.5,1.5\nb,x,1.5,3.5,1.5\n`,
});
const run = commandIn(folder);
const read = (name) => readFileSync(join(folder, name), 'utf8');

test('a scenario and a table give the same schedules, with the radius, speed and slack that are asked for', () => {
  const [table, scenario] = ['csv', 'scen'].map((type) =>
    JSON.parse(run(`fleet bay.txt swap.${type} --radius 0.5 --speed 2 --slack 3 --json`).stdout),
  );
  expect(scenario.map(({ points }) => points)).toEqual(table.map(({ points }) => points));
  expect(table).toMatchObject([
    { line: 2, name: '=west', status: 'found', radius: 0.5 },
    { line: 3, name: '<east>', status: 'found', radius: 0.5 },
  ]);
  assertApart(table, { slack: 3 });
});

test('it prints a table, and writes CSV and an SVG that plays the plan', () => {
  const { status, stdout, stderr } = run('fleet bay.txt swap.csv --out plan.csv');
  expect(status).toBe(0);
  expect(stdout).toMatch(/2 of 2 arrive/);
  expect(stderr).toMatch(/radius of 0.4/);
  expect(read('plan.csv')).toMatch(/^robot,name,status,time,x,y,by_link\n1,"'=west",found,0,0.5,1.5,0\n/);

  run('fleet bay.txt swap.csv --out plan.svg');
  const moves = [
    ...new DOMParser().parseFromString(read('plan.svg'), 'image/svg+xml').querySelectorAll('animateTransform'),
  ];
  expect(moves.map((move) => move.getAttribute('values').split(';').at(-1))).toEqual(['4.5,1.5', '0.5,1.5']);
  for (const move of moves) {
    const times = move.getAttribute('keyTimes').split(';').map(Number);
    expect(times).toEqual([0, ...times.slice(1, -1).sort((a, b) => a - b), 1]);
    expect(times).toHaveLength(move.getAttribute('values').split(';').length);
  }
});

test('a robot with no path is listed with its reason', () => {
  expect(run('fleet bay.txt stuck.csv')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/crowded.*\n.*goal-blocked/),
  });
});

test.each([
  ['overlap.csv', /starts of line 2 and line 4 overlap/],
  ['broken.csv', /broken.csv, line 3/],
  ['slow.csv', /slow.csv, line 2: speed must be/],
  ['units.csv', /"speed \(km\/h\)" is in "km\/h"/],
  ['swap.csv --speed 0', /--speed must be/],
  ['swap.csv --out swap.csv', /would overwrite swap.csv/],
  ['swap.csv --out plan.png', /--out must end in/],
])('fleet bay.txt %s is refused', (words, message) => {
  expect(run(`fleet bay.txt ${words}`)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

test('each robot has the speed, start time and radius of its row, or else those of the flags', () => {
  const { stdout, stderr } = run('fleet bay.txt own.csv --speed 4 --json');
  const figures = JSON.parse(stdout).map(({ radius, points }) => [radius, ...points.map(({ time }) => time)]);
  expect(figures).toEqual([
    [0.25, 3, 5],
    [0.4, 0, 0.25],
  ]);
  expect(stderr).toMatch(/columns of own.csv are not read: "dwell"/);
});

test('a name that is a formula over two lines stays text', () => {
  run('fleet bay.txt formula.csv --out formula-plan.csv');
  for (const csv of [read('formula-plan.csv'), run('batch bay.txt formula.csv').stdout])
    expect(csv).toContain(`"'=1+1\n+2"`);
});

test('a scenario that names another map of the same size gets a note', () => {
  expect(run('batch bay.txt other.scen').stderr).toMatch(/made for "maps\/yard.map", but the map is bay.txt/);
  expect(run('batch bay.txt swap.scen').stderr).toBe('');
});

test('--first plans the first rows, and reads no others', () => {
  expect(run('fleet bay.txt broken.csv --first 1').stdout).toMatch(/1 of 1 arrive/);
  expect(run('fleet bay.txt swap.scen --first 3').stderr).toMatch(/--first is 3, but .* only 2 rows/);
  expect(run('fleet bay.txt swap.scen --first 0.5').stderr).toMatch(/--first must be a whole number/);
});
