import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** Imports point down this list. The core is everything from voxel on. */
const LAYERS = [
  'cli',
  'node',
  'workers',
  'formats',
  'voxel',
  'vehicle',
  'fleet',
  'crowd',
  'routes',
  'planner',
  'algorithms',
  'search',
  'geometry',
  'grid',
];
const CORE = LAYERS.slice(LAYERS.indexOf('voxel'));

function layer(name, index) {
  const patterns = [];
  if (index > 0)
    patterns.push({
      regex: `^(\\.\\./)+(${LAYERS.slice(0, index).join('|')})/`,
      message: `src/${name} may import only the layers below it.`,
    });
  if (CORE.includes(name)) patterns.push({ regex: '^[^.]', message: 'The core imports nothing.' });
  if (name === 'formats') patterns.push({ regex: '^node:', message: 'The readers run in browsers too.' });
  return { files: [`src/${name}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default defineConfig(
  globalIgnores(['**/dist/', 'plots/', 'bench/built/']),
  js.configs.recommended,
  { files: ['**/*.js'], languageOptions: { globals: globals.node } },
  { files: ['test/browser/**', 'test/package/**'], languageOptions: { globals: globals.browser } },
  { files: ['examples/**/*.ts'], extends: [typescript.configs.strict] },
  {
    files: ['{src,bench,playground}/**/*.{ts,tsx}'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { project: './tsconfig.json' } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/prefer-promise-reject-errors': ['error', { allowThrowingUnknown: true }],
      // Arguments are checked for callers who use no types, and an index may lie past an array's end.
      '@typescript-eslint/no-unnecessary-condition': 'off',
    },
  },
  LAYERS.map(layer),
  {
    files: ['src/{voxel,vehicle,fleet,crowd,routes,planner,algorithms,search,geometry}/**'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...['hypot', 'sin', 'cos', 'tan', 'atan2', 'pow', 'exp', 'log', 'random'].map((property) => ({
          object: 'Math',
          property,
          message: 'Its result differs between engines.',
        })),
      ],
    },
  },
  {
    files: ['{bench,playground,examples}/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: '(^|/)(src|dist)/', message: 'Use the public entry points.' }] },
      ],
    },
  },
);
