// Real files of each format, against the readings in expected.json.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { readMap, readQueries } from 'anyangle/formats';
import { loadMap, loadVoxelMap } from 'anyangle/node';
import { expect, test } from 'vitest';
import { decodeImage } from '../../src/formats/images/index.ts';
import { parseJsonOrTmx } from '../../src/formats/tiled/tmx.ts';
import { flattenLayers, forEachTile } from '../../src/formats/tiled/layers.ts';
import { TiledMap } from '../../src/formats/tiled/schema.ts';
import { parse } from '../../src/formats/reading.ts';
import { corpus } from './folder.js';

const EXPECTED = JSON.parse(readFileSync(corpus('formats/expected.json'), 'utf8'));
const samples = (format) =>
  Object.entries(EXPECTED[format]).map(([name, expected]) => [name, expected, corpus('formats', name)]);

function tally(grid, step = { x: 1, y: 1 }) {
  const sums = { count: 0, sumX: 0, sumY: 0 };
  for (let row = 0; row < grid.height / step.y; row++) {
    for (let col = 0; col < grid.width / step.x; col++) {
      if (grid.isBlocked(col * step.x, row * step.y))
        Object.assign(sums, { count: sums.count + 1, sumX: sums.sumX + col, sumY: sums.sumY + row });
    }
  }
  return sums;
}

test.each(samples('ros'))('%s', async (_, expected, path) => {
  const { width, height, cellSize, origin, counts, probes } = expected;
  const moved =
    expected.mode === 'trinary' && !expected.negate && expected.freeThresh > 0.1961 ? expected.grey205Pixels : 0;
  const withThreshold = async (threshold) => (await loadMap(path, { threshold, unknown: 'free' })).grid;
  const [{ grid, unknown, notes }, full, any] = [await loadMap(path), await withThreshold(100), await withThreshold(1)];
  expect(grid).toMatchObject({ width, height, cellSize, origin: { x: origin[0], y: origin[1] }, rotation: origin[2] });
  expect([unknown.reduce((sum, flag) => sum + flag, 0), tally(full).count, tally(any).count]).toEqual([
    counts.unknown + moved,
    counts.blocked,
    counts.blocked + counts.graded,
  ]);
  expect(notes.join().includes('Grey 205')).toBe(moved > 0);

  const { grey } = decodeImage(readFileSync(join(dirname(path), expected.image)));
  const isMoved = (col, row) => moved > 0 && grey[(height - 1 - row) * width + col] === 205;
  for (const { x, y, cell, value: published } of probes) {
    const value = isMoved(...cell) ? -1 : published;
    expect(grid.cellAt({ x, y })).toEqual({ col: cell[0], row: cell[1] });
    expect([grid.isBlocked(...cell), unknown[cell[1] * width + cell[0]]]).toEqual([
      value < 0 || value >= 65,
      Number(value < 0),
    ]);
    if (value > 0 && value < 100)
      expect([
        (await withThreshold(value)).isBlocked(...cell),
        (await withThreshold(value + 1)).isBlocked(...cell),
      ]).toEqual([true, false]);
  }
  if (counts.graded === 0) {
    const published = Int8Array.from(unknown, (isUnknown, cell) => {
      const [col, row] = [cell % width, Math.floor(cell / width)];
      return isMoved(col, row) ? 0 : isUnknown ? -1 : 100 * full.isBlocked(col, row);
    });
    expect(createHash('sha256').update(published).digest('hex')).toBe(expected.sha256);
  }
  for (const image of expected.otherImagesWithSameReading ?? []) {
    const other = await readMap(path, (wanted) => readFile(wanted === path ? path : join(dirname(path), image)));
    expect(tally(other.grid)).toEqual(tally(grid));
  }
});

test.each(samples('tiled'))('%s', async (_, expected, path) => {
  const flat = flattenLayers(parse(TiledMap, parseJsonOrTmx(readFileSync(path, 'utf8')), 'The map'));
  expect(
    flat
      .filter((layer) => layer.kind === 'objects')
      .map((layer) => ({ path: layer.path, objects: layer.objects.length })),
  ).toEqual(expected.objectLayers);
  for (const [index, layer] of flat.filter(({ kind }) => kind === 'tiles').entries()) {
    let flipped = 0;
    forEachTile(layer, (tile) => (flipped += tile >>> 28 > 0));
    expect(expected.tileLayers[index]).toMatchObject({
      path: layer.path,
      offsetPx: [layer.offset.x, layer.offset.y],
      flipped,
    });
  }
  if (expected.orientation === 'hexagonal') return expect(loadMap(path)).rejects.toThrow(/hexagonal/);

  const tile = expected.orientation === 'isometric' ? [1, 1] : expected.cellSize;
  for (const {
    path: layer,
    nonEmpty,
    sumX,
    sumY,
    cellsWithTrueTileProperty = {},
    cellsWithCollisionShapes = 0,
  } of expected.tileLayers) {
    const { grid } = await loadMap(path, { layer });
    const step = { x: tile[0] / grid.cellSize, y: tile[1] / grid.cellSize };
    const [left, top] = expected.origin;
    expect([grid.width / step.x, grid.height / step.y, grid.origin]).toEqual([
      expected.width,
      expected.height,
      { x: left * tile[0], y: top * tile[1] },
    ]);
    expect(tally(grid, step)).toEqual({ count: nonEmpty, sumX: sumX - left * nonEmpty, sumY: sumY - top * nonEmpty });
    for (const [property, count] of Object.entries(cellsWithTrueTileProperty))
      expect(tally((await loadMap(path, { layer, property })).grid).count).toBe(count);
    expect(tally((await loadMap(path, { layer, shapes: true, subdivide: 1 })).grid).count).toBe(
      cellsWithCollisionShapes,
    );
  }
  for (const { path: layer } of expected.objectLayers)
    expect((await loadMap(path, { layer })).notes[0]).toContain(layer);
  // With no options, the reader says what it took for walls, or how to choose.
  expect(await loadMap(path).then(({ notes }) => notes[0], String)).toMatch(
    /Walls are|Pick the walls with the option layer/,
  );
});

test.each(samples('ldtk'))('%s', async (_, expected, path) => {
  for (const { world, level: name, layout, origin, layers } of expected.levels) {
    const level = world ? `${world}/${name}` : name;
    if (Object.keys(layers).length === 0) await expect(loadMap(path, { level })).rejects.toThrow(/no IntGrid layer/);
    for (const [layer, { width, height, cellSize, offsetPx, counts, sumX, sumY }] of Object.entries(layers)) {
      const [x, y] = offsetPx.map((offset, axis) => offset + (layout.startsWith('Linear') ? 0 : origin[axis]));
      const { grid } = await loadMap(path, {
        level,
        layer,
        values: Object.keys(expected.valueNames[layer]).map(Number),
      });
      expect([grid, tally(grid)]).toMatchObject([
        { width, height, cellSize, origin: { x, y } },
        { count: width * height - counts[0], sumX, sumY },
      ]);
      for (const [value, count] of Object.entries(counts)) {
        expect(
          tally(
            (await loadMap(path, { level, layer, values: [expected.valueNames[layer][value] ?? Number(value)] })).grid,
          ).count,
        ).toBe(count);
      }
    }
  }
});

async function checkScenario(path, { file, rows, first }, dimensions) {
  const list = await readQueries(join(dirname(path), file), readFile, dimensions);
  expect([list.rows.length, list.rows.filter((row) => row.error), list.rows[0]]).toMatchObject([rows, [], first]);
}

test.each(samples('movingai'))('%s', async (_, expected, path) => {
  if (expected.refuse) {
    await expect(loadMap(path)).rejects.toThrow(expected.refuse.replace('type ', ''));
    return expect(readQueries(join(dirname(path), expected.alsoRefuse), readFile)).rejects.toThrow(/version 1/);
  }
  const { grid } = await loadMap(path);
  expect([grid.width, grid.height, tally(grid).count]).toEqual([
    expected.width,
    expected.height,
    expected.counts.blocked,
  ]);
  if (expected.scenario) await checkScenario(path, expected.scenario, 2);
});

test.each(samples('movingai3d'))('%s', async (_, expected, path) => {
  const { grid } = await loadVoxelMap(path);
  expect([grid.width, grid.height, grid.depth, grid.voxels.blocked]).toEqual([...expected.size, expected.blocked]);
  await checkScenario(path, expected.scenario, 3);
});
