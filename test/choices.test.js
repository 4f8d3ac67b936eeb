import { choicesOf } from 'anyangle/formats';
import { expect, test } from 'vitest';
import { pgm, read, rosYaml, tmx, tmxLayer } from './support/files.js';

test('a reading and a refusal both offer the layers of a Tiled map', async () => {
  const files = { 'town.tmx': tmx(tmxLayer('Houses') + tmxLayer('Roofs')) };
  const refusal = await read(files).catch((error) => error);
  expect(refusal).toBeInstanceOf(Error);
  for (const outcome of [refusal, await read(files, { layer: 'Houses' })])
    expect(choicesOf(outcome).layer).toEqual(['Houses', 'Roofs']);
});

test('only the options of the format are offered', async () => {
  const ros = choicesOf(await read({ 'lab.yaml': rosYaml(), 'map.pgm': pgm([0, 205, 254]) }));
  expect([ros.unknown, ros.layer]).toEqual([expect.arrayContaining(['free']), undefined]);
  expect([choicesOf(await read({ 'a.txt': '.#.\n' })), choicesOf(undefined)]).toEqual([{}, {}]);
});
