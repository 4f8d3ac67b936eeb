import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, commandIn, folderWith } from '../support/cli.js';
import { jsonLayer, MOVING_AI, png, rosYaml, tiledJson, tmx, tmxLayer } from '../support/files.js';

const folder = folderWith({
  'a.txt': '.#.\n...\n',
  'cut.txt': '.#.\n',
  'empty.map': '',
  'short.map': MOVING_AI.slice(0, -6),
  'ragged.txt': '...\n..\n',
  'a.map': MOVING_AI,
  'a.scen': 'version 1\n0 a.map 4 3 0 0 3 0 0\n0 a.map 8 6 0 0 3 0 0\n',
  'q.csv': 'name;sx;sy;gx;gy\n=1+1;0,5;1,5;2,5;0,5\nbad;1;2\nwall;0;0;1,5;0,5\n',
  'many.csv': '0,0,3,0\n'.repeat(200_000),
  'ros.yaml': rosYaml({ image: 'ros.png' }),
  'ros.png': png({ colorType: 0, depth: 8, wall: [0], free: [255] }),
  'linked.json': JSON.stringify(
    tiledJson([jsonLayer('Collisions')], { tilesets: [{ firstgid: 1, source: 'tiles.json' }] }),
  ),
  'tiles.json': '{ "image": "tiles.png" }',
  'tiles.png': 'a picture',
  'sky.png': 'a picture',
  'sky.tmx': tmx(`<imagelayer><image source="sky.png"/></imagelayer>${tmxLayer('Collisions')}`),
  'nothing.mjs': 'export default 1;',
  'one.csv': '0.5,1.5,2.5,0.5\n',
  'costs.json': JSON.stringify({
    info: {
      width: 3,
      height: 1,
      resolution: 1,
      origin: { position: { x: 0, y: 0 }, orientation: { x: 0, y: 0, z: 0, w: 1 } },
    },
    data: [0, 99, -1],
  }),
  'open.txt': '......\n......\n..#...\n..#...\n',
  'a.3dmap': 'voxel 3 2 2\n1 0 0\n',
  'a.3dscen': 'version 1\na.3dmap\n0 0 0 2 0 0 4 2\n',
});
const run = commandIn(folder);
const file = (name) => readFileSync(join(folder, name));
const PLUG_IN = `--plugin ${resolve('examples/plugins/my-theta.js')}`;
const ENDS = '--from 0.5,1.5 --to 2.5,0.5';

test('path draws a small map and lists the turns', () => {
  expect(run(`path a.txt ${ENDS}`)).toMatchObject({
    status: 0,
    stderr: '',
    stdout:
      '┌──────┐\n│  ██G │\n│S • • │\n└──────┘\nfound: length 2.2882, 1 turn (visibility-graph)\n0.5,1.5 → 2,1 → 2.5,0.5\n',
  });
});

test.each([
  [
    `a.txt --cells --from 0,1 --to 2,0 --rule centers --algorithm astar --heuristicWeight 2`,
    0,
    { algorithm: 'astar', length: 3 },
  ],
  [`a.txt ${ENDS} --via 0.5,0.5 --via 1,1.5`, 0, { stops: [1, 2] }],
  [`a.txt ${ENDS} --max-cost 1`, 1, { reason: 'too-far' }],
  ['a.txt --from 0.5,1.5 --to 0.5,-3 --nearest 3.5', 0, { status: 'partial' }],
  ['--nearest a.txt --from 0.5,1.5 --to 0.5,-3', 0, { status: 'partial' }],
  ['a.txt --from 0.5,1.5 --to 0.5,-3 --nearest=2', 1, { reason: 'goal-outside' }],
  ['a.txt --from 0.5,0.5 --to 2.5,0.5 --within 9 --sight', 0, { length: expect.toSatisfy((length) => length > 0) }],
  [`a.txt ${ENDS} --to 1,1.5 --radius 0.3 --margin 1,2`, 0, { algorithm: 'portal-graph', goalIndex: 1 }],
  [`cut.txt --from -1,0.5 --to 2.5,0.5 --escape 2 --nearest`, 0, { status: 'partial', length: 1 }],
  [`cut.txt --from 0,0.5 --to 2.5,0.5 --within 2`, 0, { status: 'found', length: 0.5 }],
  [`cut.txt --from 0,0 --to 3,0`, 1, { reason: 'unreachable', length: null, path: [] }],
  [`a.3dmap --cells --from 0,0,0 --to 2,0,0 --algorithm astar`, 0, { length: 4 }],
  [`a.3dmap --cells --from 0,0,0 --to 2,0,0 --radius 0.6`, 1, { reason: 'start-blocked' }],
  [`a.3dmap --from 0,0.5,0.5 --to 9,0.5,0.5 --radius 0.4 --escape 1 --nearest`, 0, { status: 'partial' }],
  [`costs.json --from 0,0.5 --to 3,0.5 --costmap --weight 4 --unknown 7`, 0, { cost: expect.closeTo(13) }],
  [`open.txt --from 0.5,3.5 --to 5.5,3.5 --radius 0.3 --turn-radius 1`, 0, { tightestTurn: 1 }],
  [`open.txt --from 1,0.5 --to 2,0.5 --turn-radius 0.1 --start-yaw -1 --goal-yaw 1`, 0, { tightestTurn: 0.1 }],
])('path %s', (line, status, route) => {
  const result = run(`path ${line} --json`);
  expect([result.status, JSON.parse(result.stdout)]).toMatchObject([status, route]);
});

test('--out writes each format, and leaves nothing else behind', () => {
  const before = readdirSync(folder).length;
  for (const kind of ['svg', 'PNG', 'csv', 'json']) expect(run(`path a.txt ${ENDS} --out out.${kind}`).status).toBe(0);
  expect([
    `${file('out.svg')}`.slice(0, 4),
    `${file('out.PNG').subarray(1, 4)}`,
    `${file('out.csv')}`,
    JSON.parse(file('out.json')).turns,
  ]).toEqual(['<svg', 'PNG', 'x,y\n0.5,1.5\n2,1\n2.5,0.5\n', 1]);
  expect(readdirSync(folder)).toHaveLength(before + 4);
});

test.each([
  [`path gone.map ${ENDS}`, /Cannot read gone.map: there is no such file/],
  [`path . ${ENDS}`, /it is a folder/],
  [`path empty.map ${ENDS}`, /empty/],
  [`path short.map ${ENDS}`, /truncated/],
  [`path ragged.txt ${ENDS}`, /Line 2/],
  ['path a.txt --from 1 --to 2,2', /--from/],
  ['path a.txt --from 1,x --to 2,2', /--from/],
  ['path a.txt --from 1,1,1 --to 2,2', /must be x,y/],
  ['path a.txt --from 1,1', /--to/],
  [`path a.txt ${ENDS} --cells`, /whole numbers/],
  [`path a.txt ${ENDS} --raduis 1`, /unknown option .* --radius/],
  [`path a.txt ${ENDS} --algorithm anya --radius 1`, /anya does not work with a radius/],
  [`path a.txt ${ENDS} --neighbors 4`, /--algorithm/],
  [`path a.txt ${ENDS} --layer Walls`, /no option "layer"/],
  [`path a.txt ${ENDS} --out a.pdf`, /--out must end in/],
  [`path a.txt ${ENDS} --out gone/a.svg`, /Cannot write gone\/a.svg/],
  [`path ros.yaml ${ENDS} --out ros.png`, /would overwrite ros.png/],
  [`path linked.json ${ENDS} --out tiles.json`, /would overwrite tiles.json/],
  [`path linked.json ${ENDS} --out tiles.png`, /would overwrite tiles.png/],
  [`path sky.tmx ${ENDS} --out sky.png`, /would overwrite sky.png/],
  [
    `path a.txt ${ENDS} --algorithm theta --algorithm anya`,
    /--algorithm takes one value, but is given "theta" and "anya"/,
  ],
  [`path a.txt ${ENDS} --from 1,1`, /--from takes one value/],
  ['prepare a.txt --out a.txt', /would overwrite a.txt/],
  ['prepare a.txt --out a.anyangle --algorithm theta', /theta does not work with prepare/],
  ['path a.3dmap --from 1,1,1 --to 1,1,1 --within 1', /--within does not apply/],
  [`compare a.txt ${ENDS} --radius -1`, /radius/],
  [`compare a.txt`, /either a file of queries, or both --from and --to/],
  [`compare a.txt ${ENDS} --algorithms theta,thetta`, /must be one of .* but is "thetta"/],
  [`path a.txt ${ENDS} --plugin gone.js`, /Cannot read gone.js/],
  [`path a.txt ${ENDS} --plugin nothing.mjs`, /exports no result of defineAlgorithm/],
  [`path a.txt ${ENDS} ${PLUG_IN}`, /define my-lazy-theta, my-theta. Choose one with --algorithm/],
  [
    `batch a.txt one.csv ${PLUG_IN} --algorithm my-theta --workers 2`,
    /my-theta does not work with saved planners or pools/,
  ],
  ['batch a.txt gone.csv', /gone.csv/],
  ['wander', /unknown command/],
])('%s gives one line and status 2', (line, message) => {
  const { status, stdout, stderr } = run(line);
  expect([status, stdout, stderr.split('\n').length]).toEqual([2, '', 2]);
  expect(stderr).toMatch(message);
});

test('compare runs the algorithms that apply, and names the others', () => {
  const { stdout, stderr } = run(`compare a.txt ${ENDS} --rule centers`);
  expect(stdout.trim().split('\n')).toHaveLength(1 + 8);
  expect(stdout).toMatch(/^theta +found +3.0000/m);
  expect(stderr).toMatch(/anya does not work with the rule 'centers'/);
  expect(JSON.parse(run('compare a.3dmap --cells --from 0,0,0 --to 2,0,0 --json').stdout)).toHaveLength(3);
});

test('compare sums up a list of queries, as a table, CSV or JSON, with plug-ins', () => {
  const line = `compare a.txt one.csv ${PLUG_IN} --algorithms astar,my-theta`;
  expect(JSON.parse(run(`${line} --json`).stdout)).toMatchObject([
    { algorithm: 'astar', paths: 1, overShortest: expect.closeTo(1.055, 3), sightChecks: 0, ms: expect.any(Number) },
    { algorithm: 'my-theta', overShortest: 1, turns: 1 },
  ]);
  expect(run(`${line} --csv`).stdout).toMatch(
    /^algorithm,paths,ms,over_shortest,expansions,turns,sight_checks,.*\nastar,1,/,
  );
  const { stdout, stderr } = run(`compare a.txt one.csv ${PLUG_IN} --radius 0.2`);
  expect([stdout, stderr]).toEqual([
    expect.stringMatching(/^my-lazy-theta +1 of 1 /m),
    expect.stringMatching(/anya does not work with a radius/),
  ]);
});

test('path and batch run a plug-in', () => {
  for (const line of [`path a.txt ${ENDS}`, 'batch a.txt one.csv'])
    expect(JSON.parse(run(`${line} ${PLUG_IN} --algorithm my-theta --json`).stdout)).toMatchObject({
      algorithm: 'my-theta',
      turns: 1,
    });
});

test('batch reports a bad row by its line and runs the others, on any number of threads', () => {
  const result = run('batch a.txt q.csv');
  expect([result.status, result.stderr]).toEqual([2, 'error: q.csv, line 3: Found 3 values, but expected 5.\n']);
  expect(result.stdout.split('\n').slice(1, 3)).toEqual([
    expect.stringMatching(/^2,"'=1\+1",0.5,1.5,2.5,0.5,found,,2.288/),
    '4,wall,0,0,1.5,0.5,no-path,goal-blocked,,,,0,0',
  ]);
  expect(run('batch a.txt q.csv --workers 2').stdout).toBe(result.stdout);
});

test('a scenario names corners, or centres for planners that use them', () => {
  const first = (line) => JSON.parse(run(`batch ${line} --json`).stdout.split('\n')[0]);
  expect([first('a.map a.scen').start, first('a.map a.scen --rule centers').start]).toEqual([
    { x: 0, y: 0 },
    { x: 0.5, y: 0.5 },
  ]);
  expect(first('a.3dmap a.3dscen --algorithm astar').length).toBe(4);
  expect(run('batch a.map a.scen').stderr).toMatch(/line 3: It was made for a map of 8 × 6/);
});

test('info describes a map', () => {
  expect(JSON.parse(run('info ros.yaml --json').stdout)).toEqual({
    width: 4,
    height: 3,
    cellSize: 0.5,
    origin: { x: -1, y: 2 },
    rotation: 0,
    free: 9,
    blocked: 3,
    notes: [],
  });
  expect(run('info a.3dmap').stdout).toMatch(/depth +2\n.*free +11\n/s);
});

test('a prepared map keeps its options, and flags override them', () => {
  expect(run('prepare a.txt --radius 0.3 --out a.anyangle').stdout).toMatch(/hub labels/);
  const route = (line) => JSON.parse(run(`path ${line} ${ENDS} --json`).stdout);
  expect(route('a.anyangle')).toMatchObject({ path: route('a.txt --radius 0.3').path, stats: { expansions: 0 } });
  expect(run(`path a.anyangle ${ENDS} --out a.anyangle`).stderr).toMatch(/would overwrite/);
  expect(route('a.anyangle --radius 0')).toEqual(route('a.txt'));
  expect(JSON.parse(run('info a.anyangle --json').stdout)).toMatchObject({ radius: 0.3, prepared: true });
});

test.each([
  ['a closed pipe', (child) => child.stdout.destroy(), [0, null]],
  ['Ctrl-C', (child) => child.kill('SIGINT'), [null, 'SIGINT']],
])('%s ends a batch quietly', async (_, interrupt, ending) => {
  const child = spawn(process.execPath, [CLI, 'batch', 'a.txt', 'many.csv', '--workers', '2'], { cwd: folder });
  const errors = child.stderr.toArray();
  await once(child.stdout, 'data');
  interrupt(child);
  expect([await once(child, 'exit'), await errors]).toEqual([ending, []]);
});

test.skipIf(process.platform === 'win32')('--out does not replace a pipe', () => {
  execFileSync('mkfifo', ['pipe'], { cwd: folder });
  expect(run('prepare a.txt --out pipe')).toMatchObject({ status: 2, stderr: expect.stringMatching(/needs a file/) });
  expect(statSync(join(folder, 'pipe')).isFIFO()).toBe(true);
});

test('a ROS map is drawn the same way up once it is saved', () => {
  run('prepare ros.yaml --out ros.anyangle');
  const [fresh, saved] = ['ros.yaml', 'ros.anyangle'].map(
    (map) => run(`path ${map} --cells --from 0,0 --to 0,1`).stdout,
  );
  expect([saved, fresh]).toEqual([fresh, expect.stringContaining('██')]);
});

test.each([
  ['stdout', 'path cut.txt --from 0,0 --to 3,0', 1],
  ['stdout', 'batch a.txt q.csv', 2],
  ['stderr', 'batch a.txt q.csv', 2],
  ['stderr', 'path gone.txt --from 0,0 --to 3,0', 2],
])('with %s closed, %s still ends with status %d', async (stream, line, status) => {
  const child = spawn(process.execPath, [CLI, ...line.split(' ')], { cwd: folder });
  child[stream].destroy();
  expect(await once(child, 'exit')).toEqual([status, null]);
});

/** A limit on the size of files cuts a write short just as a full disk does. */
const withFullDisk = (line) =>
  spawnSync('sh', ['-c', `ulimit -f 1; exec "$0" "$1" ${line}`, process.execPath, CLI], {
    cwd: folder,
    encoding: 'utf8',
  });

test.skipIf(process.platform === 'win32')('on a full disk, writing fails and leaves the old file whole', () => {
  writeFileSync(join(folder, 'old.png'), 'the old file');
  writeFileSync(join(folder, 'long.txt'), `${'.'.repeat(60)}\n`.repeat(30));
  const before = readdirSync(folder);
  const failed = { status: 2, stdout: '', stderr: expect.stringMatching(/Cannot write/) };
  expect(withFullDisk(`path a.txt ${ENDS} --out old.png`)).toMatchObject(failed);
  expect([`${file('old.png')}`, readdirSync(folder)]).toEqual(['the old file', before]);
  expect(withFullDisk(`path long.txt ${ENDS} > printed.txt`)).toMatchObject(failed);
});
