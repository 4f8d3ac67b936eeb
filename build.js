// Bundles the library and the command line into dist/.
import { build } from 'rolldown';

// The core is one file because V8 treats a constant that is imported from another module as a variable,
// which costs queries a tenth of their time. Users' bundlers still drop whatever of it they do not use.
await build({
  input: {
    index: 'src/index.ts',
    formats: 'src/formats/index.ts',
    node: 'src/node/index.ts',
    workers: 'src/workers/index.ts',
    worker: 'src/workers/worker.ts',
    '3d': 'src/voxel/index.ts',
    cli: 'src/cli/main.ts',
  },
  platform: 'neutral',
  tsconfig: 'tsconfig.json',
  external: /^[^./](?!rc\/)/,
  optimization: { inlineConst: { mode: 'all', pass: 2 } },
  output: {
    dir: 'dist',
    chunkFileNames: 'shared-[name].js',
    minifyInternalExports: false,
    codeSplitting: { groups: [{ name: 'core', test: /src[\\/](grid|geometry|search|algorithms|planner)[\\/]/ }] },
  },
});
