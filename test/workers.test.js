// Workers need real files, so these tests use the built package.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { pathToFileURL } from 'node:url';
import threads from 'node:worker_threads';
import { afterEach, expect, test, vi } from 'vitest';
import { Grid, jumpPoint, Planner } from '../dist/index.js';
import { PlannerPool } from '../dist/workers.js';
import { seeded } from './support/random.js';

const random = seeded(1);
const rows = random.rows(150, 150, 0.2);
const queries = Array.from({ length: 60 }, () => ({
  start: random.point(rows),
  goal: random.point(rows),
  options: { escape: 3, nearest: true },
}));
const directly = (planner) => queries.map(({ start, goal, options }) => planner.findPath(start, goal, options));
const [start, goal] = [
  { x: 0.5, y: 0.5 },
  { x: 2.5, y: 0.5 },
];

let pool;
afterEach(() => pool?.close());

test(`results keep their order, and follow the planner's edits and its index`, async () => {
  const planner = new Planner(Grid.fromRows(rows), { radius: 0.3 });
  const { grid } = planner;
  pool = await PlannerPool.create(planner, { workers: 3 });
  const changes = [
    () => {},
    () => planner.prepare({ maxBytes: 2e6 }),
    () => rows.forEach((_, row) => grid.setBlocked(70, row, row > 5)),
    () => grid.setCost(20, 20, 4),
    () =>
      rows.forEach((letters, row) =>
        [...letters].forEach((_, col) => grid.setCost(col, row, (col * row) % 11 === 1 ? Infinity : 2)),
      ),
  ];
  for (const change of changes) {
    change();
    expect(await pool.findPaths(queries)).toEqual(directly(planner));
  }
  expect(await pool.findPaths([])).toEqual([]);
});

test(`workers follow the planner's lanes`, async () => {
  const planner = new Planner(Grid.fromRows(rows), { radius: 0.3 });
  pool = await PlannerPool.create(planner);
  const pathsOf = (routes) => routes.map(({ path }) => path);
  const expectFollowed = async () => expect(pathsOf(await pool.findPaths(queries))).toEqual(pathsOf(directly(planner)));
  await expectFollowed();
  const lane = planner.grid.addZone({ rect: { x: 60, y: 40, width: 20, height: 40 } }, { direction: { x: 1, y: 0 } });
  await expectFollowed();
  lane.move({ rect: { x: 60, y: 70, width: 30, height: 40 } });
  await expectFollowed();
  lane.remove();
  await expectFollowed();
});

test('it works where memory cannot be shared', async () => {
  const shared = globalThis.SharedArrayBuffer;
  globalThis.SharedArrayBuffer = undefined;
  const planner = new Planner(Grid.fromRows(rows));
  pool = await PlannerPool.create(planner).finally(() => (globalThis.SharedArrayBuffer = shared));
  expect(await pool.findPaths(queries)).toEqual(directly(planner));
});

test('a mistake rejects its own query and no other', async () => {
  const planner = new Planner(new Grid(3, 1), { algorithm: jumpPoint(), rule: 'centers' });
  pool = await PlannerPool.create(planner, { workers: 1 });
  await expect(pool.findPath({ x: NaN, y: 0 }, goal)).rejects.toThrow(/start.x/);
  planner.grid.setCost(1, 0, 2);
  await expect(pool.findPath(start, goal)).rejects.toThrow(/different costs/);
  planner.grid.setCost(1, 0, 1);
  expect((await pool.findPath(start, goal)).length).toBe(2);
  await expect(pool.findPaths([{ start, goal, nearest: true }])).rejects.toThrow(/no option "nearest"/);
  await expect(pool.findPaths([], { nearest: true })).rejects.toThrow(/options in each query/);
  expect(() => new PlannerPool(planner)).toThrow(/PlannerPool.create/);
  await expect(PlannerPool.create(planner, { workers: 0 })).rejects.toThrow(/workers/);
});

test('a worker that dies rejects its queries, and is replaced', async () => {
  const born = once(process, 'worker');
  pool = await PlannerPool.create(new Planner(new Grid(3, 1)), { workers: 1 });
  const [worker] = await born;
  worker.postMessage = () => worker.terminate();
  const [lost, waiting] = [pool.findPath(start, goal), pool.findPath(start, goal)];
  await expect(lost).rejects.toThrow(/died/);
  expect((await waiting).length).toBe(2);
});

test('closing rejects what is left', async () => {
  pool = await PlannerPool.create(new Planner(Grid.fromRows(rows)));
  const left = expect(pool.findPaths(queries)).rejects.toThrow(/closed/);
  await pool.close();
  await left;
  await expect(pool.findPath(start, goal)).rejects.toThrow(/closed/);
});

test.each(['await pool.close();', ''])('the process exits after "%s"', (ending) => {
  const program = `
    import { Grid, Planner } from 'anyangle';
    import { PlannerPool } from 'anyangle/workers';
    const pool = await PlannerPool.create(new Planner(new Grid(3, 1)));
    console.log((await pool.findPath({ x: 0, y: 0 }, { x: 3, y: 0 })).length);
    ${ending}`;
  expect(
    execFileSync(process.execPath, ['--input-type=module', '-e', program], {
      encoding: 'utf8',
      timeout: 60_000,
      env: { NO_COLOR: '1' },
    }),
  ).toBe('3\n');
});

test(`a pool follows a view's zones and links, and takes sight, via and maxCost`, async () => {
  const grid = Grid.fromRows(['.......', '...#...', '.......']);
  const planner = new Planner(grid.view((_, __, cost) => cost));
  const own = await PlannerPool.create(planner, { workers: 1 });
  const [start, goal] = [grid.center(0, 1), grid.center(6, 1)];
  const options = [
    {},
    { via: [grid.center(0, 0)] },
    { maxCost: 5 },
    ...[grid, planner.grid].map((sight) => ({ within: 9, sight })),
  ];
  let link;
  for (const change of [
    () => grid.addZone({ rect: { x: 3, y: 0, width: 1, height: 3 } }),
    () => (link = grid.addLink(grid.center(1, 0), grid.center(5, 2), { cost: 0, id: 'door' })),
    () => link.remove(),
  ]) {
    change();
    const routes = await own.findPaths(options.map((each) => ({ start, goal, options: each })));
    expect(routes).toEqual(options.map((each) => planner.findPath(start, goal, each)));
  }
  await own.close();
});

test('each query of a batch looks through its own sight grid', async () => {
  const planner = new Planner(new Grid(7, 3));
  const sights = [new Grid(7, 3), Grid.fromRows(['.......', '...#...', '.......'])];
  const [start, goal] = [planner.grid.center(0, 1), planner.grid.center(6, 1)];
  const batch = Array.from({ length: 40 }, (_, index) => ({
    start,
    goal,
    options: { within: 9, sight: sights[index % 2] },
  }));
  pool = await PlannerPool.create(planner, { workers: 1 });
  const mustMove = (await pool.findPaths(batch)).map(({ length }) => length > 0);
  expect(mustMove).toEqual(batch.map((_, index) => index % 2 === 1));
});

async function expectToAnswer(options) {
  const pool = await PlannerPool.create(new Planner(new Grid(3, 1)), { workers: 1, ...options });
  expect((await pool.findPath({ x: 0, y: 0 }, { x: 3, y: 0 })).length).toBe(3);
  await pool.close();
}

test('workerUrl may be a file: address as a string', () =>
  expectToAnswer({ workerUrl: pathToFileURL('dist/worker.js').href }));

test('a renderer that cannot start worker_threads uses a Web Worker, and hands it a TrustedScriptURL as it is', async () => {
  const workerUrl = { [Symbol.toStringTag]: 'TrustedScriptURL', toString: () => './dist/worker.js' };
  const NodeWorker = threads.Worker;
  vi.spyOn(threads, 'Worker').mockImplementation(function () {
    throw new Error('The V8 platform used by this instance of Node does not support creating Workers');
  });
  vi.stubGlobal(
    'Worker',
    class extends NodeWorker {
      constructor(url) {
        expect(url).toBe(workerUrl);
        super(String(url));
        this.on('message', (data) => this.onmessage({ data }));
      }
    },
  );
  await expectToAnswer({ workerUrl }).finally(() => {
    vi.restoreAllMocks();
    vi.unstubAllGlobals();
  });
});
