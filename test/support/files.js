// Small map files, made on the spot. Most of them draw ROWS.
import { crc32, deflateSync } from 'node:zlib';
import { readMap } from 'anyangle/formats';

export const ROWS = ['.#..', '..#.', '#...'];
export const CELLS = ROWS.flatMap((row) => [...row].map((letter) => Number(letter === '#')));

export const rowsOf = (grid) =>
  Array.from({ length: grid.height }, (_, row) =>
    Array.from(
      { length: grid.width },
      (_, col) => ({ Infinity: '#', 1: '.' })[grid.getCost(col, row)] ?? grid.getCost(col, row),
    ).join(''),
  );

export const reader = (files) => async (path) => {
  if (!(path in files)) throw new Error('there is no such file.');
  return Buffer.from(files[path]);
};

/** Reads the first of the files. */
export const read = (files, options) => readMap(Object.keys(files)[0], reader(files), options);

const bigEndian = (value) => Buffer.from([value >>> 24, value >>> 16, value >>> 8, value]);
const littleEndian = (...values) => Buffer.from(Int32Array.from(values).buffer);

function pack(samples, depth) {
  const bits = samples.map((sample) => sample.toString(2).padStart(depth, '0')).join('');
  return Buffer.from(bits.match(/.{1,8}/g).map((byte) => parseInt(byte.padEnd(8, '0'), 2)));
}

/** `wall` and `free` are the samples of one pixel each. */
export function png({ colorType, depth, wall, free, chunks = {}, size = [4, 3], padding = 0 }) {
  const lines = ROWS.flatMap((row) => [
    Buffer.of(0),
    pack(
      [...row].flatMap((letter) => (letter === '#' ? wall : free)),
      depth,
    ),
  ]);
  const all = {
    IHDR: [...size.flatMap((side) => [...bigEndian(side)]), depth, colorType, 0, 0, 0],
    ...chunks,
    IDAT: deflateSync(Buffer.concat([...lines, Buffer.alloc(padding)])),
    IEND: [],
  };
  const wrapped = Object.entries(all).flatMap(([type, data]) => {
    const body = Buffer.concat([Buffer.from(type), Buffer.from(data)]);
    return [bigEndian(data.length), body, bigEndian(crc32(body))];
  });
  return Buffer.concat([Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), ...wrapped]);
}

/** With 8 bits or fewer, the palette has white first, so that ignoring it gives the wrong answer. */
export function bmp(depth, topDown = false) {
  const palette = depth <= 8 ? littleEndian(0xffffff, 0) : Buffer.alloc(0);
  const lines = (topDown ? ROWS : ROWS.toReversed()).map((row) => {
    const line = pack(
      [...row].map((letter) => (depth <= 8 ? Number(letter === '#') : letter === '#' ? 0 : 2 ** depth - 1)),
      depth,
    );
    return Buffer.concat([line, Buffer.alloc(-line.length & 3)]);
  });
  const header = littleEndian(0, 0, 54 + palette.length, 40, 4, topDown ? -3 : 3, (depth << 16) | 1, 0, 0, 0, 0, 2, 0);
  return Buffer.concat([Buffer.from('BM'), header, palette, ...lines]);
}

export const pgm = (greys, width = greys.length) =>
  Buffer.concat([Buffer.from(`P5\n# made for a test\n${width} ${greys.length / width}\n255\n`), Buffer.from(greys)]);

export const rosYaml = (fields = {}) =>
  Object.entries({
    image: 'map.pgm',
    resolution: 0.5,
    origin: '[-1, 2, 0]',
    negate: 0,
    occupied_thresh: 0.65,
    free_thresh: 0.196,
    ...fields,
  })
    .map(([key, value]) => `${key}: ${value}\n`)
    .join('');

export const MOVING_AI = `type octile\nheight 3\nwidth 4\nmap\n${ROWS.join('\n').replaceAll('#', '@')}\n`;

export const tileBytes = (tiles) => littleEndian(...tiles);
export const tmx = (body, attributes = '') =>
  `<?xml version="1.0"?>\n<map width="4" height="3" tilewidth="16" tileheight="16" ${attributes}>\n${body}\n</map>\n`;
export const tmxLayer = (name, tiles = CELLS, attributes = '') =>
  `<layer name="${name}" width="4" height="3" ${attributes}><data encoding="csv">\n${tiles.join()}\n</data></layer>`;
export const tiledJson = (layers, fields) => ({
  width: 4,
  height: 3,
  tilewidth: 16,
  tileheight: 16,
  layers,
  ...fields,
});
export const jsonLayer = (name, data = CELLS, fields = {}) => ({
  type: 'tilelayer',
  name,
  width: 4,
  height: 3,
  data,
  ...fields,
});

export const ldtkLayer = (fields) => ({
  __identifier: 'Collisions',
  __type: 'IntGrid',
  __cWid: 4,
  __cHei: 3,
  __gridSize: 8,
  layerDefUid: 1,
  intGridCsv: CELLS,
  ...fields,
});
export const ldtkLevel = (fields) => ({
  identifier: 'Cave',
  worldX: 64,
  worldY: -32,
  layerInstances: [ldtkLayer()],
  ...fields,
});
export const ldtk = (fields, intGridValues = [{ value: 1, identifier: 'walls' }]) =>
  JSON.stringify(
    { worldLayout: 'Free', defs: { layers: [{ uid: 1, intGridValues }] }, levels: [ldtkLevel()], ...fields },
    null,
    1,
  );
