import { gzipSync } from 'node:zlib';
import { Grid, Planner } from 'anyangle';
import { fromOccupancyGrid, readQueries, readVoxelMap, toNavPath, toPng, toSvg } from 'anyangle/formats';
import { decode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import {
  bmp,
  CELLS,
  jsonLayer,
  ldtk,
  ldtkLayer,
  ldtkLevel,
  MOVING_AI,
  pgm,
  png,
  read,
  reader,
  rosYaml,
  ROWS,
  rowsOf,
  tiledJson,
  tmx,
  tmxLayer,
} from './support/files.js';
import { forSeeds } from './support/random.js';
import { at } from './support/routes.js';

const MATRIX = ROWS.map((row) => [...row].map((letter) => Number(letter === '#')));
const table = (separator, cell = String) => `${MATRIX.map((row) => row.map(cell).join(separator)).join('\n')}\n`;
const GREYS = CELLS.map((wall) => (wall ? 0 : 254));
const FLIPPED = ROWS.toReversed();

const TEXTS = {
  'map.txt': `${ROWS.join('\n')}\n`,
  'map.map': MOVING_AI,
  'map.json': JSON.stringify(MATRIX, null, 1),
  'rows.json': JSON.stringify(ROWS),
  'map.csv': table(','),
  'map.tsv': table('\t'),
  'semicolons.csv': table(';', (value) => `${value},0`),
  'spaces.txt': table('  '),
  'booleans.csv': table(',', (value) => (value ? 'TRUE' : '"false"')),
  'titled.csv': `Ground floor,,,\n,,,\n${table(',')}`,
  'data-frame.csv': `,0,1,2,3\n${MATRIX.map((row, index) => [index, ...row]).join('\n')}`,
  'named-index.csv': `row,a,b,c,d\n${MATRIX.map((row, index) => [index, ...row]).join('\n')}`,
  'from-B2.csv': `Plan\n,,,,\n${MATRIX.map((row) => ['', ...row]).join('\n')}`,
  'dated.txt': `2024-05-01\n${ROWS.join('\n')}`,
  'titled-spaces.txt': `Ground floor plan 2\n${table(' ')}`,
  ...Object.fromEntries(
    ['2024-05-01', 'v1.2', 'Version 2', 'Type A', 'P1 car park'].map((title) => [
      `${title}.csv`,
      `${title}\n${table(',')}`,
    ]),
  ),
  'titled.txt': `[My first map]\n\n${ROWS.join('\n')}`,
  'map.pgm': `P2\n# grey\n4 3\n15\n${CELLS.map((wall) => (wall ? 0 : 15)).join(' ')}\n`,
  'map.tmx': tmx(tmxLayer('Collisions')),
  'map.tmj': JSON.stringify(tiledJson([jsonLayer('collision')]), null, 1),
  'map.ldtk': ldtk(),
};

const IMAGES = {
  '1-bit PNG': png({ colorType: 0, depth: 1, wall: [0], free: [1] }),
  '4-bit PNG': png({ colorType: 0, depth: 4, wall: [2], free: [15] }),
  '16-bit PNG': png({ colorType: 0, depth: 16, wall: [0x00ff], free: [0xff00] }),
  'RGB PNG': png({ colorType: 2, depth: 8, wall: [0, 0, 255], free: [255, 255, 200] }),
  '16-bit RGBA PNG': png({ colorType: 6, depth: 16, wall: [0, 0, 0, 65535], free: [65535, 65535, 65535, 65535] }),
  'palette PNG': png({ colorType: 3, depth: 2, wall: [1], free: [0], chunks: { PLTE: [255, 255, 255, 0, 0, 0] } }),
  '16-bit PGM': Buffer.concat([
    Buffer.from('P5 4 3 65535 '),
    Buffer.from(CELLS.flatMap((wall) => (wall ? [0x0a, 0x23] : [255, 0]))),
  ]),
  'PGM whose pixels look like blanks': pgm(
    CELLS.map((wall) => (wall ? 0x20 : 254)),
    4,
  ),
  ...Object.fromEntries([1, 4, 8, 16, 24, 32].map((depth) => [`${depth}-bit BMP`, bmp(depth, depth === 8)])),
};
const TRANSPARENT = {
  alpha: png({ colorType: 4, depth: 8, wall: [0, 255], free: [0, 0] }),
  'palette alpha': png({
    colorType: 3,
    depth: 8,
    wall: [1],
    free: [0],
    chunks: { PLTE: [0, 0, 0, 0, 0, 0], tRNS: [0] },
  }),
  'colour key': png({ colorType: 2, depth: 8, wall: [0, 0, 0], free: [1, 2, 3], chunks: { tRNS: [0, 1, 0, 2, 0, 3] } }),
};

const SAVINGS = {
  clean: (text) => text,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'byte-order mark': (text) => `\uFEFF${text}`,
  'trailing blanks': (text) => `${text.replaceAll('\n', ' \t\n')}\n\n`,
  gzip: (text) => gzipSync(text),
};

describe.each(Object.entries(SAVINGS))('saved with %s', (_, save) => {
  test.each(Object.keys(TEXTS))('%s reads the same', async (name) => {
    expect(rowsOf((await read({ [`mes cartes/é ${name}`]: save(TEXTS[name]) })).grid)).toEqual(ROWS);
  });

  test('a ROS map reads the same', async () => {
    const { grid } = await read({
      'Büro 2/a b.yaml': save(rosYaml({ image: '"../étage 1/plan.pgm"' })),
      'étage 1/plan.pgm': pgm(GREYS, 4),
    });
    expect([rowsOf(grid), grid.center(0, 0)]).toEqual([FLIPPED, at(-0.75, 2.25)]);
  });

  test('a voxel map and a scenario read the same', async () => {
    const { grid } = await readVoxelMap('a', reader({ a: save('voxel 3 4 5\n2 3 4\n') }));
    expect([grid.depth, grid.isBlocked(2, 3, 4), grid.isBlocked(2, 3, 3)]).toEqual([5, true, false]);
    const { rows } = await readQueries(
      'a.scen',
      reader({ 'a.scen': save('version 1.0\n0\tmy maps/a.map\t4\t3\t0\t1\t3\t2\t3.41\n') }),
    );
    expect(rows).toEqual([{ line: 2, mapSize: [4, 3], start: [0, 1], goal: [3, 2], length: 3.41 }]);
  });
});

describe('images', () => {
  test.each(Object.keys(IMAGES))('in a %s, dark is wall, bare or under ROS', async (name) => {
    expect(rowsOf((await read({ picture: IMAGES[name] })).grid)).toEqual(ROWS);
    expect(rowsOf((await read({ 'a.yaml': rosYaml(), 'map.pgm': IMAGES[name] })).grid)).toEqual(FLIPPED);
  });

  test.each(Object.keys(TRANSPARENT))('transparency by %s is free when bare, and unknown under ROS', async (name) => {
    expect(rowsOf((await read({ picture: TRANSPARENT[name] })).grid)).toEqual(ROWS);
    expect([...(await read({ 'a.yaml': rosYaml(), 'map.pgm': TRANSPARENT[name] })).unknown]).toEqual(
      [...FLIPPED.join('')].map((letter) => Number(letter === '.')),
    );
  });
});

describe('ROS', () => {
  const strip = async (greys, fields, options) => {
    const { grid, unknown, notes } = await read({ 'a.yaml': rosYaml(fields), 'map.pgm': pgm(greys) }, options);
    return {
      cells: [...rowsOf(grid)[0]]
        .map((letter, col) => (unknown[col] ? { '#': '?', '.': '_' }[letter] : letter))
        .join(''),
      notes: notes.join(' '),
    };
  };

  test.each([
    [[254, 205, 128, 0], {}, {}, '.??#'],
    [[254, 205, 128, 0], {}, { unknown: 'free' }, '.__#'],
    [[254, 128, 0], { negate: '"True"' }, {}, '#?.'],
    [[254, 205, 128, 100, 0], { mode: 'Scale' }, {}, '..###'],
    [[254, 205, 128, 100, 0], { mode: 'scale' }, { threshold: 99 }, '....#'],
    [[0, 64, 65, 100, 101, 255], { mode: 'raw', negate: 1 }, {}, '..##??'],
  ])('greys %j with %j and %j', async (greys, fields, options, cells) => {
    expect((await strip(greys, fields, options)).cells).toBe(cells);
  });

  test('grey 205 stays unknown whatever free_thresh says, with a note', async () => {
    expect(await strip([204, 205], { free_thresh: 0.25 })).toEqual({
      cells: '.?',
      notes: expect.stringMatching(/Grey 205/),
    });
  });

  const message = (data) => ({
    info: {
      width: 2,
      height: 2,
      resolution: Math.fround(0.05),
      origin: { position: { x: 1, y: 2, z: 0 }, orientation: { x: 0, y: 0, z: Math.SQRT1_2, w: Math.SQRT1_2 } },
    },
    data,
  });

  test.each([[[0, 99, -1, 30]], [Int8Array.of(0, 99, -1, 30)], [Uint8Array.of(0, 99, 255, 30)]])(
    'a message is not flipped, and its yaw is applied',
    (data) => {
      const { grid, notes } = fromOccupancyGrid(message(data));
      expect([rowsOf(grid), grid.cellSize, grid.center(0, 0)]).toEqual([
        ['.#', '#.'],
        0.05,
        at(expect.closeTo(0.975, 9), expect.closeTo(2.025, 9)),
      ]);
      expect(notes.join()).toMatch(/yaw/);
    },
  );

  test('a bad message is refused', () => {
    expect(() => fromOccupancyGrid(message([0]))).toThrow(/2 × 2, but its data has 1/);
    expect(() => fromOccupancyGrid(message([0, 0, 254, 0]))).toThrow(/data\[2\]/);
    expect(() => fromOccupancyGrid({ data: [] })).toThrow(/has no "info"/);
  });

  test('each pose of a nav path faces the next', () => {
    const { header, poses } = toNavPath({ path: [at(0, 0), at(2, 0), at(2, 1)] }, { frameId: 'map', spacing: 1 });
    expect(header).toEqual({ frame_id: 'map', stamp: { sec: 0, nanosec: 0 } });
    const summary = poses.map(({ pose: { position, orientation } }) => [
      position.x,
      position.y,
      Math.round((360 / Math.PI) * Math.atan2(orientation.z, orientation.w)),
    ]);
    expect(summary).toEqual([
      [0, 0, 0],
      [1, 0, 0],
      [2, 0, 90],
      [2, 1, 90],
    ]);
    expect([[], [at(1, 1)]].map((path) => toNavPath({ path }, { frameId: 'map' }).poses.length)).toEqual([0, 1]);
  });
});

describe('LDtk', () => {
  const room = (identifier, worldX, worldY, fields) =>
    ldtkLevel({
      identifier,
      iid: `id-${identifier}`,
      worldX,
      worldY,
      layerInstances: [ldtkLayer({ __cWid: 2, __cHei: 2, intGridCsv: [0, 0, 0, 1] })],
      ...fields,
    });
  const join = (levels, level, fields) => read({ a: ldtk({ levels, ...fields }) }, { level });
  const drawn = ({ grid }) =>
    Array.from({ length: grid.height }, (_, row) =>
      Array.from({ length: grid.width }, (_, col) => (grid.isBlocked(col, row) ? '#' : '.')).join(''),
    ).join('/');

  test('levels of one world become one grid, and what none covers is wall', async () => {
    const world = await join([room('A', -16, 8), room('B', 0, 0), room('C', 800, 0)], ['id-B', 'A', 0]);
    expect([drawn(world), world.grid.origin]).toEqual(['##../...#/.###', at(-16, 0)]);
  });

  test('levels whose cells do not line up are joined with smaller cells', async () => {
    const world = await join([room('A', 0, 0, { pxWid: 12 }), room('B', 12, 0)], ['A', 'B']);
    expect([drawn(world), world.grid.cellSize]).toEqual(['......./......./..#..##/..#..##', 4]);
  });

  test('levels that cannot be one map are refused', async () => {
    const levels = [room('A', 0, 0), room('B', 8, 8)];
    await expect(join(levels, ['A', 'B'])).rejects.toThrow(/"A" and "B" overlap by 8 × 8/);
    await expect(join(levels, ['A', 'B'], { worldLayout: 'LinearVertical' })).rejects.toThrow(/linear layout/);
    await expect(join(levels, [])).rejects.toThrow(/empty list/);
    const worlds = levels.map((level) => ({
      identifier: `W${level.identifier}`,
      worldLayout: 'Free',
      levels: [level],
    }));
    await expect(join([], ['A', 'B'], { worlds })).rejects.toThrow(/different worlds/);
  });

  test('a level lies where the world puts it, unless the layout is linear', async () => {
    const levels = [ldtkLevel({ layerInstances: [ldtkLayer({ __pxTotalOffsetX: 4 })] })];
    expect((await read({ a: ldtk({ levels }) })).grid).toMatchObject({ cellSize: 8, origin: at(68, -32) });
    expect((await read({ a: ldtk({ levels, worldLayout: 'LinearVertical' }) })).grid.origin).toEqual(at(4, 0));
  });

  test('levels may be in worlds and in files of their own, and cells in the old sparse list', async () => {
    const intGrid = CELLS.flatMap((wall, coordId) => (wall ? { coordId, v: 0 } : []));
    const files = {
      'game/a.ldtk': ldtk({
        levels: [],
        worlds: [
          { identifier: 'Up', levels: [ldtkLevel()] },
          { identifier: 'Down', levels: [ldtkLevel({ layerInstances: null, externalRelPath: 'a/Cave.ldtkl' })] },
        ],
      }),
      'game/a/Cave.ldtkl': JSON.stringify(
        ldtkLevel({ layerInstances: [ldtkLayer({ intGridCsv: undefined, intGrid })] }),
      ),
    };
    await expect(read(files)).rejects.toThrow('option level: Up/Cave, Down/Cave');
    expect(rowsOf((await read(files, { level: 'Down/Cave' })).grid)).toEqual(ROWS);
  });

  test('a name counts by its words, and may stand for several values', async () => {
    const levels = [ldtkLevel({ layerInstances: [ldtkLayer({ intGridCsv: CELLS.with(1, 2) })] })];
    const named = (...names) => ({
      a: ldtk(
        { levels },
        names.map((identifier) => ({ identifier })),
      ),
    });
    await expect(read(named('solid', 'non_solid'))).rejects.toThrow(/not evident/);
    expect(rowsOf((await read(named('rock', 'rock'), { values: ['rock'] })).grid)).toEqual(ROWS);
  });

  test('a ladder is not taken for a wall', async () => {
    const levels = [ldtkLevel({ layerInstances: [ldtkLayer({ intGridCsv: CELLS.with(0, 2) })] })];
    const files = {
      a: ldtk({ levels }, [
        { value: 2, identifier: 'ladder' },
        { value: 1, identifier: 'dirt' },
      ]),
    };
    await expect(read(files)).rejects.toThrow('option values: 2 (ladder), 1 (dirt)');
    for (const values of [[1], ['dirt']]) expect(rowsOf((await read(files, { values })).grid)).toEqual(ROWS);
  });
});

describe('query lists', () => {
  const rowsIn = async (text) => (await readQueries('q.csv', reader({ 'q.csv': text }))).rows;

  test.each([
    '1.5,2,3,4',
    '\uFEFFStart X,Start Y,Goal X,Goal Y\r\n1.5,2,3,4\r\n',
    'Trips in May;;;\n\nSX;SY;GX;GY\n;;;\n1,5;2;3;4\n',
    'to_y\tto_x\tnote\tfrom_y\tfrom_x\n4\t3\tfirst, of many\t2\t1,5',
    'sep=,\nx1 (m),y1 (m),x2 (m),y2 (m)\n"1,5",2,3,4,,',
    '# my queries\n  1.5   2 3e0  +4',
    'Exported,2024-05-01,10:30\ngoal_x,goal_y,start_x,start_y\n3,4,1.5,2',
    'Exported,2024-05-01,10:30\n1.5,2,3,4',
    'Version 1\n1.5,2,3,4',
    'id,sx,sy,gx,gy,note\n,1.5,2,3,4,7',
    `${'('.repeat(100_000)}\n1.5,2,3,4`,
    'von_x|von_y|nach_x|nach_y\n1.5|2|3|4',
  ])('table %#', async (text) => {
    expect(await rowsIn(text)).toMatchObject([{ start: [1.5, 2], goal: [3, 4] }]);
  });

  test('a bad row is reported with its line, and the others are kept', async () => {
    const rows = await rowsIn('x0,y0,x1,y1\n\n1,2,3\n1,2,three,4\n1,5,2,3,4\n"1,234",2,3,4\n"1,2,3,4\n1,2,3,4');
    expect(rows.map(({ line, error }) => [line, error])).toEqual([
      [3, expect.stringMatching(/Found 3 values/)],
      [4, '"three" is not a number.'],
      [5, expect.stringMatching(/Found 5 values/)],
      [6, expect.stringMatching(/could be 1.234 or 1234/)],
      [7, expect.stringMatching(/Found 1 values/)],
      [8, undefined],
    ]);
  });

  test('columns that cannot be told apart are refused', async () => {
    await expect(rowsIn('id,a,b,c,d\n1,2,3,4,5')).rejects.toThrow(/Name the coordinates start_x/);
    for (const header of [
      'goal_x,goal_y,robot_x,robot_y',
      'x_a,x_b,y_a,y_b',
      'r1,c1,r2,c2',
      'goal,,start,\nx,y,x,y',
      'y_a,x_a,y_b,x_b\nmetres',
    ])
      await expect(rowsIn(`${header}\n1,2,3,4`)).rejects.toThrow(/Name the/);
    for (const first of ['1m,2m,3m,4m', '1,,', '1 2 3 4'])
      expect((await rowsIn(`${first}\n1,2,3,4\n5,6,7,8`)).map((row) => 'error' in row)).toEqual([true, false, false]);
    expect((await rowsIn('id,sx,sy,gx,gy\nTotal,1,2,3,4'))[0].error).toMatch(/totals/);
    await expect(rowsIn('nothing here')).rejects.toThrow(/no queries/);
  });
});

describe('bad files', () => {
  const bomb = gzipSync(Buffer.alloc(5e6, '.'));
  test.each([
    [{ a: ' \n' }, /a: The file is empty/],
    [{ a: MOVING_AI.slice(0, -5) }, /height 3, but 2 rows follow: the file is truncated/],
    [{ a: MOVING_AI.replace('..@.', '..@') }, /Line 6 has 3 cells/],
    [{ a: MOVING_AI.replace('octile', 'octile-corner') }, /"octile-corner"/],
    [{ a: MOVING_AI.replace('3', '99999999') }, /height must be .* 99999999/],
    [{ a: 'inf,inf,inf\n0,1,0\n0,0,0' }, /Line 1, column 1: "inf" is not a number/],
    [{ a: 'X,X,X\n0,1,0\n0,0,0' }, /Line 1, column 1: "X" is not a number/],
    [{ a: `${'0,'.repeat(20_000)}\n`.repeat(3) }, /larger than a grid may be/],
    [{ a: '<!doctype html>\n<html></html>' }, /This is a web page/],
    [{ a: '...\n..\n' }, /Line 2 has 2 cells, but line 1 has 3/],
    [{ a: '..x.\n....\n' }, /Line 1 has "x" in column 3/],
    [{ a: '000\n010\n' }, /needs separators/],
    [{ a: 'TTTT\n..#.\n' }, /Line 1 has "T"/],
    [{ a: 'nan,nan,0\n0,1,0\n' }, /Line 1, column 1/],
    [{ a: '0,1,2\n0,5,0\n' }, /could be cells, or could number them/],
    [{ a: '0,0\n0,-1\n' }, /Line 2, column 2: -1 is negative/],
    [{ a: '0,1\n0,?\n' }, /Line 2, column 2/],
    [{ a: '[[0,1],[0]]' }, /length of row 1/],
    [{ a: '{"layers": [' }, /JSON is damaged/],
    [{ a: '<map><layer></map>' }, /XML is damaged/],
    [{ a: Buffer.from(ROWS.join('\n'), 'utf16le') }, /save it as UTF-8/],
    [{ a: 'P5 16384 8000 255 x' }, /truncated/],
    [{ a: png({ colorType: 0, depth: 8, wall: [0], free: [255], size: [100000, 3] }) }, /width must be/],
    [{ a: png({ colorType: 0, depth: 8, wall: [0], free: [255], padding: 5e6 }) }, /unpacks past its stated size/],
    [{ a: Buffer.concat([bomb.subarray(0, -4), Buffer.of(9, 0, 0, 0)]) }, /unpacks past its stated size of 9/],
    [{ a: Buffer.concat([bomb.subarray(0, -8), Buffer.alloc(4), bomb.subarray(-4)]) }, /checksum/],
    [{ 'maps/a.yaml': rosYaml({ image: '../gone.pgm' }) }, /maps\/a.yaml: Cannot read gone.pgm/],
    [{ 'a.yaml': rosYaml({ image: 'https://example.com/a.pgm' }) }, /only files are read/],
    [{ 'a.yaml': rosYaml({ resolution: 'nan' }) }, /"resolution"/],
    [{ 'a.yaml': 'image: a.pgm' }, /has no "resolution"/],
  ])('%#: refused by cause', (files, message) => expect(read(files)).rejects.toThrow(message));

  test('an option for another format is refused', () =>
    expect(read({ a: MOVING_AI }, { layer: 'Walls' })).rejects.toThrow(/MovingAI map has no option "layer"/));

  const shapes =
    '<tileset firstgid="1" tilewidth="16" tileheight="16"><tile id="0"><objectgroup><object x="1" y="1"><polygon points="0,0 9,0 4,7"/></object></objectgroup></tile></tileset>';
  const SAMPLES = {
    ...TEXTS,
    ...IMAGES,
    ...TRANSPARENT,
    'a.yaml': rosYaml(),
    'a.gz': gzipSync(MOVING_AI),
    'shapes.tmx': tmx(shapes + tmxLayer('Ground')),
  };
  const OTHERS = [
    ['a.3dmap', 'voxel 3 4 5\n2 3 4\n1 1 1\n', readVoxelMap],
    ['a.scen', 'version 1\n0 a.map 4 3 0 1 3 2 3.41\n', readQueries],
    ['q.csv', 'Title\nsx;sy;gx;gy\n1,5;2;3;"4"\n', readQueries],
  ];
  test.each([
    ...Object.entries(SAMPLES).map(([name, content]) => [name, content, (_, files) => read(files)]),
    ...OTHERS.map(([name, content, open]) => [name, content, (_, files) => open(name, reader(files))]),
  ])('a mutated %s ends in a result or a clear error', async (name, content, open) => {
    const mutants = [];
    forSeeds(150, (random) => {
      const bytes = [...Buffer.from(content)];
      for (let edits = random.integer(1, 3); edits > 0; edits--) {
        const inserted = random.pick([
          [],
          [random.integer(0, 255)],
          [random.pick(bytes)],
          [...Buffer.from(random.pick(['9999999999', '-1', 'null', '\n', '[]', '1e999']))],
        ]);
        bytes.splice(random.integer(0, bytes.length), random.pick([0, 1, 1, 1, 4, Infinity]), ...inserted);
      }
      mutants.push(bytes);
    });
    for (const bytes of mutants) {
      const outcome = await open(name, { [name]: bytes, ...(name === 'a.yaml' && { 'map.pgm': pgm(GREYS, 4) }) }).catch(
        (error) => error,
      );
      if (!(outcome instanceof Error)) expect(outcome.grid ?? outcome.rows).toBeDefined();
      else
        expect(outcome.message).toMatch(
          /^(?!.*(Cannot read prop|is not (a function|iterable)|Invalid (typed )?array|outside the bounds|call stack))[^:]+: .+$/s,
        );
    }
  });
});

describe('pictures', () => {
  test('a ROS map is drawn as its image is, with unknown space in a colour of its own', async () => {
    const map = await read({ 'a.yaml': rosYaml(), 'map.pgm': pgm([0, 205, 254, 254], 2) });
    const { data, width } = decode(toPng(map));
    const [wall, unknown, free] = [0, width - 1, width * width - 1].map((pixel) => data[3 * pixel]);
    expect(wall < unknown && unknown < free).toBe(true);
    expect(toSvg(map)).toMatch(/d="M0 0h1v1H0z".*d="M1 0h1v1H1z"/s);
  });

  test('costs and the radius are drawn', () => {
    const grid = Grid.fromRows(['.9.', '...'], { cellSize: 10 });
    const svg = toSvg(grid, new Planner(grid, { radius: 4 }).findPath(at(5, 15), at(25, 15)), { radius: 4 });
    expect(svg).toMatch(/d="M1 0h1v1H1z".*0.5,1.5 2.5,1.5".*stroke-width="0.8"/s);
  });
});

test('a writer names what it was given instead of a route or a stamp', () => {
  const grid = new Grid(2, 2);
  const route = new Planner(grid).findPath(at(0, 0), at(1, 1));
  expect(() => toSvg(grid, route.path)).toThrow(/whole result of findPath/);
  for (const stamp of [17, new Date(0), { sec: 1.5, nanosec: 0 }])
    expect(() => toNavPath(route, { frameId: 'map', stamp })).toThrow(/stamp must be whole numbers/);
});

test(`LDtk's entities come with their fields, in the grid's units`, async () => {
  const chest = {
    __identifier: 'Chest',
    iid: 'c1',
    px: [24, 8],
    fieldInstances: [{ __identifier: 'gold', __value: 5 }],
  };
  const things = ldtkLayer({
    __identifier: 'Things',
    __type: 'Entities',
    __pxTotalOffsetX: 4,
    entityInstances: [chest],
  });
  const level = ldtkLevel({ worldX: 100, worldY: 50, layerInstances: [things, ldtkLayer()] });
  const { objects } = await read({ 'a.ldtk': ldtk({ worldLayout: 'Free', levels: [level] }) });
  expect(objects).toEqual([
    { name: 'c1', type: 'Chest', layer: 'Things', point: { x: 128, y: 58 }, properties: { gold: 5 } },
  ]);
});
