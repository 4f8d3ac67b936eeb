// Bundles the library and the command line into dist/.
import { build } from 'rolldown';
import { CORE, shortNames } from './short-names.js';

const shared = {
  platform: 'neutral',
  tsconfig: 'tsconfig.json',
  plugins: [shortNames()],
  optimization: { inlineConst: { mode: 'all', pass: 2 } },
};

// A pool's worker is one script that imports nothing, so that the pool can carry it as text.
const worker = await build({
  ...shared,
  input: 'src/workers/worker.ts',
  output: { file: 'dist/worker.js', format: 'iife', minify: true },
});

// The core is one file because V8 treats a constant that is imported from another module as a variable,
// which costs queries a tenth of their time. Users' bundlers still drop whatever of it they do not use.
await build({
  ...shared,
  input: {
    index: 'src/index.ts',
    formats: 'src/formats/index.ts',
    node: 'src/node/index.ts',
    workers: 'src/workers/index.ts',
    '3d': 'src/voxel/index.ts',
    crowd: 'src/crowd/index.ts',
    fleet: 'src/fleet/index.ts',
    cli: 'src/cli/main.ts',
  },
  external: /^[^./](?!rc\/)/,
  transform: { define: { WORKER_SOURCE: JSON.stringify(worker.output[0].code) } },
  output: {
    dir: 'dist',
    chunkFileNames: 'shared-[name].js',
    minifyInternalExports: false,
    codeSplitting: { groups: [{ name: 'core', test: CORE }] },
  },
});
