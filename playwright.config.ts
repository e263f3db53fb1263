import { defineConfig } from 'playwright/test';
import { chromiumArgs, chromiumPath } from './test/support/chromium';

export default defineConfig({
  testDir: 'e2e',
  // Each test spends a while waiting, so two cores have room for three.
  workers: 3,
  fullyParallel: true,
  forbidOnly: true,
  reporter: 'list',
  timeout: 180_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1360, height: 900 },
    actionTimeout: 20_000,
    screenshot: 'only-on-failure',
    launchOptions: { executablePath: chromiumPath(), args: chromiumArgs },
  },
});
