// --out, on files that are more than their bytes.
import { chmodSync, chownSync, linkSync, lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { commandIn, folderWith } from './support/cli.js';

const OLD = 'the old file';
const folder = folderWith({
  'a.txt': '..\n',
  'locked.csv': OLD,
  'theirs.csv': OLD,
  'twin.csv': OLD,
  'out/old.csv': OLD,
});
const path = (name) => join(folder, name);
const text = (name) => readFileSync(path(name), 'utf8');
const write = (name) => commandIn(folder)(`path a.txt --from 0,0 --to 1,1 --out ${name}`);

describe.skipIf(process.platform === 'win32')('--out', () => {
  test('refuses a file that is read-only', () => {
    chmodSync(path('locked.csv'), 0o444);
    expect(write('locked.csv')).toMatchObject({ status: 2, stderr: expect.stringMatching(/locked.csv: .*read-only/) });
    expect(text('locked.csv')).toBe(OLD);
  });

  test('writes through symlinks that lead to no file yet', () => {
    symlinkSync('out/hop.csv', path('link.csv'));
    symlinkSync('new.csv', path('out/hop.csv'));
    expect(write('link.csv').status).toBe(0);
    expect([lstatSync(path('link.csv')).isSymbolicLink(), text('out/new.csv')]).toEqual([true, text('link.csv')]);
  });

  test.skipIf(process.getuid?.() !== 0)(`keeps another user's file theirs`, () => {
    chownSync(path('theirs.csv'), 1234, 5678);
    expect(write('theirs.csv').status).toBe(0);
    expect(statSync(path('theirs.csv'))).toMatchObject({ uid: 1234, gid: 5678 });
    expect(text('theirs.csv')).not.toBe(OLD);
  });

  test('keeps a hard link', () => {
    linkSync(path('twin.csv'), path('other.csv'));
    expect(write('twin.csv').status).toBe(0);
    expect(text('other.csv')).toBe(text('twin.csv'));
  });
});
