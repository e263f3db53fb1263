import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: { '@': fileURLToPath(new URL('.', import.meta.url)) } },
  test: {
    // Many tests mostly wait, so two cores have room for three.
    maxWorkers: 3,
    // With every core busy, the collector's helper threads only get in the way. With more room it runs less often.
    execArgv: ['--single-threaded-gc', '--max-semi-space-size=64'],
    // Each test has a database and a Reprise of its own, or needs neither, so files can share what is already compiled.
    isolate: false,
    globalSetup: ['scripts/build/test-setup.ts'],
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['{lib,components,bench,scripts}/**/*.test.{ts,tsx}'],
          testTimeout: 30_000,
        },
      },
      {
        extends: true,
        test: {
          name: 'integration',
          include: ['test/**/*.test.ts'],
          globalSetup: ['test/support/global-setup.ts'],
          testTimeout: 120_000,
          hookTimeout: 120_000,
          expect: { poll: { timeout: 30_000 } },
        },
      },
    ],
  },
});
