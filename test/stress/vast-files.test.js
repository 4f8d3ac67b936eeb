// Small files that stand for vast ones. Each is read or refused, with a heap of 1 GB.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { CLI, folderWith } from '../support/cli.js';

const folder = folderWith();

function info(name, text, ...flags) {
  writeFileSync(join(folder, name), gzipSync(text, { level: 1 }));
  const args = ['--max-old-space-size=1024', CLI, 'info', name, ...flags];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });
  return [status, stdout + stderr];
}

test.each([
  ['row.csv.gz', () => '0,'.repeat(1e8), /Line 1 has 200000000 letters, past the limit/],
  ['column.csv.gz', () => '0\n'.repeat(1e8), /more than 4194304 lines/],
  ['row.json.gz', () => `[[${'0,'.repeat(1e8)}0]]`, /larger than a grid may be/],
])('%s is refused', (name, text, message) => expect(info(name, text())).toEqual([2, expect.stringMatching(message)]));

test('a table of 10^8 cells that fits a grid is read', () => {
  expect(info('square.csv.gz', `${'0,'.repeat(9999)}1\n`.repeat(1e4))).toEqual([
    0,
    expect.stringMatching(/blocked +10000\n/),
  ]);
});

test('shapes as large as the map are drawn or refused', () => {
  const map = (count) =>
    `<map width="4096" height="4096" tilewidth="16" tileheight="16"><objectgroup name="Collisions">${'<object width="65536" height="65536"><ellipse/></object>'.repeat(count)}</objectgroup></map>`;
  expect(info('a.tmx.gz', map(200))).toEqual([2, expect.stringMatching(/option subdivide/)]);
  expect(info('a.tmx.gz', map(200), '--subdivide', '1')).toEqual([0, expect.stringMatching(/blocked +1318\d{4}\n/)]);
  expect(info('a.tmx.gz', map(2000), '--subdivide', '1')).toEqual([2, expect.stringMatching(/too many and too large/)]);
});
