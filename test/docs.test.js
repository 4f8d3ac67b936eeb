// Every snippet of the manual, and of each released one, runs against the built package, and prints what its "// →" comments say.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import typescript from 'typescript';
import { expect, test } from 'vitest';
import { commandIn, folderWith } from './support/cli.js';
import { PAGES, snippets } from './support/snippets.js';

const folder = folderWith();
cpSync('examples/maps', join(folder, 'examples/maps'), { recursive: true });
cpSync('examples/plugins', join(folder, 'examples/plugins'), { recursive: true });
writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
mkdirSync(join(folder, 'node_modules'));
symlinkSync(process.cwd(), join(folder, 'node_modules/anyangle'), 'junction');

const RELEASED = ['0.1.0', '0.2.0'].map((version) => `test/fixtures/v${version}-manual.md`);
const promised = (code) => [...code.matchAll(/\/\/ → (.*)/g)].map(([, line]) => line).join(' ');

function printed(code) {
  writeFileSync(join(folder, 'snippet.mjs'), typescript.transpile(code, { target: 'es2022', module: 'es2022' }));
  const output = execFileSync(process.execPath, ['snippet.mjs'], {
    cwd: folder,
    encoding: 'utf8',
    env: { NO_COLOR: '1' },
  });
  return output.replace(/\s+/g, ' ').trim();
}

test.each(snippets('ts'))('$name', ({ code }) => {
  expect(printed(code)).toBe(promised(code));
});

/** What a released snippet prints now, where the changelog says that it differs. */
const CHANGED = { 'found 2 313': 'found 8 306', 'true false 4': 'true false 6' };

test.each(snippets('ts', RELEASED))('$name', ({ code }) => {
  expect(printed(code)).toBe(CHANGED[promised(code)] ?? promised(code));
});

const commands = new Set(
  snippets('sh', [...PAGES, ...RELEASED]).flatMap(({ code }) =>
    [...code.matchAll(/^npx anyangle (?!play)([^#\n]*)/gm)].map(([, line]) => line.trim()),
  ),
);
test.each([...commands])('anyangle %s', (line) => {
  expect(commandIn(folder)(line)).toMatchObject({ status: 0 });
});

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const targets = [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) =>
    join(dirname(page), target),
  );
  expect(targets.filter((target) => !existsSync(target))).toEqual([]);
});
