import { resolve } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { shortNames } from '../../short-names.js';

test.skipIf(process.env.LONG_NAMES)('the source still type-checks once the build has shortened its names', () => {
  const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, '.');
  const [host, { load }] = [ts.createCompilerHost(options), shortNames()];
  host.readFile = (file) => load(resolve(file)) ?? ts.sys.readFile(file);
  const lenient = {
    ...options,
    noUnusedLocals: false,
    rewriteRelativeImportExtensions: false,
    allowImportingTsExtensions: true,
  };
  const program = ts.createProgram(ts.sys.readDirectory('src', ['.ts']), lenient, host);
  expect(load(resolve('src/geometry/scan.ts'))).not.toContain('this.forks');
  expect(ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), host)).toBe('');
});
