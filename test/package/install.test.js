// The package as a user gets it: installed outside the checkout, from a tarball and from git.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { build } from 'rolldown';
import sirv from 'sirv';
import { createServer as createDevServer } from 'vite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launch, play } from '../browser/browser.js';
import { folderWith } from '../support/cli.js';
import { brokenLinksOf, PAGES, snippets } from '../support/snippets.js';

const root = folderWith();
const tool = (name) => resolve('node_modules/.bin', name);
const run = (cwd, command, ...args) =>
  execFileSync(command, args, {
    cwd,
    encoding: 'utf8',
    stdio: 'pipe',
    env: { ...process.env, NO_COLOR: '1', FORCE_COLOR: undefined, NODE_ENV: undefined },
  });
const TYPE_CHECK = [
  '--strict',
  '--noEmit',
  '--exactOptionalPropertyTypes',
  '--target',
  'es2022',
  '--module',
  'nodenext',
  '--types',
  'node',
  '--typeRoots',
  resolve('node_modules/@types'),
];

/** Uses every entry point that runs anywhere, and ends with the line ANSWER. */
const PROGRAM = `
  import { Planner } from 'anyangle';
  import { VoxelGrid, VoxelPlanner } from 'anyangle/3d';
  import { Crowd } from 'anyangle/crowd';
  import { planFleet } from 'anyangle/fleet';
  import { readMap } from 'anyangle/formats';
  import { VehiclePlanner } from 'anyangle/vehicle';
  import { PlannerPool } from 'anyangle/workers';
  const { grid } = await readMap('a.csv', async () => new TextEncoder().encode('0,1,0\\n0,0,0'));
  const planner = new Planner(grid);
  planner.prepare();
  const pool = await PlannerPool.create(planner, { workers: 2 });
  const ask = async () => (await pool.findPath({ x: 0.5, y: 1.5 }, { x: 2.5, y: 0.5 })).length;
  const lengths = [await ask()];
  grid.setBlocked(1, 0, false);
  lengths.push(await ask(), new VoxelPlanner(new VoxelGrid(3, 3, 3)).findPath({ x: 1, y: 1, z: 1 }, { x: 2, y: 2, z: 2 }).length);
  await pool.close();
  const crowd = new Crowd();
  crowd.add(planner, { x: 0, y: 1 }, { speed: 2, acceleration: Infinity }).moveTo({ x: 3, y: 1 });
  crowd.update(1);
  lengths.push(crowd.units[0].position.x);
  lengths.push(new VehiclePlanner(grid, { radius: 0.3, turnRadius: 1 }).findPath({ x: 0.5, y: 1, yaw: 0 }, { x: 2.5, y: 1, yaw: 0 }).length);
  lengths.push(planFleet([{ planner, start: { x: 0, y: 1 }, goal: { x: 3, y: 1 }, speed: 2 }])[0].points[1].time);
  console.log(lengths.map((length) => length.toFixed(2)).join());`;
const ANSWER = '2.29,2.24,1.73,2.00,2.00,1.50';

let tarball, browser;
beforeAll(async () => {
  // The package is built already, and other tests may be reading it. The install from git runs the build script.
  tarball = join(root, run('.', 'npm', 'pack', '--ignore-scripts', '--silent', '--pack-destination', root).trim());
  browser = await launch();
});
afterAll(() => browser.close());

function project(name, source, from) {
  const folder = join(root, name);
  if (from) cpSync(from, folder, { recursive: true, filter: (path) => !/node_modules|dist|package-lock/.test(path) });
  else mkdirSync(folder);
  const manifest = from ? JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) : { type: 'module' };
  writeFileSync(
    join(folder, 'package.json'),
    JSON.stringify({ ...manifest, dependencies: { ...manifest.dependencies, anyangle: source } }),
  );
  run(folder, 'npm', 'install');
  return folder;
}

/** Opens a page, and gives what it logs and throws. */
async function visit(url) {
  const page = await browser.newPage();
  const said = [];
  page.on('console', (message) => ['log', 'error'].includes(message.type()) && said.push(message.text()));
  page.on('pageerror', (error) => said.push(error.message));
  await page.goto(url);
  return { page, said };
}

async function serve(folder, policy) {
  const setHeaders = (response) => policy && response.setHeader('content-security-policy', policy);
  const server = createServer(sirv(folder, { setHeaders })).listen(0, '127.0.0.1').unref();
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}/`;
}

test('publint and arethetypeswrong find nothing', () => {
  expect(run('.', tool('publint'), 'run', '--strict', tarball)).toMatch(/All good/);
  expect(run('.', tool('attw'), '--profile', 'esm-only', tarball)).toMatch(/anyangle\/3d/);
});

describe.each([
  ['tarball', () => `file:${tarball}`],
  ['git', () => `git+${pathToFileURL('.')}`],
])('installed from a %s', (kind, source) => {
  let folder;
  beforeAll(() => {
    folder = project(kind, source());
    writeFileSync(join(folder, 'main.js'), PROGRAM);
    writeFileSync(
      join(folder, 'index.html'),
      '<link rel="icon" href="data:,"><script type="module" src="./main.js"></script>',
    );
    writeFileSync(join(folder, 'a.txt'), '.#.\n...\n');
  });

  test('the command line and the playground run', async () => {
    expect(run(folder, 'npx', 'anyangle', 'path', 'a.txt', '--from', '0.5,1.5', '--to', '2.5,0.5')).toMatch(
      /length 2.2882/,
    );
    const server = await play([join(folder, 'a.txt')], join(folder, 'node_modules/.bin/anyangle'));
    const { page, said } = await visit(server.url);
    await page.getByRole('heading', { name: 'a.txt' }).waitFor().finally(server.stop);
    expect(said).toEqual([]);
  });

  test('every entry point works in Node, by import and by require', () => {
    expect(run(folder, process.execPath, 'main.js')).toBe(`${ANSWER}\n`);
    expect(
      run(
        folder,
        process.execPath,
        '-e',
        `require('anyangle/node').loadMap('a.txt').then(({ grid }) => console.log(grid instanceof require('anyangle').Grid))`,
        '--input-type=commonjs',
      ),
    ).toBe('true\n');
  });

  test('that program and every snippet of the manual are strict TypeScript', () => {
    const files = [{ code: PROGRAM }, ...snippets('ts')].map(({ code }, index) => {
      writeFileSync(join(folder, `typed-${index}.ts`), code);
      return `typed-${index}.ts`;
    });
    expect(run(folder, tool('tsc'), ...TYPE_CHECK, ...files)).toBe('');
  });

  test('a Vite app works, workers included, both built and in development', async () => {
    run(folder, tool('vite'), 'build');
    const development = await (
      await createDevServer({
        root: folder,
        configFile: false,
        logLevel: 'silent',
        server: { host: '127.0.0.1', port: 0 },
      })
    ).listen();
    try {
      for (const url of [await serve(join(folder, 'dist')), development.resolvedUrls.local[0]]) {
        const { said } = await visit(url);
        await expect.poll(() => said, { timeout: 60_000 }).toEqual([ANSWER]);
      }
    } finally {
      await development.close();
    }
  });

  async function bundled(reader = '') {
    const source = `export { Grid, Planner } from 'anyangle'; export { ${reader} } from 'anyangle/formats';`;
    writeFileSync(join(folder, 'small.js'), source);
    const { output } = await build({ input: join(folder, 'small.js'), write: false, output: { minify: true } });
    return output[0].code;
  }

  test.each([
    ['fromTiled', /MovingAI|LDtk level|occupied_thresh|YAMLParseError|delimitersToGuess|IHDR/],
    ['fromCostmap', /MovingAI|LDtk level|ge_collide|YAMLParseError|delimitersToGuess|IHDR/],
  ])('%s brings no other reader into a bundle', async (reader, others) => {
    const code = await bundled(reader);
    console.log(`${reader}: ${gzipSync(code).length - gzipSync(await bundled()).length} bytes more`);
    expect(others.exec(code)?.[0]).toBeUndefined();
    expect(await bundled('readMap')).toMatch(others);
  });

  test('a bundle of Grid and Planner holds no reader and no unused algorithm', async () => {
    const code = await bundled();
    console.log(`Grid and Planner: ${gzipSync(code).length} bytes, minified and gzipped`);
    expect(code).not.toMatch(
      /ANYANGLE|MovingAI|Tiled|moveGroup|turnRadius|lazy-theta|strict-theta|key-vertices|ap-theta|field-d|accelerated|["'`](anya|jps|astar|bfs)["'`]/,
    );
  });

  test('a stack trace names the functions of the source and, with source maps, its files', () => {
    const program = `
      import { Grid, Planner } from 'anyangle';
      const grid = new Grid(3, 3);
      let isBroken = false;
      const planner = new Planner(grid.view(() => (isBroken ? NaN : 1)));
      isBroken = true;
      grid.setCost(1, 1, 2);
      Error.stackTraceLimit = 50;
      try { planner.findPath({ x: 0, y: 0 }, { x: 3, y: 3 }); } catch ({ stack }) { console.log(stack); }`;
    writeFileSync(join(folder, 'throws.js'), program);
    expect(run(folder, process.execPath, 'throws.js')).toMatch(
      /\.catchUp .*MapKeeper\.update .*PlannerState\.engine /s,
    );
    expect(run(folder, process.execPath, '--enable-source-maps', 'throws.js')).toMatch(
      /MapKeeper\.update .*anyangle.src.search.map-keeper\.ts:\d+/,
    );
    expect(readFileSync(join(folder, 'node_modules/anyangle/dist/worker.js'), 'utf8')).toMatch(/function planAtOnce\(/);
  });

  test('the links of the installed README and manual lead to installed files', () => {
    expect(PAGES.flatMap((page) => brokenLinksOf(join(folder, 'node_modules/anyangle', page)))).toEqual([]);
  });
});

describe('a pool needs no configuration', () => {
  const BUNDLERS = { vite6: 'npm:vite@6.4.1', vite7: 'npm:vite@7.1.12', esbuild: '0.25.12', webpack: '5.102.1' };
  let folder;
  const load = (name) => createRequire(join(folder, 'main.js'))(name);
  const page = (name, script) =>
    writeFileSync(
      join(folder, name),
      `<link rel="icon" href="data:,"><script type="module" src="./${script}"></script>`,
    );
  const expectToSay = async (url, lines) => {
    const { said } = await visit(url);
    await expect.poll(() => said, { timeout: 60_000 }).toEqual(lines);
  };
  beforeAll(() => {
    folder = project('bundlers', `file:${tarball}`);
    run(folder, 'npm', 'install', ...Object.entries(BUNDLERS).map((entry) => entry.join('@')));
    writeFileSync(join(folder, 'main.js'), PROGRAM);
    page('index.html', 'main.js');
  });

  test.each(['vite6', 'vite7'])('under the development server of %s', async (name) => {
    const vite = await import(pathToFileURL(join(folder, 'node_modules', name, 'dist/node/index.js')));
    const settings = { root: folder, configFile: false, logLevel: 'silent', server: { host: '127.0.0.1', port: 0 } };
    const server = await (await vite.createServer({ ...settings, optimizeDeps: { entries: ['index.html'] } })).listen();
    await expectToSay(server.resolvedUrls.local[0], [ANSWER]).finally(() => server.close());
  });

  const bundleWithEsbuild = (name) => {
    load('esbuild').buildSync({
      entryPoints: [join(folder, `${name}.js`)],
      bundle: true,
      format: 'esm',
      outdir: join(folder, 'esbuild'),
    });
    page(`${name}-esbuild.html`, `esbuild/${name}.js`);
  };

  test('in a bundle of esbuild', async () => {
    bundleWithEsbuild('main');
    await expectToSay(`${await serve(folder)}main-esbuild.html`, [ANSWER]);
  });

  test('in a bundle of webpack', async () => {
    await promisify(load('webpack'))({
      mode: 'production',
      entry: join(folder, 'main.js'),
      output: { path: join(folder, 'webpack') },
    });
    page('webpack.html', 'webpack/main.js');
    await expectToSay(`${await serve(folder)}webpack.html`, [ANSWER]);
  });

  test('but where a policy forbids its workers, it names the fix, which works', async () => {
    writeFileSync(
      join(folder, 'strict.js'),
      PROGRAM.replace('workers: 2', `workerUrl: '/node_modules/anyangle/dist/worker.js'`),
    );
    for (const name of ['main', 'strict']) bundleWithEsbuild(name);
    const url = await serve(folder, `script-src 'self'`);
    await expectToSay(
      `${url}main-esbuild.html`,
      expect.arrayContaining([expect.stringMatching(/could not load.* workerUrl/)]),
    );
    await expectToSay(`${url}strict-esbuild.html`, [ANSWER]);
  });
});

test('the robot example writes a nav_msgs/Path, drives across a costmap, and explores', () => {
  const folder = project('examples/robot', `file:${tarball}`, 'examples/robot');
  cpSync('examples/maps', join(root, 'examples/maps'), { recursive: true });
  expect(
    run(
      folder,
      tool('tsc'),
      ...TYPE_CHECK,
      '--allowImportingTsExtensions',
      'plan.ts',
      'replay.ts',
      'explore.ts',
      'rolling.ts',
      'drone.ts',
    ),
  ).toBe('');
  const { header, poses } = JSON.parse(run(folder, 'npm', 'start', '--silent'));
  expect([header.frame_id, poses.length > 50]).toEqual(['map', true]);
  expect(run(folder, 'npm', 'run', 'replay', '--silent')).toMatch(
    /^(.* planned .*\n){3,}Arrived with 0 touches, \d° off .* over \d°/,
  );
  expect(run(folder, 'npm', 'run', 'explore', '--silent')).toMatch(/^Saw (9[5-9]|100)\..* grew \d+ times, .* 0 times/);
  expect(run(folder, 'npm', 'run', 'rolling', '--silent')).toMatch(/^Arrived .* 0 touches, and 0 ticks in the/);
  expect(run(folder, 'npm', 'run', 'drone', '--silent')).toMatch(/hovers[^]*flies on[^]*Arrived/);
});

test('the warehouse example runs a shift, and writes a picture that plays it', () => {
  const folder = project('examples/warehouse', `file:${tarball}`, 'examples/warehouse');
  expect(run(folder, tool('tsc'), ...TYPE_CHECK, '--allowImportingTsExtensions', 'shift.ts')).toBe('');
  expect(run(folder, 'npm', 'start', '--silent')).toMatch(/^12 robots did \d{3} jobs/);
  expect(readFileSync(join(folder, 'shift.svg'), 'utf8').match(/<animateTransform/g)).toHaveLength(12);
});

test('in the Phaser example, selected units walk to a click and round a new building', async () => {
  const folder = project('examples/phaser', `file:${tarball}`, 'examples/phaser');
  cpSync('examples/maps', join(root, 'examples/maps'), { recursive: true });
  expect(
    run(
      folder,
      tool('tsc'),
      '--strict',
      '--noEmit',
      '--skipLibCheck',
      '--module',
      'preserve',
      '--target',
      'es2022',
      '--types',
      'vite/client',
      'main.ts',
    ),
  ).toBe('');
  run(folder, 'npm', 'run', 'build');
  const { page, said } = await visit(await serve(join(folder, 'dist')));
  const status = page.locator('#status');
  await status.getByText('0 selected').waitFor();
  await page.mouse.move(20, 300);
  await page.mouse.down();
  await page.mouse.move(330, 630, { steps: 4 });
  await page.mouse.up();
  await status.getByText('40 selected').waitFor();
  await page.locator('canvas').click({ position: { x: 820, y: 120 } });
  await status.getByText('40 moving').waitFor();
  await page.locator('canvas').click({ position: { x: 690, y: 210 }, button: 'right' });
  await status.getByText('0 moving, 40 arrived. Buildings: 1').waitFor({ timeout: 130_000 });
  expect(said).toEqual([]);
});
