import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { afterAll } from 'vitest';

export const CLI = resolve('dist/cli.js');

/** A folder with these files, which goes when the tests are done. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'anyangle-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Splits at spaces, but for those between double quotes. */
const wordsOf = (line) => line.split(/ (?=(?:[^"]*"[^"]*")*[^"]*$)/).map((word) => word.replace(/^"(.* .*)"$/, '$1'));

export const commandIn = (cwd) => (line) =>
  spawnSync(process.execPath, [CLI, ...wordsOf(line)], { cwd, encoding: 'utf8', maxBuffer: 1e8 });
