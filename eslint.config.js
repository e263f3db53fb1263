import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig, globalIgnores } from 'eslint/config';
import { builtinModules } from 'node:module';
import tseslint from 'typescript-eslint';

const tests = ['**/*.test.{ts,tsx}', 'test/**', 'e2e/**'];

const serverFolder = (name) => `lib/server/${name}`;
const drivers = ['http', 'office', 'worker', 'main'].map(serverFolder);
const foundations = ['access', 'audit', 'outbound'].map(serverFolder);
const shared = ['lib/domain', 'lib/schemes', 'lib/contracts'];
const platform = [...shared, 'lib/server/platform'];
const apiClient = ['lib/domain', 'lib/contracts', 'lib/client'];

const notPure = {
  regex: `^(node:)?(${builtinModules.filter((name) => !/^(crypto|buffer|util|url)$/.test(name)).join('|')})$|^(pg|undici|@prisma/.*)$`,
  message: 'The domain holds pure rules: it does no I/O.',
  allowTypeImports: true,
};

/** Lets `files` import values only from the folders in `allowed`, less those in `except`. Types may cross. */
function layer(files, allowed, { except = [], also = [] } = {}) {
  const patterns = [
    {
      regex: `^@/(?!(${allowed.join('|')})(/|$)|package\\.json$)`,
      message: `Imports point one way: this folder may import only ${allowed.join(', ')}.`,
      allowTypeImports: true,
    },
    ...except.map((folder) => ({
      regex: `^@/${folder}(/|$)`,
      message: `Imports point one way: ${folder} stands above this folder.`,
      allowTypeImports: true,
    })),
    {
      regex: '^(\\.\\./)+(lib|server|platform|worker|http|cli|host|client|contracts|app|components)(/|$)',
      message: 'Import across folders with the @/ alias, so that the layers can be checked.',
    },
    ...also,
  ];
  return {
    files,
    ignores: tests,
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
  };
}

export default defineConfig(
  globalIgnores([
    '.next/',
    '.cache/',
    'dist/',
    'reprise-data/',
    'test-results/',
    'next-env.d.ts',
    'lib/server/platform/generated/',
  ]),
  js.configs.recommended,
  {
    files: ['**/*.{ts,tsx}'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-confusing-void-expression': [
        'error',
        { ignoreArrowShorthand: true, ignoreVoidReturningFunctions: true },
      ],
      '@typescript-eslint/no-unnecessary-condition': [
        'error',
        { allowConstantLoopConditions: 'only-allowed-literals' },
      ],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  {
    files: ['**/*.{js,mjs}'],
    languageOptions: { globals: { console: 'readonly', process: 'readonly', URL: 'readonly' } },
  },
  // The benchmark's peer has packages of its own, which are installed only when the benchmark runs.
  { files: ['bench/peer/**/*.ts'], extends: [tseslint.configs.disableTypeChecked] },
  { files: ['{app,components}/**/*.{ts,tsx}'], extends: [reactHooks.configs.flat.recommended] },
  {
    files: tests,
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'off',
      '@typescript-eslint/no-explicit-any': 'off',
      '@typescript-eslint/no-non-null-assertion': 'off',
      '@typescript-eslint/no-unsafe-argument': 'off',
      '@typescript-eslint/no-unsafe-assignment': 'off',
      '@typescript-eslint/no-unsafe-call': 'off',
      '@typescript-eslint/no-unsafe-member-access': 'off',
      '@typescript-eslint/no-unsafe-return': 'off',
    },
  },

  // A later entry replaces an earlier one for the files that both match.
  layer(['lib/domain/**/*.ts'], ['lib/domain'], { also: [notPure] }),
  layer(['lib/schemes/**/*.ts'], ['lib/domain', 'lib/schemes']),
  layer(['lib/receiver/**/*.ts'], ['lib/domain', 'lib/schemes', 'lib/receiver']),
  layer(['lib/contracts/**/*.ts'], ['lib/domain', 'lib/contracts']),
  layer(['lib/client/**/*.ts'], apiClient),
  layer(['{app,components}/**/*.{ts,tsx}'], [...apiClient, 'app', 'components']),
  layer(['lib/cli/**/*.ts'], [...apiClient, 'lib/cli']),
  layer(['lib/cli/api/send.ts'], [...apiClient, 'lib/cli', 'lib/schemes']),
  layer(['lib/cli/host/**/*.ts'], ['lib', 'examples']),
  layer(['lib/server/**/*.ts'], [...shared, 'lib/server']),
  layer(['lib/server/!(http|office|worker)/**/*.ts'], [...shared, 'lib/server'], { except: drivers }),
  layer(['lib/server/{access,audit,outbound}/**/*.ts'], [...platform, ...foundations]),
  layer(['lib/server/platform/**/*.ts'], platform),
);
