// Bundles the library and the command line into dist/.
import { readdirSync, rmSync } from 'node:fs';
import { build } from 'rolldown';

const CORE = /src[\\/](grid|geometry|search|algorithms|planner|routes)[\\/]/;

const shared = {
  platform: 'neutral',
  tsconfig: 'tsconfig.json',
  optimization: { inlineConst: { mode: 'all', pass: 2 } },
};

// A pool's worker is one script that imports nothing, so that the pool can carry it as text.
// No source map can follow that text, so it keeps the names of its functions for the stack traces that it sends back.
const worker = await build({
  ...shared,
  input: 'src/workers/worker.ts',
  output: {
    file: 'dist/worker.js',
    format: 'iife',
    minify: { mangle: { keepNames: true }, compress: { keepNames: { function: true, class: true } } },
  },
});

// The core is one file because V8 treats a constant that is imported from another module as a variable,
// which costs queries a tenth of their time. Users' bundlers still drop whatever of it they do not use.
const { output } = await build({
  ...shared,
  input: {
    index: 'src/index.ts',
    formats: 'src/formats/index.ts',
    node: 'src/node/index.ts',
    workers: 'src/workers/index.ts',
    '3d': 'src/voxel/index.ts',
    crowd: 'src/crowd/index.ts',
    fleet: 'src/fleet/index.ts',
    vehicle: 'src/vehicle/index.ts',
    cli: 'src/cli/main.ts',
  },
  preserveEntrySignatures: 'allow-extension',
  external: /^[^./](?!rc\/)/,
  transform: { define: { WORKER_SOURCE: JSON.stringify(worker.output[0].code) } },
  output: {
    dir: 'dist',
    sourcemap: true,
    chunkFileNames: 'shared-[name].js',
    minifyInternalExports: false,
    // Each module of the formats stays a file, so that a bundler can drop it with the parser that it imports.
    codeSplitting: {
      includeDependenciesRecursively: false,
      groups: [
        { name: 'core', test: CORE },
        { debugName: 'formats', name: (id) => /src[\\/](formats[\\/].*)\.ts$/.exec(id)?.[1].replace(/[\\/]/g, '-') },
      ],
    },
  },
});

// What an earlier build has left would be packed too.
for (const name of readdirSync('dist').filter((file) => file.startsWith('shared-')))
  if (!output.some(({ fileName }) => fileName === name)) rmSync(`dist/${name}`);
