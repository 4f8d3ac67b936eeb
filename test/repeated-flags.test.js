// Flags that are given more than once.
import { expect, test } from 'vitest';
import { commandIn, folderWith } from './support/cli.js';
import { ldtk, ldtkLevel, tmx, tmxLayer } from './support/files.js';

const tile = (id, name) =>
  `<tile id="${id}"><properties><property name="${name}" type="bool" value="true"/></properties></tile>`;
const tileset = `<tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="2">${tile(0, 'rock')}${tile(1, 'tree')}</tileset>`;
const run = commandIn(
  folderWith({
    'wood.tmx': tmx(tileset + tmxLayer('Ground', [1, 2, 2, ...Array(9).fill(0)])),
    'world.ldtk': ldtk({ levels: [ldtkLevel(), ldtkLevel({ identifier: 'Yard', worldX: 96 })] }),
  }),
);

test('--property may be repeated, and each adds its walls', () => {
  const goalAt = (x) => run(`path wood.tmx --property rock --property tree --from 8,40 --to ${x},8`).status;
  expect([8, 24, 56].map(goalAt)).toEqual([1, 1, 0]);
});

test('--level may be repeated, and the levels become one grid', () => {
  const { stdout, stderr } = run('info world.ldtk --level Cave --level Yard --json');
  expect(stderr).not.toMatch(/takes one value/);
  expect(JSON.parse(stdout).width).toBe(8);
});

test('a flag that takes one value refuses two', () => {
  expect(run('info wood.tmx --property rock --subdivide 1 --subdivide 2').stderr).toMatch(
    /--subdivide takes one value/,
  );
});
