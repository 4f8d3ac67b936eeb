import { defineConfig } from 'vite';

export default defineConfig({
  // Relative links let the build be served from any folder.
  base: './',
  resolve: { tsconfigPaths: true },
  server: { host: '127.0.0.1' },
  build: {
    outDir: '../dist/playground',
    emptyOutDir: true,
    chunkSizeWarningLimit: 1000,
    license: { fileName: 'licenses.md' },
  },
});
