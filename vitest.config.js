import { defineConfig } from 'vitest/config';
import { shortNames } from './short-names.js';

const project = (name, include, test) => ({ extends: true, test: { name, include: [include], ...test } });

export default defineConfig({
  plugins: [shortNames({ isLazy: true })],
  // The package's own name leads to its source.
  resolve: {
    alias: Object.entries({
      '': '',
      '/formats': 'formats/',
      '/node': 'node/',
      '/3d': 'voxel/',
      '/crowd': 'crowd/',
      '/fleet': 'fleet/',
    }).map(([entry, folder]) => ({
      find: new RegExp(`^anyangle${entry}$`),
      replacement: `${import.meta.dirname}/src/${folder}index.ts`,
    })),
  },
  test: {
    testTimeout: 300_000,
    hookTimeout: 600_000,
    projects: [
      project('unit', 'test/*.test.js'),
      project('browser', 'test/browser/*.test.js', { fileParallelism: false }),
      project('corpus', 'test/corpus/*.test.js'),
      project('engines', 'test/engines/*.test.js'),
      project('package', 'test/package/*.test.js'),
      project('stress', 'test/stress/*.test.js', { execArgv: ['--expose-gc'] }),
    ],
  },
});
