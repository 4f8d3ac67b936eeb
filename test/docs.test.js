import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { testSnippets } from './support/manual.js';
import { PAGES } from './support/snippets.js';

testSnippets(PAGES);

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const anchorsOf = (file) =>
    [...readFileSync(file, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const links = [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)/g)];
  const broken = links.filter(([, target, anchor]) => {
    const file = target ? join(dirname(page), target) : page;
    return !existsSync(file) || (anchor !== '' && !anchorsOf(file).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('the manual has at most 16,000 words', () => {
  const words = PAGES.filter((page) => page.startsWith('docs/')).flatMap((page) =>
    readFileSync(page, 'utf8').split(/\s+/),
  );
  expect(words.filter((word) => /[\p{L}\p{N}]/u.test(word)).length).toBeLessThanOrEqual(16_000);
});
