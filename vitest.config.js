import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = (path) => fileURLToPath(new URL(`src/${path}`, import.meta.url));

/** The package's own name leads to its source, so that nothing needs a build first. */
export const alias = [
  { find: /^anyangle$/, replacement: source('index.ts') },
  { find: /^anyangle\/3d$/, replacement: source('voxel/index.ts') },
  { find: /^anyangle\/(\w+)$/, replacement: source('$1/index.ts') },
];

export default defineConfig({
  resolve: { alias },
  test: { include: ['test/**/*.test.js'], exclude: ['test/browser/**'], testTimeout: 120_000 },
});
