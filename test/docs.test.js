// Every snippet of the manual runs against the built package, and prints what its "// →" comments say.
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

test.each(snippets('ts'))('$name', ({ code }) => {
  writeFileSync(join(folder, 'snippet.mjs'), typescript.transpile(code, { target: 'es2022', module: 'es2022' }));
  const printed = execFileSync(process.execPath, ['snippet.mjs'], {
    cwd: folder,
    encoding: 'utf8',
    env: { NO_COLOR: '1' },
  });
  expect(printed.replace(/\s+/g, ' ').trim()).toBe(
    [...code.matchAll(/\/\/ → (.*)/g)].map(([, line]) => line).join(' '),
  );
});

const commands = snippets('sh').flatMap(({ code }) =>
  [...code.matchAll(/^npx anyangle (?!play)([^#\n]*)/gm)].map(([, line]) => line.trim()),
);
test.each(commands)('anyangle %s', (line) => {
  expect(commandIn(folder)(line)).toMatchObject({ status: 0 });
});

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const targets = [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) =>
    join(dirname(page), target),
  );
  expect(targets.filter((target) => !existsSync(target))).toEqual([]);
});
